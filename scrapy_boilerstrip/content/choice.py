"""Chooses a page's content: by the user's selectors, by a scorer, by its slots or by the model."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..browser import open_page, show
from ..notices import Event, Notice
from ..options import ConvertOptions
from ..page.page import Page
from ..page.source import Source
from ..page.tree import Node, Verdict
from . import model
from .boxes import Array, Boxes
from .chances import FLOW, KEEP, NEARLY_CERTAIN, LookUp, blended, verdict_of, without_holes
from .evidence import Evidence
from .listed import listed_matches, matches_without_slots, within_content_selector
from .measures import Measures
from .regions import content_roots, drop_regions, mark_headline
from .requested import drop_links, drop_requested, requested_content
from .scorer import Scorer, TextDensityScorer, best_scored
from .site import SiteKnowledge, knowledge_of

# A result is implausible if it is this short, and this small a part of what there was.
_SHORT_RESULT = 400
_SMALL_SHARE = 0.1
# A page does not fit its site's slots if an unknown box holds this much of its content.
_MOST_CONTENT = 0.6
_BY_MODEL = Verdict("model", "it looks like boilerplate")
_COMMENTS = Verdict("comments", "it looks like readers' comments")
_FALLBACK = "the first choice held too little of the page's text, so a wider one was taken"


@dataclass
class Choice:
    roots: list[Node]
    verdict: Verdict
    notices: list[Notice] = field(default_factory=list)
    fits: bool = True  # whether the page is of a kind that the removals were learned from
    boxes: Boxes | None = None
    chances: Array | None = None  # of being content, for each block of `boxes`
    is_kept: Array | None = None

    @property
    def fell_back(self) -> bool:
        return any(notice.event is Event.FALLBACK for notice in self.notices)


def choose_content(
    source: Source, options: ConvertOptions, scorer: Scorer | None = None
) -> tuple[Page, Choice]:
    """Look-ups come first. If they are not enough, the page is built again with nothing skipped."""
    site = knowledge_of(options.removals)
    needs_all = scorer or options.content_selectors or options.use_text_density_filter
    has_slots = site.slots and site.slot_selectors >= site.learned_selectors
    if has_slots and not (needs_all or options.include_comments):
        look_up = LookUp(site)
        page = open_page(source, options.max_depth, look_up.skip)
        if choice := _by_slots(page, options, look_up):
            return page, choice
        page.close()
    page = open_page(source, options.max_depth)
    return page, _from_whole_page(page, options, scorer)


def _by_slots(page: Page, options: ConvertOptions, look_up: LookUp) -> Choice | None:
    """None if too much of the page is in slots that the sample did not settle."""
    drop_requested(page, options)
    show(page)
    drop_links(page, options)
    site, boxes = knowledge_of(options.removals), Boxes(page)
    chances = look_up.chances(boxes)
    if chances is None or not _fits(site, boxes, chances):
        return None
    verdict = Verdict("learned slot", "the sample's pages voted for this part of the template")
    return _settle(page, site, Choice([], verdict, boxes=boxes, chances=chances), {}, set())


def _from_whole_page(page: Page, options: ConvertOptions, scorer: Scorer | None) -> Choice:
    drop_requested(page, options)
    requested = requested_content(page, options.content_selectors)
    show(page, keep=requested[1] if requested else ())
    drop_links(page, options)
    site = knowledge_of(options.removals)
    if requested:
        selector, matches = requested
        roots = [node for node in matches if not any(n.dropped for n in (node, *node.ancestors()))]
        fits = _drop_nearly_certain(page, site, roots)
        return Choice(roots, Verdict("content_selectors", f"it matches {selector}"), fits=fits)
    if scorer is None and options.use_text_density_filter:
        scorer = TextDensityScorer()
    if scorer is None:
        choice = _by_model(page, site, options.include_comments)
    else:
        fits = _drop_nearly_certain(page, site, [page.document])
        verdict = Verdict("scorer", f"{type(scorer).__name__} scores it highest")
        choice = Choice(best_scored(page, scorer), verdict, fits=fits)
    if options.content_selectors:
        tried = ", ".join(options.content_selectors)
        message = f"no content selector matched ({tried}), so the content was chosen automatically"
        choice.notices.append(Notice(Event.NO_MATCH, message))
    return choice


def _by_model(page: Page, site: SiteKnowledge, include_comments: bool) -> Choice:
    evidence, chances, is_comment = _ask_model(page, site)
    boxes = evidence.page
    is_spared = (chances >= KEEP) & ~evidence.own_recurs | is_comment & include_comments
    listed = dict(matches_without_slots(page, site, boxes, is_spared))
    choice = Choice([], Verdict("model", "it looks like content"), boxes=boxes)
    choice.fits = _fits(site, boxes, chances)
    choice.chances = chances = np.where(is_comment & include_comments, 1.0, chances)
    lengths = boxes.own_length
    kept = lengths[chances >= KEEP].sum()
    if len(chances) and _is_implausible(kept, evidence.prose[0]):
        # The likeliest blocks are taken until there is enough, with all that are nearly as likely.
        ranked = np.argsort(-chances, kind="stable")
        enough = np.argmin(_is_implausible(lengths[ranked].cumsum(), evidence.prose[0]))
        choice.chances = np.where(chances >= chances[ranked[enough]] / 2, KEEP, chances)
        _fall_back(choice)
    comments = {boxes.nodes[row] for row in (boxes.totals(is_comment) > 0).nonzero()[0].tolist()}
    return _settle(page, site, choice, listed, comments)


def _ask_model(page: Page, site: SiteKnowledge) -> tuple[Evidence, Array, Array]:
    """The chance of each block, and whether it is part of a reader's comment."""
    evidence = Evidence(Measures(page), site)
    answers = model.probabilities(evidence)
    chances = blended(evidence, answers[:, model.CONTENT])
    return evidence, chances, (answers[:, model.COMMENT] >= KEEP) & (chances < KEEP)


