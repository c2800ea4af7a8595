"""What is done to the model's answers, and the thresholds that turn chances into verdicts."""

from collections.abc import Sequence

import numpy as np

from ...base.options import Favor
from ...base.profile import ON_LINKS, ON_TEXT, WHOLE
from ..page import HEADINGS, Node
from .arrays import Array, groups_of, paired
from .boxes import Boxes
from .evidence import Evidence
from .knowledge import FEWEST_VOTERS

# Under a half, since losing content is worse than keeping boilerplate.
KEEP = 0.42
# Under this, a region of a learned site is not even read, so no `favor` can bring it back.
HOPELESS = 0.15
THRESHOLDS: dict[Favor, float] = {"recall": HOPELESS, "balanced": KEEP, "precision": 0.8}
# From this many characters, text outside links is a sentence and not a label.
SENTENCE = 40
# The parts of a running text, which any page may nest in new ways.
FLOW = HEADINGS | frozenset(
    "p pre ul ol li dl dd dt blockquote figure figcaption details summary table tr td th tbody "
    "thead caption".split()
)

# A result is implausible if it is this short, and this small a part of what there was.
_SHORT_RESULT = 400
_SMALL_SHARE = 0.1
_DEEPEST_FLOW = 8  # lists and tables within each other
_VOTE_WEIGHT = 0.75
_PAGE_SLOT_WEIGHT = 0.5
_SHARE_OF_F1 = 0.55
_NEGLIGIBLE = 0.03  # a chance; those of a huge menu must not add up to a doubt
_SUREST = 0.998


def kept_by(boxes: Boxes, chances: Array, favor: Favor, *, is_learned: bool) -> Array:
    """Whether each block is kept."""
    if favor == "recall":
        return chances >= THRESHOLDS[favor]
    threshold = KEEP if is_learned else _best_for_page(boxes, chances)
    if favor == "precision":
        return chances >= max(_strictest(boxes, chances), threshold)
    # A higher threshold only trims the ends of the text, and never cuts into it.
    is_inside = is_between(chances >= threshold) & (without_holes(boxes, chances) >= KEEP)
    is_kept: Array = is_inside | (chances >= threshold)
    return is_kept


def is_between(is_marked: Array) -> Array:
    """For each block, whether a marked one is at or before it, and another after it."""
    count = is_marked.cumsum()
    found: Array = (count > 0) & (count < is_marked.sum())
    return found


def _best_for_page(boxes: Boxes, chances: Array) -> float:
    """F1 is highest at a threshold of about half of it. So the less sure a page, the more stays."""
    content = boxes.own_length * chances * (chances > _NEGLIGIBLE)
    is_likely = chances >= KEEP
    both = boxes.own_length[is_likely].sum() + content.sum()
    expected_f1 = 2 * content[is_likely].sum() / max(both, 1)
    return max(_SHARE_OF_F1 * float(expected_f1), HOPELESS)


def _strictest(boxes: Boxes, chances: Array) -> float:
    """A page on which nothing is sure must not be emptied: its likelier half always stays."""
    is_likely = chances >= KEEP
    if not is_likely.any():
        return THRESHOLDS["precision"]
    median = _weighted_median(chances[is_likely], boxes.own_length[is_likely])
    return min(THRESHOLDS["precision"], median)


def blended(evidence: Evidence, answers: Array) -> Array:
    """The model's answers, drawn toward those for the same slot on this page and in the sample."""
    scores = smoothed(evidence, answers)
    if not evidence.site.slots:
        return as_chance(scores)
    page = evidence.page
    vote, has_vote = votes_for(evidence.records[page.blocks], page.own_is_link)
    has_vote &= ~_is_surprise(evidence)
    chances = as_chance(scores + has_vote * _VOTE_WEIGHT * (_score(vote) - scores))
    # Manuals repeat their cautions, and products their descriptions. Only a snippet removes those.
    is_spared = has_vote & (vote >= KEEP) & _is_recurring_sentence(evidence)
    return np.where(is_spared, np.maximum(chances, vote), chances)


