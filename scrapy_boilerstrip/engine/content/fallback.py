"""Notices that too little of a page is left, and takes more."""

import numpy as np

from .arrays import Array
from .boxes import Boxes
from .thresholds import KEEP

# A result is implausible if it is this short, and this small a part of what there was.
_SHORT_RESULT = 400
_SMALL_SHARE = 0.1


def is_implausible(kept: Array, available: float) -> Array:
    """The one guard against an emptied page."""
    return np.less(kept, max(min(_SHORT_RESULT, _SMALL_SHARE * available), 1))


def widened(boxes: Boxes, chances: Array, available: float) -> Array:
    """The likeliest blocks are taken until there is enough, with all that are half as likely."""
    ranked = np.argsort(-chances, kind="stable")
    enough = np.argmin(is_implausible(boxes.own_length[ranked].cumsum(), available))
    is_taken = chances >= chances[ranked[enough]] / 2
    return np.where(is_taken, KEEP, chances)
