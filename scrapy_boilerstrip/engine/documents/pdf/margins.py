"""Finds a PDF's boilerplate: running heads, footers, page numbers and stamps.

As on a site, it is what recurs in one place. Going in from the edge of a page, a row is taken if:

1. it is *evident*: the pages around it have the same words there, or a number that grows with them;
2. few of those pages have content of their own as far out; and
3. a gap sets it off from the text, and it is no row of a table.

One that may still be content keeps its first copy.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from .lines import Line, letters_of

_TOP, _BOTTOM = 1, -1  # each is the direction in which `y` leaves the page
_MOST_ROWS = 4  # in one margin
_NEIGHBOURS = 4  # pages on each side. Heads change by chapter, and sizes of paper by section.
_WITNESSES = 2  # pages, that bear out a number which stands alone
_MAJORITY = 3  # times as many pages must have boilerplate in a place as have content there
_ROWS_OF_A_HEAD = 2
_LARGEST_OFFSET = 999  # of a page's number from its place in the file
_LONGEST_CELL = 30  # characters
# In points.
_SAME_PLACE = 2.5
_FOOT = 72  # no body reaches this near to the bottom
# In ems.
_SET_OFF = 1.5
_TALLEST_TABLE_ROW = 3.0
_TALLEST_NUMBERED_ROW = 2.0  # a table seldom has a figure that grows with the pages
_PROMINENT = 1.15  # times the body's size
_SHORTEST_NAME = 4  # letters

_LABELLED_NUMBER = re.compile(r"(?:[:#№]|\bn[or]\.?)\s*\0", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\d.,])\d{1,5}(?!\d|[.,]\d)|\b(?:[ivxl]{1,7}|[IVXL]{1,7})\b")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_MASK = "\0"  # stands for the page's number
_PAGE = r"(?:\b(?:page|pg|p|seite|s|p[aá]gina|p[aá]g|sida|side|strona|стр|страница|slide)\.?|第)"
_OF_ALL = r"(?:\s*(?:/|of|von|de|di|van|sur|av|z|из)\s*\d+)"
_ONLY_NUMBER = re.compile(rf"[^\w\0]*{_PAGE}?\s*\0{_OF_ALL}?\s*(?:页|頁|ページ)?\W*", re.IGNORECASE)
_NAMED_NUMBER = re.compile(
    rf"{_PAGE}\s*\0|\0{_OF_ALL}|[|·•–—-]\s*\0\W*$|^\0\s*[|·•]", re.IGNORECASE
)


@dataclass(eq=False)
class _Row:
    """The lines of a page that are level with each other."""

    page: int
    y: float
    lines: list[Line]
    is_prominent: bool = False
    form: str = ""  # its text, with a mask for the page's number
    has_number: bool = False  # the page's number is in it, and is plainly that
    is_evident: bool = False  # it has that number, or its form recurs
    # The form that each of its numbers would give it, by that number less the page's place.
    numbers: dict[int, str] = field(default_factory=dict)

    @cached_property
    def size(self) -> float:
        return max(line.size for line in self.lines)

    @cached_property
    def text(self) -> str:
        return "\t".join(line.text for line in sorted(self.lines, key=lambda line: line.left))

    @property
    def is_only_a_number(self) -> bool:
        return bool(_ONLY_NUMBER.fullmatch(self.form))


def without_boilerplate(pages: Sequence[list[Line]], body_size: float) -> list[list[Line]]:
    dropped = {line for row in _Margins(pages, body_size).boilerplate() for line in row.lines}
    dropped.update(_stamps(pages))
    return [[line for line in lines if line not in dropped] for lines in pages]


def _stamps(pages: Sequence[list[Line]]) -> list[Line]:
    """Turned text that most pages have: a watermark, or a note up the side of the page."""
    turned = [[line for line in lines if _may_be_stamp(line, lines)] for lines in pages]
    counts = Counter(text for lines in turned for text in {line.text for line in lines})
    most = max(len(pages) / 2, 2)
    return [line for lines in turned for line in lines if counts[line.text] > most]


def _may_be_stamp(line: Line, page: list[Line]) -> bool:
    """A table's headers may be turned too, but are narrow and stand over its columns."""
    if line.runs[0].is_upright:
        return False
    upright = (other for other in page if other.runs[0].is_upright)
    is_over_text = any(other.left < line.right and line.left < other.right for other in upright)
    return line.right - line.left > _TALLEST_TABLE_ROW * line.size or not is_over_text


