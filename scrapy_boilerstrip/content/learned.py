"""Applies a site's Removals to one of its pages, without ever taking the page's own content."""

from collections.abc import Sequence
from functools import lru_cache

from parsel import Selector

from ..page.page import Page
from ..page.tree import Node, Verdict, element_text
from ..removals import Removals, fingerprint
from .requested import outermost
from .weights import own_size

# What a selector matches, if it has this much of the page's own prose or text is its content, whatever was learned.
_MOST_PROSE = 0.4
_MOST_TEXT = 0.5
# Two sentences that no other page has.
_PASSAGE = 200
# A learned place holds the content if it scores this well against the page's best box.
_PLAUSIBLE = 0.5


def drop_learned(
    page: Page,
    removals: Removals,
    boxes: Sequence[Node],
    roots: Sequence[Node],
    headline: Node | None = None,
) -> None:
    """`roots` are where the content seems to be; `boxes` are the weighed ones."""
    start, end = (roots[0].index, roots[-1].end) if roots else (0, -1)
    live = set(boxes)
    groups = []
    for selector in removals.css_selectors_to_remove:
        matches = page.select(selector)
        if fingerprint(selector) in removals.learned_selectors:
            matches = [
                n for n in matches if not (start <= n.index <= end and n in live and is_passage(n))
            ]
        groups.append((matches, Verdict("learned selector", f"it matches {selector}")))
    if snippets := _snippets(tuple(removals.html_to_remove)):
        verdict = Verdict("learned snippet", "the same text recurs across the site")
        groups.append((_matching(page, snippets), verdict))
    starts = [*roots, headline] if headline else roots
    holders = {outer for start in starts for outer in (start, *start.ancestors())}
    prose = sum(root.prose for root in roots if root in live)
    size = sum(own_size(root) for root in roots if root in live)
    for matches, verdict in groups:
        matches = [node for node in matches if node not in holders]
        inside = outermost(n for n in matches if start <= n.index <= end and n in live)
        if sum(node.prose for node in inside if node.score > 0) > _MOST_PROSE * prose or (
            sum(map(own_size, inside)) > _MOST_TEXT * size
        ):
            matches = [node for node in matches if not start <= node.index <= end]
        for node in matches:
            node.dropped = node.dropped or verdict


def is_passage(box: Node) -> bool:
    """The learner never met such a match, or it would not have written the selector."""
    return box.score > _PASSAGE and 2 * box.prose > box.size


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
