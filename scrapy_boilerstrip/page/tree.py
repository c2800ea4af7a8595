"""A light copy of the element tree, made in one walk, on which all later steps work.

Verdicts and measures are written on this copy, so the caller's tree is never changed.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from lxml import etree

from ..deadline import check_deadline
from ..errors import PageTooDeepError
from .source import document_roots

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form head header hgroup hr html legend li listing main "
    "menu nav noscript ol p pre search section summary table tbody td tfoot th thead tr ul "
    "xmp".split()
)
# Never shown as text. `source` and `embed` are not here: libxml2 nests their siblings in them.
_UNSEEN = frozenset(
    "audio base canvas datalist iframe link map meta noembed noframes script select style svg "
    "template textarea title video".split()
)
# Read whole from the element when written, so their many small children need no nodes.
_OPAQUE = frozenset({"pre", "math", "listing", "xmp"})
_EVENTS = ("start", "end", "comment", "pi")


class Verdict(NamedTuple):
    """Why a region was kept or removed."""

    rule: str
    reason: str


class Node:
    """An element. A *box* is a block, or an inline element that wraps blocks."""

    __slots__ = (
        "attrs",
        "boxes",
        "dropped",
        "element",
        "end",
        "fingerprint",
        "index",
        "is_box",
        "links",
        "own_links",
        "own_size",
        "parent",
        "parts",
        "prose",
        "recurring",
        "score",
        "size",
        "tag",
        "teasers",
        "text",
        "titles",
    )

    # Of boxes only. Own: the box's text without that of the boxes in it.
    boxes: list[Node]
    text: str
    fingerprint: int
    own_size: int
    own_links: int
    # Of boxes only: totals for what is left of the subtree, set by `content.weights`.
    size: int
    links: int
    recurring: int
    teasers: int
    titles: int
    prose: float
    score: float

    def __init__(self, element: etree._Element, tag: str, parent: Node | None, index: int) -> None:
        self.element = element
        self.tag = tag
        self.attrs: dict[str, str] = dict(element.items())
        self.parent = parent
        self.parts: list[str | Node] = []
        self.index = self.end = index  # in document order: its own, and its last descendant's
        self.is_box = False
        self.dropped: Verdict | None = None

    def contains(self, other: Node) -> bool:
        return self.index <= other.index <= self.end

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
        pieces = (
            part if isinstance(part, str) else " " * (part.is_box or part.tag == "br")
            for part in self.walk()
        )
        return " ".join("".join(pieces).split())


def build(root: etree._Element, max_depth: int) -> list[Node]:
    """All nodes in document order. The first is a box that stands for the document."""
    node = block = Node(etree.Element("document"), "document", None, 0)
    _make_box(node)
    nodes = [node]
    runs: list[str] = []  # the text of the current block
    outer: list[tuple[Node, list[str]]] = []
    link: Node | None = None
    depth = 0
    for top in document_roots(root):
        walker = etree.iterwalk(top, events=_EVENTS)
        for event, element in walker:
            if event == "start":
                tag: str = element.tag  # type: ignore[assignment]
                child = Node(element, tag, node, len(nodes))
                nodes.append(child)
                node.parts.append(child)
                node = child
                depth += 1
                if depth > max_depth:
                    raise _too_deep(max_depth)
                if not node.index & 1023:
                    check_deadline()
                if tag in BLOCKS:
                    outer.append((block, runs))
                    block, runs = node, []
                    _make_box(node)
                elif tag == "a" and link is None and "href" in node.attrs:
                    # A heading that links to its own anchor is not navigation.
                    if block.tag not in HEADINGS or node.attrs["href"][:1] != "#":
                        link = node
                elif tag in _UNSEEN:
                    _skip(walker, element, max_depth - depth, max_depth)
                    continue
                if tag in _OPAQUE:
                    _skip(walker, element, max_depth - depth, max_depth)
                    text: str | None = element_text(element)
                else:
                    text = element.text
            else:
                if event == "end":
                    depth -= 1
                    node.end = len(nodes) - 1
                    if node is block:
                        if runs:
                            _set_text(block, runs)
                        block, runs = outer.pop()
                    elif node is link:
                        link = None
                    node = node.parent or node
                text = element.tail if depth else None
            if text:
                node.parts.append(text)
                if not text.isspace():
                    runs.append(text)
                    if link is not None:
                        block.own_links += len(text.strip()) + 1
    _set_text(block, runs)
    block.end = len(nodes) - 1
    return nodes


def element_text(element: etree._Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _make_box(node: Node) -> None:
    """Make a box of the node, and of any inline elements that wrap it."""
    inner: list[Node] = []
    while not node.is_box:
        node.is_box = True
        node.boxes = inner
        node.text = ""
        node.fingerprint = node.own_size = node.own_links = 0
        if node.parent is None:
            return
        inner = [node]
        node = node.parent
    node.boxes += inner


def _set_text(block: Node, runs: list[str]) -> None:
    block.text = text = " ".join(" ".join(runs).split())
    if not text:
        return
    encoded = text.encode()
    # Halfway between characters and bytes: a CJK character says as much as two Latin ones.
    block.own_size = size = (len(text) + len(encoded)) // 2
    block.own_links = min(size, block.own_links * size // len(text))
    # A title as a link and the same title as a headline must not look like a repeat.
    block.fingerprint = crc32(encoded, 2 * block.own_links > size)


def _skip(
    walker: etree.iterwalk[tuple[str, etree._Element]],
    element: etree._Element,
    room: int,
    max_depth: int,
) -> None:
    """Pass over the element's children, but not over the depth limit."""
    if not len(element):
        return
    walker.skip_subtree()
    if _DESCENDANTS(element) > room:
        for event, _ in etree.iterwalk(element, events=("start", "end")):
            room += 1 if event == "end" else -1
            if room < -1:
                raise _too_deep(max_depth)


_DESCENDANTS = etree.XPath("count(descendant::*)")


def _too_deep(max_depth: int) -> PageTooDeepError:
    return PageTooDeepError(f"the page's elements nest deeper than max_depth ({max_depth})")
