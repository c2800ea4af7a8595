"""Estimates how much of a page's content was dropped, so that the worst pages can be reviewed."""

import numpy as np

from .arrays import Array
from .judging import Judgement
from .knowledge import SiteKnowledge

# The least chance of plain text that no page of the sample has, however sure the model is.
_CHANCE_OF_NEW_TEXT = 0.2


def doubt_about(judgement: Judgement, site: SiteKnowledge, is_kept: Array) -> float:
    """A share of the content."""
    measures = judgement.measures
    content = judgement.chances * measures.own_length
    dropped = content[~is_kept]
    if site.has_evidence:
        recurring = site.removals.recurring_text
        blocks = (measures.block_nodes[number] for number in (~is_kept).nonzero()[0].tolist())
        new = [0 if b.fingerprint in recurring else b.own_size - b.own_links for b in blocks]
        least = _CHANCE_OF_NEW_TEXT * np.array(new)
        if judgement.is_comment is not None:
            least[judgement.is_comment[~is_kept]] = 0  # it is no surprise that comments are new
        dropped = np.maximum(dropped, least)
    return float(dropped.sum() / (dropped.sum() + content[is_kept].sum() + 1))
