"""The model's input: a row of numbers for each block. docs/model.md lists the groups.

Retrain after any change here, in the modules that this imports, or in `learning/sample.py`.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...base.profile import WHOLE
from ..limits import check_deadline
from .boxes import Array
from .evidence import Evidence
from .measures import CHARACTERS, TAGS, Measures

_SMALL_BOX = 900  # in characters, as all sizes here
_LARGEST_CARD = 700
# Rows are made in batches, so that a huge page does not need a huge matrix.
_BATCH = 600
_STOP, _COMMA, _DIGIT, _CURRENCY = map(list(CHARACTERS).index, "stop comma digit currency".split())
_log = np.log1p


def features(evidence: Evidence) -> Iterator[Array]:
    page = evidence.page
    shape = _Shape(evidence)
    whole_page = _whole_page(evidence, shape)
    boxes = _table(_box(evidence, shape))
    inherited = _table(_inherited(evidence, shape))
    # After the tables, and in single precision, to keep the peak of memory low.
    columns = chain(_text(evidence), _place(evidence, shape), _neighbours(evidence))
    own = [column.astype(np.float32) if column.itemsize > 4 else column for column in columns]
    rows = page.blocks
    around = (shape.wider[rows], shape.small[rows], shape.branch[rows], shape.section[rows])
    for start in range(0, len(rows), _BATCH):
        check_deadline()
        batch = slice(start, start + _BATCH)
        parts = [_table([column[batch] for column in own]), inherited[rows[batch]]]
        parts += (boxes[box[batch]] for box in around)
        yield np.hstack((*parts, np.broadcast_to(whole_page, (len(parts[0]), len(whole_page)))))


class _Shape:
    """The landmarks of a page, and the boxes around each box that describe its surroundings."""

    def __init__(self, evidence: Evidence) -> None:
        page, size = evidence.page, evidence.size
        self.blocks = np.maximum(page.totals(np.ones(len(page.blocks))), 1)
        self.twins = _repeats(evidence.slots.astype(np.int64) + (page.parent << 32))
        titles = evidence.own_is_link & (page.own_is_heading | (page.own_length > 17))
        self.titles = page.totals(titles)
        is_linked = (self.titles > 0) | ((page.links[:, 0] > 0) & (page.elements[:, 1] > 0))
        self.is_card = is_linked & (self.twins > 1) & (size < _LARGEST_CARD) & (self.titles < 4)
        self.is_card &= (self.blocks > 1) | (page.elements[:, 1] > 0)
        self.card = page.nearest(self.is_card)
        self.own_in_card = self.card[page.blocks] > 0
        self.row = page.parent[self.card] * (self.card > 0)
        self.own_offers = _is_price(page) & ~self.own_in_card
        self.own_new = page.own_length * ~evidence.own_recurs
        self.new = page.totals(self.own_new)
        self.own_text = evidence.own_prose * ~self.own_in_card
        self.text = page.totals(self.own_text)
        self.cards = page.totals(page.own_length * self.own_in_card)
        self.headline = _headline(evidence)
        cost = page.own_length * np.where(evidence.own_recurs, 0.5, 0.3)
        self.core = _densest(page, np.where(self.own_text > 0, self.own_text, -cost))
        self.new_core = _densest(page, np.where(evidence.own_recurs, -2 * cost, self.own_new))
        self.has_core = page.holders(self.core)
        self.has_headline = page.holders(page.blocks[self.headline])
        self.is_trunk = self.has_core | self.has_headline
        # The widest box around it that holds neither the core nor the headline.
        self.branch = page.nearest(self.is_trunk[page.parent])
        self.wider = page.parent[page.nearest(size[page.parent] > size)]
        self.small = page.nearest(size[page.parent] > _SMALL_BOX)
        # The widest box around it that is well under half of the page's own text.
        self.section = page.nearest(self.new[page.parent] > 0.4 * self.new[0])


def _headline(evidence: Evidence) -> int:
    page = evidence.page
    tags, names = page.tag[page.blocks], page.names[page.blocks]
    is_h1 = (tags == 2) | (page.tag[page.parent[page.blocks]] == 2)
    rank = page.own_title[:, 0] * (1 + 2.5 * page.own_title[:, 1]) + 1.5 * is_h1
    rank += 0.7 * page.own_is_heading - 2 * evidence.own_exact - 3 * (page.own_length > 250)
    return int(np.argmax(rank - 0.7 * page.own_links / page.own_length - names[:, 1]))


def _densest(page: Measures, own_scores: Array) -> int:
    """The innermost box with nearly the best sum of scores."""
    scores = page.totals(own_scores)
    best = int(np.argmax(scores))
    inner = scores[best : page.stop[best]] >= 0.85 * abs(scores[best])
    return best + int(np.argmax(inner * page.depth[best : page.stop[best]]))


def _text(evidence: Evidence) -> Iterator[Array]:
    page, rows = evidence.page, evidence.page.blocks
    yield from (_log(page.own_length), page.own_links / page.own_length, page.own_is_heading)
    yield np.sqrt(page.own_characters / page.own_characters.sum(axis=1, keepdims=True))
    yield _one_of(page.own_last_kind, len(CHARACTERS))
    yield _one_of(page.own_first_kind, len(CHARACTERS))[:, [1, 2, 7, 9]]
    yield _one_of(page.tag[rows], 16)
    yield from (page.own_phrases, page.own_title, page.own_is_summary, _is_price(page))
    yield from (evidence.own_exact, evidence.own_share, evidence.own_opening, evidence.own_recurs)
    yield from (_log(_repeats(page.own_fingerprint)), _log(_repeats(page.own_digitless)))
    is_leaf = (page.stop[rows] == rows + 1)[:, None]
    yield from (is_leaf, np.minimum(page.links[rows], 2), np.minimum(page.elements[rows], 2))
    yield from _slot(evidence.records[rows])
    # The other blocks of its slot on this page.
    _, slot, count = np.unique(evidence.slots[rows], return_inverse=True, return_counts=True)
    size = np.bincount(slot, page.own_length)
    yield from (_log(count)[slot], _log(size / count)[slot])
    yield (np.bincount(slot, page.own_links) / size)[slot]
    yield (np.bincount(slot, page.own_length * evidence.own_recurs) / size)[slot]
    yield np.sqrt(np.bincount(slot, evidence.own_prose) / (evidence.prose[0] + 1))[slot]


def _place(evidence: Evidence, shape: _Shape) -> Iterator[Array]:
    page, rows, headline = evidence.page, evidence.page.blocks, shape.headline
    order = np.arange(len(rows))
    yield from (order == headline, order > headline, _signed_log(order - headline))
    yield order / len(rows)
    for amounts in (shape.own_text, shape.own_new, page.own_length - shape.own_new, page.own_links):
        before = amounts.cumsum() - amounts
        since = before - before[headline]
        yield from (_signed_log(since), since / (amounts.sum() + 1), before / (amounts.sum() + 1))
    # Whether an invitation to comment, or to read on elsewhere, has come since the headline.
    is_marker = (order > headline) & (page.own_length < 60) & ~evidence.own_is_link
    yield np.minimum((page.own_phrases[:, [3, 5]] * is_marker[:, None]).cumsum(axis=0), 1)
    for row in (shape.core, shape.new_core, rows[headline]):
        common = page.nearest(page.holders(row))[rows]
        yield from ((rows >= row) & (rows < page.stop[row]), rows >= page.stop[row])
        yield _log(page.depth[row] - page.depth[common])
        yield _log(page.depth[rows] - page.depth[common])
        yield from (evidence.prose_share[common], evidence.link_share[common])
        recurring = evidence.size - shape.new
        yield from (
            recurring[common] / (recurring[0] + 1),
            evidence.size[common] / evidence.size[0],
        )
    is_outside_cards = ~shape.own_in_card & ~evidence.own_is_link
    heading = np.maximum.accumulate(order * (page.own_is_heading & is_outside_cards))
    yield from (heading == headline, _log(order - heading), evidence.own_share[heading])
    yield from (page.own_phrases[heading], page.stop[shape.wider[rows[heading]]] > rows)
    # What stands just before its row of cards, or before its section, often says what that is.
    for box in (
        np.where(shape.own_in_card, shape.row[rows], shape.small[rows]),
        shape.section[rows],
    ):
        before = np.maximum(page.first_block[box] - 1, 0)
        yield from (before == headline, evidence.own_share[before], _log(page.own_length[before]))
        yield from (page.own_is_heading[before], page.own_phrases[before][:, [3, 5]])
        for amounts in (shape.own_text, page.own_length * shape.own_in_card, shape.own_offers):
            running = amounts.cumsum()
            yield _signed_log(running[before] - running[headline])
    # Replies in a thread are built like its first post, and comments are not like the article.
    opening = rows[np.argmax((shape.own_text > 40) & (order >= headline))]
    yield evidence.slots[rows] == evidence.slots[opening]
    text_box = page.nearest(page.look > 0)
    yield page.look[text_box[rows]] == page.look[text_box[opening]]


def _neighbours(evidence: Evidence) -> Iterator[Array]:
    page, count = evidence.page, len(evidence.own_share)
    order, parents = np.arange(count), page.parent[page.blocks]
    traits = [_log(page.own_length), page.own_links / page.own_length, evidence.own_share]
    table = _table([*traits, page.own_is_heading, _log(evidence.own_prose)])
    for step in (-1, 1):
        other = np.clip(order + step, 0, count - 1)
        yield from (table[other], parents[other] == parents, other == order)
    running = np.vstack((np.zeros(table.shape[1]), table.cumsum(axis=0)))
    yield (running[order] - running[np.maximum(order - 5, 0)]) / 5
    yield (running[np.minimum(order + 6, count)] - running[order + 1]) / 5


def _box(evidence: Evidence, shape: _Shape) -> list[Array]:
    page, size, blocks = evidence.page, evidence.size, shape.blocks
    first, links = page.first_block, page.links[:, :1]
    punctuation = page.own_characters[:, _STOP] + page.own_characters[:, _COMMA]
    phrases = page.totals(page.own_phrases * ~(page.own_length > 100)[:, None])
    return [
        *(_log(size), _log(size / blocks), _log(shape.twins), _log(shape.text)),
        *(evidence.link_share, evidence.recurring_share, np.sqrt(evidence.prose_share)),
        page.totals(evidence.own_opening) / blocks,
        *(np.sqrt(shape.new / (shape.new[0] + 1)), shape.cards / size, shape.titles / blocks),
        np.sqrt(page.totals(punctuation) / size),
        np.sqrt(page.totals(page.own_characters[:, _DIGIT]) / size),
        np.sqrt(page.totals(_is_price(page)) / blocks),
        *(evidence.own_share[first], page.own_is_heading[first], evidence.own_is_link[first]),
        *(page.own_phrases[first][:, [3, 5]], np.sqrt(phrases / blocks[:, None])),
        *(page.totals(page.own_is_summary) > 0, shape.has_headline, shape.has_core),
        *(_log(links), page.links[:, 1:] / (links + 0.5)),
        np.sqrt(np.minimum(page.elements[:, :6] / blocks[:, None], 1)),
        *_slot(evidence.records),
    ]


def _inherited(evidence: Evidence, shape: _Shape) -> list[Array]:
    """What a box takes from its ancestors. A name counts less the more of the page it covers."""
    page = evidence.page
    reach = (1.1 - shape.new / (shape.new[0] + 1)).astype(np.float32)
    tags = _one_of(page.tag, len(TAGS) + 1)[:, [6, 9, 12, 13, 14, *range(15, len(TAGS) + 1)]]
    is_aside = ~shape.is_trunk & (shape.blocks > 1)
    worst = [evidence.recurring_share, evidence.link_share, shape.cards / evidence.size]
    row = shape.row
    return [
        page.inherited(np.hstack((page.names, tags)) * reach[:, None]),
        page.inherited(tags[:, 5:8]),
        page.names | page.names[page.parent] * (evidence.size[page.parent] < _SMALL_BOX)[:, None],
        page.inherited(_table(worst) * is_aside[:, None]),
        page.inherited(_log(shape.twins - 1) * (shape.blocks > 2)),
        *(shape.card > 0, _log(shape.twins[shape.card]), _log(shape.twins)),
        shape.cards[row] / (shape.cards[0] + 1) * (row > 0),
        shape.new[row] / (shape.new[0] + 1) * (row > 0),
    ]


def _whole_page(evidence: Evidence, shape: _Shape) -> Array:
    page, core, headline = evidence.page, shape.core, shape.headline
    known = evidence.records["pages"][page.blocks] > 0
    values = [
        *(evidence.site.has_evidence, _log(evidence.site.profile.pages), known.mean()),
        *(_log(evidence.size[0]), _log(shape.text[0]), _log(shape.new[0]), _log(shape.text[core])),
        *(shape.text[0] / (shape.new[0] + 1), shape.cards[0] / evidence.size[0]),
        *(evidence.recurring_share[0], evidence.link_share[0], evidence.prose_share[core]),
        *(evidence.link_share[core], evidence.link_share[shape.new_core]),
        *(page.own_is_heading[headline], *page.own_title[headline], evidence.own_share[headline]),
        *(_log(_is_price(page).sum()), (page.tag == 17).any(), *page.page_kinds),
        *(_log(shape.own_offers[headline:][:12].sum()), _log(shape.cards[core])),
        *(_log(page.links[0, -3]), evidence.records["pages"][page.blocks[headline]] / WHOLE),
        *(evidence.records["traits"][core] / WHOLE),
    ]
    return np.array(values, dtype=np.float32)


def _slot(records: Array) -> tuple[Array, ...]:
    return records["pages"] > 0, records["pages"] / WHOLE, records["traits"] / WHOLE


def _is_price(page: Measures) -> Array:
    characters = page.own_characters
    found: Array = (characters[:, _CURRENCY] > 0) & (characters[:, _DIGIT] > 0)
    return found & (page.own_length < 80)


def _repeats(keys: Array) -> Array:
    _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[group]


def _one_of(numbers: Array, width: int) -> Array:
    found: Array = numbers[:, None] == np.arange(width)
    return found


def _signed_log(values: Array) -> Array:
    scaled: Array = np.sign(values) * _log(np.abs(values))
    return scaled


def _table(columns: list[Array]) -> Array:
    flat = [column if column.ndim > 1 else column[:, None] for column in columns]
    return np.concatenate(flat, axis=1, dtype=np.float32)
