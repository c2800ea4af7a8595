"""Tells from one page whether stored Removals still describe its site."""

from contextlib import closing

from ..base.errors import PageError
from ..base.options import LearnOptions
from ..base.profile import WHOLE
from ..base.removals import Removals
from ..engine.content.blending import surprises
from ..engine.content.evidence import Evidence
from ..engine.content.knowledge import SiteKnowledge, knowledge_of
from ..engine.content.measures import Measures
from ..engine.limits import time_limit
from ..engine.page.source import PageInput
from .learner import open_sample_page

# Shares of the sample, and then of the page.
_NEARLY_ALL = 0.85
_MOST = 0.6


def is_redesigned(page: PageInput, removals: Removals, options: LearnOptions) -> bool | None:
    """None if the page cannot tell. In doubt it is, as that costs only one more `learn`."""
    try:
        with time_limit(options.timeout), closing(open_sample_page(page, None, options)) as parsed:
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
    measures = evidence.measures
    records = evidence.records[measures.blocks]
    usual = {key for key, slot in site.slots.items() if slot.pages > _NEARLY_ALL}
    has_template = len(usual.intersection(evidence.slots.tolist())) >= _NEARLY_ALL * len(usual)
    is_known = records["pages"] > 0
    # Removals of several templates have usual slots that this page's template lacks.
    has_template |= bool(is_known.all())
    is_usual = records["pages"] > _NEARLY_ALL * WHOLE
    is_reworded = is_usual & surprises(evidence)
    known_share = measures.own_length[is_known].sum() / measures.own_length.sum()
    return bool(has_template and known_share > _MOST and not is_reworded.any())
