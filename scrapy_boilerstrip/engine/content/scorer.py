"""Chooses the content with a Scorer: the user's, or the built-in one."""

from collections.abc import Iterator
from typing import Protocol, runtime_checkable

from ..limits import check_deadline
from ..page import Node, Page, Verdict
from .nodes import ContentNode, NodeView, Tree

_FURNITURE = frozenset({"nav", "footer"})
# In characters of text: menus are made of links, and of many elements with few words.
_LINK_WEIGHT = 3
_ELEMENT_WEIGHT = 5


@runtime_checkable
class Scorer(Protocol):
    """It may be called from several threads at once."""

    def score(self, node: ContentNode) -> float:
        """The element with the highest score becomes the content; of equals, the first."""

    def should_remove(self, node: ContentNode) -> bool:
        """Asked of each element, outermost first, before any is scored."""


class TextDensityScorer:
    """Prefers the element with much text, and with few links and tags for that text."""

    def score(self, node: ContentNode) -> float:
        return _density(*(node.totals() if isinstance(node, NodeView) else _totals(node)))

    def should_remove(self, node: ContentNode) -> bool:
        return node.type == "element" and node.data in _FURNITURE


def best_scored(page: Page, scorer: Scorer) -> list[Node]:
    tree = Tree(page)
    is_built_in = type(scorer) is TextDensityScorer  # it needs no views
    verdict = Verdict("scorer", f"{type(scorer).__name__} removes it")
    for node in _elements(page):
        if node.tag in _FURNITURE if is_built_in else scorer.should_remove(tree.view(node)):
            node.dropped = verdict
    tree = Tree(page)  # the totals may have been read before all was removed

    def score(node: Node) -> float:
        return _density(*tree.totals[node]) if is_built_in else scorer.score(tree.view(node))

    best = max(_elements(page), key=score, default=None)
    return [] if best is None else [best]


def _elements(page: Page) -> Iterator[Node]:
    """The caller may drop them as it goes."""
    skip_to = 0
    for node in page.nodes:
        if node.index <= skip_to:
            continue
        check_deadline()
        is_bare_head = node.tag == "head" and not node.boxes
        if not (node.dropped or is_bare_head or node.tag == "html"):
            yield node
        if node.dropped or is_bare_head:
            skip_to = node.end


def _density(text: int, links: int, elements: int) -> float:
    plain = text - links
    return plain * plain / max(plain + _LINK_WEIGHT * links + _ELEMENT_WEIGHT * elements, 1)


def _totals(top: ContentNode) -> tuple[int, int, int]:
    text = links = elements = 0
    stack = [(top, False)]
    while stack:
        node, in_link = stack.pop()
        if node.type == "text":
            text += len(node.data.strip())
            links += len(node.data.strip()) * in_link
            continue
        elements += 1
        child = node.first_child
        while child is not None:
            stack.append((child, in_link or node.data == "a"))
            child = child.next_sibling
    return text, links, elements