class _Margins:
    def __init__(self, pages: Sequence[list[Line]], body_size: float) -> None:
        self._body_size = body_size
        self._rows = [_rows_of(number, lines) for number, lines in enumerate(pages, 1)]
        self._outer = [
            [*rows[:_MOST_ROWS], *rows[_MOST_ROWS:][-_MOST_ROWS:]] for rows in self._rows
        ]
        every_row = [row for rows in self._rows for row in rows]
        self._heights: dict[str, list[float]] = defaultdict(list)  # of the rows with each text
        for row in every_row:
            self._heights[row.text].append(row.y)
            row.is_prominent = row.size > _PROMINENT * body_size
        outer = [row for rows in self._outer for row in rows]
        for row in outer:
            row.numbers = _numbers_in(row)
        for row in outer:
            self._mask_number(row)
        for row in outer:
            recurs = any(other.form == row.form for other in self._level_with(row))
            row.is_evident = row.has_number or recurs
        self._counts = Counter(row.form for row in outer)
        titles = (row for row in every_row if row.is_prominent or row.lines[0].is_bold)
        self._headings = {letters_of(row.text) for row in titles if not row.is_evident}

    def boilerplate(self) -> Iterator[_Row]:
        seen: set[str] = set()
        for rows in self._rows:
            for row in dict.fromkeys(
                [*self._margin(rows, _TOP), *self._margin(rows[::-1], _BOTTOM)]
            ):
                if row.form in seen or not self._may_be_content(row):
                    yield row
                seen.add(row.form)

    def _margin(self, rows: list[_Row], edge: int) -> list[_Row]:
        """`rows` start at that edge."""
        found = list(takewhile(lambda row: self._is_running(row, edge), rows[:_MOST_ROWS]))
        while 0 < len(found) < len(rows) and not _is_set_off(found[-1], rows[len(found)]):
            found.pop()
        return found

    def _is_running(self, row: _Row, edge: int) -> bool:
        if row.is_only_a_number:
            return True
        if len(self._rows) == 1 or (row.is_prominent and not self._is_on_most_pages(row)):
            return False
        if not (row.is_evident or self._names_a_heading(row)) or self._wanders(row):
            return False
        votes = {other.page for other in (row, *self._level_with(row)) if other.is_evident}
        against = [rows for rows in _around(self._rows, row) if self._has_content(rows, row, edge)]
        return len(votes) > _MAJORITY * len(against)

    def _wanders(self, row: _Row) -> bool:
        """A heading such as "Examples" may open several pages, but is mostly further down."""
        heights = self._heights[row.text]
        here = sum(abs(y - row.y) < _SAME_PLACE for y in heights)
        return not row.has_number and len(heights) - here > max(here, _WITNESSES)

    def _has_content(self, rows: list[_Row], place: _Row, edge: int) -> bool:
        """Whether this page has text of its own as far out as that place."""
        beyond = (row for row in rows if edge * (row.y - place.y) > -_SAME_PLACE)
        return any(not (row.is_evident or self._names_a_heading(row)) for row in beyond)

    def _may_be_content(self, row: _Row) -> bool:
        """Then its first copy stays. Slides repeat their lines while they build up."""
        if row.has_number:
            return False
        if row.is_prominent or not (self._is_on_most_pages(row) or self._names_a_heading(row)):
            return True
        # So do form letters, in the body's own size.
        is_head = row in self._rows[row.page - 1][:_ROWS_OF_A_HEAD] and not row.text.endswith(".")
        return not (row.size < self._body_size or row.y < _FOOT or is_head or _MASK in row.form)

    def _is_on_most_pages(self, row: _Row) -> bool:
        return 2 * self._counts[row.form] > len(self._rows)

    def _names_a_heading(self, row: _Row) -> bool:
        """As "Chapter 2: Tides" names the heading "2 Tides"."""
        if row.is_prominent or not row.form or row.lines[0].is_bold:
            return False
        parts = [*row.form.split("\t"), row.form.partition(" ")[2], row.form.partition(":")[2]]
        names = (name for name in map(letters_of, parts) if len(name) >= _SHORTEST_NAME)
        return not self._headings.isdisjoint(names)

    def _level_with(self, row: _Row) -> list[_Row]:
        others = (other for rows in _around(self._outer, row) for other in rows)
        return [other for other in others if abs(other.y - row.y) < _SAME_PLACE]

    def _mask_number(self, row: _Row) -> None:
        """A page's number is one that grows with the pages."""
        row.form = row.text
        if any(other.text == row.text for other in self._level_with(row)):
            return
        for distance, form in row.numbers.items():
            if self._may_be_page_number(row, form, distance) and self._grows(row, distance):
                row.form, row.has_number = form, _has_number_apart(form)
                return

    def _may_be_page_number(self, row: _Row, form: str, distance: int) -> bool:
        """Years and invoices grow with the pages too, and so does a heading such as "Step 2"."""
        if distance > _LARGEST_OFFSET or _LABELLED_NUMBER.search(form):
            return False
        if row.is_prominent:
            return bool(_ONLY_NUMBER.fullmatch(form))
        is_marked = _has_number_apart(form) or _NAMED_NUMBER.search(form)
        is_in_foot = row.y < _FOOT and distance <= 0
        return bool(is_marked) or row.size < self._body_size or is_in_foot

    def _grows(self, row: _Row, distance: int) -> bool:
        if len(self._rows) == 1:
            return distance == 0
        if any(distance in other.numbers for other in self._level_with(row)):
            return True
        # A chapter's first page has its number in another place than the others.
        pages = _around(self._outer, row)
        witnesses = sum(any(distance in other.numbers for other in rows) for rows in pages)
        is_bare = _ONLY_NUMBER.fullmatch(row.numbers[distance]) and not row.is_prominent
        return bool(is_bare) and witnesses >= min(_WITNESSES, len(pages))


