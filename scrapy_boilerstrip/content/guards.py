"""Signs that a region is a page's own content, whatever a selector says of it.

`learn` writes no selector whose matches show one, and `convert` spares a match that does.
"""

import re
from collections.abc import Sequence

from ..page.page import Page
from ..page.tree import HEADINGS, Node
from .weights import own_size

# More than a date or a counter, and a fair part of the region.
_OWN_WORDS = 30
_OWN_SHARE = 0.12
# Teasers are a smaller part than this of all but the shortest articles.
_OWN_LIST = 0.35
# Two sentences that no other page has.
_PASSAGE = 200
# A headline and a line beside it: a page with only this beside its links is a listing.
BARE_PAGE = 150
_LARGEST_PAGER = 600
PRICE = re.compile(r"[$€£¥₪₹₽] ?\d|\d ?[$€£¥₪₹₽円元]")


def has_own_words(page: Page, box: Node, headline: Node | None) -> bool:
    if box.score > _PASSAGE and 2 * box.prose > box.size:
        return True
    if not box.prose or (headline and box.end < headline.index) or is_pager(box):
        return False
    if not box.links and any(inner.tag == "li" and inner.prose for inner in page.live_boxes(box)):
        return True  # ingredients or features: most recur, and yet the list is the page's own
    plain = sum(
        inner.own_size
        for inner in page.live_boxes(box)
        if inner.prose and not inner.links and not inner.recurring and inner.tag not in HEADINGS
    )
    return plain >= max(_OWN_WORDS, _OWN_SHARE * box.size)


def is_own_list(box: Node, content_size: int) -> bool:
    """Links that no other page has, and that make up much of this one: a table of contents."""
    is_new = 5 * box.recurring < box.size
    return is_new and box.titles > 1 and own_size(box) > _OWN_LIST * content_size


def is_pager(box: Node) -> bool:
    """It may name its neighbours beside its links."""
    links = box.element.iter("a") if box.size < _LARGEST_PAGER else ()
    return any(link.get("rel") in ("prev", "next") or link.get("accesskey") for link in links)


def are_entries(matches: Sequence[Node], whole: Node) -> bool:
    """Whether the matches are what a listing lists, and not a long menu beside a short text."""
    size = sum(map(own_size, matches))
    rest = own_size(whole) - size
    if size <= max(rest, BARE_PAGE):
        return False
    has_excerpts = sum(box.links for box in matches) < 0.7 * sum(box.size for box in matches)
    return rest < BARE_PAGE or (
        has_excerpts and whole.prose - sum(b.prose for b in matches) < 4 * BARE_PAGE
    )
