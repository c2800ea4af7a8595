"""Tells data tables from layout, and lays a data table's cells out on a plain grid."""

from dataclasses import dataclass
from itertools import islice

from ..limits import check_deadline
from ..page import HEADINGS, Node
from .code import is_gutter
from .roles import Role, role_of_class

_LAYOUT_CONTENT = HEADINGS | {"table", "pre", "blockquote", "form"}
# A cell with more text than a few paragraphs is a column of the page, not a value.
_LONGEST_VALUE = 1200
_MOST_BOXES = 150
# Spans or ragged rows can make the grid vastly larger than the page.
_MOST_SLOTS_PER_CELL = 20
_SPAN_DIGITS = 5
_CELLS_OF_A_NOTE = 3
_FIRST_PARTS = 20  # of a cell, in which its first text is looked for
_LARGEST_BLANK_GUTTER = 200  # in elements


@dataclass
class Grid:
    rows: list[dict[int, Node]]  # the cells of each row, by the column in which they start
    columns: list[int]
    has_header: bool
    loose: list[str | Node]  # the caption, and anything else that is in no cell


def data_grid(table: Node) -> Grid | None:
    """None for a table that only arranges blocks on the page."""
    if table.attrs.get("role") in ("presentation", "none"):
        return None
    rows, loose = _rows_of(table)
    if not rows or _frames_admonition(table, rows):
        return None
    has_header = _is_header(rows[0])
    if _is_layout(rows, has_header):
        return None
    placed = _place(rows)
    columns = sorted({column for row in placed for column in row})
    if len(columns) * len(rows) > _MOST_SLOTS_PER_CELL * sum(map(len, rows)):
        return None
    return Grid(placed, columns, has_header, loose)


def gutter_cells(table: Node) -> list[Node]:
    """The cells that number the lines of code beside them."""
    cells = [cell for row in _rows_of(table, most=2)[0][:1] for cell in row]
    if len(cells) != 2 or not _may_be_gutter(cells[0]):
        return []
    if not cells[1].is_or_has("pre", "code"):
        return []
    numbers = cells[0].full_text().split()
    counts_up = len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]
    return cells[:1] if counts_up or is_gutter(cells[0].element) else []


def _may_be_gutter(cell: Node) -> bool:
    texts = (part.strip() for part in islice(cell.walk(), _FIRST_PARTS) if isinstance(part, str))
    first = next(filter(None, texts), "")
    return first[0].isdigit() if first else cell.descendants < _LARGEST_BLANK_GUTTER


def _rows_of(table: Node, most: float = float("inf")) -> tuple[list[list[Node]], list[str | Node]]:
    rows: list[list[Node]] = [[]]
    header: list[list[Node]] = []
    footer: list[list[Node]] = []
    loose: list[str | Node] = []
    stack = [(part, rows) for part in reversed(table.parts)]
    while stack and len(rows) <= most:
        part, section = stack.pop()
        if isinstance(part, str):
            if not part.isspace():
                loose += (part, " ")
        elif part.dropped and part.tag not in ("td", "th"):
            continue
        elif part.tag in ("td", "th"):
            if not section:
                section.append([])
            section[-1].append(part)
        elif part.tag in ("tr", "thead", "tbody", "tfoot") or _wraps_cells(part):
            if part.tag == "tfoot" or (part.tag == "thead" and not header):
                section = footer if part.tag == "tfoot" else header
            if part.tag == "tr":
                check_deadline()
                section.append([])
            stack += ((inner, section) for inner in reversed(part.parts))
        else:
            loose.append(part)
    return [row for row in header + rows + footer if row], loose


def _wraps_cells(node: Node) -> bool:
    return node.is_box and node.tag != "table" and any(b.tag in ("tr", "td") for b in node.boxes)


def _group_of(row: list[Node]) -> Node | None:
    return row[0].parent and row[0].parent.parent


def _is_header(row: list[Node]) -> bool:
    section = _group_of(row)
    if section is not None and section.tag == "thead":
        return True
    others = [cell for cell in row if cell.tag != "th"]
    return len(others) < len(row) and not any(cell.full_text() for cell in others)


def _frames_admonition(table: Node, rows: list[list[Node]]) -> bool:
    """DocBook and AsciiDoc put a note's icon, title and text into a table."""
    outer = table.parent
    if outer is None or len(outer.boxes) > 1 or sum(map(len, rows)) > _CELLS_OF_A_NOTE:
        return False
    return role_of_class(outer.classes) is Role.ADMONITION


def _is_layout(rows: list[list[Node]], has_header: bool) -> bool:
    if not has_header and all(len(row) < 2 for row in rows):
        return True
    for row in rows:
        for cell in row:
            if not cell.boxes and (has_header or len(rows) > 2 or cell.own_size < _LONGEST_VALUE):
                continue
            size, has_blocks = _survey(cell)
            is_long = size > _LONGEST_VALUE
            if (has_blocks and is_long) or (not has_header and (has_blocks or is_long)):
                return True
    return not has_header and len(rows) == 1 and any(len(cell.boxes) > 1 for cell in rows[0])


def _survey(cell: Node) -> tuple[int, bool]:
    """The size of a cell's text, and whether it holds what a Markdown cell cannot."""
    size, has_blocks, stack = 0, False, [cell]
    for _ in range(_MOST_BOXES):
        if not stack or (has_blocks and size > _LONGEST_VALUE):
            return size, has_blocks
        box = stack.pop()
        if box.dropped is None:
            size += box.own_size
            has_blocks = has_blocks or box.tag in _LAYOUT_CONTENT
            stack += box.boxes[:_MOST_BOXES]
    return _LONGEST_VALUE + 1, has_blocks


def _place(rows: list[list[Node]]) -> list[dict[int, Node]]:
    placed = []
    spanning: dict[int, tuple[int, int]] = {}  # first column: the next column, the last row
    for number, row in enumerate(rows):
        check_deadline()
        cells, column = {}, 0
        if number and _group_of(row) is not _group_of(rows[number - 1]):
            spanning.clear()
        for cell in row:
            while column in spanning and spanning[column][1] >= number:
                column = spanning[column][0]
            cells[column] = cell
            width = 1
            if cell.attrs:
                width = cell.number("colspan", 1, _SPAN_DIGITS) or 1
                if (height := cell.number("rowspan", 1, _SPAN_DIGITS)) != 1:
                    spanning[column] = (column + width, number + (height or len(rows)) - 1)
            column += width
        placed.append(cells)
    return placed
