"""Takes a page's reading order and its tables from the Markdown that pdf-inspector makes of it.

That Markdown is not used itself. It does not escape the text, runs code into paragraphs, and
leaves out whole pages that it takes for garbled.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import accumulate, pairwise

from .lines import Line, letters_of

_MARKUP = re.compile(r"</?(?:u|su[bp]|br)>|\]\([^()\s]*\)")
_TABLE = re.compile(r"^\|.*\n\|[-:| ]+\n(?:\|.*\n?)+", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,3})(?=[^\s*])([^*]+)\1(?!\w)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_KEPT_TAG = re.compile(r"&lt;(/?(?:u|su[bp]|br))&gt;")
_LEVEL = 3.0  # points
_SHORTEST_KEY = 4  # letters of a line by which it can be found

_Rows = list[list[str]]


def is_one_column(lines: list[Line]) -> bool:
    """True if it is drawn from the top down, and at most one row has two parts."""
    steps = [upper.y - lower.y for upper, lower in pairwise(lines)]
    level = sum(abs(step) < _LEVEL for step in steps)
    return level <= 1 and all(step > -_LEVEL for step in steps)


def in_reading_order(lines: list[Line], markdown: str) -> list[Line]:
    """A line that cannot be found there stays behind the one that was drawn before it."""
    letters = letters_of(_MARKUP.sub("", markdown))
    places, place = {}, 0
    for line in lines:
        if len(line.letters) >= _SHORTEST_KEY and letters.count(line.letters) == 1:
            place = letters.find(line.letters)
        places[line] = place
    return sorted(lines, key=places.__getitem__)


def with_tables(lines: list[Line], markdown: str) -> list[Line | str]:
    """Each table's HTML takes the place of its lines, but only if they have the same letters."""
    parts: list[Line | str] = list(lines)
    for table in _TABLE.findall(markdown):
        head, _, *body = map(_cells_of, table.splitlines())
        for rows in _with_and_without_ends([head, *body]):
            if place := _place_of(rows, parts):
                parts[place] = [_html_of(rows)]
                break
    return parts


def _cells_of(row: str) -> list[str]:
    return [cell.replace("\\|", "|") for cell in _CELL_BORDER.split(row.strip())[1:-1]]


def _with_and_without_ends(rows: _Rows) -> Iterator[_Rows]:
    """It may have taken in a running head or a footer, whose lines are gone by now."""
    return (own for own in (rows, rows[1:], rows[:-1], rows[1:-1]) if len(own) > 1)


def _place_of(rows: _Rows, parts: list[Line | str]) -> slice | None:
    wanted = Counter(letters_of(_MARKUP.sub("", "".join(map("".join, rows)))))
    texts = [part.letters if isinstance(part, Line) else part for part in parts]
    starts = list(accumulate(map(len, texts), initial=0))
    ends = {length: number for number, length in reversed(list(enumerate(starts)))}
    for first, text in enumerate(texts):
        end = ends.get(starts[first] + wanted.total(), first)
        if text and Counter("".join(texts[first:end])) == wanted:
            lines = [part for part in parts[first:end] if isinstance(part, Line)]
            is_code = all(run.pitch for line in lines for run in line.runs)
            return None if is_code else slice(first, end)
    return None


def _html_of(rows: _Rows) -> str:
    head, *body = ([_cell_html(cell) for cell in row] for row in rows)
    lines = [f"<tr><th>{'<th>'.join(head)}", *(f"<tr><td>{'<td>'.join(row)}" for row in body)]
    return f"<table>{''.join(lines)}</table>"


def _cell_html(markdown: str) -> str:
    text = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", markdown))
    return _KEPT_TAG.sub(r"<\1>", escape(text))
