"""Applies a site's Removals to one of its pages, without ever taking the page's own content."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from parsel import Selector

from ..page.page import Page
from ..page.tree import Node, Verdict, element_text
from ..removals import Proof, Removals
from .guards import are_entries, has_own_words, is_own_list, is_pager
from .requested import outermost
from .roots import with_its_text
from .weights import own_size

# What a selector matches is the content if it has this much of the page's own prose.
_MOST_PROSE = 0.4
# A learned place holds the content if it has this much of the prose of the page's best box.
_PLAUSIBLE = 0.75


def drop_learned(
    page: Page,
    removals: Removals,
    boxes: Sequence[Node],
    roots: Sequence[Node],
    headline: Node | None = None,
) -> None:
    """`roots` are where the content seems to be; `boxes` are the weighed ones."""
    live = set(boxes)
    start, end = (roots[0].index, roots[-1].end) if roots else (0, -1)
    prose = sum(root.prose for root in roots if root in live)
    size = sum(own_size(root) for root in roots if root in live)
    starts = [*roots, headline] if headline else roots
    holders = {outer for first in starts for outer in (first, *first.ancestors())}
    doomed = []
    for matches, verdict, proof in _matches(page, removals):
        matches = [node for node in matches if node not in holders]
        weighed = outermost(node for node in matches if node in live)
        weighed = [node for node in weighed if not is_pager(node)]
        inside = [node for node in weighed if start <= node.index <= end]
        spared: Sequence[Node] = ()
        if weighed and are_entries(weighed, page.document):
            spared = weighed
        elif sum(node.prose for node in inside if node.score > 0) > _MOST_PROSE * prose:
            spared = inside
        elif proof is Proof.TEXT and removals.recurring_text:
            spared = [node for node in inside if 2 * node.recurring < node.size]
        elif proof is Proof.ROLE:
            spared = [
                node
                for node in inside
                if has_own_words(page, node, headline) or is_own_list(node, size)
            ]
        kept = set(spared)
        doomed += [(node, verdict) for node in matches if node not in kept]
    for node, verdict in doomed:
        node.dropped = node.dropped or verdict


def _matches(page: Page, removals: Removals) -> Iterator[tuple[list[Node], Verdict, Proof | None]]:
    """With each rule, the proof that `learn` asks for; None for one that a person added."""
    for selector in removals.css_selectors_to_remove:
        if matches := page.select(selector):
            verdict = Verdict("learned selector", f"it matches {selector}")
            proof = (
                kind for kind in Proof if kind.fingerprint(selector) in removals.learned_selectors
            )
            yield matches, verdict, next(proof, None)
    if snippets := _snippets(tuple(removals.html_to_remove)):
        verdict = Verdict("learned snippet", "the same text recurs across the site")
        yield _matching(page, snippets), verdict, None


def learned_root(
    page: Page, removals: Removals, boxes: Sequence[Node], best: Node
) -> tuple[str, list[Node]] | None:
    """The first of the site's content selectors that holds this page's content."""
    live = set(boxes)
    for selector in removals.content_selectors:
        matches = outermost(node for node in page.select(selector) if node in live and node.size)
        if matches and sum(node.prose for node in matches) >= _PLAUSIBLE * best.prose:
            return selector, outermost(map(with_its_text, matches))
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
