"""Finds the records of a WARC or WACZ file. Damage costs only the records that it touches.

WARC libraries stop at the first fault, so the records are found here and parsed one at a time.
"""

import hashlib
import os
import re
import zlib
from base64 import b32encode, b64encode, urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, repeat
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from fastwarc.warc import HeaderMap

from ...base.options import MIB
from ..compression import GZIP_FORMAT, GZIP_MARK, GZIP_TRAILER

_ZIP_MARK = b"PK\x03\x04"
_ZSTD_MARKS = (b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18")  # of a frame, and of a dictionary
_WARC_ENDINGS = (".warc", ".warc.gz")
_BLOCK = 64 * 1024
_FIRST_LOOK = 2048  # bytes, which hold most records' headers
_IN_MEMORY = 8 * MIB
_LONGEST_MARK = 16  # bytes
_RECORD_START = re.compile(rb"WARC/[01]\.\d{1,2}\r?\n")
_FIELD = re.compile(rb"(?m)^([\w-]+):.*")
_REPEATABLE_FIELDS = {b"warc-concurrent-to", b"warc-protocol"}
_GZIP_START = re.compile(re.escape(GZIP_MARK))
BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_NO_PADDING = re.compile(rb"[^\s\0]")
_AFTER_RECORD = re.compile(rb"[\r\n]*(?:\Z|WARC/)|(?:\r?\n){2}")
_ALGORITHMS = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")


class Damage(NamedTuple):
    message: str


@dataclass(frozen=True)
class Record:
    """Its block can be read only until the next record is asked for."""

    headers: HeaderMap
    length: int  # of its block
    place: str  # for messages
    _file: IO[bytes]
    _start: int

    def read(self, start: int, most: int) -> bytes:
        self._file.seek(self._start + start)
        return self._file.read(min(most, self.length - start))

    def is_altered(self) -> bool:
        """True if its block does not have its digest. Programs write that in any of three bases."""
        label, _, stated = (self.headers.get("WARC-Block-Digest") or "").partition(":")
        algorithm, stated = label.lower().replace("-", ""), stated.strip().rstrip("=")
        if algorithm not in _ALGORITHMS or not stated:
            return False
        hasher = hashlib.new(algorithm, usedforsecurity=False)
        for start in range(0, self.length, _IN_MEMORY):
            hasher.update(self.read(start, _IN_MEMORY))
        encoders = (b32encode, bytes.hex, b64encode, urlsafe_b64encode)
        forms = (os.fsdecode(encode(hasher.digest())).rstrip("=") for encode in encoders)
        return stated.lower() not in map(str.lower, forms)


class _Fault(Exception):
    pass


def records_of(path: Path) -> Iterator[Record | Damage]:
    try:
        with path.open("rb") as file:
            is_zip = file.read(len(_ZIP_MARK)) == _ZIP_MARK
            yield from (_in_zip if is_zip else _in_warc)(file, str(path))
    except OSError as error:
        yield Damage(f"cannot read {path}: {error.strerror or error}")


def _in_zip(file: IO[bytes], name: str) -> Iterator[Record | Damage]:
    try:
        package = ZipFile(file)
    except BadZipFile:
        yield Damage(f"{name}: the zip file is damaged or cut short")
        yield from _in_warc(file, name)  # a WACZ stores its WARC files as they are
        return
    members = [each for each in package.infolist() if _is_warc_name(each.filename)]
    if not members:
        yield Damage(f"{name}: the zip file holds no WARC file")
    for member in members:
        place = f"{name}: {member.filename}"
        # Each step back in a zip's member would read it again from its start.
        with TemporaryFile() as copy:
            try:
                with package.open(member) as packed:
                    # A wrong checksum costs the last read, so the last byte is read apart.
                    for start in range(0, member.file_size - 1, _BLOCK):
                        copy.write(packed.read(min(_BLOCK, member.file_size - 1 - start)))
                    copy.write(packed.read())
            except Exception as error:  # each method of compression has errors of its own
                yield Damage(f"{place}: cannot be unpacked whole: {error}")
            yield from _in_warc(copy, place)


def _is_warc_name(name: str) -> bool:
    """macOS adds a file of attributes for each, whose name starts with a dot."""
    return name.lower().endswith(_WARC_ENDINGS) and not Path(name).name.startswith("._")


def _in_warc(file: IO[bytes], name: str) -> Iterator[Record | Damage]:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(_BLOCK)
    is_plain = _RECORD_START.search(start) or GZIP_MARK not in start
    if not size:
        yield Damage(f"{name}: the file is empty")
    elif start.startswith(_ZSTD_MARKS):
        yield Damage(f"{name}: the file is compressed with zstd, and must be unpacked first")
    elif is_plain and not start.startswith(GZIP_MARK):
        yield from _records(file, size, name, None)
    else:
        yield from _in_gzip(file, size, name)


def _in_gzip(file: IO[bytes], size: int, name: str) -> Iterator[Record | Damage]:
    offset, is_searching = 0, False
    while offset < size:
        with SpooledTemporaryFile(_IN_MEMORY) as member:
            end = _unpack(file, offset, member)
            # Of a file that is one gzip stream, the records before the damage are whole.
            length = member.tell() if end else max(member.tell() - GZIP_TRAILER, 0)
            entries = _records(member, length, name, offset)
            yield from (entry for entry in entries if end or not isinstance(entry, Damage))
        if end is None and not is_searching:
            yield Damage(f"{name}: the gzip data at byte {offset:,} is damaged or cut short")
        is_searching = end is None
        if end is None:
            offset = _find(file, _GZIP_START, offset + 1, size)
        else:
            offset = _find(file, _NO_PADDING, end, size)


def _unpack(file: IO[bytes], offset: int, into: IO[bytes]) -> int | None:
    """Where the gzip member at `offset` ends. None if it is damaged."""
    file.seek(offset)
    unpacker, data = zlib.decompressobj(GZIP_FORMAT), b""
    try:
        while not unpacker.eof and (data := unpacker.unconsumed_tail or file.read(_BLOCK // 4)):
            into.write(unpacker.decompress(data, _IN_MEMORY))
    except zlib.error:
        return None
    return file.tell() - len(unpacker.unused_data) if unpacker.eof else None


def _records(
    file: IO[bytes], size: int, name: str, member: int | None
) -> Iterator[Record | Damage]:
    """`member` is where the gzip member starts, if `file` is one."""
    offset = _find(file, _NO_PADDING, 0, size)
    while offset < size:
        place = f"{name}: the data at byte {offset if member is None else member:,}"
        try:
            record, end = _record_at(file, offset, size, place)
        except _Fault as fault:
            yield Damage(f"{place} {fault}")
            offset = _find(file, _RECORD_START, offset + 1, size)
        else:
            yield record
            offset = _find(file, _NO_PADDING, end, size)


def _record_at(file: IO[bytes], offset: int, size: int, place: str) -> tuple[Record, int]:
    """With the place where it ends."""
    lines, headers = _header_lines(file, offset), HeaderMap()
    start = offset + len(lines)
    try:
        headers.parse(BytesIO(with_crlf(lines)))
    except OSError:
        raise _Fault("is a record whose header is too long") from None
    length = headers.get("Content-Length") or ""
    if not (length.isascii() and length.isdigit() and len(length) <= _LONGEST_MARK):
        raise _Fault("is a damaged record")
    end = start + int(length)
    if end > size:
        raise _Fault("is a record that is cut short")
    file.seek(end)
    if not _AFTER_RECORD.match(file.read(_LONGEST_MARK)):
        raise _Fault("is a damaged record")
    return Record(headers, int(length), place, file, start), end


def with_crlf(lines: bytes) -> bytes:
    """FastWARC takes no other line end, though old files and some servers have bare line feeds."""
    return lines.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def _header_lines(file: IO[bytes], offset: int) -> bytes:
    for length in (_FIRST_LOOK, _BLOCK):
        file.seek(offset)
        data = file.read(length)
        if not _RECORD_START.match(data):
            raise _Fault("is no WARC record")
        if blank := BLANK_LINE.search(data):
            if _runs_into_a_record(data[: blank.end()]):
                break
            return data[: blank.end()]
    raise _Fault("is a record that is cut short")


def _runs_into_a_record(lines: bytes) -> bool:
    """Whether a cut header is followed by the next record's.

    A whole value, such as a URL, may end in `WARC/1.1` too. There a field must recur to show it.
    """
    mark = _RECORD_START.search(lines, 1)
    if not mark:
        return False
    is_in_value = not _RECORD_START.search(_FIELD.sub(b"", lines), 1)
    names_before = set(_FIELD.findall(lines[: mark.end()].lower()))
    names_after = set(_FIELD.findall(lines[mark.end() :].lower()))
    repeated = names_before & names_after
    return not is_in_value or bool(repeated - _REPEATABLE_FIELDS)


def _find(file: IO[bytes], mark: re.Pattern[bytes], start: int, size: int) -> int:
    file.seek(start)
    for length in chain([_FIRST_LOOK], repeat(_BLOCK)):  # the next record is usually right there
        data = file.read(length)
        if found := mark.search(data):
            return min(start + found.start(), size)
        if len(data) < length:
            break
        start = file.seek(start + length - _LONGEST_MARK)
    return size
