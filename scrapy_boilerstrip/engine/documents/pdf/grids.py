"""Finds plain tables by their shape: a line for each row, and white space down between cells."""

from bisect import bisect
from collections.abc import Iterator

from .blocks import BULLET, LEADER, NUMBERED
from .lines import Line, is_code, lines_of
from .writing import text_html

Row = list[Line]  # on one baseline
Cells = list[list[str]]

# In ems.
_BETWEEN_CELLS = 0.6
_TALLEST_ROW = 3.0
_LONGEST_CELL = 50  # characters. A longer one may go on in the next line.
_FEWEST_CELLS = 6
_FEWEST_TIGHT_ROWS = 5  # in fewer, the spaces of justified prose may line up by chance


def possible_grids(rows: list[Row]) -> Iterator[list[Row]]:
    """Groups the rows with cells that follow each other. Any other row is a group by itself."""
    group: list[Row] = []
    for row in rows:
        is_under = group and 0 < group[-1][0].y - row[0].y < _TALLEST_ROW * row[0].size
        if group and not (is_under and _has_cells(row) and _has_cells(group[-1])):
            yield group
            group = []
        group.append(row)
    if group:
        yield group


def cells_in(rows: list[Row]) -> Cells | None:
    """As HTML. None unless the rows make a table."""
    if len(rows) < 2 or not all(map(_has_cells, rows)):
        return None
    pieces = list(map(_pieces_of, rows))
    starts = _column_starts([piece for row in pieces for piece in row])
    is_spaced = len(rows) >= _FEWEST_TIGHT_ROWS or 2 * sum(len(row) > 1 for row in rows) > len(rows)
    if len(starts) < 2 or sum(map(len, pieces)) < _FEWEST_CELLS or not is_spaced:
        return None
    cells = [[""] * len(starts) for _ in rows]
    for own, row in zip(cells, pieces, strict=True):
        for piece in row:
            column = bisect(starts, piece.left) - 1
            own[column] = f"{own[column]} {text_html([piece])}".lstrip()
    return cells


def _pieces_of(row: Row) -> list[Line]:
    return lines_of((run for line in row for run in line.runs), _BETWEEN_CELLS)


def _has_cells(row: Row) -> bool:
    pieces = _pieces_of(row)
    if len(pieces) < 2 or is_code(row) or _is_commented_code(pieces):
        return False
    first = f"{pieces[0].text} "
    is_item = BULLET.fullmatch(first) or NUMBERED.fullmatch(first)
    is_text = (len(piece.text) > _LONGEST_CELL or LEADER.search(piece.text) for piece in pieces)
    return not (is_item or any(is_text))


def _is_commented_code(pieces: list[Line]) -> bool:
    return is_code(pieces[:1]) and any(p.text.startswith(("# ", "/*", "//")) for p in pieces[1:])


def _column_starts(pieces: list[Line]) -> list[float]:
    starts, right = [], float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if piece.left > right:
            starts.append(piece.left)
        right = max(right, piece.right)
    return starts
