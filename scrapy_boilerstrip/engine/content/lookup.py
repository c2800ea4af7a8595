"""Judges a page of a learned site by the votes on its slots alone, which is far quicker."""

import numpy as np

from ..page import Node, Verdict
from ..page.tree import text_bytes
from .arrays import Array
from .blending import is_surprise
from .boxes import Boxes, is_mostly_links
from .knowledge import LEAST_DOUBT, SiteKnowledge, Slot, Vote
from .thresholds import KEEP
from .vocabulary import is_named_like_boilerplate

_BY_SLOT = Verdict("learned slot", "the sample's pages voted against this part of the template")
# The model is asked if more than this share of the kept text might be judged wrongly.
_MOST_DOUBT = 0.06
# Doubt about new text that the votes would drop counts this many times, as a loss is worse.
_LOSS_WEIGHT = 3
# The whole page is read if the doubt about skipped regions passes this share of the kept text.
_MOST_SKIPPED_DOUBT = 0.05
_UNKNOWN = Vote(chance=0.5, doubt=1.0)
# A region that is much larger than in the sample may hold something else, so it is read.
_MOST_GROWTH, _SLACK_BYTES = 1.5, 100


class LookUp:
    """For one page. It notices when the votes are not enough."""

    def __init__(self, site: SiteKnowledge, *, may_skip: bool) -> None:
        self._site, self._may_skip = site, may_skip
        self._slots = site.slots
        self._skipped_doubt = 0.0
        self.may_have_skipped_content = False

    def skip(self, node: Node, outer: Node) -> Verdict | None:
        """Drops a region that is surely boilerplate before its children are read."""
        node.slot = self._site.slot_under(outer.slot, node.tag, node.attrs)
        slot = self._slots.get(node.slot)
        if slot is None or not (slot.largest and self._may_skip):
            return None
        if node.tag == "head":  # without a `<body>` tag, the parser leaves a menu beside the title
            return None
        size = text_bytes(node)
        if size > _MOST_GROWTH * slot.largest + _SLACK_BYTES:
            return None
        if not slot.is_fixed:
            self._skipped_doubt += LEAST_DOUBT * size
        return verdict_of(slot)

    def chances(self, boxes: Boxes) -> Array | None:
        """None if the page needs the model."""
        recurring = self._site.removals.recurring_text
        chances, doubt, kept = [], 0.0, 0
        guesses = [_UNKNOWN]  # for each box, on text in it whose own slot has no vote
        for box, parent in zip(boxes.nodes[1:], boxes.parent[1:].tolist(), strict=True):
            slot = self._slots.get(box.slot)
            guess = slot.guess if slot else _guess_for_new(box, guesses[parent])
            guesses.append(guess)
            size = box.own_size
            if not size:
                continue
            vote = _vote_on(box, slot) if slot else None
            chance, risk = vote or guess
            if chance >= KEEP:
                kept += size
            elif box.fingerprint not in recurring:
                risk = min(_LOSS_WEIGHT * max(risk, LEAST_DOUBT), 1.0)
                if slot and is_surprise(slot.is_fixed, size - box.own_links):
                    risk = 1.0
            chances.append(chance)
            doubt += risk * size
        self.may_have_skipped_content = self._skipped_doubt >= _MOST_SKIPPED_DOUBT * kept
        is_sure = doubt < _MOST_DOUBT * kept and len(chances) == len(boxes.blocks)
        return np.array(chances) if is_sure else None


def verdict_of(slot: Slot) -> Verdict:
    return Verdict("learned selector", f"it matches {slot.selector}") if slot.selector else _BY_SLOT


def _vote_on(block: Node, slot: Slot) -> Vote | None:
    if slot.on_links and is_mostly_links(block.own_links, block.own_size):
        return slot.on_links
    return slot.on_text


def _guess_for_new(box: Node, outer: Vote) -> Vote:
    """A box that the sample lacked goes with its parent, unless its name raises a doubt."""
    if box.attrs and is_named_like_boilerplate(box):
        return Vote(outer.chance, doubt=1.0)
    return outer
