"""Tells data tables from layout, and lays a data table's cells out on a plain grid."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile

from ..limits import check_deadline
from ..page import HEADINGS, Node, element_text
from ..page.styles import emphasis_of
from .headers import MOST_HEADER_ROWS, Spans, header_rows
from .line_numbers import counted_lines, counts_up, is_gutter
from .maths import Formula, formula_in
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
_NAMES_CODE = re.compile(r"(?<![a-z])(?:code|highlight|syntax|hljs)", re.IGNORECASE)
_CODE_REACH = 2  # elements around a table whose names may say that it is code
_NAMES_EQUATION = re.compile("equation|eqn")
_EQUATION_NUMBER = re.compile(r"[(\[][\w.′'*-]{1,8}[)\]]")
_LARGEST_BLANK_GUTTER = 200  # in elements


@dataclass
class Grid:
    rows: list[dict[int, Node]]  # the cells of each row, by the column in which they start
    spans: Spans
    header_rows: int  # how many are marked up as such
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
    placed, spans = _place(rows)
    columns = {column for row in placed for column in row}
    if len(columns) * len(rows) > _MOST_SLOTS_PER_CELL * sum(map(len, rows)):
        return None
    return Grid(
        placed, spans, _count_header(rows, spans) if has_header else int(_has_bold_top(rows)), loose
    )


def gutter_cells(table: Node) -> list[Node]:
    """The cells that number the lines of code beside them."""
    cells = [cell for row in _rows_of(table, most=2)[0][:1] for cell in row]
    if len(cells) != 2 or not _may_be_gutter(cells[0]):
        return []
    numbers, code = cells
    if is_gutter(numbers.element):
        holds_code = code.is_or_has("pre", "code") or bool(_NAMES_CODE.search(code.classes))
        return [numbers] if holds_code else []
    is_from_one = numbers.full_text().startswith("1 ")
    holds_code = code.is_or_has("pre") or (is_from_one and code.is_or_has("code"))
    return [numbers] if holds_code and counted_lines(numbers.element) > 1 else []


def numbered_lines(table: Node) -> list[Node]:
    """The cells with code, if the table has a row for each line with its number before it."""
    around = " ".join(node.classes for node in (table, *islice(table.ancestors(), _CODE_REACH)))
    is_named = _NAMES_CODE.search(around) is not None
    if not (is_named or table.is_or_has("pre")) or table.is_or_has("th", "img"):
        return []
    rows, loose = _rows_of(table)
    if loose or len(rows) < 2 or any(len(row) != 2 for row in rows):
        return []
    numbers = [element_text(number.element) for number, _ in rows]
    lines = [line for _, line in rows]
    texts = [element_text(line.element).strip("\n") for line in lines]
    if not counts_up(numbers) or any("\n" in text for text in texts):
        return []
    # A list of error codes counts up too, but seldom from 1, and has no indentation.
    is_from_one = numbers[0].strip() == "1"
    is_indented = any(text[:2].isspace() and text.strip() for text in texts)
    line_tags = ("pre", "code") if is_named else ("pre",)
    if all(_is_all_in(line, line_tags) for line in lines):
        return lines if is_from_one or is_indented else []
    is_bare_code = is_named and is_from_one and is_indented and not texts[0][:1].isspace()
    return lines if is_bare_code and not table.is_or_has("a") else []


def _is_all_in(cell: Node, tags: tuple[str, ...]) -> bool:
    inner = next(cell.element.iter(*tags), None)
    return element_text(cell.element).strip() == (
        "" if inner is None else element_text(inner).strip()
    )


def equation_rows(table: Node) -> list[list[Node]]:
    """The filled cells of each row, if the table only sets formulas beside their numbers."""
    is_named = _NAMES_EQUATION.search(table.classes) is not None
    if not (is_named or table.is_or_has("math")) or table.is_or_has("th", "img"):
        return []
    rows, loose = _rows_of(table)
    rows = [[cell for cell in row if element_text(cell.element).strip()] for row in rows]
    formulas = numbers = 0
    for row in rows:
        words = [cell for cell in row if formula_of(cell) is None]
        is_numbered = len(words) == 1 and _EQUATION_NUMBER.fullmatch(words[0].full_text())
        is_remark = is_named and len(row) == 1
        is_aligned = len(row) - len(words) > 1
        if (words and not (is_numbered or is_remark)) or (is_aligned and not is_named):
            return []
        formulas += len(row) - len(words)
        numbers += bool(is_numbered)
    return rows if formulas and not loose and (is_named or numbers) else []


def formula_of(cell: Node) -> Formula | None:
    """If the cell has nothing else."""
    node = cell
    while node.tag != "math" and role_of_class(node.classes) is not Role.FORMULA:
        parts = [part for part in node.parts if isinstance(part, Node) or part.strip()]
        if len(parts) != 1 or isinstance(parts[0], str):
            return None
        node = parts[0]
    return formula_in(node)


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


def _count_header(rows: list[list[Node]], spans: Spans) -> int:
    first = rows[: min(MOST_HEADER_ROWS, max(len(rows) - 1, 1))]
    alike = list(takewhile(_is_header, first))
    in_head = [row for row in alike if _is_named_in_head(row)]
    widths = [sum(bool(cell.own_size or cell.boxes) for cell in row) for row in alike]
    if in_head == alike and len(in_head) > 1 and widths[len(in_head) - 1] > 1:
        return len(in_head)
    return len(header_rows(list(range(len(alike))), widths, spans))


def _is_named_in_head(row: list[Node]) -> bool:
    """A `<thead>` that is left open holds the rows of data too, but those have no `<th>`."""
    group = _group_of(row)
    return group is not None and group.tag == "thead" and row[-1].tag == "th"


def _has_bold_top(rows: list[list[Node]]) -> bool:
    """By the style of the cells or their row. Bold inside the cells shows once they are written."""

    def is_bold(cell: Node) -> bool:
        around = (cell, *islice(cell.ancestors(), 1), *cell.boxes[:1])
        return any("strong" in emphasis_of(node.attrs.get("style", "")) for node in around)

    tops = [[is_bold(cell) for cell in row if cell.own_size or cell.boxes] for row in rows[:2]]
    return len(tops) == 2 and len(tops[0]) > 1 and all(tops[0]) and not all(tops[1])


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


def _place(rows: list[list[Node]]) -> tuple[list[dict[int, Node]], Spans]:
    placed = []
    spans: Spans = {}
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
                if width > 1:
                    spans[number, column] = column + width
                if (height := cell.number("rowspan", 1, _SPAN_DIGITS)) != 1:
                    spanning[column] = (column + width, number + (height or len(rows)) - 1)
            column += width
        placed.append(cells)
    return placed, spans
