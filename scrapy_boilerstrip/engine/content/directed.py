"""Chooses the content where the user directs it: with content selectors, or with a scorer."""

from typing import NamedTuple

from ..page import Node, Page, Verdict
from .boxes import Boxes
from .evidence import Evidence
from .fallback import is_implausible
from .judging import ask_model, page_fits
from .knowledge import SiteKnowledge
from .listed import listed_matches, matches_without_slots, withdrawn_blocks
from .lookup import verdict_of
from .measures import Measures
from .requested import Requested
from .scorer import Scorer, best_scored

# Where the user chooses the content, learning takes only regions with less than this chance.
_NEARLY_CERTAIN = 0.06


class Directed(NamedTuple):
    roots: list[Node]
    verdict: Verdict
    fits: bool


def by_selector(page: Page, site: SiteKnowledge, requested: Requested) -> Directed:
    roots = [node for node in requested.matches if not node.is_in_dropped]
    fits = _drop_nearly_certain(page, site, roots)
    return Directed(roots, Verdict("content_selectors", f"it matches {requested.selector}"), fits)


def by_scorer(page: Page, site: SiteKnowledge, scorer: Scorer) -> Directed:
    fits = _drop_nearly_certain(page, site, [page.document])
    verdict = Verdict("scorer", f"{type(scorer).__name__} scores it highest")
    return Directed(best_scored(page, scorer), verdict, fits)


def _drop_nearly_certain(page: Page, site: SiteKnowledge, roots: list[Node]) -> bool:
    """True if the page fits the site's removals."""
    listed = listed_matches(page, site)
    if not (listed or site.has_evidence):
        return True
    measures, fits = Measures(page), True
    if site.has_evidence:
        evidence = Evidence(measures, site)
        chances, is_comment = ask_model(evidence)
        fits = page_fits(site, measures, chances)
        is_kept = (chances >= _NEARLY_CERTAIN) | is_comment | withdrawn_blocks(site, measures)
        listed.update(matches_without_slots(site, measures, is_kept & ~evidence.own_recurs))
        for box in measures.nodes_where(measures.totals(is_kept) == 0):
            if (slot := site.slots.get(box.slot)) and not slot.kept:
                listed.setdefault(box, verdict_of(slot))
    _drop_unless_emptied(measures, roots, listed)
    return fits


def _drop_unless_emptied(boxes: Boxes, roots: list[Node], listed: dict[Node, Verdict]) -> None:
    holders = {outer for root in roots for outer in (root, *root.ancestors())}
    inside = {node: verdict for node, verdict in listed.items() if node not in holders}
    lengths = boxes.own_length * boxes.blocks_in(roots)
    if not is_implausible(lengths[~boxes.blocks_in(inside)].sum(), lengths.sum()):
        for node, verdict in inside.items():
            node.dropped = node.dropped or verdict
