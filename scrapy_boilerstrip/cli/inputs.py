"""Saved pages: files, folders and standard input."""

import re
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import click
from w3lib.encoding import html_to_unicode

USER_AGENT = f"boilerstrip/{version('scrapy-boilerstrip')}"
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
        raise click.UsageError("name files or folders, or pipe a page in")
    found = [page for argument in arguments or "-" for page in _pages_of(argument, max_bytes)]
    if url is None or (len(found) == 1 and not any(Path(name).is_dir() for name in arguments)):
        return [page._replace(url=url) for page in found]
    base = url.rstrip("/")
    return [
        page._replace(url=f"{base}/{quote(page.relative.as_posix(), errors='replace')}")
        for page in found
    ]


def lines_of(path: Path) -> list[str]:
    try:
        return html_to_unicode(None, path.read_bytes(), default_encoding="utf-8")[1].splitlines()
    except OSError as error:
        raise click.ClickException(f"cannot read {path}: {error.strerror}") from None


def why_no_page(page: Path | bytes) -> str | None:
    """For a file of many pages, which would otherwise be read as the text of one."""
    start = page[:_SNIFFED] if isinstance(page, bytes) else b""
    with suppress(OSError, ValueError, zlib.error):
        if isinstance(page, Path) and page.is_file():
            with page.open("rb") as file:
                start = file.read(_SNIFFED)
        start = (
            zlib.decompressobj(31).decompress(start, _SNIFFED)
            if start[:2] == b"\x1f\x8b"
            else start
        )
    if start.startswith(b"WARC/"):
        return "it is a WARC file, not a page: use `boilerstrip archive`"
    if re.match(r'\s*\{\s*"[^"\n]*"\s*:', html_to_unicode(None, start)[1]):
        return (
            "it is JSON, not a page: give its pages to the library's convert_sites(), "
            "or use `boilerstrip archive` on the crawl's WARC files"
        )
    return None


def check_apart(output: str | None, arguments: Sequence[str]) -> None:
    target = Path(output or "-")
    if target.is_file() and any(
        Path(name).is_file() and target.samefile(name) for name in arguments
    ):
        raise click.UsageError(f"{output} is one of the pages, and would be overwritten")


def _pages_of(argument: str, max_bytes: int) -> list[Saved]:
    if argument == "-":
        return [Saved("standard input", sys.stdin.buffer.read(max_bytes + 1), Path("stdin"), None)]
    if argument.startswith(("http://", "https://")):
        raise click.UsageError(f"{argument} is not a saved page: use `boilerstrip crawl`")
    path = Path(argument)
    if not path.is_dir():
        return [Saved(argument, path, Path(path.name), None)]
    files = sorted(
        file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file()
    )
    if not files:
        raise click.ClickException(f"{argument} holds no {', '.join(_SUFFIXES)} files")
    return [Saved(str(file), file, file.relative_to(path), None) for file in files]
