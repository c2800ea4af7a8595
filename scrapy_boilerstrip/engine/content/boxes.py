"""A page's visible boxes as a table, so that sums over the tree take one numpy call."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ..page import Node, Page
from .arrays import Array, range_sums
from .thinning import thinned

DOCUMENT = 0  # its row


def is_mostly_links(links: int | Array, length: int | Array) -> bool | Array:
    return 3 * links > 2 * length


class Boxes:
    """A row for each box with text in or under it, in document order.

    Attributes that start with `own_` have a value for each block; the others, for each box.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        live, self.thinned_groups = thinned(page, page.live_boxes())
        start = np.array([box.index for box in live])
        end = np.array([box.end for box in live])
        sizes = np.array([box.own_size for box in live])
        running = np.concatenate(([0], sizes.cumsum()))
        has_text = running[start.searchsorted(end, "right")] > running[:-1]
        has_text[DOCUMENT] = True
        self.nodes = [live[row] for row in has_text.nonzero()[0].tolist()]
        self.start, self.end, sizes = start[has_text], end[has_text], sizes[has_text]
        self.rows = np.arange(len(self.nodes))
        self.stop = self.start.searchsorted(self.end, "right")  # the row after its descendants
        self.parent = self.start.searchsorted([(box.parent or box).index for box in self.nodes])
        self.blocks = sizes.nonzero()[0]  # the rows that have text of their own
        self.block_nodes = [self.nodes[row] for row in self.blocks.tolist()]
        self.own_length = sizes[self.blocks]
        self.first_block = self.blocks.searchsorted(self.rows)
        self.stop_block = self.blocks.searchsorted(self.stop)

    @cached_property
    def own_links(self) -> Array:
        """The length of the text in links."""
        return np.array([block.own_links for block in self.block_nodes], dtype=int)

    @cached_property
    def own_is_link(self) -> Array:
        return np.asarray(is_mostly_links(self.own_links, self.own_length))

    @cached_property
    def size(self) -> Array:
        """The length of all text under each box, and at least 1."""
        return np.maximum(self.totals(self.own_length), 1)

    @cached_property
    def block_count(self) -> Array:
        counts: Array = np.maximum(self.stop_block - self.first_block, 1)
        return counts

    @cached_property
    def link_share(self) -> Array:
        share: Array = self.totals(self.own_links) / self.size
        return share

    @cached_property
    def depth(self) -> Array:
        return self.inherited(np.minimum(self.rows, 1), np.add)

    @cached_property
    def level(self) -> Array:
        """Like the depth, but a box that only wraps another adds nothing."""
        return self.inherited(1 * (self.size[self.parent] > self.size), np.add)

    def totals(self, of_blocks: Array) -> Array:
        """From a value for each block, the sum for each box."""
        return range_sums(of_blocks, self.first_block, self.stop_block)

    def counts(self, nodes: Sequence[Node], marks: Array) -> Array:
        """From a row of marks for each of these nodes, their sums for each box."""
        places = np.array([node.index for node in nodes], dtype=int)
        order = places.argsort(kind="stable")
        places = places[order]
        starts, stops = places.searchsorted(self.start), places.searchsorted(self.end, "right")
        return range_sums(marks[order], starts, stops)

    def inherited(self, values: Array, combine: np.ufunc = np.maximum) -> Array:
        """Each box's value combined with those of its ancestors. The document's must be neutral."""
        for jump in self._jumps:
            values = combine(values, values.take(jump, axis=0))
        return values

    def blocks_in(self, nodes: Iterable[Node]) -> Array:
        """Whether each block is one of these nodes, or inside one."""
        inside = np.zeros(len(self.blocks), dtype=bool)
        starts = self.start[self.blocks]
        for node in nodes:
            inside[starts.searchsorted(node.index) : starts.searchsorted(node.end, "right")] = True
        return inside

    def nodes_where(self, is_wanted: Array) -> list[Node]:
        return [self.nodes[row] for row in is_wanted.nonzero()[0].tolist()]

    @cached_property
    def _jumps(self) -> list[Array]:
        """Each row's parent, grandparent, fourth ancestor, eighth, and so on."""
        jumps = [self.parent]
        while (jump := jumps[-1][jumps[-1]]).any():
            jumps.append(jump)
        return jumps
