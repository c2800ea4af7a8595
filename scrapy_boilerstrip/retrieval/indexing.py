"""Cuts a mirror's page into the rows of the search index."""

import re
from pathlib import Path

from ..engine.chunking.chunks import Chunk
from ..output.fields import Fields
from ..output.links import with_links
from ..output.mirror.manifest import Entry
from .mirror_pages import MirrorPages
from .words import indexed_form

_HEADING = re.compile(r"^#{1,6} (.*)", re.MULTILINE)
_CODE_BLOCK = re.compile(r"(`{3,}).*?\1", re.DOTALL)
_TAG = re.compile(r"(?<!\\)</?(?:br|su[bp]|em|strong|del)>")


class Indexer:
    def __init__(self, folder: Path) -> None:
        self._pages = MirrorPages(folder)
        self._fields = Fields()

    def rows_of(self, entry: Entry) -> list[tuple[str, list[str]]]:
        """Each chunk as a line of JSON, with the words of its title, its headings and its text."""
        page = self._pages.read(entry)
        if page is None:
            return []
        chunks = self._fields.chunks_of(page)
        lines = self._fields.chunk_lines(page, chunks).split("\n")
        title = page.headline or page.title or ""
        columns = ([title, _headings_of(chunk), _words_of(chunk.text)] for chunk in chunks)
        return [
            (line.encode(errors="replace").decode(), list(map(indexed_form, texts)))
            for line, texts in zip(lines, columns, strict=False)
        ]


def _headings_of(chunk: Chunk) -> str:
    """A chunk that joins short sections has their headings only in its text."""
    inner = map(_words_of, _HEADING.findall(_CODE_BLOCK.sub("", chunk.text)))
    return "\n".join(dict.fromkeys([*chunk.heading_path, *inner]))


def _words_of(markdown: str) -> str:
    return _TAG.sub(" ", with_links(markdown, lambda _: ""))
