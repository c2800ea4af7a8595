"""Finds the saved pages that a command is given, in files, folders and standard input."""

import re
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

from ..base.errors import PageError, UsageError
from .warc import GZIP_FORMAT, GZIP_MARK

_SNIFFED = 2048
_SUFFIXES = (".html", ".htm", ".xhtml")


class Saved(NamedTuple):
    name: str  # as messages call it
    page: Path | bytes
    relative: Path  # to the folder it was found in
    url: str | None


def saved_pages(arguments: Sequence[str], url: str | None, max_bytes: int) -> list[Saved]:
    """`url` is that of a single page, or of the folder that several are in."""
    if not arguments and sys.stdin.isatty():
        raise UsageError("name files or folders, or pipe a page in")
    found = [page for argument in arguments or "-" for page in _pages_of(argument, max_bytes)]
    if url is None or (len(found) == 1 and not any(Path(name).is_dir() for name in arguments)):
        return [page._replace(url=url) for page in found]
    base = url.rstrip("/")
    paths = (quote(page.relative.as_posix(), errors="replace") for page in found)
    return [page._replace(url=f"{base}/{path}") for page, path in zip(found, paths, strict=True)]


def why_no_page(page: Path | bytes) -> str | None:
    """For a file of many pages, which would otherwise be read as the text of one."""
    start = page[:_SNIFFED] if isinstance(page, bytes) else b""
    with suppress(OSError, ValueError, zlib.error):
        if isinstance(page, Path) and page.is_file():
            with page.open("rb") as file:
                start = file.read(_SNIFFED)
        if start.startswith(GZIP_MARK):
            start = zlib.decompressobj(GZIP_FORMAT).decompress(start, _SNIFFED)
    if start.startswith(b"WARC/"):
        return "it is a WARC file, not a page: use `boilerstrip archive`"
    if re.match(r'\s*\{\s*"[^"\n]*"\s*:', html_to_unicode(None, start)[1]):
        return (
            "it is JSON, not a page: give its pages to the library's convert_sites(), "
            "or use `boilerstrip archive` on the crawl's WARC files"
        )
    return None


def _pages_of(argument: str, max_bytes: int) -> list[Saved]:
    if argument == "-":
        return [Saved("standard input", sys.stdin.buffer.read(max_bytes + 1), Path("stdin"), None)]
    if argument.startswith(("http://", "https://")):
        raise UsageError(f"{argument} is not a saved page: use `boilerstrip crawl`")
    path = Path(argument)
    if not path.is_dir():
        return [Saved(argument, path, Path(path.name), None)]
    named = (file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES)
    files = sorted(filter(Path.is_file, named))
    if not files:
        raise PageError(f"{argument} holds no {', '.join(_SUFFIXES)} files")
    return [Saved(str(file), file, file.relative_to(path), None) for file in files]
