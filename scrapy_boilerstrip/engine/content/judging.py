"""Gives each block of a page its chance of being content, from the sample's votes or the model."""

from dataclasses import dataclass, field

import numpy as np

from ...base.options import ConvertOptions
from ..page import Node, Verdict
from ..page.source import Source
from . import model
from .arrays import Array
from .blending import blended
from .boxes import DOCUMENT, Boxes
from .evidence import Evidence
from .fallback import is_implausible, widened
from .flow import FLOW
from .knowledge import SiteKnowledge
from .listed import matches_without_slots
from .lookup import LookUp
from .measures import Measures
from .menus import is_long_menu
from .opening import Opened, open_with_options
from .thresholds import KEEP

FALLBACK = Verdict(
    "safety fallback",
    "the first choice held too little of the page's text, so a wider one was taken",
)
_BY_VOTES = Verdict("learned slot", "the sample's pages voted for this part of the template")
_BY_MODEL = Verdict("model", "it looks like content")
# A page does not fit its site's slots if an unknown box holds this much of its content.
_MOST_CONTENT = 0.6


@dataclass
class Judgement:
    measures: Measures
    chances: Array  # of being content, for each block
    verdict: Verdict
    fits: bool = True  # whether the page is of a kind that the removals were learned from
    # The rest is known only if the model was asked.
    evidence: Evidence | None = None
    is_comment: Array | None = None
    listed: dict[Node, Verdict] = field(default_factory=dict)  # by selectors that have no slot


def judge_known_page(
    source: Source, site: SiteKnowledge, options: ConvertOptions
) -> tuple[Opened, Judgement] | None:
    """Judges the page without building the regions that its site always has as boilerplate.

    None if they may hold its content after all, as on a kind of page that the sample lacked.
    """
    look_up = LookUp(site, may_skip=not options.css_selectors_to_keep)
    opened = open_with_options(source, options, look_up.skip, is_long_menu)
    measures = Measures(opened.page)
    chances = look_up.chances(measures)
    if not look_up.may_have_skipped_content:
        if chances is not None and page_fits(site, measures, chances):
            return opened, Judgement(measures, chances, _BY_VOTES)
        judgement = judge_by_model(measures, site, include_comments=False)
        if judgement.fits and judgement.verdict is not FALLBACK:
            return opened, judgement
    opened.page.close()
    return None


def judge_by_model(measures: Measures, site: SiteKnowledge, *, include_comments: bool) -> Judgement:
    evidence = Evidence(measures, site)
    chances, is_comment = ask_model(evidence)
    fits = page_fits(site, measures, chances)
    is_spared = (chances >= KEEP) & ~evidence.own_recurs
    if include_comments:
        chances = np.where(is_comment, 1.0, chances)
        is_spared |= is_comment
    verdict, available = _BY_MODEL, evidence.prose[DOCUMENT]
    if len(chances) and is_implausible(measures.own_length[chances >= KEEP].sum(), available):
        verdict, chances = FALLBACK, widened(measures, chances, available)
    listed = dict(matches_without_slots(site, measures, is_spared))
    return Judgement(measures, chances, verdict, fits, evidence, is_comment, listed)


def ask_model(evidence: Evidence) -> tuple[Array, Array]:
    """The chance of each block, and whether it is part of a reader's comment."""
    answers = model.judge_blocks(evidence)
    chances = blended(evidence, answers["content"])
    return chances, (answers["comment"] >= KEEP) & (chances < KEEP)


def page_fits(site: SiteKnowledge, boxes: Boxes, chances: Array) -> bool:
    if not site.slots:  # format version 1 has none
        recurring = site.removals.recurring_text
        return not recurring or any(box.fingerprint in recurring for box in boxes.block_nodes)
    kept = boxes.totals(boxes.own_length * (chances >= KEEP))
    wrappers = boxes.nodes_where(kept > _MOST_CONTENT * kept[DOCUMENT])
    return not any(_is_new_layout(box, site) for box in wrappers)


def _is_new_layout(box: Node, site: SiteKnowledge) -> bool:
    is_unknown = bool(box.slot) and box.slot not in site.slots
    return is_unknown and len(box.boxes) > 1 and box.tag not in FLOW and "class" in box.attrs
