"""Chooses a page's content: by the user's selectors, by a scorer, by its slots or by the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from lxml import etree

from ...base.errors import Event, Notice
from ...base.options import ConvertOptions
from ..display import open_page, show
from ..page import Node, Page, Verdict
from ..page.source import Source
from . import model
from .boxes import Array, Boxes
from .chances import FLOW, KEEP, NEARLY_CERTAIN, LookUp, blended, verdict_of, without_holes
from .evidence import Evidence
from .kept import with_kept
from .knowledge import SiteKnowledge, knowledge_of
from .listed import listed_matches, matches_without_slots, within_content_selector
from .measures import Measures
from .menus import is_long_menu
from .regions import content_roots, drop_regions, mark_headline
from .requested import (
    Requested,
    drop_links,
    drop_requested,
    matches_of,
    outermost,
    requested_content,
)
from .scorer import Scorer, TextDensityScorer, best_scored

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
    protected: Sequence[Node] = ()  # the matches of `css_selectors_to_keep`

    def kept_blocks(self, page: Page) -> list[Node]:
        if self.boxes is not None and self.is_kept is not None and not self.boxes.thinned_groups:
            blocks = compress(self.boxes.block_nodes, self.is_kept.tolist())
            return [block for block in blocks if not block.dropped]
        boxes = (box for root in self.roots if root.is_box for box in page.live_boxes(root))
        return [box for box in boxes if box.own_size]

    @property
    def doubt(self) -> float:
        """The share of the content that was dropped, if the blocks' chances are right."""
        if self.boxes is None or self.chances is None or self.is_kept is None:
            return 0.0
        content = self.chances * self.boxes.own_size[self.boxes.blocks]
        return float(content[~self.is_kept].sum() / (content.sum() + 1))

    @property
    def fell_back(self) -> bool:
        return any(notice.event is Event.FALLBACK for notice in self.notices)


def choose_content(
    source: Source, options: ConvertOptions, scorer: Scorer | None = None
) -> tuple[Page, Choice]:
    """Builds the page's nodes and judges them.

    For speed, known boilerplate gets no nodes, and a long menu is folded into one block. The nodes
    are built again if the slots then cannot decide, or if a folded menu turns out to be content.
    """
    site = knowledge_of(options.removals)
    needs_all = scorer or options.content_selectors or options.use_text_density_filter
    has_slots = site.slots and site.slot_selectors >= site.learned_selectors
    uses_slots = bool(has_slots) and not (needs_all or options.include_comments)
    may_fold = not (needs_all or options.css_selectors_to_keep)
    opened: set[etree._Element] = set()

    def folds(node: Node) -> bool:
        is_open = opened and not opened.isdisjoint((node.element, *node.element.iterancestors()))
        return not is_open and is_long_menu(node)

    while True:
        look_up = LookUp(site, may_skip=may_fold) if uses_slots else None
        page = open_page(
            source,
            options.max_depth,
            look_up.skip if look_up else None,
            folds if may_fold else None,
        )
        kept, requested = _prepare(page, options)
        if look_up is None:
            choice = _from_whole_page(page, options, scorer, requested)
        elif (found := _by_slots(page, site, look_up)) is not None:
            choice = found
        else:
            uses_slots = False
            page.close()
            continue
        menus = {menu.element for menu in page.folded if _is_kept(menu, choice.roots)}
        if not menus:
            choice.protected = tuple(kept)
            if opened:
                kept += (node for node in page.nodes if node.element in opened)
            if kept:
                choice.roots = with_kept(choice.roots, kept)
            return page, choice
        opened |= menus
        page.close()


def _is_kept(node: Node, roots: list[Node]) -> bool:
    is_inside = any(root.contains(node) for root in roots)
    return is_inside and not any(outer.dropped for outer in (node, *node.ancestors()))


def _prepare(page: Page, options: ConvertOptions) -> tuple[list[Node], Requested | None]:
    """Drops what the options name and what is hidden. Gives the matches to keep, and as content."""
    drop_requested(page, options)
    kept = outermost(
        node for css in options.css_selectors_to_keep for node in matches_of(page, css)
    )
    requested = requested_content(page, options.content_selectors)
    show(page, keep=[*kept, *(requested[1] if requested else ())])
    drop_links(page, options)
    return kept, requested


def _by_slots(page: Page, site: SiteKnowledge, look_up: LookUp) -> Choice | None:
    """None if the page must be read whole, as the regions that were skipped may be its content."""
    boxes = Boxes(page)
    chances = look_up.chances(boxes)
    if look_up.may_have_skipped_content:
        return None
    if chances is None or not _fits(site, boxes, chances):
        choice = _by_model(page, site, include_comments=False)
        return choice if choice.fits and not choice.fell_back else None
    verdict = Verdict("learned slot", "the sample's pages voted for this part of the template")
    return _settle(page, site, Choice([], verdict, boxes=boxes, chances=chances), {}, set())


def _from_whole_page(
    page: Page, options: ConvertOptions, scorer: Scorer | None, requested: Requested | None
) -> Choice:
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
    """The blocks whose learned selector a person has deleted, and which so must be kept."""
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
