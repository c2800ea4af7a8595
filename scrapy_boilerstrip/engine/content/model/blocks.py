"""What the network for blocks sees of each block. Lengths and counts go in as logarithms.

Retrain after any change here, in the modules that this imports, or in `learning/sample.py`.
"""

from typing import TypeAlias

import numpy as np
from numpy import log1p, sqrt

from ....base.profile import TRAITS
from ..arrays import Array, is_repeat, repeats, signed_log
from ..boxes import DOCUMENT
from ..vocabulary import ADDRESS_KINDS, ELEMENTS, ENDINGS, NAMES, PAGE_KINDS, PHRASES
from .feature import Feature, Features
from .outline import AMOUNTS, ANCHORS, SURROUNDINGS, Outline

_F: TypeAlias = Feature[Outline]

_OWN_TAGS = ("p", "h1", "h2", "h3 to h6", "item", "cell", "code", "definition")
_OUTER_TAGS = (
    "item list table term definition quote figure section article main form link button nav "
    "aside header footer"
).split()
_TARGETS = "any fragment absolute script social index account person comment file".split()
_TURNS = ("related", "comments", "reviews")  # phrases with which a page turns to other matter
_SIDES = ("previous", "next")
_LONGEST_TURN = 60  # in characters
_NEAR_HEADLINE = 12  # in blocks
_LEAST_REACH = 0.1  # of a mark on a box that covers the whole page
_MANY = 2  # links or elements of one kind


def _above(o: Outline, marks: Array) -> Array:
    """A mark on a box around the block counts less the more of the page that box covers."""
    reach = (1 + _LEAST_REACH - o.new_share).astype(np.float32)
    return o.measures.inherited(marks * reach[:, None]).take(o.rows, axis=0)


def _density_around(o: Outline, counts: Array) -> Array:
    return sqrt(o.around(np.minimum(counts / o.measures.block_count, 1)))


def _shared_with_neighbours(o: Outline, own_keys: Array) -> Array:
    is_same: Array = own_keys.take(o.order[:, None] + (-1, 1), mode="clip") == own_keys[:, None]
    return is_same


def _has_turned(o: Outline) -> Array:
    is_label = (o.measures.own_length < _LONGEST_TURN) & ~o.measures.own_is_link
    is_turn = is_label & (o.order > o.headline)
    return np.maximum.accumulate(o.wording.phrases.of(_TURNS) * is_turn[:, None])


def _in_deck(o: Outline, own_amounts: Array) -> Array:
    deck = o.cards.own_deck
    sums: Array = np.bincount(deck, own_amounts)[deck] * o.cards.own_in_card
    return sums


def _prices_per_card(o: Outline) -> Array:
    prices = _in_deck(o, o.wording.has_price)
    per_card: Array = np.minimum(prices / np.maximum(o.cards.own_deck_size, 1), 1)
    return per_card


def _blocks_under_heading(o: Outline) -> Array:
    is_heading = o.markup.own_is_heading
    headings = np.append(is_heading.nonzero()[0], len(o.order))
    next_heading = headings[headings.searchsorted(o.order, "right")]
    end = np.minimum(next_heading, o.measures.stop_block[o.own_wrapper])
    counts: Array = np.minimum(end - o.order, 1 + _MANY) * is_heading
    return counts


def _looks_like_opening(o: Outline) -> Array:
    place = o.cards.path[o.rows] - o.cards.path[o.own_wrapper]
    look = o.cards.look[o.own_wrapper]
    is_alike: Array = (place == place[o.opening]) & (look == look[o.opening])
    return is_alike


