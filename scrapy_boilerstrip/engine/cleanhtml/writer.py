"""Writes the kept nodes as clean HTML: a small fixed set of tags, listed in docs/markdown.md."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..limits import check_deadline
from ..page import BLOCK_TAGS, HEADINGS, SIDENOTE, Node, Page
from ..page.tree import siblings
from ..page.urls import image_url
from . import code, maths, roles, tables
from .blocks import Blocks, Caption, Parts, Pending
from .footnotes import Footnotes, is_backlink
from .fragments import anchors_of
from .inline import BREAK, SOFT_SPACE, escape_attribute, escape_html, escape_url
from .roles import Role, role_of_class

_FORMATS = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), "em"),
    **dict.fromkeys(("s", "del", "strike"), "del"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
    "sub": "sub",
    "sup": "sup",
}
_PLAIN = frozenset(
    "abbr acronym bdi bdo big font ins mark nobr rb ruby slot small span time u wbr".split()
)
_PARAGRAPHS = frozenset({"div", "p", "section"})
_BLOCK_STYLE = re.compile(r"display\s*:\s*(?:block|flex|grid|list-item|table)", re.IGNORECASE)
_NAME_OF_EMOJI = re.compile(r":?[\w +-]{3,}:?", re.ASCII)  # `:party:` stands for a picture
_CHECK_EVERY = 256  # elements
_LARGEST_GLYPH = 6  # in elements


class CleanHtml(NamedTuple):
    html: str
    anchors: list[list[str]]  # for each heading, the fragments that lead to it on the page
    captions: list[Caption]


def clean_html(page: Page, roots: Sequence[Node], *, links: bool, images: bool) -> CleanHtml:
    writer = _Writer(page, roots, links, images)
    html = writer.write()
    return CleanHtml(html, [anchors_of(page, node) for node in writer.headings], writer.captions)


class _Writer:
    def __init__(self, page: Page, roots: Sequence[Node], links: bool, images: bool) -> None:
        self._page = page
        self._roots = roots
        self._links = links
        self._images = images
        self._blocks = Blocks()
        self._run, self.headings = self._blocks.run, self._blocks.headings
        self.captions = self._blocks.captions
        self._footnotes = Footnotes(page, roots)
        self._skipped: set[Node] = set()

    def write(self) -> str:
        """One loop over a stack of generators, as pages nest deeper than Python can recurse."""
        pieces, formats, skipped = self._run.pieces, self._run.formats, self._skipped
        stack = [self._sidenotes()]
        stack += (self._blocks.paragraph([root]) for root in reversed(self._roots))
        while stack:
            for part in stack[-1]:
                if isinstance(part, str):
                    may_be_tex = ("\\" in part or "$" in part) and "code" not in formats
                    if may_be_tex and self._page.renders_tex:
                        pieces.append(maths.with_formulas(part))
                    elif "&" in part or "<" in part or ">" in part:
                        pieces.append(escape_html(part))
                    else:
                        pieces.append(part)
                elif part.dropped is not None or part in skipped:
                    pieces.append(" " if part.is_box else SOFT_SPACE)
                elif (inner := self._open(part)) is not None:
                    stack.append(inner)
                    break
            else:
                stack.pop()
        return "\n".join(self._blocks.finished)

    def _open(self, node: Node) -> Parts | None:
        if not node.index % _CHECK_EVERY:
            check_deadline()
        if node.is_box and node in self._footnotes.notes:
            return self._note(node)
        if attrs := node.attrs:
            role = role_of_class(attrs["class"]) if "class" in attrs else None
            may_be_special = role is not None or "style" in attrs or "role" in attrs
            if may_be_special and (special := self._open_by_attributes(node, role)) is not None:
                return special
        tag = node.tag
        if tag in _PLAIN:
            return iter(node.parts) if node.parts else None
        if tag in _HANDLERS:
            return _HANDLERS[tag](self, node)
        if tag in BLOCK_TAGS:
            if len(node.boxes) == len(node.parts) == 1 and node.boxes[0].tag in _PARAGRAPHS:
                return iter(node.parts)  # a mere wrapper
            if not node.parts and not self._run.pieces:
                return None
            return self._blocks.paragraph(node.parts)
        return iter((SOFT_SPACE, *node.parts, SOFT_SPACE))

    def _open_by_attributes(self, node: Node, role: Role | None) -> Parts | None:
        attrs = node.attrs
        if role is Role.FORMULA and self._add_formula(node):
            return iter(())
        if node.is_box:
            if (
                role is Role.CODE or "pre" in attrs.get("style", "").lower()
            ) and code.is_code_block(node):
                return self._code_block(node)
            is_aside = role is Role.ADMONITION or attrs.get("role") == "note"
            if is_aside and node.tag in ("div", "aside", "section", "figure"):
                return self._blocks.quote(node)
        if role is Role.TITLE and node.tag not in HEADINGS:
            return self._title(node.parts)
        if role in (Role.ICON, Role.COPY_CONTROL) and _is_glyph(node, role):
            return iter(SOFT_SPACE)
        if node.tag == "span" and _is_shown_as_block(attrs.get("style", "")):
            return self._blocks.paragraph(node.parts)
        return None

    def _formatted(self, tag: str, parts: Pending, markup: str | None = None) -> Parts:
        formats = self._run.formats
        if tag in formats or "code" in formats:
            yield from parts
        else:
            self._run.open(tag, f"<{tag}>" if markup is None else markup)
            yield from parts
            self._run.close(tag)

    def _format(self, node: Node) -> Parts:
        tag = _FORMATS[node.tag]
        if tag == "strong" and self._blocks.wrapper != "p":
            return iter(node.parts)  # a heading is bold already
        if tag == "code":
            if node.tag == "code" and code.is_code_block(node):
                return self._code_block(node)
            if len(node.parts) == 1 and isinstance(link := node.parts[0], Node):
                if link.tag == "a" and link.dropped is None:
                    return self._link(link, self._formatted("code", link.parts))
            elif node.is_box:
                return iter(node.parts)
        return self._formatted(tag, node.parts)

    def _link(self, node: Node, parts: Parts | None = None) -> Parts:
        href = node.attrs.get("href")
        if href and "#" in href:
            if parts is None and (len(node.parts) != 1 or "class" in node.attrs or href[0] == "#"):
                if roles.is_permalink(node):
                    return iter(())
                may_refer = href[0] == "#" and "code" not in self._run.formats
                if may_refer and (label := self._footnotes.label_for(node)):
                    self._run.add_outside_formats(f'<sup data-footnote="{label}">{label}</sup>')
                    return iter(())
            if href == "#" or (href[0] == "#" and self._blocks.wrapper != "p"):
                href = None
        url = self._page.resolver.resolve(href) if href and self._links else None
        if not url:
            return parts or iter(node.parts)
        return self._formatted("a", parts or node.parts, f'<a href="{escape_url(url)}">')

    def _image(self, node: Node) -> None:
        alt = node.attrs.get("alt", "")
        if "emoji" in node.classes and alt and not _NAME_OF_EMOJI.fullmatch(alt):
            self._run.pieces.append(escape_html(alt))
            return
        self._run.pieces.append(SOFT_SPACE)
        if not self._images or roles.is_ornament(node) or "code" in self._run.formats:
            return
        url = image_url(node, self._page.resolver)
        if url is not None:
            self._run.pieces.append(f'<img src="{escape_url(url)}" alt="{escape_attribute(alt)}">')
        elif node.attrs.get("src", "").lstrip().lower().startswith("data:"):
            self._run.pieces += (escape_html(alt), SOFT_SPACE)

    def _break(self, _: Node) -> None:
        if self._blocks.wrapper != "p":
            self._run.pieces.append(" ")
        elif self._run.ends_in_break():
            self._blocks.flush()
        else:
            self._run.add_outside_formats(BREAK)

    def _rule(self, _: Node) -> None:
        self._blocks.flush()
        if not self._blocks.in_lines and self._blocks.finished[-1:] not in ([], ["<hr>"]):
            self._blocks.add("<hr>")

    def _code_block(self, node: Node) -> Parts:
        text = code.code_text(node.element, self._page.removed_elements)
        self._blocks.code(text, code.code_language(node))
        return iter(())

    def _add_formula(self, node: Node) -> bool:
        formula = maths.formula_in(node)
        if formula is None:
            return False
        self._write_formula(formula)
        return True

    def _write_formula(self, formula: maths.Formula) -> None:
        if formula.display and not self._blocks.in_lines and self._blocks.wrapper == "p":
            self._blocks.flush()
            self._run.add_outside_formats(formula.html())
            self._blocks.flush()
        else:
            self._run.add_outside_formats(formula.html())

    def _formula(self, node: Node) -> Parts | None:
        return None if self._add_formula(node) else iter(node.parts)

    def _list(self, node: Node) -> Parts:
        if node in self._footnotes.lists:
            return self._blocks.paragraph(node.parts)
        return self._blocks.listing(node)

    def _item(self, node: Node) -> Parts:
        if node.parent in self._footnotes.lists:
            return self._blocks.paragraph(node.parts)
        return self._blocks.item(node)

    def _table(self, node: Node) -> Parts:
        if lines := tables.numbered_lines(node):
            texts = (code.code_text(line.element, self._page.removed_elements) for line in lines)
            self._blocks.code("\n".join(texts), code.code_language(node))
            return iter(())
        if rows := tables.equation_rows(node):
            return self._equations(rows)
        if gutters := tables.gutter_cells(node):
            self._skipped.update(gutters)
        elif not self._blocks.in_lines and (grid := tables.data_grid(node)):
            return self._blocks.table(grid)
        return self._blocks.paragraph(node.parts)

    def _equations(self, rows: list[list[Node]]) -> Parts:
        """An aligned equation has its two sides in two cells."""
        for cells in rows:
            formulas = list(map(tables.formula_of, cells))
            if tex := " ".join(formula.tex for formula in formulas if formula):
                self._write_formula(maths.Formula(tex, display=True))
            for cell, formula in zip(cells, formulas, strict=True):
                if formula is None:
                    yield from self._blocks.caption(cell.parts, is_above=False)

    def _caption(self, node: Node) -> Parts:
        is_first = next(siblings(node.element, preceding=True), None) is None
        return self._blocks.caption(node.parts, is_above=is_first or node.tag == "caption")

    def _cell(self, node: Node) -> Parts:
        """Of a layout table, or of one in a cell: there a row is a line."""
        if self._blocks.in_lines:
            return iter((" ", *node.parts, " "))
        return self._blocks.paragraph(node.parts)

    def _title(self, parts: Pending) -> Parts:
        # Italics inside a bold line, as in API signatures, make only a thicket of asterisks.
        return self._blocks.paragraph(self._formatted("strong", self._formatted("em", parts, "")))

    def _term(self, node: Node) -> Parts:
        return self._blocks.paragraph(node.parts) if node.boxes else self._title(node.parts)

    def _note(self, node: Node) -> Parts:
        label = self._footnotes.notes[node]
        inner = (part for part in node.walk() if isinstance(part, Node))
        self._skipped.update(part for part in inner if is_backlink(part, label))
        lines: list[str] = []
        yield from self._blocks.lines(node.parts, lines)
        note = "<br>".join(lines)
        if not self._blocks.in_lines:
            note = f'<p data-footnote="{label}">{note}</p>'
        self._blocks.add(note)

    def _sidenote(self, node: Node) -> None:
        label = self._footnotes.add_sidenote(node)
        self._run.add_outside_formats(f'<sup data-footnote="{label}">{label}</sup>')

    def _sidenotes(self) -> Parts:
        for note in self._footnotes.sidenotes:
            yield from self._note(note)

    def _button(self, node: Node) -> Parts:
        return iter(SOFT_SPACE if roles.is_control(node) else (SOFT_SPACE, *node.parts, SOFT_SPACE))


@lru_cache(maxsize=4096)
def _is_shown_as_block(style: str) -> bool:
    return _BLOCK_STYLE.search(style) is not None


def _is_glyph(node: Node, role: Role) -> bool:
    """An icon font's ligature or a copy button's label, and not a wrapper with that class."""
    if node.descendants > _LARGEST_GLYPH or node.tag in ("img", "code", "pre"):
        return False
    text = node.full_text()
    if role is Role.COPY_CONTROL:
        return re.fullmatch(r"cop\w+(?: code| to clipboard)?!?", text, re.IGNORECASE) is not None
    return node.tag in ("i", "span") and re.fullmatch(r"[a-z_]+|[^\w✓✔✗✘★☆]", text) is not None


_HANDLERS: dict[str, Callable[[_Writer, Node], Parts | None]] = {
    **dict.fromkeys(_FORMATS, _Writer._format),
    **dict.fromkeys(HEADINGS, lambda writer, node: writer._blocks.heading(node)),
    **dict.fromkeys(("pre", "listing", "xmp"), _Writer._code_block),
    **dict.fromkeys(("math", "m:math", "mml:math", "mjx-container", "script"), _Writer._formula),
    **dict.fromkeys(("ul", "ol", "menu", "dir"), _Writer._list),
    **dict.fromkeys(("td", "th"), _Writer._cell),
    **dict.fromkeys(("dt", "summary", "legend"), _Writer._term),
    **dict.fromkeys(("caption", "figcaption"), _Writer._caption),
    "a": _Writer._link,
    "blockquote": lambda writer, node: writer._blocks.quote(node),
    "br": _Writer._break,
    "button": _Writer._button,
    "hr": _Writer._rule,
    "img": _Writer._image,
    "amp-img": _Writer._image,
    SIDENOTE: _Writer._sidenote,
    "input": lambda _, node: iter(SOFT_SPACE),
    "li": _Writer._item,
    "q": lambda _, node: iter(("“", *node.parts, "”")),
    "rp": lambda _, node: None,
    "rt": lambda _, node: iter(("(", *node.parts, ")")),
    "table": _Writer._table,
}
