"""A light copy of the element tree, made in one walk, on which all later steps work.

Verdicts are written on this copy.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lxml import etree

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCK_TAGS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form head header hgroup hr html legend li listing main "
    "menu nav noscript ol p pre search section summary table tbody td tfoot th thead tr ul "
    "xmp".split()
)

# Set by `structure`, for the writer: the tag of a note that stands inside its sentence, and the
# attribute that says whether a list item is a task that is "done" or "open". No parser gives these.
SIDENOTE = "side note"
TASK = "task state"

_LONGEST_OPENING = 200  # starts and ends of elements


class Verdict(NamedTuple):
    """Why a region was kept or removed."""

    rule: str
    reason: str


@dataclass(slots=True, init=False, repr=False, eq=False)
class Node:
    """An element. A *box* is a block, or an inline element that wraps blocks."""

    element: etree._Element
    tag: str
    attrs: dict[str, str]
    parent: Node | None
    parts: list[str | Node]
    index: int  # in document order
    end: int  # the index of its last descendant
    is_box: bool
    dropped: Verdict | None
    # Of boxes only. Own: the box's text without that of the boxes in it.
    boxes: list[Node]
    text: str
    fingerprint: int
    own_size: int  # of its own text: the mean of its characters and its UTF-8 bytes
    own_links: int
    slot: int  # set by `content.knowledge`

    @property
    def descendants(self) -> int:
        return self.end - self.index

    @property
    def classes(self) -> str:
        return self.attrs.get("class", "")

    @property
    def is_in_dropped(self) -> bool:
        """Whether it or an ancestor is dropped."""
        node: Node | None = self
        while node is not None and node.dropped is None:
            node = node.parent
        return node is not None

    def number(self, attribute: str, default: int, most_digits: int) -> int:
        value = self.attrs.get(attribute, "").strip()
        return int(value) if value.isdecimal() and len(value) <= most_digits else default

    def contains(self, other: Node) -> bool:
        return self.index <= other.index <= self.end

    def inline(self, tag: str, parts: list[str | Node], **attrs: str) -> Node:
        """A new inline node to go among this one's parts. It has no element or index of its own."""
        node = Node()
        node.element, node.tag, node.attrs, node.parent = self.element, tag, attrs, None
        node.index = node.end = self.index
        node.parts, node.is_box, node.boxes, node.dropped = parts, False, [], None
        return node

    def lies_in(self, tags: tuple[str, ...], reach: int) -> bool:
        """Whether one of its nearest ancestors has one of these tags."""
        return any(outer.tag in tags for outer in islice(self.ancestors(), reach))

    def is_or_has(self, *tags: str) -> bool:
        return next(self.element.iter(*tags), None) is not None

    def children(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node)]

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def walk(self) -> Iterator[str | Node]:
        """The text and nodes below, in order, without what has been dropped."""
        stack = [iter(self.parts)]
        while stack:
            for part in stack[-1]:
                if isinstance(part, str):
                    yield part
                elif part.dropped is None:
                    yield part
                    if part.parts:
                        stack.append(iter(part.parts))
                        break
            else:
                stack.pop()

    def full_text(self) -> str:
        if len(self.parts) == 1 and isinstance(text := self.parts[0], str):
            return one_line(text)
        shown = (p for p in self.walk() if isinstance(p, str) or p.is_box or p.tag == "br")
        return one_line("".join(part if isinstance(part, str) else " " for part in shown))


def one_line(text: str) -> str:
    """Most texts need only their ends trimmed, which is far quicker than splitting them."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def siblings(element: etree._Element, *, preceding: bool = False) -> Iterator[etree._Element]:
    """The elements beside it, nearest first. lxml's `itersiblings` is slow to start."""
    step = etree._Element.getprevious if preceding else etree._Element.getnext
    sibling = step(element)
    while sibling is not None:
        if isinstance(sibling.tag, str):
            yield sibling
        sibling = step(sibling)


def element_text(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def opening_runs(element: etree._Element, skipped: Container[str]) -> Iterator[str]:
    """Its first runs of text, without those in these tags. A huge element costs no more."""
    walk = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, inner in islice(walk, _LONGEST_OPENING):
        if event != "start":
            if inner.tail and inner is not element:
                yield inner.tail
        elif inner.tag in skipped:
            walk.skip_subtree()
        elif inner.text:
            yield inner.text


def text_bytes(node: Node) -> int:
    """The size of an element's text, measured without building its nodes."""
    text = etree.tostring(node.element, method="text", encoding="utf-8", with_tail=False)
    return len(text.translate(None, b" \t\r\n"))
