"""Finds the saved pages that a command is given, in files, folders and standard input."""

import re
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

from ..base.errors import PageError, UsageError
from ..base.options import PageOptions
from ..engine.documents.conversion import readable_kinds
from ..engine.documents.kinds import (
    KIND_OF_SUFFIX,
    TEXT_KINDS,
    Document,
    Kind,
    document_in,
    file_name_in,
)
from ..engine.page.source import detach
from .compression import GZIP_FORMAT, GZIP_MARK

_SNIFFED = 2048
# For standard input, which has no name: a heading, or front matter.
_OPENS_AS_MARKDOWN = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:#{1,6} |---\r?\n|[^<\n]+\n={3})")
_ENDS_AS_HTML = re.compile(rb"(?i)</(?:html|body|main|article)>\s*+\Z")
_HEADING_OR_FENCE = re.compile(r"^(?:#{1,6} |```)", re.MULTILINE)
_OFTEN_UNCLOSED = r"!doctype|html|head|body|meta|link|title|div|p|br|hr|h\d|li|table|img|a"
_MARKUP = re.compile(rf"</\w|<(?:{_OFTEN_UNCLOSED})[\s>/]|<\w+\s+[\w-]+=", re.IGNORECASE)
_SUFFIXES = (".html", ".htm", ".xhtml")
_BESIDE_A_DOCUMENT = ("~$", "._")  # how Office's lock files and macOS's resource files begin


class Saved(NamedTuple):
    name: str  # as messages call it
    page: Path | bytes
    relative: Path  # to the folder it was found in
    url: str | None


def saved_pages(
    arguments: Sequence[str],
    url: str | None,
    max_bytes: int,
    documents: Callable[[Path], list[Path]] = lambda _folder: [],
) -> list[Saved]:
    """`url` is that of a single page, or of the folder that several are in."""
    if not arguments and sys.stdin.isatty():
        raise UsageError("name files or folders, or pipe a page in")
    found = [page for name in arguments or "-" for page in _pages_of(name, max_bytes, documents)]
    if url is None or (len(found) == 1 and not any(Path(name).is_dir() for name in arguments)):
        return [page._replace(url=url) for page in found]
    base = url.rstrip("/")
    paths = (quote(page.relative.as_posix(), errors="replace") for page in found)
    return [page._replace(url=f"{base}/{path}") for page, path in zip(found, paths, strict=True)]


def _why_no_page(data: bytes) -> str | None:
    """For a file of many pages, which would otherwise be read as the text of one."""
    start = data[:_SNIFFED]
    with suppress(zlib.error):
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


def documents_in(folder: Path, output: Path | None) -> list[Path]:
    """Markdown and text inside the output are left out, as an earlier run may have written them."""
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    files = [file for file in files if not file.name.startswith(_BESIDE_A_DOCUMENT)]
    if any(file.suffix.lower() in _SUFFIXES for file in files):  # then it is robots.txt, or a list
        files = [file for file in files if file.suffix.lower() != ".txt"]
    kinds = {file: kind for file in files if (kind := KIND_OF_SUFFIX.get(file.suffix.lower()))}
    readable = TEXT_KINDS if TEXT_KINDS.issuperset(kinds.values()) else readable_kinds()

    def may_be_ours(file: Path) -> bool:
        is_in_output = output is not None and file.resolve().is_relative_to(output.resolve())
        return kinds[file] in TEXT_KINDS and is_in_output

    return [file for file, kind in kinds.items() if kind in readable and not may_be_ours(file)]


def loaded(saved: Saved, options: PageOptions) -> bytes | Document:
    data, _ = detach(saved.page, None, options)
    assert isinstance(data, bytes)
    if isinstance(saved.page, Path):
        name = saved.page.name
    else:  # a page about a file often has the file's name in its URL
        name = "" if _is_all_html(data) else saved.url or ""
    if document := document_in(data, name):
        return document
    if why := _why_no_page(data):
        raise PageError(why)
    if not name and _OPENS_AS_MARKDOWN.match(data) and not _ENDS_AS_HTML.search(data):
        return Document(data, Kind.MARKDOWN)
    if not name.lower().endswith(_SUFFIXES) and _is_plain_text(data):
        return Document(data, Kind.TEXT, file_name_in(name))
    return data


def _is_all_html(data: bytes) -> bool:
    """A README may open and close with tags too."""
    text = html_to_unicode(None, data)[1].strip()
    return text.startswith("<") and text.endswith(">") and not _HEADING_OR_FENCE.search(text)


def _is_plain_text(data: bytes) -> bool:
    """Read as HTML, it would lose its lines, and all that follows a `<`."""
    text = html_to_unicode(None, data)[1]
    return bool(text.strip()) and not _MARKUP.search(text)


def _pages_of(
    argument: str, max_bytes: int, documents: Callable[[Path], list[Path]]
) -> list[Saved]:
    if argument == "-":
        return [Saved("standard input", sys.stdin.buffer.read(max_bytes + 1), Path("stdin"), None)]
    if argument.startswith(("http://", "https://")):
        raise UsageError(
            f"{argument} is not a saved page: use `boilerstrip get` or `boilerstrip crawl`"
        )
    path = Path(argument)
    if not path.is_dir():
        return [Saved(argument, path, Path(path.name), None)]
    named = (file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES)
    files = sorted(filter(Path.is_file, named)) + documents(path)
    if not files:
        raise PageError(f"{argument} holds no {', '.join(_SUFFIXES)} files, and no documents")
    return [Saved(str(file), file, file.relative_to(path), None) for file in files]
