"""Measures the text of each block: its ending, its stock phrases, its likeness to the title."""

import re
from collections.abc import Mapping, Sequence
from operator import ne
from zlib import crc32

import numpy as np

from ..limits import check_deadline
from ..page import one_line
from .arrays import Array, one_of
from .boxes import Boxes
from .phrases import Phrases
from .vocabulary import CURRENCIES, ENDINGS, PHRASES

_ENDING_OF = {sign: number for number, signs in enumerate(ENDINGS.values()) for sign in signs}
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
# Lengths in characters. Phrases and the title are looked for only in short blocks.
_SHORT = 240
_LONGEST_OFFER = 120
_LONGEST_LABEL = 30
_QUOTED = 24
_OPENING = 10  # in bytes: enough for "Posted by" or "Tags:"
_EDGE = 4  # a text is compared with the title only if that has its start or its end
_PHRASES = Phrases(PHRASES | {"currency": CURRENCIES})


class Wording:
    """Each attribute but `title_words` has a value for each block."""

    def __init__(self, boxes: Boxes) -> None:
        page, blocks = boxes.page, boxes.block_nodes
        texts = [block.text for block in blocks]
        encoded = [text.encode() for text in texts]
        digitless = [text.translate(None, b"0123456789") for text in encoded]
        # Three ways to know a text again. Stored removals hold them, so they must not change.
        self.exact = _keys([block.fingerprint for block in blocks])
        self.digitless = _keys([crc32(text, 2) for text in digitless])
        self.opening = _keys([crc32(text[:_OPENING]) for text in encoded])
        self.ending = one_of([_ENDING_OF.get(text[-1], -1) for text in texts], ENDINGS)
        self.has_label = np.array([": " in text[:_LONGEST_LABEL] for text in texts], dtype=bool)
        check_deadline()
        short = [text.lower() if len(text) <= _SHORT else "" for text in texts]
        self.phrases = _PHRASES.occurrences(short)
        has_digit = np.array(list(map(ne, encoded, digitless)), dtype=bool)
        is_offer = has_digit & (boxes.own_length < _LONGEST_OFFER)
        self.has_price = is_offer & (self.phrases["currency"] > 0)
        self.in_description = _in_description(texts, page.meta)
        title = f"{page.title or ''} {page.meta.get('og:title', '')}".lower()
        self.title_words = set(_WORD.findall(title))
        self.share_in_title, self.share_of_title = _title_shares(short, title, self.title_words).T


def _keys(fingerprints: list[int]) -> Array:
    return np.array(fingerprints, dtype=np.uint32)


def _in_description(texts: Sequence[str], meta: Mapping[str, str]) -> Array:
    """Sites describe a page by the start of its content."""
    description = one_line(f"{meta.get('description', '')} {meta.get('og:description', '')}")
    found = [len(text) > _QUOTED and text[:_QUOTED] in description for text in texts]
    return np.array(found, dtype=bool)


def _title_shares(texts: Sequence[str], title: str, title_words: set[str]) -> Array:
    """For each text, the share of its words that the title has, and of the title's that it has."""
    shares = np.zeros((len(texts), 2))
    for row, text in enumerate(texts):
        may_match = text and (text[:_EDGE] in title or text[-_EDGE:] in title)
        if may_match and (words := set(_WORD.findall(text))):
            shared = len(words & title_words)
            shares[row] = shared / len(words), shared / max(len(title_words), 1)
    return shares
