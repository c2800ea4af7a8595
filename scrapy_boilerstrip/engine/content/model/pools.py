"""The runs of blocks over which the network pools what it has made of each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..boxes import DOCUMENT
from .outline import Outline

Run = tuple[Array, Array]  # for each block: the run's first block, and the one after its last


def _box(outline: Outline, own_boxes: Array) -> Run:
    return outline.measures.first_block[own_boxes], outline.measures.stop_block[own_boxes]


def _single(own_blocks: Array) -> Run:
    return own_blocks, own_blocks + 1


RUNS: dict[str, Callable[[Outline], Run]] = {
    "previous": lambda o: _single(o.order - 1),
    "next": lambda o: _single(o.order + 1),
    "wrapper": lambda o: _box(o, o.own_wrapper),
    "small box": lambda o: _box(o, o.own_small_box),
    "section": lambda o: _box(o, o.own_section),
    "card": lambda o: _box(o, np.where(o.cards.own_in_card, o.cards.own_card, o.rows)),
    "heading": lambda o: _single(o.own_heading),
    "page": lambda o: _box(o, np.full_like(o.rows, DOCUMENT)),
}


class Pools(NamedTuple):
    starts: Array  # a row for each block, and a column for each of `RUNS`
    stops: Array
    slots: Array  # the blocks of one slot are pooled too
    weights: Array


def pools_of(outline: Outline) -> Pools:
    count = len(outline.order)
    runs = np.array([run(outline) for run in RUNS.values()]).clip(0, count)
    starts, stops = runs.transpose(1, 2, 0)
    slots = 2 * outline.own_slot_group + outline.measures.own_is_link
    return Pools(starts, stops, slots, np.sqrt(outline.measures.own_length))
