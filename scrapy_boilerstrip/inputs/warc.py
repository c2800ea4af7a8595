"""Reads the pages of a WARC file. Damage costs only the records that it touches."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from itertools import chain, repeat
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from warcio.archiveiterator import ArchiveIterator

from ..base.options import MIB
from ..engine.documents.kinds import Document, Kind, document_in, may_be_document
from .text import page_of

GZIP_MARK = b"\x1f\x8b\x08"
GZIP_FORMAT = 31  # as zlib's `wbits`
_GZIP_TRAILER = 8  # bytes
_RECORD = b"WARC/1."
_BLOCK = 64 * 1024
_IN_MEMORY = 8 * MIB
_SNIFFED = 2000  # bytes of a response that names no type
_HTML_TAG = re.compile(rb"(?i)<(?:html|head|body|!doctype html)")
_AFTER_RECORD = re.compile(rb"[\r\n]*(?:\Z|WARC/)|(?:\r?\n){2}")


class Wanted(NamedTuple):
    max_bytes: int
    document_kinds: frozenset[Kind] = frozenset()


class Found(NamedTuple):
    page: str | bytes | Document
    url: str


class Skipped(NamedTuple):
    reason: str


class Damage(NamedTuple):
    message: str


def read_warc(path: Path, wanted: Wanted) -> Iterator[Found | Skipped | Damage]:
    try:
        with path.open("rb") as file:
            for entry in _entries(file, wanted):
                yield Damage(f"{path}: {entry.message}") if isinstance(entry, Damage) else entry
    except OSError as error:
        yield Damage(f"cannot read {path}: {error.strerror or error}")


def _entries(file: IO[bytes], wanted: Wanted) -> Iterator[Found | Skipped | Damage]:
    """warcio stops at the first fault, so the file is given to it one record at a time."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(_BLOCK)
    if not size:
        yield Damage("the file is empty")
    if not start.startswith(GZIP_MARK) and (_RECORD in start or GZIP_MARK not in start):
        yield from _records(file, size, wanted, None)
        return
    offset, is_searching = 0, False
    while offset < size:
        with SpooledTemporaryFile(_IN_MEMORY) as member:
            end = _unpack(file, offset, member)
            # Of a file that is one gzip stream, the records before the damage are whole.
            length = member.tell() if end else max(member.tell() - _GZIP_TRAILER, 0)
            entries = _records(member, length, wanted, offset)
            yield from (entry for entry in entries if end or not isinstance(entry, Damage))
        if end is None and not is_searching:
            yield Damage(f"the gzip data at byte {offset:,} is damaged or cut short")
        is_searching = end is None
        offset = end or _find(file, GZIP_MARK, offset + 1, size)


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
    file: IO[bytes], size: int, wanted: Wanted, member: int | None
) -> Iterator[Found | Skipped | Damage]:
    offset = 0
    while offset < size:
        try:
            entry, end = _record_at(file, offset, size, wanted)
        except Exception as error:  # warcio raises many kinds
            cause = str(error) if isinstance(error, _Fault) else "is no WARC record"
            yield Damage(f"the data at byte {offset if member is None else member:,} {cause}")
            end = offset + 1
        else:
            if entry is not None:
                yield entry
        offset = _find(file, _RECORD, end, size)


class _Fault(Exception):
    pass


def _record_at(
    file: IO[bytes], offset: int, size: int, wanted: Wanted
) -> tuple[Found | Skipped | None, int]:
    file.seek(offset)
    blank = re.search(rb"\r?\n\r?\n", file.read(_BLOCK))
    file.seek(offset)
    with redirect_stderr(StringIO()):  # warcio prints its own complaints
        record = next(ArchiveIterator(file, check_digests=True))
        assert blank is not None and record.format == "warc"
        end = offset + blank.end() + int(record.rec_headers.get_header("Content-Length"))
        if end > size:
            raise _Fault("is a record that is cut short")
        entry = _entry_of(record, wanted)
        while isinstance(entry, Found) and record.raw_stream.read(_BLOCK):
            pass
    file.seek(end)
    is_altered = any("block" in problem for problem in record.digest_checker.problems)
    if is_altered or not _AFTER_RECORD.match(file.read(16)):
        raise _Fault("is a damaged record")
    return entry, end


def _entry_of(record: Any, wanted: Wanted) -> Found | Skipped | None:
    """None for what is no response: requests, metadata and the like."""
    url, http = record.rec_headers.get_header("WARC-Target-URI") or "", record.http_headers
    if record.rec_type == "revisit":
        return Skipped("revisits")
    if record.rec_type not in ("response", "resource") or not url.startswith(("http:", "https:")):
        return None
    if http is not None and not http.get_statuscode().startswith("2"):
        return Skipped("unsuccessful")
    kind = (http or record.rec_headers).get_header("Content-Type") or ""
    is_other_type = kind and "html" not in kind.lower()
    if is_other_type and not (wanted.document_kinds and may_be_document(kind)):
        return Skipped("not HTML")
    body = record.content_stream().read(wanted.max_bytes + 1)
    document = document_in(body, url, kind, http and http.get_header("Content-Disposition"))
    if document and document.kind in wanted.document_kinds and not document.is_for_crawlers:
        return Found(document, url)
    if is_other_type or not body or not (kind or _HTML_TAG.search(body[:_SNIFFED])):
        return Skipped("not HTML")
    return Found(page_of(body, kind), url)


def _find(file: IO[bytes], mark: bytes, start: int, size: int) -> int:
    file.seek(start)
    for length in chain([256], repeat(_BLOCK)):  # the next record is usually right there
        data = file.read(length)
        if (place := data.find(mark)) >= 0:
            return min(start + place, size)
        if len(data) < length:
            break
        start = file.seek(start + length - len(mark))
    return size
