"""Finds a page's tables: those of pdf-inspector's Markdown, and plain grids that it misses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, groupby

from .grids import Cells, cells_in, possible_grids
from .lines import Line, is_code, letters_of, rows_of
from .order import MARKUP

_TABLE = re.compile(r"^\|.*\n\|[-:| ]+\n(?:\|.*\n?)+", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,3})(?=[^\s*])([^*]+)\1(?!\w)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_KEPT_TAG = re.compile(r"&lt;(/?(?:u|su[bp]|br))&gt;")
_BOLD = re.compile(r"</?b>")
_FIGURES = re.compile(r"[-\d.,]+(?: [-\d.,]+)+")

Part = Line | str  # a string is a table's HTML


def with_tables(lines: list[Line], markdown: str) -> list[Part]:
    """A table of the Markdown takes the place of some lines only if it has just their letters."""
    parts: list[Part] = list(lines)
    plain = _in_plain_grids(lines) if markdown else set()
    for table in _TABLE.findall(markdown):
        head, _, *body = map(_cells_of, table.splitlines())
        for cells in _with_and_without_ends([head, *body]):
            place = _place_of(cells, parts)
            if place and not plain.issuperset(parts[place]) and _is_sound(cells, parts, place):
                parts[place] = [_html_of([list(map(_cell_html, row)) for row in cells])]
                break
    return list(_with_grids(parts))


def _cells_of(row: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in _CELL_BORDER.split(row.strip())[1:-1]]


def _with_and_without_ends(cells: Cells) -> Iterator[Cells]:
    """It may have taken in a running head or a footer, whose lines are gone by now."""
    return (own for own in (cells, cells[1:], cells[:-1], cells[1:-1]) if len(own) > 1)


def _place_of(cells: Cells, parts: list[Part]) -> slice | None:
    wanted = Counter(letters_of(MARKUP.sub("", "".join(map("".join, cells)))))
    texts = [part.letters if isinstance(part, Line) else part for part in parts]
    starts = list(accumulate(map(len, texts), initial=0))
    ends = {length: number for number, length in reversed(list(enumerate(starts)))}
    for first, text in enumerate(texts):
        end = ends.get(starts[first] + wanted.total(), first)
        if text and Counter("".join(texts[first:end])) == wanted:
            return slice(first, end)
    return None


def _is_sound(cells: Cells, parts: list[Part], place: slice) -> bool:
    """It is no code, cuts through no row, and has fused no figures."""
    lines = _lines_in(parts[place])
    if is_code(lines):
        return False
    figures = (cell.strip() for row in cells for cell in row if _FIGURES.fullmatch(cell.strip()))
    if not all(any(cell in line.text for line in lines) for cell in figures):
        return False
    around = _lines_in(parts[max(place.start - 1, 0) : place.stop + 1])
    return len(rows_of(around)) == len(rows_of(lines)) + len(around) - len(lines)


def _in_plain_grids(lines: list[Line]) -> set[Line]:
    """Those are better read by their shape. A row without a first cell may go on with another."""
    found: set[Line] = set()
    for rows in possible_grids(rows_of(lines)):
        if (cells := cells_in(rows)) and all(first for first, *_ in cells[1:]):
            found.update(line for row in rows for line in row)
    return found


def _lines_in(parts: Sequence[Part]) -> list[Line]:
    return [part for part in parts if isinstance(part, Line)]


def _with_grids(parts: list[Part]) -> Iterator[Part]:
    for is_text, group in groupby(parts, key=lambda part: isinstance(part, Line)):
        own = list(group)
        for rows in possible_grids(rows_of(_lines_in(own))):
            if cells := cells_in(rows):
                yield _html_of(cells)
            else:
                yield from (line for row in rows for line in row)
        if not is_text:
            yield from own


def _html_of(cells: Cells) -> str:
    head, *body = cells
    head = [_BOLD.sub("", cell) for cell in head]  # a header is bold already
    rows = [f"<tr><th>{'<th>'.join(head)}", *(f"<tr><td>{'<td>'.join(row)}" for row in body)]
    return f"<table>{''.join(rows)}</table>"


def _cell_html(markdown: str) -> str:
    text = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", markdown))
    return _KEPT_TAG.sub(r"<\1>", escape(text))
