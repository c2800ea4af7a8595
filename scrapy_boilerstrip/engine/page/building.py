"""Builds the nodes of a page, with their indexes, in one walk. This is the hottest loop."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

from lxml import etree

from ..limits import check_deadline
from .depth import check_depth, may_nest_deeper, too_deep
from .source import document_roots
from .tree import BLOCK_TAGS, HEADINGS, Node, Verdict, element_text, one_line

_INLINE, _LINK, _BLOCK, _UNSEEN, _OPAQUE, _OPAQUE_BLOCK, _UNKNOWN, _COMMENT = range(8)
_BLOCK_KINDS = (_BLOCK, _OPAQUE_BLOCK)
_KINDS = {
    **dict.fromkeys(BLOCK_TAGS, _BLOCK),
    **dict.fromkeys("span time label small strong b em i".split(), _INLINE),
    "a": _LINK,
    # Never shown as text. Not `source` or `embed`: libxml2 nests their siblings in them.
    **dict.fromkeys(
        "audio base canvas datalist iframe link map meta noembed noframes script select style "
        "svg template title video".split(),
        _UNSEEN,
    ),
    # Read whole from the element when written, so their many small children need no nodes.
    "math": _OPAQUE,
    **dict.fromkeys(("pre", "listing", "xmp"), _OPAQUE_BLOCK),
}
# Asked of a block, with the block around it. If it is dropped, its children get no nodes.
EarlyVerdict: TypeAlias = Callable[[Node, Node], Verdict | None]
# Gives the tag that an element acts as, from the block around it and whether that has text yet.
ShownTag: TypeAlias = Callable[[Node, Node, bool], str]
# Asked of each of `_FOLDING`: whether to take it as one block of links, without nodes inside.
Folds: TypeAlias = Callable[[Node], bool]
_FOLDING = frozenset({"ul", "nav", "table", "header", "footer"})
# Elements with one of these are few, and are the only ones that `display` has to look at.
_NOTABLE = frozenset(
    "style hidden role aria-hidden aria-label aria-controls summary label heading header videoid "
    "data-src data-embed data-url data-video-url data-videoid data-video-id data-youtube-id "
    "data-vimeo-id data-formula data-math data-tex data-target data-bs-target".split()
)
_CHECK_EVERY = 1024  # elements
# Shared by all nodes that have none, and never changed.
_NO_ATTRIBUTES: dict[str, str] = {}
_NO_BOXES: list[Node] = []
_NO_CHILDREN: Iterator[Any] = iter(())


class Built(NamedTuple):
    nodes: list[Node]  # in document order; the first is a box that stands for the document
    by_tag: defaultdict[str, list[Node]]
    by_class: defaultdict[str, list[Node]]  # by the whole attribute
    by_id: dict[str, Node]  # the first with each
    folded: list[Node]
    notable: list[Node]
    touching: list[tuple[Node, Node]]  # inline siblings with nothing between them


def build(
    root: etree._Element,
    max_depth: int,
    early_verdict: EarlyVerdict | None = None,
    shown_tag: ShownTag | None = None,
    folds: Folds | None = None,
) -> Built:
    node = block = _document()
    built = Built([node], defaultdict(list), defaultdict(list), {}, [], [], [])
    nodes, by_tag, by_class, by_id, folded, notable, touching = built
    runs: list[str] = []  # the text of the current block
    link: Node | None = None
    roots = document_roots(root)
    children: Iterator[Any] = iter(roots)
    stack: list[tuple[Iterator[Any], Node, list[str], Node | None]] = []
    new, kind_of, is_plain, index = Node.__new__, _KINDS.get, _NOTABLE.isdisjoint, 0
    may_be_too_deep = any(may_nest_deeper(top, max_depth - 1) for top in roots)
    while True:
        for element in children:
            tag, kind, may_act_otherwise = _about_tag(element.tag)
            if kind == _COMMENT:
                text = element.tail
            else:
                child = new(Node)
                child.element, child.tag, child.parent = element, tag, node
                child.index = child.end = index = index + 1
                child.dropped, child.is_box, child.parts = None, False, []
                nodes.append(child)
                by_tag[tag].append(child)
                if items := element.items():
                    child.attrs = attrs = dict(items)
                    if "class" in attrs:
                        by_class[attrs["class"]].append(child)
                    if "id" in attrs:
                        by_id.setdefault(attrs["id"], child)
                    if not is_plain(attrs):
                        notable.append(child)
                        may_act_otherwise |= "role" in attrs or "style" in attrs
                else:
                    child.attrs = attrs = _NO_ATTRIBUTES
                if not index % _CHECK_EVERY:
                    check_deadline()
                if may_act_otherwise and shown_tag:
                    child.tag = shown_tag(child, block, bool(runs))
                    kind = kind_of(child.tag, _UNKNOWN)
                parts = node.parts
                if kind <= _LINK and parts and parts[-1].__class__ is Node:
                    touching.append((parts[-1], child))
                elif kind == _UNKNOWN:
                    kind = _UNSEEN if child.tag == "textarea" else _INLINE
                parts.append(child)
                if early_verdict and kind in _BLOCK_KINDS:
                    child.dropped = early_verdict(child, block)
                    if child.dropped is not None:
                        _make_box(child)
                        kind = _UNSEEN
                if kind == _UNSEEN:
                    if may_be_too_deep and len(element):
                        check_depth(element, max_depth - len(stack), max_depth)
                    text = element.tail
                else:
                    stack.append((children, block, runs, link))
                    if may_be_too_deep and len(stack) > max_depth:
                        raise too_deep(max_depth)
                    node = child
                    if folds and kind == _BLOCK and tag in _FOLDING and folds(child):
                        kind, link = _OPAQUE_BLOCK, child
                        folded.append(child)
                    if kind < _UNSEEN:
                        # A list is made far quicker than one of lxml's iterators.
                        text = element.text
                        children = iter(element[:]) if len(element) else _NO_CHILDREN
                    else:
                        if may_be_too_deep:
                            check_depth(element, max_depth - len(stack), max_depth)
                        text, children = element_text(element), _NO_CHILDREN
                    if kind in _BLOCK_KINDS:
                        block, runs = child, []
                        _make_box(child)
                    elif kind == _LINK and link is None and is_navigation(child, block):
                        link = child
                    if text:
                        if not text.isspace():
                            child.parts.append(text)
                            runs.append(text)
                            if link is not None:
                                block.own_links += len(text.strip()) + 1
                        elif child is not block:
                            child.parts.append(text)
                    break
            if text:
                node.parts.append(text)
                if not text.isspace():
                    runs.append(text)
                    if link is not None:
                        block.own_links += len(text.strip()) + 1
        else:
            node.end = index
            was_block = node is block
            if was_block and runs:
                set_text(block, runs)
            if not stack or node.parent is None:
                return built
            children, block, runs, link = stack.pop()
            text = node.element.tail if stack else None
            node = node.parent
            if text:
                if not text.isspace():
                    node.parts.append(text)
                    runs.append(text)
                    if link is not None:
                        block.own_links += len(text.strip()) + 1
                elif not was_block:  # beside a block, whitespace means nothing
                    node.parts.append(text)


@lru_cache(maxsize=1024)
def _about_tag(tag: object) -> tuple[str, int, bool]:
    """The tag, its kind, and whether it may act as another.

    lxml makes a new string each time, so sharing the cached one saves memory too.
    """
    if not isinstance(tag, str):
        return "", _COMMENT, False
    return tag, _KINDS.get(tag, _UNKNOWN), "-" in tag or tag == "textarea"


def is_navigation(node: Node, block: Node) -> bool:
    """Whether it is a link, other than that of a heading to its own anchor."""
    href = node.attrs.get("href")
    return href is not None and node.tag == "a" and not (href[:1] == "#" and block.tag in HEADINGS)


def _document() -> Node:
    node = Node()
    node.element, node.tag, node.attrs = etree.Element("document"), "document", _NO_ATTRIBUTES
    node.parent, node.parts, node.dropped, node.is_box = None, [], None, False
    node.index = node.end = node.slot = 0
    _make_box(node)
    return node


def _make_box(node: Node) -> None:
    """Make a box of the node, and of any inline elements that wrap it."""
    node.is_box, node.boxes, node.text = True, _NO_BOXES, ""
    node.fingerprint = node.own_size = node.own_links = 0
    while (parent := node.parent) is not None:
        if parent.is_box:
            if parent.boxes:
                parent.boxes.append(node)
            else:
                parent.boxes = [node]
            return
        parent.is_box, parent.boxes, parent.text = True, [node], ""
        parent.slot = parent.fingerprint = parent.own_size = parent.own_links = 0
        node = parent


def set_text(block: Node, runs: list[str]) -> None:
    block.text = text = one_line(" ".join(runs))
    encoded = text.encode()
    # Halfway between characters and bytes: a CJK character says as much as two Latin ones.
    block.own_size = size = (len(text) + len(encoded)) // 2
    if block.own_links:
        block.own_links = min(size, block.own_links * size // len(text))
    # A title as a link and the same title as a headline must not look like a repeat.
    block.fingerprint = crc32(encoded, 2 * block.own_links > size)
