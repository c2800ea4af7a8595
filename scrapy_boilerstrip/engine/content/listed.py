"""Applies the selectors and snippets that Removals list, which a person may have edited."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from parsel import Selector

from ...base.removals import is_learned
from ..page import Node, Page, Verdict, element_text
from .arrays import Array
from .boxes import Boxes
from .knowledge import SiteKnowledge
from .requested import outermost

_SNIPPET = Verdict("learned snippet", "the same text recurs across the site")
# A content selector holds the content if it has this much of the text that would be kept.
_PLAUSIBLE = 0.75
_SURELY_CONTENT = 0.9


def listed_matches(page: Page, site: SiteKnowledge) -> dict[Node, Verdict]:
    """The matches of snippets, and of selectors that a person added."""
    found = dict.fromkeys(_matching(page, tuple(site.removals.html_to_remove)), _SNIPPET)
    for selector in site.added_selectors:
        found |= dict.fromkeys(page.select(selector), _matches(selector))
    return found


def matches_without_slots(
    site: SiteKnowledge, boxes: Boxes, is_spared: Array
) -> Iterator[tuple[Node, Verdict]]:
    """Those of learned selectors that no slot stands behind, as in format version 1."""
    for selector in sorted(site.learned_selectors - site.slot_selectors):
        spared = boxes.totals(is_spared)
        for node in boxes.page.select(selector):
            row = int(boxes.start.searchsorted(node.index))
            if boxes.nodes[row : row + 1] != [node] or not spared[row]:
                yield node, _matches(selector)


def within_content_selector(site: SiteKnowledge, boxes: Boxes, chances: Array) -> Array:
    """Which blocks a content selector of a person's, or of version 1, leaves in the running."""
    weights = chances * boxes.own_length
    for selector in site.removals.content_selectors:
        if not is_learned(selector, site.removals):
            inside = boxes.blocks_in(outermost(boxes.page.select(selector)))
            if weights[inside].sum() > _PLAUSIBLE * weights.sum():
                allowed: Array = inside | (chances > _SURELY_CONTENT)
                return allowed
    return np.ones(len(chances), dtype=bool)


def withdrawn_blocks(site: SiteKnowledge, boxes: Boxes) -> Array:
    """The blocks whose learned selector a person has deleted, and which so must be kept."""
    nodes = boxes.nodes if site.withdrawn else []
    return boxes.blocks_in(box for box in nodes if box.slot in site.withdrawn)


def _matches(selector: str) -> Verdict:
    return Verdict("learned selector", f"it matches {selector}")


@lru_cache(maxsize=256)
def _texts_by_tag(snippets: tuple[str, ...]) -> dict[str, set[str]]:
    """The snippets' texts without whitespace."""
    texts: dict[str, set[str]] = {}
    for snippet in snippets:
        tag = snippet.lstrip()[1:].replace(">", " ").split(maxsplit=1)[:1] or [""]
        root = Selector(body=snippet.encode(errors="replace"), type="html").root
        if text := "".join(element_text(root).split()):
            texts.setdefault(tag[0].lower() if "<" in snippet else "p", set()).add(text)
    return texts


def _matching(page: Page, snippets: tuple[str, ...]) -> list[Node]:
    # An element with many descendants is no snippet; the bound keeps deep pages linear.
    return [
        node
        for tag, texts in _texts_by_tag(snippets).items()
        for node in page.by_tag.get(tag, ())
        if node.end - node.index < 100 and "".join(element_text(node.element).split()) in texts
    ]
