"""Measures how much each box looks like the page's own content."""

from collections.abc import Sequence, Set

from ..deadline import check_deadline
from ..page.page import Page
from ..page.tree import HEADINGS, Node

# What a character counts against its box, beside 1 for a character of the page's own prose.
_RECURRING_COST = 0.5
_LINK_COST = 0.3
_TEASER_COST = 0.2
# Labels, dates and counters are about this long, so only what a block has beyond it is prose.
_LABEL_SIZE = 12
_VALUE_TAGS = HEADINGS | {"td", "th", "dt", "dd", "li", "pre"}
# A teaser is a linked title with at most a few lines beside it, and comes in rows.
_SHORTEST_TITLE = 18
_LARGEST_TEASER = 650
_FEWEST_TEASERS = 3
# An article with all its teasers is still more than this part prose.
_LISTING_PROSE = 0.25
# This much prose is an article however many teasers surround it; a listing opens with less.
_ARTICLE = 1500
_INTRODUCTION = 400


def weigh(page: Page, recurring: Set[int], *, as_listing: bool = False) -> list[Node]:
    """Set the totals of the boxes that are left, and return those boxes in document order.

    On a listing, links and teasers that are new to the site are the content.
    """
    boxes = page.live_boxes()
    for box in reversed(boxes):
        size, links = box.own_size, box.own_links
        repeated = titles = teasers = 0
        prose = score = 0.0
        if size:
            is_link = 3 * links > 2 * size
            titles = is_link and (size >= _SHORTEST_TITLE or box.tag in HEADINGS)
            if box.fingerprint in recurring:
                repeated = size
                # An entry such as "salt" or "yes" recurs without being furniture.
                score = 0 if box.tag == "li" and not links else -_RECURRING_COST * size
            elif is_link and not as_listing:
                score = -_LINK_COST * size
            else:
                score = prose = size if box.tag in _VALUE_TAGS else max(size - _LABEL_SIZE, 1)
        if inner := box.boxes:
            cards = card_size = 0
            for child in inner:
                if child.dropped is None and child.size:
                    size += child.size
                    links += child.links
                    repeated += child.recurring
                    prose += child.prose
                    score += child.score
                    teasers += child.teasers
                    titles += child.titles
                    if 0 < child.titles < 4 and child.size < _LARGEST_TEASER and child.boxes:
                        cards += 1
                        card_size += child.size
            if cards >= _FEWEST_TEASERS and card_size > 0.8 * size and _are_alike(inner):
                teasers = size
                if not as_listing:
                    prose, score = 0, -_TEASER_COST * size
        box.size, box.links, box.recurring = size, links, repeated
        box.prose, box.score, box.teasers, box.titles = prose, score, teasers, titles
    check_deadline()
    return boxes


def is_listing(page: Page) -> bool:
    """Whether a weighed page has next to no prose, so that its links must be its content."""
    return page.document.prose < min(_LISTING_PROSE * own_size(page.document), _ARTICLE)


def opens_with_teasers(boxes: Sequence[Node], headline: Node | None) -> bool:
    """Whether entries follow the headline, as on a shop's category page with its essay below."""
    prose = 0
    for box in boxes if headline else ():
        if headline and box.index > headline.end:
            if box.teasers == box.size > _LARGEST_TEASER:
                return True
            prose += box.own_size - box.own_links
            if prose > _INTRODUCTION:
                break
    return False


def own_size(box: Node) -> int:
    """The size of the text that the box does not share with other pages."""
    return box.size - box.recurring


def _are_alike(boxes: list[Node]) -> bool:
    tags = [box.tag for box in boxes if box.dropped is None and box.size and box.titles]
    return len(set(tags)) < 3 and tags[0] not in ("tr", "dd", "dl")
