"""Writes JSON Lines into a compressed file or a Parquet file."""

import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from gzip import GzipFile
from pathlib import Path
from typing import IO, Protocol, Self

from fastwarc.stream_io import ZstdWriter

from ..base import checks
from ..base.files import Replacement, is_device_or_pipe
from .formats import Container

_GZIP_LEVEL = 6  # as the gzip command has it. The 9 of Python is far slower, and barely smaller.


class Sink(Protocol):
    """Takes whole lines."""

    def write(self, data: bytes, /) -> object: ...


class Packer(Sink, Protocol):
    def close(self) -> None:
        """Writes the end, and leaves the file open."""


def check_installed(container: Container | None) -> None:
    if container is Container.PARQUET:
        checks.extra("datasets", "pyarrow", needed_by="Parquet")


def check_can_add(earlier: Path | None, container: Container | None, format_name: str) -> None:
    if earlier is not None and container is Container.PARQUET:
        from .parquet import check_columns

        check_columns(earlier, format_name)


def packer_for(
    file: IO[bytes],
    container: Container,
    format_name: str,
    names: Mapping[str, str],
    earlier: Path | None = None,
) -> Packer:
    """`names` are those that the fields have in the lines. The rows of `earlier` come first."""
    check_can_add(earlier, container, format_name)
    if container is Container.PARQUET:
        from .parquet import ParquetPacker

        return ParquetPacker(file, format_name, names, earlier)
    if earlier is not None:  # either kind of file may be several streams in a row
        with earlier.open("rb") as source:
            shutil.copyfileobj(source, file)
    if container is Container.ZSTD:
        return _ZstdPacker(file)
    # Without a name and a time, the same rows give the same bytes.
    return GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)


def replacement_for(path: Path) -> IO[bytes]:
    """To be ended with `commit`, or with `close` after a failure."""
    return path.open("wb") if is_device_or_pipe(path) else Replacement(path.resolve())


def commit(file: IO[bytes]) -> None:
    if isinstance(file, Replacement):
        file.commit()
    file.close()


class StandardOutput:
    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()  # its reader may wait for each line


class _ZstdPacker:
    def __init__(self, file: IO[bytes]) -> None:
        self._writer = ZstdWriter(file)
        self._writer.write(b"")  # starts a frame, without which an empty file is not valid

    def write(self, data: bytes) -> None:
        while data:
            data = data[self._writer.write(data) :]

    def close(self) -> None:
        self._writer.finish()
        self._writer.flush()


class ContainerFile:
    """It has its name only once it is whole, as half of one could not be read."""

    def __init__(
        self, path: Path, container: Container, format_name: str, names: Mapping[str, str]
    ) -> None:
        self._file = replacement_for(path)
        self._packer = packer_for(self._file, container, format_name, names)

    def write(self, data: bytes) -> None:
        self._packer.write(data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._file:
            if failure is None:
                self._packer.close()
                commit(self._file)
            else:
                with suppress(OSError):  # or it would write its end when it is collected
                    self._packer.close()
