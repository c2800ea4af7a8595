"""Tells whether a page is laid out like one of those that its Removals were learned from."""

from collections.abc import Iterator

from ..page.page import Page
from ..removals import Removals, fingerprint
from .roots import FLOW

# The wrappers of a template hold nearly all of a page's text; what holds less is its writer's.
_MOST_TEXT = 0.7


def layout_of(page: Page) -> Iterator[set[int]]:
    """The names of each named wrapper around the page's own text. The page must be weighed."""
    box = page.document
    enough = _MOST_TEXT * box.prose
    while inner := [b for b in box.boxes if not b.dropped and b.prose > enough and b.boxes]:
        box = inner[0]
        if box.tag in FLOW:
            return
        if box.tag not in ("html", "body") and (names := box.attrs.get("class", "").split()):
            yield {fingerprint(f"{box.tag}.{name}") for name in names}


def fits_layouts(page: Page, removals: Removals, has_known_menu: bool = False) -> bool:
    if not removals.recurring_text:
        return True
    is_known = (not names.isdisjoint(removals.layouts) for names in layout_of(page))
    return (has_known_menu or page.document.recurring > 0) and all(is_known)
