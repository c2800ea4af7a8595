"""Finds the fragments that open a heading's section on the real page."""

from collections.abc import Iterator
from itertools import islice

from lxml import etree

from ..page import Node, Page
from ..page.tree import siblings

_WRAPPERS = 6  # elements around a heading whose id may stand for it
_SECTIONS = 3  # how many of those may hold more than the heading
_FEW = 4  # elements that are looked at, in a heading or an anchor
_MARKS_BEFORE = 8  # empty elements before a heading that may be its anchors
_IN_A_PERMALINK = 2  # children of the link that GitHub puts after a heading
_MARKS = ("a", "span", "div", "p")
_WHOLE_PAGE = ("document", "html", "body", "main")


def anchors_of(page: Page, heading: Node) -> list[str]:
    """The best first: its own id, an anchor in it, its section's id, an anchor just before it."""
    found: dict[str, None] = {}
    for element in _candidates(heading):
        if name := element.get("id"):
            found[name] = None
        if element.tag == "a" and (name := element.get("name")):
            found[name] = None
    # A browser goes to the first element with an id, so a repeated one opens another place.
    first = page.by_id
    return [n for n in found if n not in first or first[n].end >= heading.index - 2 * _WRAPPERS]


def _candidates(heading: Node) -> Iterator[etree._Element]:
    yield heading.element
    if len(heading.element):
        yield from islice(heading.element.iterdescendants("a", "span"), _FEW)
    node, before = heading, []
    sections = 0
    for _ in range(_WRAPPERS):
        is_first = True
        for sibling in islice(siblings(node.element, preceding=True), _MARKS_BEFORE):
            if not (is_first := _is_empty(sibling)):
                break
            before.append(sibling)
        if not is_first or node.parent is None or node.parent.tag in _WHOLE_PAGE:
            break
        if (node.parent.element.text or "").strip() or sections == _SECTIONS:
            break
        node = node.parent
        sections += len(node.boxes) > 1
        yield node.element
    yield from (inner for mark in before for inner in mark.iter("*"))
    after = heading.element.getnext()
    if after is not None and after.tag == "a" and len(after) <= _IN_A_PERMALINK:
        yield after


def _is_empty(element: etree._Element) -> bool:
    if element.tag not in _MARKS or (element.text or "").strip():
        return False
    inner = list(islice(element.iter("*"), _FEW)) if len(element) else [element]
    is_mark = len(inner) < _FEW and all(e.tag in _MARKS for e in inner)
    return is_mark and not any((e.text or "").strip() or (e.tail or "").strip() for e in inner)
