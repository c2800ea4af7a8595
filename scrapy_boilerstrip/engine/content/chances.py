"""Gives each block its chance of being content: from its slot's vote, or from the model."""

from collections.abc import Sequence

import numpy as np
from lxml import etree

from ...base.profile import WHOLE
from ..page import HEADINGS, Node, Verdict
from .boxes import Array, Boxes
from .evidence import Evidence
from .knowledge import SiteKnowledge, Slot
from .vocabulary import is_named_like_boilerplate

# Under a half, since losing content is worse than keeping boilerplate.
KEEP = 0.42
NEARLY_CERTAIN = 0.06
# From this many characters, text outside links is a sentence and not a label.
SENTENCE = 40
# The parts of a running text, which any page may nest in new ways.
FLOW = HEADINGS | frozenset(
    "p pre ul ol li dl dd dt blockquote figure figcaption details summary table tr td th tbody "
    "thead caption".split()
)
BY_SLOT = Verdict("learned slot", "the sample's pages voted against this part of the template")

# The model is asked if more than this share of the kept text might be judged wrongly.
_MOST_DOUBT = 0.06
# The whole page is read if the doubt about skipped regions passes this share of the kept text.
_MOST_SKIPPED_DOUBT = 0.05
# Only a block with less than this chance may leave a hole in a text.
_HOLE = 0.02
_LEAST_DOUBT = 0.01  # of any new text that is dropped
_VOTE_WEIGHT = 0.75
_PAGE_SLOT_WEIGHT = 0.5


class LookUp:
    """Judges one page by its slots alone, and notices when that is not enough."""

    def __init__(self, site: SiteKnowledge, *, may_skip: bool) -> None:
        self._site, self._may_skip = site, may_skip
        self._slots = site.slots
        self._doubt = 0.0
        self.may_have_skipped_content = False

    def skip(self, node: Node, outer: Node) -> Verdict | None:
        """Drops a region that is surely boilerplate before its children are read."""
        node.slot = self._site.slot_under(outer.slot, node.tag, node.attrs)
        slot = self._slots.get(node.slot)
        if slot is None or not (slot.largest and self._may_skip):
            return None
        size = text_bytes(node)
        if size > 1.5 * slot.largest + 100:
            return None
        self._doubt += 0 if slot.is_fixed else _LEAST_DOUBT * size
        return verdict_of(slot)

    def chances(self, boxes: Boxes) -> Array | None:
        """None if the page needs the model."""
        slots, recurring = self._slots, self._site.removals.recurring_text
        chances, doubt, kept = [], 0.0, 0
        # For each box: the chance and the doubt of text in it whose own slot has no vote.
        guesses: list[tuple[float, float]] = [(0.5, 1.0)]
        for box, parent in zip(boxes.nodes[1:], boxes.parent[1:].tolist(), strict=True):
            slot = slots.get(box.slot)
            if slot is not None:
                guess = slot.kept, _LEAST_DOUBT + slot.minority
            elif box.attrs and is_named_like_boilerplate(box):
                guess = guesses[parent][0], 1.0
            else:
                guess = guesses[parent]
            guesses.append(guess)
            if size := box.own_size:
                votes = slot.votes if slot else (None, None)
                # The vote on its kind of text, else that on plain text, else its box's guess.
                chance, risk = votes[3 * box.own_links > 2 * size] or votes[0] or guess
                if chance >= KEEP:
                    kept += size
                elif box.fingerprint not in recurring:
                    is_surprise = slot and slot.is_fixed and size - box.own_links >= SENTENCE
                    risk = 1.0 if is_surprise else max(risk, _LEAST_DOUBT)
                chances.append(chance)
                doubt += risk * size
        self.may_have_skipped_content = self._doubt >= _MOST_SKIPPED_DOUBT * kept
        is_sure = doubt < _MOST_DOUBT * kept and len(chances) == len(boxes.blocks)
        return np.array(chances) if is_sure else None


def blended(evidence: Evidence, own: Array) -> Array:
    """The model's answers, drawn toward those for the same slot on this page and in the sample."""
    page = evidence.page
    records = evidence.records[page.blocks]
    scores = smoothed(evidence, own)
    is_sentence = page.own_length - page.own_links >= SENTENCE
    vote, has_vote = votes_for(records, evidence.own_is_link)
    # A new sentence where the sample had fixed text is not what the sample voted on.
    has_vote &= ~(evidence.site.is_fixed(records) & is_sentence & ~evidence.own_recurs)
    chances = as_chance(scores + has_vote * _VOTE_WEIGHT * (_score(vote) - scores))
    # Manuals repeat their cautions, and products their descriptions. Only a snippet removes those.
    is_repeated = has_vote & is_sentence & evidence.own_recurs & (vote >= KEEP)
    return np.where(is_repeated, np.maximum(chances, vote), chances)


def votes_for(records: Array, is_link: Array) -> tuple[Array, Array]:
    """For each block, its slot's vote on text of its kind, and whether enough pages voted."""
    blocks, has_voted = np.arange(len(records)), records["voters"] > 1
    kinds = (is_link & has_voted[:, 1]).astype(int)
    return records["vote"][blocks, kinds] / WHOLE, has_voted[blocks, kinds]


def smoothed(evidence: Evidence, own: Array) -> Array:
    """Draws each answer toward the mean of its slot on this page. Gives log-odds."""
    page, scores = evidence.page, _score(own)
    _, slot = np.unique(
        2 * evidence.slots[page.blocks].astype(int) + evidence.own_is_link, return_inverse=True
    )
    weights = np.sqrt(page.own_length)
    means = np.bincount(slot, scores * weights) / np.bincount(slot, weights)
    drawn: Array = scores + _PAGE_SLOT_WEIGHT * (means[slot] - scores)
    return drawn


def without_holes(boxes: Boxes, chances: Array) -> Array:
    """A part of a text between two kept parts stays, unless it has next to no chance."""
    kept = (chances >= KEEP).nonzero()[0]
    doubtful = ((chances < KEEP) & (chances >= _HOLE)).nonzero()[0]
    if len(kept) < 2 or not len(doubtful):
        return chances
    doubtful = doubtful[(doubtful > kept[0]) & (doubtful < kept[-1])]
    following = kept.searchsorted(doubtful)
    filled, nodes = chances.copy(), boxes.block_nodes
    for block, after in zip(doubtful.tolist(), following.tolist(), strict=True):
        if _is_in_text(nodes[block], (nodes[kept[after - 1]], nodes[kept[after]])):
            filled[block] = KEEP
    return filled


def _is_in_text(block: Node, neighbours: Sequence[Node]) -> bool:
    """Whether only lists, tables and the like lie between it and the box of its neighbours."""
    node = block
    for _ in range(8):
        is_layout = node.tag == "td" and any(box.tag != "p" for box in node.boxes)
        if node.tag not in FLOW or node.parent is None or is_layout:
            break
        node = node.parent
        held = sum(map(node.contains, neighbours))
        if held == 2 or (held and node.tag in FLOW):
            return True
    return False


def verdict_of(slot: Slot) -> Verdict:
    return Verdict("learned selector", f"it matches {slot.selector}") if slot.selector else BY_SLOT


def text_bytes(node: Node) -> int:
    """The size of an element's text, measured without building its nodes."""
    text = etree.tostring(node.element, method="text", encoding="utf-8", with_tail=False)
    return len(text.translate(None, b" \t\r\n"))


def _score(chances: Array) -> Array:
    bounded = np.clip(chances, 0.002, 0.998)
    scores: Array = np.log(bounded / (1 - bounded))
    return scores


def as_chance(scores: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-scores))
    return chances
