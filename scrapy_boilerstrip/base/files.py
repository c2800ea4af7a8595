"""Writes files so that no reader sees half of one, and keeps values in a temporary file."""

import json
import os
import pickle
import weakref
import zlib
from collections.abc import Iterable
from contextlib import suppress
from io import BufferedWriter, FileIO
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import uuid4


class Replacement(BufferedWriter):
    """A file that takes the place of `path` only on `commit`. Closed before that, it is deleted."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._temporary = path.with_name(f".{uuid4().hex}.tmp")
        # Before the file is made, as Ctrl-C may come before any `with` has taken charge of it.
        self._delete = weakref.finalize(self, _delete_if_there, self._temporary)
        super().__init__(FileIO(self._temporary, "w"))

    def commit(self) -> None:
        try:
            super().close()
            with suppress(OSError):  # there may be no earlier file
                copymode(self._path, self._temporary)
            self._temporary.replace(self._path)
        finally:
            self.close()

    def close(self) -> None:
        with suppress(OSError):  # what it could not write is not wanted
            super().close()
        self._delete()


def _delete_if_there(path: Path) -> None:
    with suppress(OSError):  # it may have been renamed, or never made
        path.unlink()


def write_atomically(path: Path, data: str | bytes) -> None:
    if isinstance(data, str):
        data = data.encode(errors="replace")
    with Replacement(path) as file:
        file.write(data)
        file.commit()


def is_device_or_pipe(path: Path) -> bool:
    """Those must be written to, and not replaced."""
    return path.exists() and not path.is_file()


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def json_lines(rows: Iterable[object]) -> str:
    return "".join(f"{json.dumps(row, ensure_ascii=False, default=str)}\n" for row in rows)


class Spool:
    """Keeps values out of memory until they are needed."""

    def __init__(self, path: Path | None = None) -> None:
        """With a path, a later run can get them too."""
        self._file: IO[bytes] = path.open("a+b") if path else TemporaryFile()  # noqa: SIM115

    def put(self, value: object) -> int:
        """Gives the place to ask `get` for."""
        place = self._file.seek(0, os.SEEK_END)
        pickle.dump(zlib.compress(pickle.dumps(value), level=1), self._file)
        return place

    def get(self, place: int) -> Any:
        self._file.seek(place)
        return pickle.loads(zlib.decompress(pickle.load(self._file)))

    def close(self) -> None:
        self._file.close()
