"""Weeds duplicates out of a sample, and finds the text that recurs in the rest."""

from collections import Counter
from collections.abc import Sequence

from ..content.roots import best_root
from ..content.weights import weigh
from ..page.building import text_fingerprint
from ..page.page import Page
from ..page.tree import HEADINGS, element_text
from .evidence import LABEL, Evidence

# Pages that share this much of their main text are one page: a print view, a soft 404.
_SAME_PAGE = 0.8
# What copies may differ by: a date, a counter, the URL that was not found.
_DIFFERENCE = 150
# Prose also recurs between a post and the index pages that quote it, so it needs more pages.
_SHARE_FOR_PROSE = 0.3
_SHARE_FOR_LINKS = 0.1  # and for labels
# Bounds a site's Removals; the most widespread text is kept.
_MOST_RECURRING = 4000


def distinct_pages(pages: Sequence[Page]) -> list[Page]:
    """In an order of their own, so that the caller's order cannot change the result."""
    kept: list[Page] = []
    holders: dict[int, int] = {}  # the first kept page that has each block in its main text
    for page in sorted(pages, key=_identity):
        root = best_root(weigh(page, frozenset()))
        main = {box.fingerprint: box.own_size for box in page.live_boxes(root) if box.own_size}
        shared: Counter[int] = Counter()
        for fingerprint, size in main.items():
            if fingerprint in holders:
                shared[holders[fingerprint]] += size
        twins = [kept[n] for n, size in shared.items() if size >= _SAME_PAGE * sum(main.values())]
        if main and not any(_is_copy(page, twin) for twin in twins):
            holders.update((key, len(kept)) for key in main if key not in holders)
            kept.append(page)
    return kept


def _is_copy(page: Page, twin: Page) -> bool:
    """Short pages can share their longest text, a footer's, and still have their own."""
    known = {box.fingerprint for box in twin.boxes}
    own = [box for box in page.live_boxes() if box.own_size and box.fingerprint not in known]
    size = sum(box.own_size for box in own if box.prose)
    if page.title == twin.title:
        return size < _DIFFERENCE and (size < LABEL or not any(box.tag in HEADINGS for box in own))
    return size < LABEL and not any(box.tag in HEADINGS for box in own)


def _identity(page: Page) -> tuple[list[int], list[str]]:
    names = [f"{node.tag} {node.attrs.get('class')} {node.attrs.get('id')}" for node in page.nodes]
    return [box.fingerprint for box in page.boxes], names


def recurring_regions(sample: Sequence[Evidence]) -> frozenset[int]:
    """The whole texts of removed regions that recur, by which `convert` knows them at a glance."""
    counts: Counter[int] = Counter()
    for each in sample:
        texts = {
            element_text(node.element) for node in each.removed if node.boxes and not node.prose
        }
        counts.update({text_fingerprint(text, is_link=False) for text in texts})
    return frozenset(key for key, count in counts.items() if count > 1)


def recurring_text(pages: Sequence[Page]) -> frozenset[int]:
    counts = Counter(key for page in pages for key in {b.fingerprint for b in page.live_boxes()})
    for_prose = max(2, _SHARE_FOR_PROSE * len(pages))
    for_links = max(2, _SHARE_FOR_LINKS * len(pages))
    found = {
        box.fingerprint
        for page in pages
        for box in page.boxes
        if box.own_size
        and counts[box.fingerprint]
        >= (for_links if 2 * box.own_links > box.own_size or box.own_size < LABEL else for_prose)
    }
    return frozenset(sorted(found, key=lambda key: (-counts[key], key))[:_MOST_RECURRING])
