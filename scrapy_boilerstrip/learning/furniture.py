"""Learns selectors for what stands on a site's pages but is not their content."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import TypeAlias

from ..options import LearnOptions
from ..page.tree import Node
from ..removals import Proof
from . import signs
from .evidence import Evidence
from .naming import Namer

# Inside the content, furniture is on most pages of its template; repeated content is on some.
_MOST_PAGES = 0.6
# Fewer will do for a fixed heading over a few titles of other pages.
_SOME_PAGES = 0.3
_FEW_TITLES = 100
# On this share of pages a match may look like content, since `convert` spares it there.
_DOUBTS = 0.3
# If this many of its matches recur, a selector's other links are the same furniture.
_NEARLY_ALL = 0.6
# A selector that ends in a name or a landmark. Others lean on position, which is easily wrong.
_NAMED = re.compile(r"(?:[#.][^ :]+|\]|\b(?:nav|aside|header|footer))$")

_Matches: TypeAlias = dict[Evidence, list[Node]]


def furniture_selectors(
    sample: Sequence[Evidence], namer: Namer, options: LearnOptions
) -> dict[str, Proof]:
    """Each page's `removed` is filled with what the selectors match."""
    judged: dict[str, Proof | None] = {}

    def try_selectors(box: Node) -> None:
        for selector in namer.selectors(box):
            if selector not in judged:
                judged[selector] = _judge(selector, sample, options)
                if judged[selector]:
                    for other in sample:
                        other.removed.update(other.matches(selector))
                    return

    for each in sample:
        skip_to = -1
        for box in each.boxes:
            if box.index <= skip_to or not box.size:
                continue
            # One teaser is never judged, nor are its parts: on a listing they are the content.
            is_teaser = _is_teaser(box)
            if not is_teaser and box not in each.removed and signs.may_be_furniture(box, each):
                try_selectors(box)
            if is_teaser or box in each.removed:
                skip_to = box.end
    return {selector: proof for selector, proof in judged.items() if proof}


def _is_teaser(box: Node) -> bool:
    row = box.parent
    if row is None or not box.titles or row.teasers != row.size:
        return False
    return sum(bool(inner.boxes) for inner in row.boxes) > 2


def _judge(selector: str, sample: Sequence[Evidence], options: LearnOptions) -> Proof | None:
    """None if the selector's matches are not furniture."""
    found = _harmless_matches(selector, sample, options.max_selector_matches_per_page)
    inside = [each for each, matches in found.items() if any(map(each.root.contains, matches))]
    if len(found) < 2 or (inside and not _is_part_of_template(found, inside, sample)):
        return None
    if inside and signs.are_names(found.values()):
        return None
    fixed = signs.fixed_words(found.values())
    recurs = {node: signs.recurs(node, each, fixed) for each in found for node in found[each]}
    if fmean(recurs.values()) >= _NEARLY_ALL:
        for node in recurs:
            recurs[node] |= 3 * node.links > node.size and not signs.is_part_of_text(node)
    ratios = [fmean(recurs[node] for node in matches) for matches in found.values()]
    if min(ratios) < options.min_selector_per_page_stable_ratio:
        return None
    if fmean(ratios) < options.min_selector_average_stable_ratio:
        return None
    may_vary = any(node.links or not node.recurring for node in recurs)
    return Proof.ROLE if inside and may_vary and _NAMED.search(selector) else Proof.TEXT


def _harmless_matches(selector: str, sample: Sequence[Evidence], most: int) -> _Matches:
    """Nothing, if the selector would take content on too many pages."""
    found, doubts = {}, 0.0
    for each in sample:
        matches = each.matches(selector)
        if len(matches) > most or any(
            node.contains(part) for node in matches for part in each.core
        ):
            return {}
        if each.headline and any(node.contains(each.headline) for node in matches):
            doubts += 0.5  # `convert` is sure to spare the headline
        elif signs.look_like_content(matches, each):
            if len(matches) > 1 and not each.is_listing:
                return {}  # a name that the site uses for anything
            doubts += 1
        elif matches:
            found[each] = matches
        if doubts > _DOUBTS * len(sample):
            return {}
    return found if doubts <= _DOUBTS * (doubts + len(found)) else {}


def _is_part_of_template(
    found: _Matches, inside: list[Evidence], sample: Sequence[Evidence]
) -> bool:
    templates = {(each.place, each.is_listing) for each in inside}
    alike = sum((each.place, each.is_listing) in templates for each in sample)
    are_teasers = all(
        signs.leads_away(node) and node.recurring and node.size > _FEW_TITLES
        for matches in found.values()
        for node in matches
    )
    share = _SOME_PAGES if are_teasers else _MOST_PAGES
    return len(found) >= max(share * alike, min(3, len(sample)))
