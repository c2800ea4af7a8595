"""Undoes the codings of an HTTP body, as far as they can be undone."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import NamedTuple

from fastwarc.stream_io import BrotliReader, ChunkedReader, WarcReader, ZstdReader

GZIP_MARK = b"\x1f\x8b\x08"
GZIP_TRAILER = 8  # bytes
# As zlib's `wbits`.
GZIP_FORMAT = 31
_GZIP_OR_ZLIB = 47
_BARE_DEFLATE = -15
_STEP = 4096  # bytes
_CHUNK_SIZE_LINE = re.compile(rb"(?:\A|\r\n)([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?(?:\r\n|\r?\Z)")
_TRAILER_FIELDS = rb"(?:\r\n[\w-]+:[^\r\n]*)*"
# It needs its blank line, as the text of a page that is cut may end like the rest of it.
_LAST_CHUNK = re.compile(rb"\r\n0+[ \t]*(?:;[^\r\n]*)?%s\r\n\r\n\s*\Z" % _TRAILER_FIELDS)


class Decoded(NamedTuple):
    data: bytes
    is_whole: bool


def decoded(body: bytes, coding: str, most: int) -> Decoded:
    """At most about `most` bytes. A coding that we do not know is taken for a wrong label."""
    decode = _DECODERS.get(coding)
    return decode(body, most) if decode else Decoded(body, is_whole=True)


def _read(reader_for: Callable[[BytesIO], WarcReader], body: bytes, most: int) -> Decoded:
    data = bytearray()
    with suppress(OSError):
        reader = reader_for(BytesIO(body))
        while len(data) < most and (piece := reader.read(_STEP)):
            data += piece
        return Decoded(bytes(data), is_whole=True)
    # A read that meets a fault gives nothing, so its stretch is read again, a byte at a time.
    with suppress(OSError):
        reader = reader_for(BytesIO(body))
        reader.read(len(data))
        for _ in range(_STEP):
            data += reader.read(1)
    return Decoded(bytes(data), is_whole=False)


def _joined(body: bytes, most: int) -> Decoded:
    """FastWARC stops at a wrong size, and withholds the last of a chunk that lacks its line end."""
    joined = _read(ChunkedReader, body, most)
    if joined.is_whole or not _CHUNK_SIZE_LINE.match(body):
        return joined
    return Decoded(_salvaged_chunks(body), is_whole=False)


def _salvaged_chunks(body: bytes) -> bytes:
    """From the first wrong size on, each line that looks like a size is left out."""
    is_cut = not _LAST_CHUNK.search(body)
    end_of_data = len(body.removesuffix(b"\r\n").removesuffix(b"\r"))
    data, start = bytearray(), 0
    while size_line := _CHUNK_SIZE_LINE.match(body, start):
        end = min(size_line.end() + int(size_line[1], 16), len(body))
        chunk = body[size_line.end() : end]
        if is_cut and end >= end_of_data:
            return bytes(data + chunk)
        if not _CHUNK_SIZE_LINE.match(body, end):
            break
        data += chunk
        start = end
    rest = _LAST_CHUNK.sub(b"", body[start:])
    return bytes(data + _CHUNK_SIZE_LINE.sub(b"", rest))


def _gunzipped(body: bytes, most: int) -> Decoded:
    """zlib withholds the last of the data if the checksum after it is wrong."""
    checked = _inflated(body, most)
    if checked.is_whole:
        return checked
    unchecked = _inflated(body[:-GZIP_TRAILER], most)
    return max(checked, unchecked, key=lambda each: len(each.data))


def _inflated(body: bytes, most: int, form: int = _GZIP_OR_ZLIB) -> Decoded:
    """FastWARC's reader would pass a stream that is cut short, and fail on bytes after its end."""
    data = bytearray()
    unpacker = zlib.decompressobj(form)
    with suppress(zlib.error):
        for start in range(0, len(body), _STEP):
            piece = body[start : start + _STEP]
            while piece and len(data) < most:
                if unpacker.eof and not GZIP_MARK.startswith(piece[: len(GZIP_MARK)]):
                    return Decoded(bytes(data), is_whole=True)
                if unpacker.eof:
                    unpacker = zlib.decompressobj(form)
                data += unpacker.decompress(piece, most - len(data))
                piece = unpacker.unused_data
    return Decoded(bytes(data), unpacker.eof)


def _deflated(body: bytes, most: int) -> Decoded:
    """Some servers leave out zlib's header. Without it, any text may inflate to a few bytes."""
    with_header = _inflated(body, most)
    if with_header.data or body.lstrip().startswith(b"<"):
        return with_header
    return _inflated(body, most, _BARE_DEFLATE)


_DECODERS: dict[str, Callable[[bytes, int], Decoded]] = {
    "chunked": _joined,
    "br": partial(_read, BrotliReader),
    "zstd": partial(_read, ZstdReader),
    "gzip": _gunzipped,
    "x-gzip": _gunzipped,
    "deflate": _deflated,
}
