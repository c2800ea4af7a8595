"""The plan of a page: its headline, its densest text, and the boxes around each block."""

import numpy as np

from ..arrays import Array, groups_of
from ..boxes import DOCUMENT
from ..evidence import Evidence
from ..measures import Measures

# The boxes around a block that describe its surroundings; docs/features.md defines them.
SURROUNDINGS = ("wrapper", "branch", "section")
# The boxes from which a block's distance is measured. The core has the densest running text.
ANCHORS = ("core", "headline")
# What is summed from the page's start. Running text is new prose outside teasers.
AMOUNTS = ("running text", "new text", "recurring text", "links", "teasers", "prices")

_SMALL_BOX = 900  # in characters, as all sizes here
_LONGEST_HEADLINE = 250
_FIRST_SENTENCE = 40
_LARGEST_SECTION = 0.4  # as a share of the page's new text
_NEARLY_BEST = 0.85
# What a character costs a box in the search for the core, if it is not running text.
_COST_OF_RECURRING, _COST_OF_NEW = 0.5, 0.3


class Outline:
    """As in `Boxes`, attributes that start with `own_` have a value for each block."""

    def __init__(self, evidence: Evidence) -> None:
        page = self.page = evidence.page
        self.evidence = evidence
        self.wording, self.markup, self.cards = page.wording, page.markup, page.cards
        self.rows, self.order = page.blocks, np.arange(len(page.blocks))
        self.new_share = evidence.new / (evidence.new[DOCUMENT] + 1)
        self.own_slot_group = groups_of(evidence.own_slots)
        is_heading = self.markup.own_is_heading & ~self.cards.own_in_teaser & ~page.own_is_link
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
        page, new, in_teaser = self.page, self.evidence.own_new, self.cards.own_in_teaser
        self.own_text = self.evidence.own_prose * ~in_teaser
        self.own_teasers = page.own_length * in_teaser
        self.own_offers = self.wording.has_price & ~in_teaser
        self.own_is_described = self.wording.in_description & (self.own_text > 0)
        recurring = page.own_length - new
        amounts = (self.own_text, new, recurring, page.own_links, self.own_teasers, self.own_offers)
        # These have one more row, for the page's end.
        self.amounts_before = np.zeros((len(new) + 1, len(AMOUNTS)), dtype=np.float32)
        self.amounts_before[1:] = np.cumsum(amounts, axis=1).T
        self.text_before = self.amounts_before[:, AMOUNTS.index("running text")]

    def _find_anchors(self) -> None:
        page, evidence = self.page, self.evidence
        self.headline = _headline(evidence)  # a block
        cost = page.own_length * np.where(evidence.own_recurs, _COST_OF_RECURRING, _COST_OF_NEW)
        core = _densest(page, np.where(self.own_text > 0, self.own_text, -cost))
        self.anchors = np.array([core, page.blocks[self.headline]])
        holds_anchor = (page.rows[:, None] <= self.anchors) & (page.stop[:, None] > self.anchors)
        self._is_trunk = np.logical_or(*holds_anchor.T)
        # The smallest box around both the block and each anchor.
        self.own_shared_box = page.inherited(page.rows[:, None] * holds_anchor)[self.rows]
        is_opening = (self.own_text > _FIRST_SENTENCE) & (self.order >= self.headline)
        self.opening = int(is_opening.argmax())  # the first sentence from the headline on

    def _find_surroundings(self) -> None:
        page, parent = self.page, self.page.parent
        # Each is the widest box whose parent would be too wide.
        is_too_wide = (
            page.size[parent] > page.size,
            page.size[parent] > _SMALL_BOX,
            self._is_trunk[parent],
            self.new_share[parent] > _LARGEST_SECTION,
        )
        widest = page.inherited(page.rows[:, None] * np.transpose(is_too_wide))[self.rows]
        alone, self.own_small_box, branch, self.own_section = widest.T
        self.own_wrapper = parent[alone]  # the smallest box that holds other text too
        self._own_surroundings = np.transpose((self.own_wrapper, branch, self.own_section))


def _headline(evidence: Evidence) -> int:
    page = evidence.page
    wording, markup = page.wording, page.markup
    rank = wording.share_in_title * (1 + 2.5 * wording.share_of_title)
    rank += 1.5 * markup.own_is_h1 + 0.7 * markup.own_is_heading
    rank -= 2 * evidence.own_exact
    rank -= 3 * (page.own_length > _LONGEST_HEADLINE)
    rank -= 0.7 * page.own_links / page.own_length
    rank -= markup.names["trail"][page.blocks]
    return int(rank.argmax())


def _densest(page: Measures, own_scores: Array) -> int:
    """The innermost box with nearly the best sum of scores."""
    scores = page.totals(own_scores)
    best = int(scores.argmax())
    inside = slice(best, page.stop[best])
    is_nearly_best = scores[inside] >= _NEARLY_BEST * abs(scores[best])
    return best + int(np.argmax(is_nearly_best * page.depth[inside]))
