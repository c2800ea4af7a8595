"""Finds the boxes of one form that a page repeats, such as a product's tile, a teaser or a post.

Cards of one form make a *deck*. The blocks that stand in the same place of each are aligned.
"""

from functools import lru_cache
from zlib import crc32

import numpy as np

from .arrays import Array, groups_of, paired, repeats
from .boxes import DOCUMENT, Boxes

# What tells one card from the next, and so says nothing of their form.
_STATES = frozenset("odd even first last alt active current selected sticky featured".split())
_LARGEST_TEASER = 700  # in characters
_SHORTEST_TITLE = 12
_MOST_TITLES = 4
_RANK_OF_THREE_BLOCKS, _RANK_OF_TEASER = 2, 3
_LOW_BITS = 2**32 - 1


class Cards:
    """As in `Boxes`, attributes that start with `own_` have a value for each block."""

    def __init__(self, boxes: Boxes) -> None:
        self.look = np.array(
            [_look(box.tag, box.attrs.get("class") or box.attrs.get("id")) for box in boxes.nodes]
        )
        self.look[DOCUMENT] = 0
        self.twins = self._twins(boxes)
        self.is_teaser = self._is_teaser(boxes)
        card = self._cards(boxes)
        self.own_card = card[boxes.blocks]  # the document, for a block in no card
        self.own_in_card = self.own_card != DOCUMENT
        self.own_in_teaser = self.is_teaser[self.own_card]
        # A sum over the ancestors, so that the path within a card is a difference.
        self.path = boxes.inherited(self.look * (2 * boxes.depth + 1), np.add)
        path_to_deck = self.path[boxes.parent[self.own_card]]
        self.own_deck = groups_of(2 * path_to_deck + self.own_in_card)
        path_in_card = self.path[boxes.blocks] - self.path[self.own_card]
        self.own_place = path_in_card & _LOW_BITS
        self._measure_decks(boxes)

    def share_with(self, own_keys: Array) -> Array:
        """For each block, about what share of its deck's cards have a block with its key."""
        others = repeats(paired(self.own_deck, own_keys)) - 1
        other_cards = np.maximum(self.own_deck_size - 1, 1)
        share: Array = np.minimum(others / other_cards, 1) * self.own_in_card
        return share

    def _twins(self, boxes: Boxes) -> Array:
        """How many siblings look like each box, or have children that look like its own."""
        same_outside = repeats(paired(boxes.parent, self.look))
        inner_looks = np.bincount(boxes.parent, self.look, len(boxes.nodes)).astype(np.int64)
        same_inside = repeats(paired(boxes.parent, inner_looks & _LOW_BITS))
        has_children = inner_looks > 0
        twins: Array = np.maximum(same_outside, same_inside * has_children)
        return twins

    def _is_teaser(self, boxes: Boxes) -> Array:
        """A small card that leads elsewhere, by a linked title or by a link and a picture."""
        page = boxes.page
        images = np.array([image.index for image in page.by_tag["img"]], dtype=int)
        has_image = images.searchsorted(boxes.end, "right") > images.searchsorted(boxes.start)
        titles = boxes.totals(boxes.own_links >= _SHORTEST_TITLE)
        is_linked = (titles > 0) | (has_image & (boxes.link_share > 0))
        is_small = (boxes.size < _LARGEST_TEASER) & (titles <= _MOST_TITLES)
        has_parts = (boxes.block_count > 1) | has_image
        found: Array = (self.twins > 1) & is_linked & is_small & has_parts
        return found

    def _cards(self, boxes: Boxes) -> Array:
        """For each box, the nearest teaser; else the nearest twin of three blocks, or of two."""
        rank = np.minimum(boxes.block_count - 1, _RANK_OF_THREE_BLOCKS) * (self.twins > 1)
        rank[self.is_teaser] = _RANK_OF_TEASER
        rank[DOCUMENT] = 0
        # One number for rank and row, whose maximum is the nearest box of the highest rank.
        count = len(boxes.nodes)
        ranked_rows = np.where(rank > 0, rank * count + boxes.rows, DOCUMENT)
        cards: Array = boxes.inherited(ranked_rows) % count
        return cards

    def _measure_decks(self, boxes: Boxes) -> None:
        deck, card, count = self.own_deck, self.own_card, len(self.own_deck)
        blocks_of_card = np.bincount(card)[card]
        self.own_deck_size = np.bincount(deck, 1 / blocks_of_card)[deck] * self.own_in_card
        starts, stops = np.full(count, count), np.zeros(count, dtype=int)
        np.minimum.at(starts, deck, boxes.first_block[card])
        np.maximum.at(stops, deck, boxes.stop_block[card])
        # The blocks from the deck's first card to its last. Those in no card span the page.
        self.own_deck_start, self.own_deck_stop = starts[deck], stops[deck]
        is_first = boxes.first_block[card] == self.own_deck_start
        self.own_in_first_card = self.own_in_card & is_first


@lru_cache(maxsize=16384)
def _look(tag: str, names: str | None) -> int:
    """A number for a tag and its first class or its id, without what differs from card to card."""
    lasting = (name for name in (names or "").split() if name not in _STATES)
    look = f"{tag}.{next(lasting, '')}".encode(errors="replace")
    return crc32(look.translate(None, b"0123456789"))
