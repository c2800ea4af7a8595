"""A page's visible boxes as a table, so that sums over the tree take one numpy call."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..page import Node, Page
from .thinning import thinned

Array: TypeAlias = NDArray[Any]


class Boxes:
    """A row for each box with text in or under it, in document order. Row 0 is the document."""

    def __init__(self, page: Page) -> None:
        live, self.thinned_groups = thinned(page, page.live_boxes())
        start = np.array([box.index for box in live])
        end = np.array([box.end for box in live])
        own_size = np.array([box.own_size for box in live])
        running = np.concatenate(([0], own_size.cumsum()))
        has_text = running[start.searchsorted(end, "right")] > running[:-1]
        has_text[0] = True
        self.nodes = [live[row] for row in has_text.nonzero()[0].tolist()]
        self.start, self.end, self.own_size = start[has_text], end[has_text], own_size[has_text]
        self.rows = np.arange(len(self.nodes))
        self.stop = self.start.searchsorted(self.end, "right")  # the row after its descendants
        self.parent = self.start.searchsorted([(box.parent or box).index for box in self.nodes])
        self.blocks = self.own_size.nonzero()[0]  # the rows that have text of their own
        self.block_nodes = [self.nodes[row] for row in self.blocks.tolist()]
        # Each row's parent, grandparent, fourth ancestor, eighth, and so on up to the document.
        self._jumps = [self.parent]
        while (jump := self._jumps[-1][self._jumps[-1]]).any():
            self._jumps.append(jump)
        self.depth = self.inherited(np.minimum(self.rows, 1), np.add)
        self.first_block = self.blocks.searchsorted(self.rows)
        self._stop_block = self.blocks.searchsorted(self.stop)

    def totals(self, of_blocks: Array) -> Array:
        """From a value for each block, the sum for each box."""
        return _range_sums(of_blocks, self.first_block, self._stop_block)

    def counts(self, nodes: Sequence[Node], marks: Array | None = None) -> Array:
        """How many of these nodes each box holds; with `marks`, how many with each mark."""
        places = np.array([node.index for node in nodes], dtype=int)
        order = places.argsort(kind="stable")
        places = places[order]
        low, high = places.searchsorted(self.start), places.searchsorted(self.end, "right")
        return high - low if marks is None else _range_sums(marks[order], low, high)

    def inherited(self, values: Array, combine: np.ufunc = np.maximum) -> Array:
        """Each box's value combined with those of all its ancestors. Row 0's must be neutral."""
        for jump in self._jumps:
            values = combine(values, values.take(jump, axis=0))
        return values

    def nearest(self, is_wanted: Array) -> Array:
        """For each box the nearest wanted one, from itself upwards; else the document."""
        return self.inherited(self.rows * is_wanted)

    def blocks_in(self, nodes: Iterable[Node]) -> Array:
        """Whether each block is one of these nodes, or inside one."""
        inside = np.zeros(len(self.blocks), dtype=bool)
        starts = self.start[self.blocks]
        for node in nodes:
            inside[starts.searchsorted(node.index) : starts.searchsorted(node.end, "right")] = True
        return inside

    def holders(self, row: int) -> Array:
        """Whether each box is this one or an ancestor of it."""
        holds: Array = (self.rows <= row) & (self.stop > row)
        return holds


def _range_sums(values: Array, low: Array, high: Array) -> Array:
    running = np.zeros((len(values) + 1, *values.shape[1:]))
    values.cumsum(axis=0, out=running[1:])
    # On a table, `take` is several times quicker than an index.
    sums: Array = running.take(high, axis=0) - running.take(low, axis=0)
    return sums