# fmt: off
_TEXT: list[_F] = [
    _F("length", "The length of its text",
       lambda o: log1p(o.measures.own_length)),
    _F("link share", "The share of its text that is in links",
       lambda o: o.measures.own_links / o.measures.own_length),
    _F("ends with", "The kind of its last character",
       lambda o: o.wording.ending.table, ENDINGS),
    _F("label", "It opens with a few words and a colon",
       lambda o: o.wording.has_label),
    _F("labelled link", "It opens so, and the rest is mostly a link",
       lambda o: o.wording.has_label & (2 * o.measures.own_links > o.measures.own_length)),
    _F("phrase", "It is short, and has a stock phrase",
       lambda o: o.wording.phrases.of(PHRASES), PHRASES),
    _F("price", "It is short, and has a price",
       lambda o: o.wording.has_price),
    _F("in title", "The share of its words that the page's title has",
       lambda o: o.wording.share_in_title),
    _F("of title", "The share of the title's words that it has",
       lambda o: o.wording.share_of_title),
    _F("in description", "The page's description quotes its start",
       lambda o: o.wording.in_description),
    _F("copies", "How often the page has its text",
       lambda o: log1p(repeats(o.wording.exact))),
    _F("near copies", "How often the page has its text, but for digits",
       lambda o: log1p(repeats(o.wording.digitless))),
    _F("said before", "The page has had its text already",
       lambda o: is_repeat(o.wording.exact)),
]
_MARKUP: list[_F] = [
    _F("tag", "Its own tag",
       lambda o: o.markup.tags.of(_OWN_TAGS)[o.rows], _OWN_TAGS),
    _F("heading", "It is a heading, or lies right inside one",
       lambda o: o.markup.own_is_heading),
    _F("leaf", "It has no block inside it",
       lambda o: o.measures.block_count[o.rows] == 1),
    _F("inside", "The tags of the boxes around it",
       lambda o: _above(o, o.markup.tags.of(_OUTER_TAGS)), _OUTER_TAGS),
    _F("links to", "Where its links lead",
       lambda o: np.minimum(o.markup.links.of(_TARGETS)[o.rows], _MANY), _TARGETS),
    _F("has", "The elements in it",
       lambda o: np.minimum(o.markup.elements.table[o.rows], _MANY), ELEMENTS),
]
_NAMES: list[_F] = [
    _F("named", "Words in the classes, ids and roles of its box and those around it",
       lambda o: _above(o, o.markup.names.table), NAMES),
]
_SAMPLE: list[_F] = [
    _F("learned", "There is a sample of the site",
       lambda o: o.evidence.site.has_evidence),
    _F("sample size", "The pages in the sample",
       lambda o: log1p(o.evidence.site.profile.pages)),
    _F("recurs", "Its text, but for digits, is on a fifth of the sample or more",
       lambda o: o.evidence.own_recurs),
    _F("text recurs", "The share of the sample that has its very text",
       lambda o: o.evidence.own_exact),
    _F("opening recurs", "The share of the sample that has its first words in its slot",
       lambda o: o.evidence.own_opening),
    _F("slot recurs", "The share of the sample that has its slot",
       lambda o: o.evidence.slot_share[o.rows]),
    _F("slot trait", "What its slot is like in the sample",
       lambda o: o.evidence.traits.table[o.rows], TRAITS),
    _F("recurring around", "The share of recurring text in a box around it",
       lambda o: o.around(o.evidence.recurring_share), SURROUNDINGS),
    _F("first recurs around", "How widely the first block of a box around it recurs",
       lambda o: o.evidence.own_share[o.around(o.measures.first_block)], SURROUNDINGS),
    _F("spread around", "How much the size of a box around it varies in the sample",
       lambda o: o.around(o.evidence.traits["spread"]), SURROUNDINGS),
    _F("heading recurs", "How widely the heading above it recurs",
       lambda o: o.evidence.own_share[o.own_heading]),
]
_SURROUNDINGS: list[_F] = [
    _F("size around", "The length of the text in a box around it",
       lambda o: log1p(o.around(o.measures.size)), SURROUNDINGS),
    _F("links around", "The share of links in a box around it",
       lambda o: o.around(o.measures.link_share), SURROUNDINGS),
    _F("prose around", "The share of the page's prose in a box around it",
       lambda o: sqrt(o.around(o.evidence.prose_share)), SURROUNDINGS),
    _F("twins around", "The siblings of one form that a box around it has",
       lambda o: log1p(o.around(o.cards.twins)), SURROUNDINGS),
    _F("inputs around", "The inputs in a box around it, for each block",
       lambda o: _density_around(o, o.markup.elements["input"]), SURROUNDINGS),
    _F("images around", "The images in a box around it, for each block",
       lambda o: _density_around(o, o.markup.elements["image"]), SURROUNDINGS),
    _F("slot's blocks", "The page's blocks in its slot",
       lambda o: log1p(o.slot_sum())),
    _F("slot's prose", "The share of the page's prose in its slot",
       lambda o: sqrt(o.slot_sum(o.evidence.own_prose) / (o.evidence.prose[DOCUMENT] + 1))),
    _F("same parent", "The block beside it has the same parent",
       lambda o: _shared_with_neighbours(o, o.measures.parent[o.rows]), _SIDES),
    _F("same slot", "The block beside it has the same slot",
       lambda o: _shared_with_neighbours(o, o.own_slot_group), _SIDES),
    _F("first in wrapper", "It is the first block of its wrapper",
       lambda o: o.measures.first_block[o.own_wrapper] == o.order),
    _F("last in wrapper", "It is the last block of its wrapper",
       lambda o: o.measures.stop_block[o.own_wrapper] == o.order + 1),
]
_CARDS: list[_F] = [
    _F("in teaser", "It lies in a small card that leads elsewhere",
       lambda o: o.cards.own_in_teaser),
    _F("cards", "The cards in its deck",
       lambda o: log1p(o.cards.own_deck_size)),
    _F("first card", "Its card is the first of its deck",
       lambda o: o.cards.own_in_first_card),
    _F("share of card", "Its share of its card's text",
       lambda o: o.measures.own_length / o.measures.size[o.cards.own_card] * o.cards.own_in_card),
    _F("cards with its place", "The share of the other cards that have a block in its place",
       lambda o: o.cards.share_with(o.cards.own_place)),
    _F("cards with its words", "The share of the other cards that have its text, but for digits",
       lambda o: o.cards.share_with(o.wording.digitless)),
    _F("cards with its opening", "The share of the other cards that have its first words",
       lambda o: o.cards.share_with(o.wording.opening)),
    _F("deck's new text", "Its deck's share of the page's new text",
       lambda o: _in_deck(o, o.evidence.own_new) / (o.evidence.new[DOCUMENT] + 1)),
    _F("deck's teasers", "Its deck's share of the page's teasers",
       lambda o: _in_deck(o, o.own_teasers) / (o.own_teasers.sum() + 1)),
    _F("deck's prices", "The prices in its deck, for each card",
       _prices_per_card),
    _F("deck has opening", "Its deck holds the first sentence after the headline",
       lambda o: o.cards.own_in_card & (o.cards.own_deck == o.cards.own_deck[o.opening])),
    _F("text before deck", "The running text from the headline to its deck",
       lambda o: signed_log(o.text_before[o.cards.own_deck_start] - o.text_before[o.headline])),
    _F("text after deck", "The running text that follows its deck",
       lambda o: log1p(o.text_before[-1] - o.text_before[o.cards.own_deck_stop])),
]
_PLACE: list[_F] = [
    _F("blocks since headline", "Its distance from the likeliest headline",
       lambda o: signed_log(o.order - o.headline)),
    _F("position", "The share of the page's blocks that come before it",
       lambda o: o.order / len(o.order)),
    _F("since headline", "How much of this lies between the headline and it",
       lambda o: signed_log(o.amounts_before[:-1] - o.amounts_before[o.headline]), AMOUNTS),
    _F("before it", "The share of this that comes before it",
       lambda o: o.amounts_before[:-1] / (o.amounts_before[-1] + 1), AMOUNTS),
    _F("after a phrase", "A label with such a phrase has come since the headline",
       _has_turned, _TURNS),
    _F("in", "It lies in the core, or in the headline",
       lambda o: o.own_shared_box == o.anchors, ANCHORS),
    _F("after", "It comes after the core, or the headline",
       lambda o: o.rows[:, None] >= o.measures.stop[o.anchors], ANCHORS),
    _F("steps up from", "The levels from the core, or the headline, up to the box that they share",
       lambda o: log1p(o.measures.level[o.anchors] - o.measures.level[o.own_shared_box]), ANCHORS),
    _F("steps down from", "The levels from that shared box down to it",
       lambda o: log1p(o.measures.level[o.rows, None] - o.measures.level[o.own_shared_box]),
       ANCHORS),
    _F("text shared with", "The shared box's share of the page's text",
       lambda o: o.measures.size[o.own_shared_box] / o.measures.size[DOCUMENT], ANCHORS),
    _F("links shared with", "The share of links in the shared box",
       lambda o: o.measures.link_share[o.own_shared_box], ANCHORS),
    _F("since described", "Its distance from the first block that the description quotes",
       lambda o: signed_log(o.order - o.own_is_described.argmax()) * o.own_is_described.any()),
    _F("under headline", "No heading stands between the headline and it",
       lambda o: o.own_heading == o.headline),
    _F("blocks since heading", "Its distance from the heading above it",
       lambda o: log1p(o.order - o.own_heading)),
    _F("heading's wrapper", "It lies in the wrapper of the heading above it",
       lambda o: o.measures.stop_block[o.own_wrapper[o.own_heading]] > o.order),
    _F("blocks under it", "As a heading, whether it has no, one or more blocks under it",
       _blocks_under_heading),
    _F("slot of opening", "It has the slot of the first sentence after the headline",
       lambda o: o.own_slot_group == o.own_slot_group[o.opening]),
    _F("look of opening", "It is wrapped like that sentence, as a thread's replies are",
       _looks_like_opening),
]
_PAGE: list[_F] = [
    _F("page's size", "The length of all the page's text",
       lambda o: log1p(o.measures.size[DOCUMENT])),
    _F("page's text", "The length of the page's running text",
       lambda o: log1p(o.text_before[-1])),
    _F("page's new text", "The length of the page's new text",
       lambda o: log1p(o.evidence.new[DOCUMENT])),
    _F("page's teasers", "The share of the page's text that is in teasers",
       lambda o: o.own_teasers.sum() / o.measures.size[DOCUMENT]),
    _F("page's offer", "The prices just after the headline",
       lambda o: log1p(o.own_offers[o.headline :][:_NEAR_HEADLINE].sum())),
    _F("page has main", "The page has a `main` element",
       lambda o: o.markup.tags["main"].any()),
    _F("page's pager", "The page's links to numbered pages",
       lambda o: log1p(o.markup.links["page"][DOCUMENT])),
    _F("page says it is", "Words in the body's class, the Open Graph type or JSON-LD",
       lambda o: o.markup.page_kinds.table, PAGE_KINDS),
    _F("address says it is", "Words in the path of its canonical URL",
       lambda o: o.markup.address_kinds.table, ADDRESS_KINDS),
    _F("page is described", "The page's description quotes a new block outside teasers",
       lambda o: o.own_is_described.any()),
]
# fmt: on
BLOCK_FEATURES = Features[Outline](
    {
        "Text": _TEXT,
        "Markup": _MARKUP,
        "Names": _NAMES,
        "Sample": _SAMPLE,
        "Surroundings": _SURROUNDINGS,
        "Cards": _CARDS,
        "Place": _PLACE,
        "Page": _PAGE,
    }
)
