"""Reads the page of a WARC record, or says why it has none."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from fastwarc.warc import HeaderMap, WarcRecord

from ...base.capture import Capture
from ...base.errors import PageError
from ...base.options import PageOptions
from ...engine.documents.kinds import Document, Kind, document_in, may_be_document
from ...engine.page.source import too_large
from ..compression import decoded
from ..login import without_login
from ..text import page_of
from .records import BLANK_LINE, Damage, Record, records_of, with_crlf

_LONGEST_HEAD = 256 * 1024  # bytes, as in Chromium
_SNIFFED = 2000  # bytes of a response whose headers do not tell what it is
_HTML_TAG = re.compile(rb"(?i)<(?:html|head|body|!doctype html)")
_STATUS = re.compile(rb"\s*(HTTP/\S+ +(\d{3}))", re.IGNORECASE)
_NOT_IN_A_URL = re.compile("[ \udc80-\udcff]")  # the latter stand for bytes that are no UTF-8
_RANGE = re.compile(r"bytes[ =]*0-(\d{1,18})/(\d{1,18})", re.IGNORECASE)
_LENGTH = re.compile(r"[0-9]{1,18}")
_PARTIAL_CONTENT = 206
_FRAMING = 2  # how many times larger the codings may make a body


class Wanted(NamedTuple):
    limits: PageOptions
    document_kinds: frozenset[Kind] = frozenset()


class Found(NamedTuple):
    page: str | bytes | Document
    url: str
    capture: Capture


class Part(NamedTuple):
    """A capture that lacks some of its page."""

    found: Found
    size: int
    cause: str


class Failed(NamedTuple):
    url: str
    error: PageError


class Skipped(NamedTuple):
    reason: str


Entry = Found | Part | Failed | Skipped | Damage


class _Head(NamedTuple):
    status: int
    headers: HeaderMap
    end: int  # where the body starts in the block


class _Body(NamedTuple):
    data: bytes
    is_cut: bool = False
    failed_coding: str = ""  # one that gave nothing. Many archivers undo it but keep its header.


def read_warc(path: Path, wanted: Wanted) -> Iterator[Entry]:
    """One entry for each record."""
    for record in records_of(path):
        if isinstance(record, Damage):
            yield record
            continue
        entry = _entry_of(record, wanted)
        if not isinstance(entry, Skipped) and record.is_altered():
            entry = Damage(f"{record.place} is a damaged record")
        yield entry


def _entry_of(record: Record, wanted: Wanted) -> Entry:
    record_type = (record.headers.get("WARC-Type") or "").lower()
    if record_type == "revisit":
        return Skipped("revisits")
    if record_type not in ("response", "resource"):
        return Skipped("not responses")
    url = _url_of(record)
    if not url.lower().startswith(("http:", "https:")):
        return Skipped("not HTTP")
    head = _head_of(record) if record_type == "response" else _Head(200, record.headers, 0)
    if head is None:
        return Skipped("not HTTP")
    if head.status not in range(200, 300):
        return Skipped("unsuccessful")
    return _page_of(record, url, head, wanted)


def _url_of(record: Record) -> str:
    """wget puts it in angle brackets."""
    stated = record.headers.get_bytes(b"WARC-Target-URI") or b""
    url = stated.decode(errors="surrogateescape").removeprefix("<").removesuffix(">")
    url = _NOT_IN_A_URL.sub(lambda found: quote(found[0], errors="surrogateescape"), url)
    return without_login(url)


def _head_of(record: Record) -> _Head | None:
    """That of the final response, after any such as `100 Continue` and `103 Early Hints`."""
    data, start = record.read(0, _LONGEST_HEAD), 0
    while status := _STATUS.match(data, start):
        blank = BLANK_LINE.search(data, status.end())
        end, code = blank.end() if blank else len(data), int(status[2])
        if code not in range(100, 200) or end == len(data):
            return _Head(code, _headers_in(data[status.start(1) : end]), end)
        start = end
    return None


def _headers_in(head: bytes) -> HeaderMap:
    """Through a record, as a `HeaderMap` alone refuses more than 32 kB."""
    record = WarcRecord()
    record.set_bytes_content(with_crlf(head))
    record.is_http = True
    record.parse_http("none", max_header_len=3 * _LONGEST_HEAD, quirks_mode=True)
    return record.http_headers


def _page_of(record: Record, url: str, head: _Head, wanted: Wanted) -> Entry:
    content_type = head.headers.get("Content-Type") or ""
    is_other_type = content_type and "html" not in content_type.lower()
    if is_other_type and not (wanted.document_kinds and may_be_document(content_type)):
        return Skipped("not HTML")
    max_bytes = wanted.limits.max_bytes
    body = _body_of(record, head, max_bytes + 1)
    if not body.data:
        return Skipped("empty")
    document = _wanted_document(body.data, url, head, wanted.document_kinds)
    has_html_tag = _HTML_TAG.search(body.data, 0, _SNIFFED)
    if not document and (is_other_type or not (content_type or has_html_tag)):
        return Skipped("not HTML")
    if len(body.data) > max_bytes or record.length - head.end > _FRAMING * (max_bytes + 1):
        return Failed(url, too_large(wanted.limits))
    is_markup = has_html_tag or body.data.lstrip().startswith(b"<")
    cause = _why_partial(record, head, body)
    if body.failed_coding not in ("", "chunked") and not (document or is_markup):
        if cause:
            return Skipped("partial and unreadable")
        return Failed(url, PageError(f"its body cannot be unpacked as {body.failed_coding}"))
    capture = Capture(record.headers.get("WARC-Date"), record.headers.get("WARC-Record-ID"))
    found = Found(document or page_of(body.data, content_type), url, capture)
    return Part(found, len(body.data), cause) if cause else found


def _wanted_document(data: bytes, url: str, head: _Head, kinds: frozenset[Kind]) -> Document | None:
    if not kinds:
        return None
    content_type = head.headers.get("Content-Type") or ""
    document = document_in(data, url, content_type, head.headers.get("Content-Disposition"))
    is_wanted = document and document.kind in kinds and not document.is_for_crawlers
    return document if is_wanted else None


def _body_of(record: Record, head: _Head, most: int) -> _Body:
    body = _Body(record.read(head.end, _FRAMING * most))
    codings = _codings(head.headers, "Content-Encoding") + _codings(
        head.headers, "Transfer-Encoding"
    )
    for coding in reversed(codings):
        data, is_whole = decoded(body.data, coding, most)
        if data or is_whole:
            body = _Body(data, body.is_cut or not is_whole, body.failed_coding)
        else:
            body = body._replace(failed_coding=coding)
    return body


def _codings(headers: HeaderMap, name: str) -> list[str]:
    return [each.strip().lower() for line in headers.get_multiple(name) for each in line.split(",")]


def _why_partial(record: Record, head: _Head, body: _Body) -> str:
    """Empty for a whole capture."""
    if record.headers.get("WARC-Truncated") is not None:
        return "the archiver cut it short"
    if record.headers.get("WARC-Segment-Number") is not None:
        return "it is the first of several segments"
    if head.status == _PARTIAL_CONTENT:
        span = _RANGE.fullmatch(head.headers.get("Content-Range") or "")
        if not (span and int(span[1]) + 1 == int(span[2])):
            return "the server sent a range of it"
    stated = _LENGTH.fullmatch(head.headers.get("Content-Length") or "")
    is_chunked = "chunked" in _codings(head.headers, "Transfer-Encoding")
    if stated and not is_chunked and record.length - head.end < int(stated[0]):
        return "it is shorter than its Content-Length"
    return "its body breaks off" if body.is_cut else ""
