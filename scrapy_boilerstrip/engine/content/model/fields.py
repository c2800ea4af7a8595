"""What the network for fields sees of each. Retrain after any change."""

from collections import Counter
from typing import TypeAlias

import numpy as np
from numpy import log1p

from ...page import HEADINGS
from ..arrays import Array, unpacked
from ..fields import Fields, text_before
from ..phrases import Phrases
from ..vocabulary import CURRENCIES, NAMES, PHRASES
from .feature import Feature, Features

_F: TypeAlias = Feature[Fields]

_NAMES = "action share related reply comment author byline tags title price pager panel".split()
_PHRASES = ("control", "cart", "more", "comments", "appeal")
_SEARCH = Phrases({group: PHRASES[group] for group in _PHRASES})
_CURRENCIES = Phrases({"currency": CURRENCIES})
_TARGETS = "fragment absolute script social index account person contact comment file".split()
_START = 4  # characters, by which a control is known at the start of its block
_LEADING_SIGNS = tuple(":=<>([,&→⇒·•")


def _share_of_targets(f: Fields) -> Array:
    distinct = [len({node.attrs.get("href") for node in controls}) for controls in f.groups]
    share: Array = (np.array(distinct) - 1) / np.maximum(f.count - 1, 1)
    return share


def _repeats_a_link(f: Fields) -> list[bool]:
    """As "Read more" leads where the title above it does."""
    uses = Counter([link.attrs.get("href") for link in f.measures.page.by_tag["a"]])
    return [
        uses[target] > sum(node.attrs.get("href") == target for node in controls)
        for controls in f.groups
        for target in [controls[0].attrs.get("href")]
    ]


def _per_card(f: Fields) -> Array:
    cards = f.measures.cards.own_deck_size[f.block]
    ratio: Array = np.minimum(f.count, cards) / np.maximum(f.count, cards)
    return ratio


def _place_in_card(f: Fields) -> Array:
    measures, card = f.measures, f.measures.cards.own_card[f.block]
    start, end = measures.start[card], measures.end[card]
    offset = np.array([node.end for node in f.first]) - start
    place: Array = offset / (end - start) * measures.cards.own_in_card[f.block]
    return place


def _what_precedes(f: Fields) -> list[tuple[bool, bool, bool]]:
    pairs = zip(f.block_nodes, f.texts, strict=True)
    has_text = (not block.text.startswith(text[:_START]) for block, text in pairs)
    return [
        (is_later, before[-1:].isalpha(), before.endswith(_LEADING_SIGNS))
        for is_later, before in zip(has_text, map(text_before, f.first), strict=True)
    ]


def _share_of_block(f: Fields) -> Array:
    lengths = np.array(list(map(len, f.texts)))
    share: Array = np.minimum(lengths / f.measures.own_length[f.block], 1)
    return share


def _has_currency(f: Fields) -> Array:
    return _CURRENCIES.occurrences([text.lower() for text in f.texts])["currency"]


# fmt: off
FIELD_FEATURES = Features({
    "The control": [
        _F("length", "The length of its text", lambda f: log1p(list(map(len, f.texts)))),
        _F("words", "The spaces in its text", lambda f: log1p([t.count(" ") for t in f.texts])),
        _F("digits", "Its text has a digit", lambda f: [any(map(str.isdigit, t)) for t in f.texts]),
        _F("currency", "Its text names a currency", _has_currency),
        _F("time", "It has a `time` element", lambda f: [n.is_or_has("time") for n in f.first]),
        _F("capitals", "Its text is in capitals", lambda f: list(map(str.isupper, f.texts))),
        _F("name case", "Each of its words has a capital",
          lambda f: list(map(str.istitle, f.texts))),
        _F("phrase", "It has a stock phrase",
          lambda f: _SEARCH.occurrences([t.lower() for t in f.texts]).table, _PHRASES),
        _F("button", "It is a button", lambda f: [node.tag == "button" for node in f.first]),
        _F("has class", "It has a class", lambda f: ["class" in node.attrs for node in f.first]),
        _F("opens", "It opens a panel", lambda f: ["aria-expanded" in n.attrs for n in f.first]),
        _F("named", "Words in its names, or in its parent's",
          lambda f: unpacked(f.name_bits, NAMES).of(_NAMES), _NAMES),
        _F("links to", "Where it leads", lambda f: f.targets.of(_TARGETS), _TARGETS),
        _F("has query", "Its target has a query",
          lambda f: ["?" in node.attrs.get("href", "") for node in f.first]),
        _F("repeats a link", "A link with other text has its target", _repeats_a_link),
    ],
    "Its cards": [
        _F("copies", "The controls with its text", lambda f: log1p(f.count)),
        _F("targets", "The share of those that lead to a place of their own", _share_of_targets),
        _F("once a card", "How nearly there is one for each card of its deck", _per_card),
        _F("in teaser", "Its card is small, and leads elsewhere",
          lambda f: f.measures.cards.own_in_teaser[f.block]),
        _F("place in card", "How far down its card it stands", _place_in_card),
    ],
    "Its block": [
        _F("share of block", "Its share of its block's text",
          _share_of_block),
        _F("follows", "Its block has any text before it; a word or a sign leads up to it",
          _what_precedes, ("text", "word", "sign")),
        _F("in heading", "Its block is a heading",
          lambda f: [block.tag in HEADINGS for block in f.block_nodes]),
        _F("in cell", "Its block is a cell, a term or a definition",
          lambda f: [block.tag in ("td", "dt", "dd") for block in f.block_nodes]),
    ],
})
# fmt: on
