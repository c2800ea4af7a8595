"""What a site's sample says about the blocks and boxes of one of its pages."""

from functools import cached_property

import numpy as np

from .boxes import Array
from .knowledge import SiteKnowledge
from .measures import Measures

# Text counts as recurring from this share of the sample's pages.
_RECURRING = 0.2
# Labels, dates and counters are about this long, so only what a block has beyond it is prose.
_LABEL = 12


class Evidence:
    """As in `Measures`, attributes that start with `own_` have a value for each block."""

    def __init__(self, page: Measures, site: SiteKnowledge) -> None:
        self.page = page
        self.site = site
        site.assign_slots(page.nodes)
        self.slots = np.array([box.slot for box in page.nodes], dtype=np.uint32)
        self.own_keys = text_keys(page, self.slots)
        shares = site.shares_of(self.own_keys)
        self.own_exact = shares[0]
        self.own_share = shares[:2].max(axis=0)
        self.own_opening = shares.max(axis=0)
        self.own_recurs = self.own_share >= _RECURRING
        self.own_is_link = 3 * page.own_links > 2 * page.own_length
        prose = np.maximum(page.own_length - page.own_links - _LABEL, 1)
        self.own_prose = prose * ~(self.own_recurs | self.own_is_link)
        self.size = np.maximum(page.totals(page.own_length), 1)
        self.link_share = page.totals(page.own_links) / self.size
        self.recurring_share = page.totals(page.own_length * self.own_recurs) / self.size
        self.prose = page.totals(self.own_prose)
        self.prose_share = self.prose / (self.prose[0] + 1)

    @cached_property
    def records(self) -> Array:
        """The record of each box's slot; all zeros where the slot is unknown."""
        return self.site.records_of(self.slots)


def text_keys(page: Measures, slots: Array) -> Array:
    """Three ways to know a block again: by its text, without its digits, and by its opening."""
    return np.stack(
        (page.own_fingerprint, page.own_digitless, page.own_opening ^ slots[page.blocks])
    )
