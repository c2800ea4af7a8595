"""Learns selectors for what stands on a site's pages but is not their content."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from lxml import etree

from ..content.guards import are_entries, has_own_words, is_own_list, is_pager
from ..content.hints import hint_of
from ..content.weights import own_size
from ..markup.roles import Role, role_of_class
from ..page.tree import HEADINGS, Node
from ..removals import Proof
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
_MOSTLY_LINKS = 0.7
# On this share of pages a match may look like content; `convert` spares it there.
_DOUBTS = 0.3
# If this many of its matches recur, a selector's other links are the same furniture.
_NEARLY_ALL = 0.6
# A breadcrumb or a pager is short, and this share of its words is the same on every page.
_LARGEST_STRIP = 600
_FIXED_WORDS = 0.4
_TEXT_BESIDE_LINKS = etree.XPath(".//text()[not(ancestor::a)]")
_NAMED = re.compile(r"(?:[#.][^ :]+|\]|\b(?:nav|aside|header|footer))$")
_CONTENTS = re.compile(r"\b(?:toc|toctree|see-?also)\b", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d]+")


def furniture_selectors(
    sample: Sequence[Evidence], namer: Namer, options: LearnOptions
) -> dict[str, Proof]:
    """Each page's `removed` is filled with what the selectors match."""
    found = {}
    tried: set[str] = set()
    for each in sample:
        skip_to = -1
        for box in each.boxes:
            if box.index <= skip_to or not box.size:
                continue
            is_entry = box.titles and box.parent and _is_row_of_teasers(box.parent)
            if box not in each.removed and not is_entry and _may_be_furniture(box, each):
                for selector in namer.selectors(box):
                    if selector not in tried and (proof := _judge(selector, sample, options)):
                        found[selector] = proof
                        for other in sample:
                            other.removed.update(other.matches(selector))
                        break
                    tried.add(selector)
            # A teaser's parts are never judged: on a listing the same parts are the content.
            if box in each.removed or is_entry:
                skip_to = box.end
    return found


def _is_row_of_teasers(box: Node) -> bool:
    return box.teasers == box.size and sum(bool(inner.boxes) for inner in box.boxes) > 2


def _may_be_furniture(box: Node, each: Evidence) -> bool:
    if any(box.contains(part) for part in (*each.core, each.headline) if part):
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
    is_contents = _CONTENTS.search(box.attrs.get("class", "")) is not None
    return has_code or is_contents or role in (Role.ADMONITION, Role.TITLE, Role.CODE, Role.FORMULA)


def _judge(selector: str, sample: Sequence[Evidence], options: LearnOptions) -> Proof | None:
    """None if the selector's matches are not furniture."""
    found, doubts = {}, 0.0
    for each in sample:
        matches = each.matches(selector)
        if len(matches) > options.max_selector_matches_per_page:
            return None
        if any(node.contains(part) for node in matches for part in each.core):
            return None
        if each.headline and any(node.contains(each.headline) for node in matches):
            doubts += 0.5
        elif _look_like_content(matches, each):
            doubts += 1 if len(matches) == 1 or each.is_listing else len(sample)
        elif matches:
            found[each] = matches
        if doubts > _DOUBTS * len(sample):
            return None
    if len(found) < max(2, doubts / _DOUBTS - doubts):
        return None
    inside = [each for each, matches in found.items() if any(map(each.root.contains, matches))]
    if inside and not _is_part_of_template(found, inside, sample):
        return None
    fixed = _fixed_words(list(found.values()))
    nodes = {node: _recurs(node, each, fixed) for each in found for node in found[each]}
    if fmean(nodes.values()) >= _NEARLY_ALL:
        nodes.update((n, True) for n in nodes if 3 * n.links > n.size and not _is_part_of_text(n))
    ratios = [fmean(nodes[node] for node in matches) for matches in found.values()]
    if (
        min(ratios) < options.min_selector_per_page_stable_ratio
        or fmean(ratios) < options.min_selector_average_stable_ratio
    ):
        return None
    is_named = _NAMED.search(selector) is not None
    return (
        Proof.ROLE
        if inside and is_named and any(n.links or not n.recurring for n in nodes)
        else Proof.TEXT
    )


def _is_part_of_template(
    found: dict[Evidence, list[Node]], inside: list[Evidence], sample: Sequence[Evidence]
) -> bool:
    nodes = [node for matches in found.values() for node in matches]
    templates = {(each.place, each.is_listing) for each in inside}
    alike = sum((each.place, each.is_listing) in templates for each in sample)
    are_teasers = all(_leads_away(node) and node.recurring and node.size > 100 for node in nodes)
    share = _SOME_PAGES if are_teasers else _MOST_PAGES
    return len(found) >= max(share * alike, min(3, len(sample)))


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
    is_inside = each.root.contains(node)
    if is_inside and not _may_be_furniture(node, each):
        return False
    if (
        node.recurring >= _STABLE * node.size
        or is_pager(node)
        or (is_inside and _asks_for_input(node))
    ):
        return True
    if 5 * node.links <= node.size:
        return is_inside and _leads_away(node) and not each.is_listing
    words = _words(node)
    if sum(word in fixed for word in words) > _FIXED_WORDS * len(words):
        return True
    is_above = each.headline is not None and node.end < each.headline.index
    is_menu = node.links > _MOSTLY_LINKS * node.size and 5 * node.recurring > node.size
    if is_above or (is_menu and (not is_inside or hint_of(node) or node.end < each.first_prose)):
        return True
    is_closing_line = node.index > each.last_prose and _is_fixed_frame(node, fixed)
    return (
        is_inside
        and not each.is_listing
        and (is_closing_line or (_leads_away(node) and node.size < each.root.prose))
    )


def _is_fixed_frame(node: Node, fixed: set[str]) -> bool:
    """Such as "Previous: … Next: …". Under a heading or in a list, links are a "See also"."""
    if (
        node.size > _LARGEST_STRIP
        or next(node.element.iter(*HEADINGS, "li", "td"), None) is not None
    ):
        return False
    words = _WORD.findall(" ".join(_TEXT_BESIDE_LINKS(node.element)))
    return sum(word in fixed for word in words) > _MOSTLY_LINKS * len(words)


def _leads_away(node: Node) -> bool:
    if max(node.links, node.teasers) < _MOSTLY_LINKS * node.size or not node.titles:
        return False
    if "class" not in node.attrs and "id" not in node.attrs:
        return False  # a writer's own list of links
    targets = {link.get("href", "#") for link in node.element.iter("a")}
    return sum("#" not in target for target in targets) > 1


def _look_like_content(matches: Sequence[Node], each: Evidence) -> bool:
    inside = [node for node in matches if each.root.contains(node)]
    if not each.is_listing:
        return any(
            has_own_words(each.page, node, each.headline)
            or (is_own_list(node, own_size(each.root)) and not is_pager(node))
            for node in inside
        )
    start = each.headline.index if each.headline else 0
    return are_entries(inside, each.root) or any(
        node.titles or own_size(node) > _LABEL
        for node in inside
        if node.index > start and not is_pager(node) and not hint_of(node)
    )
