"""The plan of a page: its headline, its densest text, and the boxes around each block."""

import numpy as np

from ..arrays import Array, groups_of
from ..boxes import DOCUMENT
from ..evidence import Evidence
from ..measures import Measures
from ..thresholds import SENTENCE

# The boxes around a block that describe its surroundings; docs/features.md defines them.
SURROUNDINGS = ("wrapper", "branch", "section")
# The boxes from which a block's distance is measured. The core has the densest running text.
ANCHORS = ("core", "headline")
# What is summed from the page's start. Running text is new prose outside teasers.
AMOUNTS = ("running text", "new text", "recurring text", "links", "teasers", "prices")

_SMALL_BOX = 900  # in characters, as all sizes here
_LONGEST_HEADLINE = 250
_LARGEST_SECTION = 0.4  # as a share of the page's new text
_NEARLY_BEST = 0.85
# What a character costs a box in the search for the core, if it is not running text.
_COST_OF_RECURRING, _COST_OF_NEW = 0.5, 0.3


class Outline:
    """As in `Boxes`, attributes that start with `own_` have a value for each block."""

    def __init__(self, evidence: Evidence) -> None:
        measures = self.measures = evidence.measures
        self.evidence = evidence
        self.wording, self.markup, self.cards = measures.wording, measures.markup, measures.cards
        self.rows, self.order = measures.blocks, np.arange(len(measures.blocks))
        self.new_share = evidence.new / (evidence.new[DOCUMENT] + 1)
        self.own_slot_group = groups_of(evidence.own_slots)
        is_heading = self.markup.own_is_heading & ~self.cards.own_in_teaser & ~measures.own_is_link
        self.own_heading = np.maximum.accumulate(self.order * is_heading)  # the one above it
        self._sum_amounts()
        self._find_anchors()
        self._find_surroundings()

    def around(self, of_boxes: Array) -> Array:
        """For each block, the values of its `SURROUNDINGS`."""
        return of_boxes.take(self._own_surroundings)

    def slot_sum(self, of_blocks: Array | None = None) -> Array:
        """For each block, the sum over the page's blocks of its slot."""
        return np.bincount(self.own_slot_group, of_blocks)[self.own_slot_group]

    def _sum_amounts(self) -> None:
        measures, new, in_teaser = self.measures, self.evidence.own_new, self.cards.own_in_teaser
        self.own_text = self.evidence.own_prose * ~in_teaser
        self.own_teasers = measures.own_length * in_teaser
        self.own_offers = self.wording.has_price & ~in_teaser
        self.own_is_described = self.wording.in_description & (self.own_text > 0)
        recurring = measures.own_length - new
        amounts = (
            self.own_text,
            new,
            recurring,
            measures.own_links,
            self.own_teasers,
            self.own_offers,
        )
        # These have one more row, for the page's end.
        self.amounts_before = np.zeros((len(new) + 1, len(AMOUNTS)), dtype=np.float32)
        self.amounts_before[1:] = np.cumsum(amounts, axis=1).T
        self.text_before = self.amounts_before[:, AMOUNTS.index("running text")]

    def _find_anchors(self) -> None:
        measures, evidence = self.measures, self.evidence
        self.headline = _headline(evidence)  # a block
        cost = measures.own_length * np.where(evidence.own_recurs, _COST_OF_RECURRING, _COST_OF_NEW)
        core = _densest(measures, np.where(self.own_text > 0, self.own_text, -cost))
        self.anchors = np.array([core, measures.blocks[self.headline]])
        holds_anchor = (measures.rows[:, None] <= self.anchors) & (
            measures.stop[:, None] > self.anchors
        )
        self._is_trunk = np.logical_or(*holds_anchor.T)
        # The smallest box around both the block and each anchor.
        self.own_shared_box = measures.inherited(measures.rows[:, None] * holds_anchor)[self.rows]
        is_opening = (self.own_text > SENTENCE) & (self.order >= self.headline)
        self.opening = int(is_opening.argmax())  # the first sentence from the headline on

    def _find_surroundings(self) -> None:
        measures, parent = self.measures, self.measures.parent
        # Each is the widest box whose parent would be too wide.
        is_too_wide = (
            measures.size[parent] > measures.size,
            measures.size[parent] > _SMALL_BOX,
            self._is_trunk[parent],
            self.new_share[parent] > _LARGEST_SECTION,
        )
        widest = measures.inherited(measures.rows[:, None] * np.transpose(is_too_wide))[self.rows]
        alone, self.own_small_box, branch, self.own_section = widest.T
        self.own_wrapper = parent[alone]  # the smallest box that holds other text too
        self._own_surroundings = np.transpose((self.own_wrapper, branch, self.own_section))


def _headline(evidence: Evidence) -> int:
    measures = evidence.measures
    wording, markup = measures.wording, measures.markup
    weighted_signs = (
        (1.0, wording.share_in_title),
        (2.5, wording.share_in_title * wording.share_of_title),
        (1.5, markup.own_is_h1),
        (0.7, markup.own_is_heading),
        (-2.0, evidence.own_exact),
        (-3.0, measures.own_length > _LONGEST_HEADLINE),
        (-0.7, measures.own_links / measures.own_length),
        (-1.0, markup.names["trail"][measures.blocks]),
    )
    return int(np.argmax(sum(weight * sign for weight, sign in weighted_signs)))


def _densest(measures: Measures, own_scores: Array) -> int:
    """The innermost box with nearly the best sum of scores."""
    scores = measures.totals(own_scores)
    best = int(scores.argmax())
    inside = slice(best, measures.stop[best])
    is_nearly_best = scores[inside] >= _NEARLY_BEST * abs(scores[best])
    return best + int(np.argmax(is_nearly_best * measures.depth[inside]))
