"""The file that one task writes: values by site, of which any share can be read on its own.

Its entries come first, in the order of their keys. The range of all keys is cut into equal
buckets, and a table gives the offset of each bucket, and of the end of the last. A footer closes
the file, so one that a killed task left is known. docs/archives.md says what the values are.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from struct import Struct
from typing import IO, NamedTuple
from zlib import crc32

from ..base.errors import RemovalsError
from ..base.identity import digest

FORMAT_VERSION = 1
_MAGIC = b"boilerstrip"
KEY_BYTES = 16
# The key, the size of the value that follows, and a checksum of the key and the value.
_ENTRY_HEAD = Struct(f">{KEY_BYTES}sII")
_OFFSET = Struct(">Q")
_FOOTER = Struct(f">QH{len(_MAGIC)}s")  # the number of buckets, the version, and the magic
# A bucket holds one site on average, so this bounds the memory that a read takes.
_BUCKETS_PER_READ = 64


class Entry(NamedTuple):
    key: bytes
    value: bytes


def key_of(name: str) -> bytes:
    return bytes.fromhex(digest(name))


def share_of(key: bytes, shares: int) -> int:
    """Which of so many equal parts of the range of all keys has this one."""
    return int.from_bytes(key) * shares >> 8 * KEY_BYTES


def write_entries(file: IO[bytes], entries: Iterable[Entry], sites: int) -> None:
    """The entries must be in the order of their keys. `sites` is about how many keys they have."""
    buckets = max(sites, 1)
    table = bytearray()
    offset = 0

    def start_buckets_up_to(last: int) -> None:
        missing = last + 1 - len(table) // _OFFSET.size
        table.extend(_OFFSET.pack(offset) * missing)

    for key, value in entries:
        start_buckets_up_to(share_of(key, buckets))
        file.write(_ENTRY_HEAD.pack(key, len(value), crc32(key + value)) + value)
        offset += _ENTRY_HEAD.size + len(value)
    start_buckets_up_to(buckets)
    file.write(bytes(table) + _FOOTER.pack(buckets, FORMAT_VERSION, _MAGIC))


class TaskFile:
    """It reads only ranges of bytes, and keeps nothing open, which suits a store such as S3."""

    def __init__(self, name: str, size: int, read: Callable[[int, int], bytes]) -> None:
        """`read` gives the bytes from one offset up to another."""
        self._name, self._read = name, read
        tail_size = _OFFSET.size + _FOOTER.size
        tail = read(size - tail_size, size) if size > tail_size else b""
        if not tail.endswith(_MAGIC):
            raise RemovalsError(f"{name} is not whole: run the stage that writes it again")
        (self._table,) = _OFFSET.unpack_from(tail)  # it starts where the last bucket ends
        self._buckets, version, _ = _FOOTER.unpack_from(tail, _OFFSET.size)
        if version > FORMAT_VERSION:
            raise RemovalsError(f"{name} is from a later release: upgrade scrapy-boilerstrip")
        self._check(self._row(self._buckets) == size - tail_size)

    def value_of(self, key: bytes) -> bytes | None:
        bucket = share_of(key, self._buckets)
        return dict(self._entries(bucket, bucket + 1)).get(key)

    def share(self, rank: int, shares: int) -> Iterator[Entry]:
        first = rank * self._buckets // shares
        end = min((rank + 1) * self._buckets // shares + 1, self._buckets)
        for start, stop in pairwise([*range(first, end, _BUCKETS_PER_READ), end]):
            for entry in self._entries(start, stop):
                if share_of(entry.key, shares) == rank:
                    yield entry

    def _row(self, bucket: int) -> int:
        return int(self._table) + bucket * _OFFSET.size

    def _entries(self, first: int, end: int) -> Iterator[Entry]:
        """Those of the buckets from `first` up to `end`."""
        rows = self._read(self._row(first), self._row(end + 1))
        (start,), *_, (stop,) = _OFFSET.iter_unpack(rows)
        self._check(start <= stop <= self._table)
        data = self._read(start, stop) if stop > start else b""
        position = 0
        while position < len(data):
            self._check(position + _ENTRY_HEAD.size <= len(data))
            key, size, checksum = _ENTRY_HEAD.unpack_from(data, position)
            position += _ENTRY_HEAD.size
            value = data[position : position + size]
            self._check(crc32(key + value) == checksum)
            position += size
            yield Entry(key, value)

    def _check(self, is_sound: bool) -> None:
        if not is_sound:
            raise RemovalsError(f"{self._name} is damaged: run the stage that writes it again")
