"""Data that waits in a temporary file, to keep it out of memory."""

import os
import zlib
from tempfile import TemporaryFile


class Spool:
    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115

    def put(self, data: bytes) -> tuple[int, int]:
        packed = zlib.compress(data, 1)
        start = self._file.seek(0, os.SEEK_END)
        self._file.write(packed)
        return start, len(packed)

    def get(self, place: tuple[int, int]) -> bytes:
        self._file.seek(place[0])
        return zlib.decompress(self._file.read(place[1]))

    def close(self) -> None:
        self._file.close()
