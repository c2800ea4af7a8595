"""Finds where in a page's Markdown a chunk or a section begins."""

import re
from urllib.parse import unquote

from ..engine.result import ConvertResult
from ..output.links import anchor_table, fragments_in, heading_texts

_OPENING = 120  # characters of a chunk, by which it is found in its page
_HEADING_LINE = re.compile(r"^[ >]*#{1,6} .*|^.+(?=\n(?:=+|-+) *$)", re.MULTILINE)
_WORD = re.compile(r"[^\W_]+")


def start_of_chunk(text: str, page: ConvertResult) -> int:
    return max(page.content.find(text[:_OPENING]), 0)


def start_of_fragment(fragment: str, page: ConvertResult) -> int:
    """That of a heading, or of a PDF's `page=N`. It is 0 for any other."""
    for number, (anchor, names) in enumerate(fragments_in(anchor_table(page))):
        if fragment in (unquote(anchor), *names):
            return _start_of_heading(number, page)
    named = (c for c in page.chunks() if unquote(c.url or "").partition("#")[2] == fragment)
    return next((start_of_chunk(chunk.text, page) for chunk in named), 0)


def _start_of_heading(number: int, page: ConvertResult) -> int:
    """Its line is known by its words, and by how many earlier headings have those too."""
    *earlier, wanted = map(_words_of, heading_texts(page)[: number + 1])
    lines = _HEADING_LINE.finditer(page.content)
    starts = [line.start() for line in lines if wanted <= _words_of(line[0])]
    repeats = sum(wanted <= words for words in earlier)
    return starts[repeats] if repeats < len(starts) else 0


def _words_of(text: str) -> set[str]:
    return set(_WORD.findall(text))