def _settle(
    page: Page,
    site: SiteKnowledge,
    choice: Choice,
    listed: dict[Node, Verdict],
    comments: set[Node],
) -> Choice:
    """Apply what Removals list to the blocks' chances, and drop what is not kept."""
    boxes, chances = choice.boxes, choice.chances
    assert boxes is not None and chances is not None
    is_kept = without_holes(boxes, chances) >= KEEP
    is_kept &= within_content_selector(page, site, boxes, chances)
    is_kept |= _is_withdrawn(site, boxes)
    listed |= listed_matches(page, site)
    if listed:
        lengths, is_left = boxes.own_size[boxes.blocks], is_kept & ~boxes.blocks_in(listed)
        if is_kept.any() and _is_implausible(lengths[is_left].sum(), lengths[is_kept].sum()):
            listed = {}
            _fall_back(choice)
        else:
            is_kept = is_left

    def verdict(box: Node) -> Verdict:
        slot = site.slots.get(box.slot)
        return _COMMENTS if box in comments else verdict_of(slot) if slot else _BY_MODEL

    drop_regions(boxes, is_kept, verdict)
    for node, reason in listed.items():
        node.dropped = reason
    mark_headline(page, boxes, is_kept)
    choice.roots, choice.is_kept = content_roots(page, boxes, is_kept), is_kept
    return choice


def _drop_nearly_certain(page: Page, site: SiteKnowledge, roots: list[Node]) -> bool:
    """Where the user chooses the content, learning takes only this. True if the page fits."""
    listed, fits = listed_matches(page, site), True
    boxes: Boxes
    if site.has_evidence:
        evidence, chances, is_comment = _ask_model(page, site)
        boxes, fits = evidence.page, _fits(site, evidence.page, chances)
        is_kept = (chances >= NEARLY_CERTAIN) | is_comment | _is_withdrawn(site, boxes)
        listed |= matches_without_slots(page, site, boxes, is_kept & ~evidence.own_recurs)
        is_empty = boxes.totals(is_kept) == 0
        for box in (boxes.nodes[row] for row in is_empty.nonzero()[0].tolist()):
            if (slot := site.slots.get(box.slot)) and not slot.kept:
                listed.setdefault(box, verdict_of(slot))
    if listed:
        boxes = Boxes(page)
        holders = {outer for root in roots for outer in (root, *root.ancestors())}
        listed = {node: verdict for node, verdict in listed.items() if node not in holders}
        lengths = boxes.own_size[boxes.blocks] * boxes.blocks_in(roots)
        if not _is_implausible(lengths[~boxes.blocks_in(listed)].sum(), lengths.sum()):
            for node, verdict in listed.items():
                node.dropped = node.dropped or verdict
    return fits


def _is_implausible(kept: Array, available: float) -> Array:
    """The one guard against an emptied page."""
    return np.less(kept, max(min(_SHORT_RESULT, _SMALL_SHARE * available), 1))


def _fall_back(choice: Choice) -> None:
    choice.verdict = Verdict("safety fallback", _FALLBACK)
    choice.notices = [Notice(Event.FALLBACK, _FALLBACK)]


def _is_withdrawn(site: SiteKnowledge, boxes: Boxes) -> Array:
    withdrawn = site.withdrawn
    return boxes.blocks_in(
        [box for box in boxes.nodes if box.slot in withdrawn] if withdrawn else []
    )


def _fits(site: SiteKnowledge, boxes: Boxes, chances: Array) -> bool:
    if not site.slots:  # format version 1 has none
        recurring = site.removals.recurring_text
        return not recurring or any(box.fingerprint in recurring for box in boxes.block_nodes)
    kept = boxes.totals(boxes.own_size[boxes.blocks] * (chances >= KEEP))
    wrappers = (boxes.nodes[row] for row in (kept > _MOST_CONTENT * kept[0]).nonzero()[0].tolist())
    return all(
        not box.slot or box.slot in site.slots or box.tag in FLOW or "class" not in box.attrs
        for box in wrappers
        if len(box.boxes) > 1
    )
