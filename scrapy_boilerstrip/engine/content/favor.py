"""Turns the blocks' chances into verdicts, as strictly as `favor` asks."""

from ...base.favors import Favor
from .arrays import Array
from .boxes import Boxes
from .flow import without_holes
from .thresholds import HOPELESS, KEEP, THRESHOLDS

_SHARE_OF_F1 = 0.55
_NEGLIGIBLE = 0.03  # a chance; those of a huge menu must not add up to a doubt


def kept_by(boxes: Boxes, chances: Array, favor: Favor, *, is_learned: bool) -> Array:
    """Whether each block is kept."""
    if favor == "recall":
        return chances >= THRESHOLDS[favor]
    if favor == "precision":
        return chances >= _strictest(boxes, chances)
    threshold = KEEP if is_learned else _best_for_page(boxes, chances)
    return without_holes(boxes, chances) >= threshold


def _best_for_page(boxes: Boxes, chances: Array) -> float:
    """F1 is highest at a threshold of about half of it. So the less sure a page, the more stays."""
    content = boxes.own_length * chances * (chances > _NEGLIGIBLE)
    is_likely = chances >= KEEP
    both = boxes.own_length[is_likely].sum() + content.sum()
    expected_f1 = 2 * content[is_likely].sum() / max(both, 1)
    return min(max(_SHARE_OF_F1 * float(expected_f1), HOPELESS), KEEP)


def _strictest(boxes: Boxes, chances: Array) -> float:
    """A page on which nothing is sure must not be emptied: its likelier half always stays."""
    is_likely = chances >= KEEP
    if not is_likely.any():
        return THRESHOLDS["precision"]
    median = _weighted_median(chances[is_likely], boxes.own_length[is_likely])
    return min(THRESHOLDS["precision"], median)


def _weighted_median(values: Array, weights: Array) -> float:
    order = values.argsort()
    running = weights[order].cumsum()
    return float(values[order[running.searchsorted(running[-1] / 2)]])
