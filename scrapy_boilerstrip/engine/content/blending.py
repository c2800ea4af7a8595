"""Weighs the model's answer on a block with the verdicts on its slot."""

import numpy as np

from ...base.profile import ON_LINKS, ON_TEXT, WHOLE
from .arrays import Array, groups_of
from .evidence import Evidence
from .knowledge import FEWEST_VOTERS, is_fixed
from .thresholds import SENTENCE

_VOTE_WEIGHT = 0.75
_PAGE_SLOT_WEIGHT = 0.5
_SUREST = 0.998


def blended(evidence: Evidence, answers: Array) -> Array:
    """The model's answers, drawn toward those for the same slot on this page and in the sample."""
    scores = smoothed(evidence, answers)
    if not evidence.site.slots:
        return as_chance(scores)
    measures = evidence.measures
    vote, has_vote = votes_for(evidence.records[measures.blocks], measures.own_is_link)
    has_vote &= ~surprises(evidence)
    return as_chance(scores + has_vote * _VOTE_WEIGHT * (_score(vote) - scores))


def is_surprise(is_in_fixed_slot: bool | Array, plain_length: int | Array) -> bool | Array:
    """Whether new text is a sentence where the sample had fixed text, and voted on that alone."""
    return is_in_fixed_slot & (plain_length >= SENTENCE)


def surprises(evidence: Evidence) -> Array:
    measures = evidence.measures
    is_in_fixed_slot = is_fixed(evidence.records["traits"][measures.blocks])
    plain_length = measures.own_length - measures.own_links
    found: Array = ~evidence.own_recurs & is_surprise(is_in_fixed_slot, plain_length)
    return found


def votes_for(records: Array, is_link: Array) -> tuple[Array, Array]:
    """For each block, its slot's vote on text of its kind, and whether enough pages voted."""
    blocks, has_voted = np.arange(len(records)), records["voters"] >= FEWEST_VOTERS
    kinds = np.where(is_link & has_voted[:, ON_LINKS], ON_LINKS, ON_TEXT)
    return records["vote"][blocks, kinds] / WHOLE, has_voted[blocks, kinds]


def smoothed(evidence: Evidence, answers: Array) -> Array:
    """Draws each answer toward the mean of its slot on this page. Gives log-odds."""
    measures, scores = evidence.measures, _score(answers)
    slot = groups_of(2 * evidence.own_slots.astype(np.int64) + measures.own_is_link)
    weights = np.sqrt(measures.own_length)
    means = np.bincount(slot, scores * weights)[slot] / np.bincount(slot, weights)[slot]
    drawn: Array = scores + _PAGE_SLOT_WEIGHT * (means - scores)
    return drawn


def as_chance(scores: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-scores))
    return chances


def _score(chances: Array) -> Array:
    bounded = np.clip(chances, 1 - _SUREST, _SUREST)
    scores: Array = np.log(bounded / (1 - bounded))
    return scores
