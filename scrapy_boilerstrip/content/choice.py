"""Chooses a page's content: by the user's selectors, by a scorer, or from the evidence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..notices import Event, Notice
from ..page.page import Page
from ..page.tree import Node, Verdict
from ..removals import Removals
from .headline import find_headline, with_headline
from .hints import drop_hinted
from .layouts import fits_layouts
from .learned import drop_learned, learned_root
from .requested import drop_requested, requested_content
from .roots import best_root
from .scorer import Scorer, TextDensityScorer, best_scored
from .visibility import drop_hidden
from .weights import is_listing, opens_with_teasers, weigh

if TYPE_CHECKING:
    from ..options import ConvertOptions

_NOTHING_LEARNED = Removals()
# A result is implausible if it is this short, and this small a part of the page's own prose.
_SHORT_RESULT = 400
_SMALL_SHARE = 0.15
_GUESSES = frozenset({"hint", "learned selector", "learned snippet"})


@dataclass
class Choice:
    roots: list[Node]
    verdict: Verdict
    notices: list[Notice] = field(default_factory=list)
    fits: bool = True  # whether the page is of a kind that the removals were learned from

    @property
    def fell_back(self) -> bool:
        return any(notice.event is Event.FALLBACK for notice in self.notices)


def choose(
    page: Page, options: ConvertOptions, scorer: Scorer | None, has_known_menu: bool
) -> Choice:
    """`has_known_menu`: recurring text was dropped already, while the page was read."""
    drop_requested(page, options)
    requested = requested_content(page, options.content_selectors)
    drop_hidden(page, keep=requested[1] if requested else ())
    removals = options.removals or _NOTHING_LEARNED
    if requested:
        return _as_requested(page, removals, *requested)
    if scorer is None and options.use_text_density_filter:
        scorer = TextDensityScorer()
    choice = (
        _from_evidence(page, removals, has_known_menu)
        if scorer is None
        else _scored(page, removals, scorer)
    )
    if options.content_selectors:
        tried = ", ".join(options.content_selectors)
        message = f"no content selector matched ({tried}), so the content was chosen automatically"
        choice.notices.append(Notice(Event.NO_MATCH, message))
    return choice


def _as_requested(page: Page, removals: Removals, selector: str, matches: list[Node]) -> Choice:
    roots = [node for node in matches if not any(n.dropped for n in (node, *node.ancestors()))]
    choice = Choice(roots, Verdict("content_selectors", f"it matches {selector}"))
    if removals is not _NOTHING_LEARNED:
        boxes = weigh(page, removals.recurring_text)
        choice.fits = fits_layouts(page, removals)
        drop_learned(page, removals, boxes, roots)
    return choice


def _scored(page: Page, removals: Removals, scorer: Scorer) -> Choice:
    fits = True
    if removals is not _NOTHING_LEARNED:
        boxes = weigh(page, removals.recurring_text)
        fits = fits_layouts(page, removals)
        drop_learned(page, removals, boxes, [best_root(boxes)])
    verdict = Verdict("scorer", f"{type(scorer).__name__} scores it highest")
    return Choice(best_scored(page, scorer), verdict, fits=fits)


def _from_evidence(page: Page, removals: Removals, has_known_menu: bool) -> Choice:
    recurring = removals.recurring_text
    left = boxes = weigh(page, recurring)
    fits = fits_layouts(page, removals, has_known_menu)
    headline = find_headline(page, boxes)
    best = best_root(boxes)
    prose, had_text = best.prose, best.size > 0
    place = None
    if removals is not _NOTHING_LEARNED:
        place = learned_root(page, removals, boxes, best)
        drop_learned(page, removals, boxes, place[1] if place else [best], headline)
        left = weigh(page, recurring)
        place = _learned_place(page, removals, left)
    has_dropped = drop_hinted(page, left, headline, place[1] if place else ())
    if has_dropped or (not place and removals is not _NOTHING_LEARNED):
        left = weigh(page, recurring)
    if place:
        roots = place[1]
        verdict = Verdict("learned place", f"the site keeps its content in {place[0]}")
    else:
        if is_listing(page) or opens_with_teasers(left, headline):
            weigh(page, recurring, as_listing=True)
        roots = [best_root(left)] if left else []
        verdict = Verdict("best score", "it holds the most of the page's own text")
    roots = with_headline(roots, headline if headline in left else None, left)
    size = sum(root.size for root in roots)
    if size < min(_SHORT_RESULT, _SMALL_SHARE * prose) or (had_text and not size):
        return _fall_back(boxes, best, headline, fits)
    return Choice(roots, verdict, fits=fits)


def _learned_place(
    page: Page, removals: Removals, boxes: Sequence[Node]
) -> tuple[str, list[Node]] | None:
    if not boxes:
        return None
    place = learned_root(page, removals, boxes, best_root(boxes))
    is_article = place is not None and sum(root.prose for root in place[1]) > _SHORT_RESULT
    if is_article or not is_listing(page):
        return place
    weigh(page, removals.recurring_text, as_listing=True)
    return learned_root(page, removals, boxes, best_root(boxes))


def _fall_back(boxes: Sequence[Node], best: Node, headline: Node | None, fits: bool) -> Choice:
    """Take back every guess in and around the box that scored best before any was made."""
    inner = [n for box in boxes if best.contains(box) for n in box.children() if n.parts]
    for node in (best, *best.ancestors(), *inner):
        if node.dropped and node.dropped.rule in _GUESSES:
            node.dropped = None
    message = "the first choice held too little of the page's text, so a wider one was taken"
    is_apart = headline is not None and headline.end < best.index and not headline.dropped
    roots = [headline, best] if headline and is_apart else [best]
    verdict = Verdict("safety fallback", message)
    return Choice(roots, verdict, [Notice(Event.FALLBACK, message)], fits)
