"""Applies a site's Removals to one of its pages, without ever taking the page's own content."""

from collections.abc import Sequence
from functools import lru_cache

from parsel import Selector

from ..page.page import Page
from ..page.tree import Node, Verdict, element_text
from ..removals import Removals
from .requested import outermost

# An element with this much of the page's own prose is its content, whatever was learned.
_MOST_PROSE = 0.4
# A learned place holds the content if it scores this well against the page's best box.
_PLAUSIBLE = 0.5


def drop_learned(page: Page, removals: Removals, boxes: Sequence[Node], best: Node) -> None:
    live = set(boxes)
    matches = [
        (node, Verdict("learned selector", f"it matches {selector}"))
        for selector in removals.css_selectors_to_remove
        for node in page.select(selector)
    ]
    if snippets := _snippets(tuple(removals.html_to_remove)):
        verdict = Verdict("learned snippet", "the same text recurs across the site")
        matches += ((node, verdict) for node in _matching(page, snippets))
    for node, verdict in matches:
        if node.dropped is None and not (node in live and _holds_content(node, best)):
            node.dropped = verdict


def _holds_content(node: Node, best: Node) -> bool:
    if node.contains(best):
        return True
    return best.contains(node) and node.prose > _MOST_PROSE * best.prose and node.score > 0


def learned_root(
    page: Page, removals: Removals, boxes: Sequence[Node], best: Node
) -> tuple[str, list[Node]] | None:
    """The first of the site's content selectors that holds this page's content."""
    live = set(boxes)
    for selector in removals.content_selectors:
        matches = outermost(node for node in page.select(selector) if node in live and node.size)
        if matches and sum(node.prose for node in matches) >= _PLAUSIBLE * best.prose:
            return selector, matches
    return None


@lru_cache(maxsize=256)
def _snippets(snippets: tuple[str, ...]) -> dict[str, set[str]]:
    """The snippets' texts without whitespace, by tag."""
    texts: dict[str, set[str]] = {}
    for snippet in snippets:
        tag = snippet.lstrip()[1:].replace(">", " ").split(maxsplit=1)[:1] or [""]
        root = Selector(body=snippet.encode(errors="replace"), type="html").root
        if text := "".join(element_text(root).split()):
            texts.setdefault(tag[0].lower() if "<" in snippet else "p", set()).add(text)
    return texts


def _matching(page: Page, snippets: dict[str, set[str]]) -> list[Node]:
    # An element with many descendants is no snippet; the bound keeps deep pages linear.
    return [
        node
        for tag, texts in snippets.items()
        for node in page.by_tag.get(tag, ())
        if node.end - node.index < 100 and "".join(element_text(node.element).split()) in texts
    ]
