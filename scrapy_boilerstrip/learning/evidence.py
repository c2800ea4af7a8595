"""A sample page with what is known about it."""

from collections.abc import Set
from functools import cached_property

from ..content.guards import PRICE
from ..content.headline import find_headline
from ..content.layouts import layout_of
from ..content.roots import best_root
from ..content.weights import is_listing, weigh
from ..page.page import Page
from ..page.tree import HEADINGS, Node

# Less text than this is a label, such as "Parameters" or "Note", and no sentence.
LABEL = 40


class Evidence:
    def __init__(self, page: Page, recurring: Set[int]) -> None:
        self.page = page
        self.boxes = weigh(page, recurring)
        self.layout = {name for names in layout_of(page) for name in names}
        self.is_listing = is_listing(page)
        if self.is_listing:
            weigh(page, recurring, as_listing=True)
        self.headline = find_headline(page, self.boxes)
        self.root = best_root(self.boxes)
        self.place: str | None = None  # the selector of its root, which stands for its template
        self.removed: set[Node] = set()
        self._live = set(self.boxes)

    def matches(self, selector: str) -> list[Node]:
        """Those that are shown and have text."""
        return [node for node in self.page.select(selector) if node in self._live and node.size]

    @cached_property
    def _price(self) -> Node | None:
        """The first price after the headline: it stands among fixed words, and is content."""
        start = (self.headline or self.root).index
        return next(
            (b for b in self.boxes if b.index > start and b.prose and PRICE.search(b.text)), None
        )

    @cached_property
    def first_prose(self) -> int:
        """Where the root's own sentences begin."""
        for box in self.page.live_boxes(self.root):
            if box.own_size - box.own_links > LABEL and box.prose and box.tag not in HEADINGS:
                return box.index
        return self.root.index

    @property
    def core(self) -> list[Node]:
        """What no furniture may hold."""
        return [self.root, self._price] if self._price else [self.root]
