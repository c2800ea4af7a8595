"""What a site's sample says about the blocks and boxes of one of its pages."""

from functools import cached_property

import numpy as np

from ...base.profile import TRAITS, WHOLE
from .arrays import Array, Columns
from .boxes import DOCUMENT
from .knowledge import SiteKnowledge
from .measures import Measures

# Text counts as recurring from this share of the sample's pages.
_RECURRING = 0.2
# Labels, dates and counters are about this long, so only what a block has beyond it is prose.
_LABEL = 12


class Evidence:
    """As in `Boxes`, attributes that start with `own_` have a value for each block."""

    def __init__(self, measures: Measures, site: SiteKnowledge) -> None:
        self.measures = measures
        self.site = site
        site.assign_slots(measures.nodes)
        self.slots = np.array([box.slot for box in measures.nodes], dtype=np.uint32)
        self.own_slots = self.slots[measures.blocks]
        wording = measures.wording
        # A text's opening counts only within its slot, as many texts open alike.
        self.own_keys = np.stack(
            (wording.exact, wording.digitless, wording.opening ^ self.own_slots)
        )
        # The shares of the sample that have its text: as it is, but for its digits, or its opening.
        self.own_exact, digitless, opening = site.shares_of(self.own_keys)
        self.own_share = np.maximum(self.own_exact, digitless)
        self.own_opening = np.maximum(self.own_share, opening)
        self.own_recurs = self.own_share >= _RECURRING
        self.own_new = measures.own_length * ~self.own_recurs
        self.new = measures.totals(self.own_new)
        self.recurring_share = 1 - self.new / measures.size
        prose = np.maximum(measures.own_length - measures.own_links - _LABEL, 1)
        self.own_prose = prose * ~(self.own_recurs | measures.own_is_link)
        self.prose = measures.totals(self.own_prose)
        self.prose_share = self.prose / (self.prose[DOCUMENT] + 1)

    @cached_property
    def records(self) -> Array:
        """The record of each box's slot; all zeros where the slot is unknown."""
        return self.site.records_of(self.slots)

    @cached_property
    def slot_share(self) -> Array:
        """The share of the sample that has each box's slot."""
        share: Array = self.records["pages"] / WHOLE
        return share

    @cached_property
    def traits(self) -> Columns:
        return Columns(TRAITS, self.records["traits"] / WHOLE)
