"""Turns the written cells of a table into one header row and plain columns."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeAlias

from .plain_text import without_tags

# The clean HTML of each cell that has any, by the column in which it starts.
Row: TypeAlias = dict[int, str]
# For each cell that spans columns, by its row and its first column: the column after its last.
Spans: TypeAlias = dict[tuple[int, int], int]

_BOLD_RUN = re.compile(r"<strong>.*?</strong>|<sup.*?</sup>")
_STRONG_TAG = re.compile(r"</?strong>")
_CURRENCY = re.compile(r"\(?(?:[A-Z]{0,2}[$€£¥₹])\(?")
_CLOSING = re.compile(r"\)?%?\)?")
_AMOUNT = re.compile(r"[$€£¥₹(−–—\s-]*(?:\d[\d,. ]*|[–—-])[)%]*")
_YEAR = re.compile(r"(?:19|20)\d\d")
_WIDEST_FIGURE = 4  # in columns
_MOST_REPEATED = 4000  # characters, by which a name over many columns may lengthen the header
_LONGEST_SIGN = 40  # with its tags
MOST_HEADER_ROWS = 4


class Table(NamedTuple):
    title: str  # a first row that is one cell across all columns
    header: Row
    rows: list[Row]
    columns: list[int]


def arranged(rows: list[Row], spans: Spans, marked: int) -> Table:
    """`marked` rows at the top are marked up as the header. This changes `rows` and `spans`."""
    has_signs = _join_signs(rows, spans)
    if has_signs:
        _join_columns(rows, spans)
    filled = [number for number, row in enumerate(rows) if row]
    columns = sorted({column for row in rows for column in row})
    top = [number for number in filled[:marked] if number < marked]
    if not marked and len(columns) > 1:
        top = _unmarked_header(rows, spans, filled, has_signs)
    title = ""
    if len(top) > 1 and len(rows[top[0]]) == 1 and _covers_all(rows, spans, top[0], columns):
        (title,) = rows[top.pop(0)].values()
    header = _joined_header(rows, spans, top, columns)
    if not marked:
        header = {column: _STRONG_TAG.sub("", text) for column, text in header.items()}
    body = [rows[number] for number in filled if not top or number > top[-1]]
    return Table(title, header, body, columns)


def _join_signs(rows: list[Row], spans: Spans) -> bool:
    """Filings align their figures by giving `$`, `)` and `%` cells of their own."""
    signs = [
        (number, column)
        for number, row in enumerate(rows)
        for column, text in row.items()
        if len(text) < _LONGEST_SIGN and not text.isalnum() and _is_sign(text)
    ]
    if not signs:
        return False
    # A column that has a name or other values of its own holds units.
    own = {
        column
        for number, row in enumerate(rows)
        for column, text in row.items()
        if (number, column) not in spans and not _is_sign(text)
    }
    texts = [(column, without_tags(rows[number][column])) for number, column in signs]
    opening = {(column, text.strip("(")) for column, text in texts if _CURRENCY.fullmatch(text)}
    closing = {column for column, text in texts if not _CURRENCY.fullmatch(text)}
    # So does one with several currencies, or with signs for both sides of a figure.
    currencies = Counter(column for column, _ in opening)
    own |= {column for column, count in currencies.items() if count > 1 or column in closing}
    joined = [_join_sign(rows[n], spans, n, column) for n, column in signs if column not in own]
    return any(joined)


def _is_sign(html: str) -> bool:
    text = without_tags(html) if "<" in html else html
    return bool(text) and bool(_CURRENCY.fullmatch(text) or _CLOSING.fullmatch(text))


def _join_sign(row: Row, spans: Spans, number: int, column: int) -> bool:
    if column not in row:
        return False
    if _CURRENCY.fullmatch(without_tags(row[column])):
        left, right = column, column + 1 if column + 1 in row else column + 2
        amount = row.get(right)
    else:
        left, right = (
            next((column - n for n in range(1, _WIDEST_FIGURE + 1) if column - n in row), -1),
            column,
        )
        amount = row.get(left)
    if amount is None or not _AMOUNT.fullmatch(without_tags(amount)):
        return False
    row[left] = (row[left] + row.pop(right)).replace("</strong><strong>", "")
    spans[number, left] = spans.pop((number, right), right + 1)
    return True


def _join_columns(rows: list[Row], spans: Spans) -> None:
    """Two columns are one if a cell spans both, and no row has a text in each."""
    users: dict[int, set[int]] = {}
    for number, row in enumerate(rows):
        for column in row:
            users.setdefault(column, set()).add(number)
    left, *others = sorted(users) or [0]
    for right in others:
        is_spanned = any(spans.get((number, left), 0) > right for number in users[left])
        if not is_spanned or not users[left].isdisjoint(users[right]):
            left = right
            continue
        for number in users[right]:
            rows[number][left] = rows[number].pop(right)
            spans[number, left] = spans.pop((number, right), right + 1)
        users[left] |= users[right]


def _unmarked_header(
    rows: list[Row], spans: Spans, filled: list[int], has_signs: bool
) -> list[int]:
    """The first rows, if they are bold or stand above a filing's figures."""
    first = filled[: min(MOST_HEADER_ROWS + 1, len(filled))]
    if has_signs:
        top = list(takewhile(lambda number: _names_columns(rows[number]), first))
    else:
        top = list(takewhile(lambda number: all(map(_is_bold, rows[number].values())), first))
    if len(top) == len(first):
        return []  # all of the table looks like that
    if not has_signs:
        top = header_rows(top, [len(rows[number]) for number in top], spans)
    is_title_alone = len(top) == 1 and len(rows[top[0]]) == 1 and 0 in rows[top[0]]
    return [] if is_title_alone else top


def header_rows(numbers: list[int], widths: Sequence[int], spans: Spans) -> list[int]:
    """Of rows that look like a header, a further one belongs to it if it divides a cell above."""
    spanning = {number for number, _ in spans}
    top = numbers[:1]
    for (above, number), width in zip(pairwise(numbers), widths[1:], strict=True):
        if above not in spanning or width < 2:
            break
        top.append(number)
    return top


def _is_bold(html: str) -> bool:
    return "<strong>" in html and not any(map(str.isalnum, without_tags(_BOLD_RUN.sub("", html))))


def _names_columns(row: Row) -> bool:
    texts = [without_tags(html) for column, html in row.items() if column]
    # A row with a name of its own holds values, such as "Free" or "n/a".
    name = without_tags(row.get(0, "("))
    is_unnamed = name.startswith("(") or all(map(_is_bold, row.values()))
    if not is_unnamed and not any(_YEAR.fullmatch(text) for text in texts):
        return False
    return bool(texts) and all(_YEAR.fullmatch(t) or not _AMOUNT.fullmatch(t) for t in texts)


def _covers_all(rows: list[Row], spans: Spans, number: int, columns: list[int]) -> bool:
    return columns[0] in rows[number] and spans.get((number, columns[0]), 0) > columns[-1]


def _joined_header(rows: list[Row], spans: Spans, top: list[int], columns: list[int]) -> Row:
    """Each column is named by all the cells above it."""
    if len(top) < 2:
        return rows[top[0]] if top else {}
    names: dict[int, list[str]] = {}
    for number in top:
        for start, text in rows[number].items():
            stop = spans.get((number, start), start + 1)
            below = columns[bisect_left(columns, start) : bisect_left(columns, stop)]
            for column in below if len(below) * len(text) <= _MOST_REPEATED else below[:1]:
                names.setdefault(column, []).append(text)
    return {column: " ".join(texts) for column, texts in names.items()}
