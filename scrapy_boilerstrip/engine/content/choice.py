"""The way from a page to its verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from ...base.errors import Event, Notice
from ...base.options import ConvertOptions
from ..page import Node, Page, Verdict
from ..page.source import Source
from .arrays import Array
from .directed import Directed, by_scorer, by_selector
from .doubt import doubt_about
from .fallback import is_implausible
from .favor import kept_by
from .judging import FALLBACK, Judgement, judge_by_model, judge_known_page
from .kept import with_kept
from .knowledge import SiteKnowledge, knowledge_of
from .listed import listed_matches, withdrawn_blocks, within_content_selector
from .measures import Measures
from .menus import is_long_menu
from .opening import Opened, open_with_options, unfold_kept_menus
from .parts import drop_controls, judge_pictures, with_pictures
from .regions import content_roots, drop_regions, mark_headline
from .scorer import Scorer, TextDensityScorer
from .thresholds import THRESHOLDS


@dataclass
class Choice:
    roots: list[Node]
    verdict: Verdict
    fits: bool  # whether the page is of a kind that the removals were learned from
    judgement: Judgement | None = None  # None where the user directed the choice
    is_kept: Array | None = None  # for each block of the judgement
    doubt: float = 0.0  # the share of the content that may have been dropped
    protected: Sequence[Node] = ()  # the matches of `css_selectors_to_keep`
    notices: list[Notice] = field(default_factory=list)

    def kept_blocks(self, page: Page) -> list[Node]:
        if self.judgement and self.is_kept is not None:
            boxes = self.judgement.measures
            if not boxes.thinned_groups:
                blocks = compress(boxes.block_nodes, self.is_kept.tolist())
                return [block for block in blocks if not block.dropped]
        live = (box for root in self.roots if root.is_box for box in page.live_boxes(root))
        return [box for box in live if box.own_size]

    @property
    def fell_back(self) -> bool:
        return self.verdict is FALLBACK


def choose_content(
    source: Source, options: ConvertOptions, scorer: Scorer | None = None
) -> tuple[Page, Choice]:
    """Builds the page's nodes, and leaves a verdict on each one that is dropped."""
    site = knowledge_of(options.removals)
    if scorer is None and options.use_text_density_filter:
        scorer = TextDensityScorer()
    opened, finding = _judge(source, site, options, scorer)
    if isinstance(finding, Directed):
        choice = Choice(*finding)
    else:
        choice = _settle(finding, site, options, opened.protected)
    unfold_kept_menus(opened.page, choice.roots, options)
    choice.protected = opened.protected
    choice.roots = with_kept(choice.roots, opened.protected)
    choice.notices = _notices(choice, opened, options)
    return opened.page, choice


def _judge(
    source: Source, site: SiteKnowledge, options: ConvertOptions, scorer: Scorer | None
) -> tuple[Opened, Judgement | Directed]:
    is_directed = bool(scorer or options.content_selectors)
    may_use_votes = site.has_votes and not (is_directed or options.include_comments)
    if may_use_votes and (known := judge_known_page(source, site, options)):
        return known
    opened = open_with_options(source, options, None, None if is_directed else is_long_menu)
    if opened.requested:
        return opened, by_selector(opened.page, site, opened.requested)
    if scorer:
        return opened, by_scorer(opened.page, site, scorer)
    measures = Measures(opened.page)
    return opened, judge_by_model(measures, site, include_comments=options.include_comments)


def _settle(
    judgement: Judgement, site: SiteKnowledge, options: ConvertOptions, protected: Sequence[Node]
) -> Choice:
    """From the blocks' chances to the regions, fields and pictures that are kept."""
    measures, verdict = judgement.measures, judgement.verdict
    is_kept = _kept_blocks(judgement, site, options)
    is_kept &= within_content_selector(site, measures, judgement.chances)
    is_kept |= withdrawn_blocks(site, measures)

    listed = judgement.listed | listed_matches(measures.page, site)
    is_left = is_kept & ~measures.blocks_in(listed)
    lengths = measures.own_length
    if listed and is_kept.any() and is_implausible(lengths[is_left].sum(), lengths[is_kept].sum()):
        listed, verdict = {}, FALLBACK
    else:
        is_kept = is_left
    for node, reason in listed.items():
        node.dropped = reason

    threshold = THRESHOLDS[options.favor]
    pictures = judge_pictures(measures, site, is_kept) if options.include_images else {}
    drop_regions(judgement, site, is_kept)
    drop_controls(measures, is_kept, threshold)
    mark_headline(measures, is_kept)
    roots = with_pictures(content_roots(measures, is_kept), pictures, threshold)
    doubt = doubt_about(judgement, site, is_kept | measures.blocks_in(protected))
    return Choice(roots, verdict, judgement.fits, judgement, is_kept, doubt)


def _kept_blocks(judgement: Judgement, site: SiteKnowledge, options: ConvertOptions) -> Array:
    """Comments that were asked for are certain, and must not raise the bar for the text above."""
    is_asked_for = np.zeros(len(judgement.chances), dtype=bool)
    if options.include_comments and judgement.is_comment is not None:
        is_asked_for = judgement.is_comment
    chances = judgement.chances * ~is_asked_for
    is_kept = kept_by(judgement.measures, chances, options.favor, is_learned=site.has_evidence)
    is_kept |= is_asked_for
    return is_kept


def _notices(choice: Choice, opened: Opened, options: ConvertOptions) -> list[Notice]:
    notices = [Notice(Event.FALLBACK, FALLBACK.reason)] if choice.fell_back else []
    if options.content_selectors and not opened.requested:
        tried = ", ".join(options.content_selectors)
        message = f"no content selector matched ({tried}), so the content was chosen automatically"
        notices.append(Notice(Event.NO_MATCH, message))
    return notices
