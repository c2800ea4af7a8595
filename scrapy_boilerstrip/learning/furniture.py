"""Learns selectors for what stands on a site's pages but is not their content."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from ..markup.roles import Role, role_of_class
from ..page.tree import HEADINGS, Node
from .evidence import Evidence
from .naming import Namer

if TYPE_CHECKING:
    from ..options import LearnOptions

# The share of a region's text that must recur: a footer may hold a date or a counter.
_STABLE = 0.6
# Inside the content, furniture is on most pages of its template; repeated content is on some.
_MOST_PAGES = 0.6
_SOME_PAGES = 0.3  # enough for a fixed heading over the titles of other pages
# Without a link, less text than this is a label, such as "Parameters" or "Note".
_LABEL = 40
_PARTS_OF_TEXT = HEADINGS | frozenset(
    "pre li dt dd dl tr th td tbody thead caption summary figcaption blockquote".split()
)
# What may vary in a fixed region of the content: a date, or "12 comments".
_COUNTER = 20
# If this many of its matches recur, a selector's other links are the same furniture.
_NEARLY_ALL = 0.6
# A breadcrumb or a pager is short, and this share of its words is the same on every page.
_LARGEST_STRIP = 600
_FIXED_WORDS = 0.4
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d]+")


def furniture_selectors(
    sample: Sequence[Evidence], namer: Namer, options: LearnOptions
) -> list[str]:
    """Each page's `removed` is filled with what the selectors match."""
    found = []
    tried: set[str] = set()
    for each in sample:
        skip_to = -1
        for box in each.boxes:
            if box.index <= skip_to or not box.size:
                continue
            is_entry = box.titles and box.parent and _is_row_of_teasers(box.parent)
            if box not in each.removed and not is_entry and _may_be_furniture(box, each):
                for selector in namer.selectors(box):
                    if selector not in tried and _is_furniture(selector, sample, options):
                        found.append(selector)
                        for other in sample:
                            other.removed.update(other.matches(selector))
                        break
                    tried.add(selector)
            # A teaser's parts are never judged: on a listing the same parts are the content.
            if box in each.removed or is_entry:
                skip_to = box.end
    return sorted(found)


def _is_row_of_teasers(box: Node) -> bool:
    return box.teasers == box.size and sum(bool(inner.boxes) for inner in box.boxes) > 2


def _may_be_furniture(box: Node, each: Evidence) -> bool:
    if each.is_held_by(box):
        return False
    if not each.root.contains(box):
        return box.recurring > 0 or box.links > 0
    if box.tag in _PARTS_OF_TEXT or _is_part_of_text(box):
        return False
    if box.links or _asks_for_input(box):
        return True
    is_bare_paragraph = box.tag == "p" and not box.attrs  # judged as a snippet
    return box.size >= _LABEL and box.recurring >= _STABLE * box.size and not is_bare_paragraph


def _asks_for_input(box: Node) -> bool:
    """A contact or reply form with its invitation, which may name the page."""
    if box.prose > 100 or box.end - box.index > 200:
        return False
    return any(
        f.tag == "textarea" or f.get("type") == "email"
        for f in box.element.iter("textarea", "input")
    )


def _is_part_of_text(box: Node) -> bool:
    role = role_of_class(box.attrs.get("class", ""))
    has_code = next(box.element.iter("pre"), None) is not None
    return has_code or role in (Role.ADMONITION, Role.TITLE, Role.CODE, Role.FORMULA)


def _is_furniture(selector: str, sample: Sequence[Evidence], options: LearnOptions) -> bool:
    found = []
    for each in sample:
        matches = each.matches(selector)
        if len(matches) > options.max_selector_matches_per_page:
            return False
        if any(map(each.is_held_by, matches)):
            return False
        if matches:
            found.append((each, matches))
    if len(found) < 2:
        return False
    inside = [each for each, matches in found if any(map(each.root.contains, matches))]
    if inside:
        places = {each.place for each in inside}
        alike = sum(each.place in places for each in sample)
        are_teasers = all(
            _leads_away(n) and n.recurring and n.size > 100 for _, matches in found for n in matches
        )
        if len(found) < (_SOME_PAGES if are_teasers else _MOST_PAGES) * alike or len(found) < min(
            3, len(sample)
        ):
            return False
    fixed = _fixed_words([matches for _, matches in found])
    recurring = {node for each, matches in found for node in matches if _recurs(node, each, fixed)}
    if len(recurring) >= _NEARLY_ALL * sum(len(matches) for _, matches in found):
        recurring.update(n for _, matches in found for n in matches if 3 * n.links > n.size)
    ratios = [fmean(node in recurring for node in matches) for _, matches in found]
    return (
        min(ratios) >= options.min_selector_per_page_stable_ratio
        and fmean(ratios) >= options.min_selector_average_stable_ratio
        and not any(_are_content(matches, each) for each, matches in found)
    )


def _fixed_words(matches_by_page: Sequence[Sequence[Node]]) -> set[str]:
    counts: Counter[str] = Counter()
    for matches in matches_by_page:
        counts.update({word for node in matches for word in _words(node)})
    return {
        word
        for word, count in counts.items()
        if count >= max(2, _MOST_PAGES * len(matches_by_page))
    }


def _words(node: Node) -> list[str]:
    return _WORD.findall(node.full_text()) if node.size < _LARGEST_STRIP else []


def _recurs(node: Node, each: Evidence, fixed: set[str]) -> bool:
    """Whole blocks recur, or fixed words around links, or the role: links to other pages."""
    is_stable = node.recurring >= _STABLE * node.size
    is_inside = each.root.contains(node)
    if is_stable and not is_inside:
        return True
    if is_inside and not _may_be_furniture(node, each):
        return False
    if (is_stable and node.prose <= _COUNTER) or _asks_for_input(node):
        return True
    if 5 * node.links > node.size and _varies_only_around_links(node, each):
        words = _words(node)
        if sum(word in fixed for word in words) > _FIXED_WORDS * len(words):
            return True
    return is_inside and _leads_away(node) and not each.is_listing


def _varies_only_around_links(node: Node, each: Evidence) -> bool:
    """A pager may name its neighbours beside its links; other text there is the page's own."""
    if (
        sum(box.prose for box in each.page.live_boxes(node) if not box.links and not box.boxes)
        <= _COUNTER
    ):
        return True
    return any(
        a.get("rel") in ("prev", "next") or a.get("accesskey") for a in node.element.iter("a")
    )


def _leads_away(node: Node) -> bool:
    if max(node.links, node.teasers) < 0.7 * node.size or not node.titles:
        return False
    if "class" not in node.attrs and "id" not in node.attrs:
        return False  # a writer's own list of links
    targets = {link.get("href", "#") for link in node.element.iter("a")}
    return sum("#" not in target for target in targets) > 1


def _are_content(matches: Sequence[Node], each: Evidence) -> bool:
    inside = [node for node in matches if each.root.contains(node)]
    if each.is_listing and 4 * sum(node.size for node in inside) > each.root.size:
        return True
    return sum(max(node.score, 0) for node in inside) > max(0.15 * each.root.prose, 200)
