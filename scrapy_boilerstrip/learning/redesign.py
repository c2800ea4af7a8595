"""Tells from one page whether stored Removals still describe its site."""

from ..browser import open_page, show
from ..content.chances import SENTENCE
from ..content.evidence import Evidence
from ..content.measures import Measures
from ..content.menus import is_long_menu
from ..content.site import SiteKnowledge, knowledge_of
from ..deadline import time_limit
from ..errors import PageError
from ..options import LearnOptions
from ..page.source import PageInput, read
from ..profile import WHOLE
from ..removals import Removals

# Shares of the sample, and then of the page.
_NEARLY_ALL = 0.85
_MOST = 0.6


def is_redesigned(page: PageInput, removals: Removals, options: LearnOptions) -> bool | None:
    """None if the page cannot tell. In doubt it is, as that costs only one more `learn`."""
    try:
        with (
            time_limit(options.timeout),
            open_page(read(page, None, options), options.max_depth, None, is_long_menu) as parsed,
        ):
            show(parsed)
            measures = Measures(parsed)
            if len(measures.blocks) < 3:
                return None
            site = knowledge_of(removals)
            return not _is_familiar(Evidence(measures, site), site)
    except PageError:
        return None


def _is_familiar(evidence: Evidence, site: SiteKnowledge) -> bool:
    if not site.slots:  # format version 1 has none
        return bool(evidence.own_exact.any())
    page, records = evidence.page, evidence.records[evidence.page.blocks]
    usual = {key for key, slot in site.slots.items() if slot.pages > _NEARLY_ALL}
    has_template = len(usual.intersection(evidence.slots.tolist())) >= _NEARLY_ALL * len(usual)
    is_known = records["pages"] > 0
    # Removals of several templates have usual slots that this page's template lacks.
    has_template |= bool(is_known.all())
    was_fixed = site.is_fixed(records) & (records["pages"] > _NEARLY_ALL * WHOLE)
    is_reworded = was_fixed & ~evidence.own_recurs & (page.own_length - page.own_links >= SENTENCE)
    known_share = page.own_length[is_known].sum() / page.own_length.sum()
    return bool(has_template and known_share > _MOST and not is_reworded.any())
