"""Assembles finished runs of text into paragraphs, headings, lists, quotes and tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ..page import TASK, Node
from .headers import arranged
from .inline import Run, escape_html
from .tables import Grid

# What is still to be written. A generator can act before, between and after its parts.
Parts: TypeAlias = Iterator[str | Node]
Pending: TypeAlias = Iterable[str | Node]

# Markdown parsers give up near 20 levels, of which a list takes two. Deeper ones are flattened.
_DEEPEST = 16
_ICON = re.compile(r"<p>[^\w\x00-\u2100]{1,3}</p>")  # the emoji of a callout
_TASK_BOXES = {"done": '<input type="checkbox" checked> ', "open": '<input type="checkbox"> '}
_DIGITS = 9  # the most that Markdown allows in an item's number


class Caption(NamedTuple):
    block: str
    is_above: bool  # or below its table, picture or formula


@dataclass
class _List:
    number: int | None
    step: int
    items: list[tuple[int | None, list[str]]] = field(default_factory=list)


class Blocks:
    """The clean HTML so far. Inside a cell or a note, blocks are lines of one run."""

    def __init__(self) -> None:
        self.run = Run()
        self.finished: list[str] = []
        self.wrapper = "p"
        self.headings: list[Node] = []  # the source of each heading that was written
        self.captions: list[Caption] = []
        self._heading: Node | None = None
        self.in_lines = False
        self._list: _List | None = None
        self._depth = 0
        self._marker = ""  # of a list item that is being written as a line

    def flush(self) -> None:
        if self.run.pieces and (run := self.run.take()):
            if self.in_lines:
                self.finished.append(self._marker + run)
                self._marker = ""
            else:
                self.finished.append(f"<{self.wrapper}>{run}</{self.wrapper}>")
                if self.wrapper != "p" and self._heading is not None:
                    self.headings.append(self._heading)

    def add(self, block: str) -> None:
        self.flush()
        self.finished.append(block)

    def paragraph(self, parts: Pending) -> Parts:
        pieces = self.run.pieces
        if pieces:
            self.flush()
        yield from parts
        if pieces:
            self.flush()

    def caption(self, parts: Pending, *, is_above: bool) -> Parts:
        self.flush()
        start = len(self.finished)
        yield from self.paragraph(parts)
        self.captions += (Caption(block, is_above) for block in self.finished[start:])

    def heading(self, node: Node) -> Parts:
        self.flush()
        outer, self.wrapper, self._heading = self.wrapper, node.tag, node
        yield from node.parts
        self.flush()
        self.wrapper = outer

    def code(self, text: str, language: str | None) -> None:
        if self.in_lines:
            self.flush()
            lines = (escape_html(line.strip()) for line in text.splitlines())
            self.finished += (f"<code>{line}</code>" for line in lines if line)
        elif text:
            self.flush()
            if self.finished and self.finished[-1].lower() == f"<p>{language}</p>":
                self.finished.pop()  # a theme's label, which the fence repeats
            attribute = f' class="language-{language}"' if language else ""
            self.add(f"<pre><code{attribute}>{escape_html(text)}\n</code></pre>")

    def quote(self, node: Node) -> Parts:
        if self.in_lines or self._depth >= _DEEPEST:
            yield from self.paragraph(node.parts)
            return
        inner: list[str] = []
        yield from self._nested(node.parts, inner, depth=1, listing=None)
        if len(inner) > 1 and _ICON.fullmatch(inner[0]) and inner[1].startswith("<p>"):
            inner[:2] = [f"{inner[0].removesuffix('</p>')} {inner[1].removeprefix('<p>')}"]
        if inner:
            self.finished.append(f"<blockquote>{''.join(inner)}</blockquote>")

    def lines(self, parts: Pending, lines: list[str]) -> Parts:
        self.flush()
        outer, self.in_lines = self.in_lines, True
        yield from self._nested(parts, lines, depth=0, listing=None)
        self.in_lines, self._marker = outer, ""

    def listing(self, node: Node) -> Parts:
        if self._depth + 2 > _DEEPEST and not self.in_lines:
            yield from self.paragraph(node.parts)
            return
        step = -1 if "reversed" in node.attrs else 1
        first = len(node.boxes) if step < 0 else 1
        listing = _List(node.number("start", first, _DIGITS) if node.tag == "ol" else None, step)
        yield from self._nested(node.parts, self.finished, depth=2, listing=listing)
        self.finished += _list_blocks(listing)

    def item(self, node: Node) -> Parts:
        """Whatever stands between items, such as a sublist, joins the item before it."""
        self.flush()
        if (listing := self._list) is not None:
            number = listing.number
            if number is not None:
                number = node.number("value", number, _DIGITS)
                listing.number = min(max(number + listing.step, 0), 10**_DIGITS - 1)
            if self.in_lines:
                self._marker = "- " if number is None else f"{number}. "
            else:
                self.finished = []
                listing.items.append((number, self.finished))
        box = _TASK_BOXES[node.attrs[TASK]] if TASK in node.attrs else ""
        if self.in_lines:
            self._marker += box
        blocks = self.finished
        yield from node.parts
        self.flush()
        is_in_list = listing is not None and not self.in_lines
        if box and is_in_list and blocks:
            if not blocks[0].startswith("<p>"):
                blocks.insert(0, "<p></p>")
            blocks[0] = f"<p>{box}{blocks[0].removeprefix('<p>')}".replace("> </p>", "></p>")

    def table(self, grid: Grid) -> Parts:
        yield from self.caption(grid.loose, is_above=True)
        rows = []
        for cells in grid.rows:
            row = {}
            for column, cell in cells.items():
                lines: list[str] = []
                yield from self.lines(() if cell.dropped else cell.parts, lines)
                if text := "<br>".join(lines):
                    row[column] = text
            rows.append(row)
        title, header, rows, columns = arranged(rows, grid.spans, grid.header_rows)
        if title:
            self.add(f"<p>{title}</p>")
            self.captions.append(Caption(self.finished[-1], is_above=True))
        if len(columns) == 1 and not header:
            self.finished += (f"<p>{row[columns[0]]}</p>" for row in rows)
        elif columns:
            head = "".join(f"<th>{header.get(column, '')}</th>" for column in columns)
            joined = ("</td><td>".join(row.get(column, "") for column in columns) for row in rows)
            body = "".join(f"<tr><td>{cells}</td></tr>" for cells in joined)
            self.add(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")

    def _nested(self, parts: Pending, into: list[str], depth: int, listing: _List | None) -> Parts:
        self.flush()
        outer = (self.finished, self._list, self._depth, self.wrapper)
        self.finished, self._list, self.wrapper = into, listing, "p"
        self._depth += depth
        yield from parts
        self.flush()
        self.finished, self._list, self._depth, self.wrapper = outer


def _list_blocks(listing: _List) -> Iterator[str]:
    """Markdown only counts upwards by one, so a jump in the numbers starts a new list."""
    runs: list[tuple[int | None, list[str]]] = []
    for number, blocks in listing.items:
        if not blocks:
            continue
        if not runs or (number is not None and number - len(runs[-1][1]) != runs[-1][0]):
            runs.append((number, []))
        is_tight = blocks[0].startswith("<p>") and not any(b[:3] == "<p>" for b in blocks[1:])
        if is_tight:
            blocks[0] = blocks[0].removeprefix("<p>").removesuffix("</p>")
        runs[-1][1].append(f"<li>{''.join(blocks)}</li>")
    for start, items in runs:
        tag = "ul" if start is None else "ol"
        attribute = "" if start in (None, 1) else f' start="{start}"'
        yield f"<{tag}{attribute}>{''.join(items)}</{tag}>"
