"""Finds the scanned pages of a PDF, and reads the unseen text that OCR has laid over them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import pdf_inspector
from pdf_inspector import TextItem

from .lines import Line, Run

_PICTURE = re.compile(r"\[Image: [^\]]*\]")
_SMALLEST_SCAN = 300  # points wide
_WORDS_OF_A_STAMP = 15
_WHOLE_PAGE = [0.0, 0.0, 1e5, 1e5]
# Such text comes without positions, so it is given the places of a usual page.
_HEAD, _FOOT = 1e4, 100.0  # not so low that a last line is surely a footer
_ROOM_UNDER_HEAD = 3.0  # ems
_LEADING = 1.2
_CHARACTER = 0.5


def scanned_pages(items: Sequence[TextItem], pages: Sequence[list[Line]]) -> set[int]:
    """The places, from 0, of those with a picture and no text, or with a scan and a stamp."""
    found = set()
    for image in (item for item in items if item.item_type == "image"):
        words = sum(len(line.text.split()) for line in pages[image.page - 1])
        is_sheet = image.height > image.width > _SMALLEST_SCAN
        if not words or (is_sheet and words < _WORDS_OF_A_STAMP):
            found.add(image.page - 1)
    return found


def recognised_lines(data: bytes, places: set[int], size: float) -> dict[int, list[Line]]:
    """The first and the last line of each page are set off, since they may be running text."""
    asked = [(place, [_WHOLE_PAGE]) for place in sorted(places)]
    found = {}
    for page in pdf_inspector.extract_text_in_regions_bytes(data, asked) if asked else ():
        text = _PICTURE.sub("", page.regions[0].text)
        texts = list(filter(None, map(str.strip, text.splitlines())))
        lines = closed_up([Line((Run(t, 0, len(t) * _CHARACTER * size, 0, size),)) for t in texts])
        if len(lines) > 1:
            lines[0], lines[-1] = _at(lines[0], _HEAD), _at(lines[-1], _FOOT)
        found[page.page] = lines
    return found


def closed_up(lines: list[Line]) -> list[Line]:
    rows = enumerate(lines)
    return [_at(line, _HEAD - (_ROOM_UNDER_HEAD + _LEADING * n) * line.size) for n, line in rows]


def _at(line: Line, y: float) -> Line:
    return Line(tuple(replace(run, y=y) for run in line.runs))