def _is_surprise(evidence: Evidence) -> Array:
    """A new sentence where the sample had fixed text is not what the sample voted on."""
    is_fixed = evidence.site.is_fixed(evidence.records[evidence.page.blocks])
    found: Array = is_fixed & _is_sentence(evidence.page) & ~evidence.own_recurs
    return found


def _is_recurring_sentence(evidence: Evidence) -> Array:
    found: Array = _is_sentence(evidence.page) & evidence.own_recurs
    return found


def _is_sentence(boxes: Boxes) -> Array:
    found: Array = boxes.own_length - boxes.own_links >= SENTENCE
    return found


def votes_for(records: Array, is_link: Array) -> tuple[Array, Array]:
    """For each block, its slot's vote on text of its kind, and whether enough pages voted."""
    blocks, has_voted = np.arange(len(records)), records["voters"] >= FEWEST_VOTERS
    kinds = np.where(is_link & has_voted[:, ON_LINKS], ON_LINKS, ON_TEXT)
    return records["vote"][blocks, kinds] / WHOLE, has_voted[blocks, kinds]


def smoothed(evidence: Evidence, answers: Array) -> Array:
    """Draws each answer toward the mean of its slot on this page. Gives log-odds."""
    page, scores = evidence.page, _score(answers)
    slot = groups_of(paired(evidence.own_slots >> 1, page.own_is_link))
    weights = np.sqrt(page.own_length)
    means = np.bincount(slot, scores * weights)[slot] / np.bincount(slot, weights)[slot]
    drawn: Array = scores + _PAGE_SLOT_WEIGHT * (means - scores)
    return drawn


def without_holes(boxes: Boxes, chances: Array) -> Array:
    """A part of a text between two kept parts stays, unless it is hopeless."""
    kept = (chances >= KEEP).nonzero()[0]
    doubtful = ((chances < KEEP) & (chances >= HOPELESS)).nonzero()[0]
    if len(kept) < 2 or not len(doubtful):
        return chances
    doubtful = doubtful[(doubtful > kept[0]) & (doubtful < kept[-1])]
    following = kept.searchsorted(doubtful)
    filled, nodes = chances.copy(), boxes.block_nodes
    for block, after in zip(doubtful.tolist(), following.tolist(), strict=True):
        if _is_in_text(nodes[block], (nodes[kept[after - 1]], nodes[kept[after]])):
            filled[block] = KEEP
    return filled


def is_implausible(kept: Array, available: float) -> Array:
    """The one guard against an emptied page."""
    return np.less(kept, max(min(_SHORT_RESULT, _SMALL_SHARE * available), 1))


def widened(boxes: Boxes, chances: Array, available: float) -> Array:
    """The likeliest blocks are taken until there is enough, with all that are half as likely."""
    ranked = np.argsort(-chances, kind="stable")
    enough = np.argmin(is_implausible(boxes.own_length[ranked].cumsum(), available))
    is_taken = chances >= chances[ranked[enough]] / 2
    return np.where(is_taken, KEEP, chances)


def as_chance(scores: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-scores))
    return chances


def _score(chances: Array) -> Array:
    bounded = np.clip(chances, 1 - _SUREST, _SUREST)
    scores: Array = np.log(bounded / (1 - bounded))
    return scores


def _weighted_median(values: Array, weights: Array) -> float:
    order = values.argsort()
    running = weights[order].cumsum()
    return float(values[order[running.searchsorted(running[-1] / 2)]])


def _is_in_text(block: Node, neighbours: Sequence[Node]) -> bool:
    """Whether only lists, tables and the like lie between it and the box of its neighbours."""
    node = block
    for _ in range(_DEEPEST_FLOW):
        is_layout = node.tag == "td" and any(box.tag != "p" for box in node.boxes)
        if node.tag not in FLOW or node.parent is None or is_layout:
            break
        node = node.parent
        held = sum(map(node.contains, neighbours))
        if held == len(neighbours) or (held and node.tag in FLOW):
            return True
    return False