def _rows_of(page: int, lines: list[Line]) -> list[_Row]:
    """From the top down."""
    rows: list[_Row] = []
    for line in sorted(lines, key=lambda line: -line.y):
        if not line.runs[0].is_upright:
            continue
        if rows and rows[-1].y - line.y < _SAME_PLACE:
            rows[-1].lines.append(line)
        else:
            rows.append(_Row(page, line.y, [line]))
    return rows


def _around(pages: list[list[_Row]], row: _Row) -> list[list[_Row]]:
    own = row.page - 1
    return pages[max(own - _NEIGHBOURS, 0) : own] + pages[own + 1 : own + 1 + _NEIGHBOURS]


def _is_set_off(row: _Row, inner: _Row) -> bool:
    """A table's header recurs too, but has cells under it."""
    gap = abs(row.y - inner.y) / row.size
    has_cells = len(inner.lines) > 1 and any(
        0 < len(c.letters) < _LONGEST_CELL for c in inner.lines
    )
    is_alike = len(row.lines) > 1 and _PROMINENT * row.size > inner.size
    tallest = _TALLEST_NUMBERED_ROW if row.has_number else _TALLEST_TABLE_ROW
    is_in_table = has_cells and is_alike and gap < tallest
    return gap > _SET_OFF and not is_in_table


def _numbers_in(row: _Row) -> dict[int, str]:
    """Those that stand where a page's may. Of equal ones, that which stands apart counts."""
    forms: dict[int, str] = {}
    for number in _NUMBER.finditer(row.text):
        form = row.text[: number.start()] + _MASK + row.text[number.end() :]
        is_placed = _MASK in (form[0], form[-1]) or _NAMED_NUMBER.search(form)
        distance = _value_of(number[0]) - row.page
        if _has_number_apart(form) or (is_placed and distance not in forms):
            forms[distance] = form
    return forms


def _has_number_apart(form: str) -> bool:
    return any(map(_ONLY_NUMBER.fullmatch, form.split("\t")))


def _value_of(number: str) -> int:
    if number.isdecimal():
        return int(number)
    values = [_ROMAN[sign] for sign in number.lower()]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < following else value for value, following in pairs)
