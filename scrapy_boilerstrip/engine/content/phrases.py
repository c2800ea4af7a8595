"""Finds which of many phrases each of many texts has."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from .boxes import Array

_FEW = 20  # phrases; up to here, searching for them all is quicker than ruling some out
_WINDOW = 4  # bytes, which are read as one number
_HASH_BITS = 16
_MIXER = np.uint32(0x9E3779B1)  # any large odd number that spreads the low bits upwards
_ANYWHERE = 2**_HASH_BITS  # the hash of a phrase that is too short to have one


class Phrases:
    def __init__(self, groups: Iterable[str]) -> None:
        """A group has `|` between its phrases."""
        self._groups = list(groups)
        self._phrases = [
            (column, phrase)
            for column, group in enumerate(self._groups)
            for phrase in group.split("|")
            if phrase
        ]

    def occurrences(self, texts: Sequence[str]) -> Array:
        """Whether each text has a phrase of each group. One search of all texts is far quicker."""
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        joined = "\n".join(distinct)
        places, columns = [], []
        for column, phrase in self._possible_in(joined):
            place = -1
            while (place := joined.find(phrase, place + 1)) >= 0:
                places.append(place)
                columns.append(column)
        found = np.zeros((len(distinct), len(self._groups)), dtype=np.uint8)
        if places:
            ends = np.cumsum([len(text) + 1 for text in distinct])
            found[ends.searchsorted(places, "right"), columns] = 1
        return found[[distinct[text] for text in texts]]

    def _possible_in(self, text: str) -> Iterable[tuple[int, str]]:
        """A page lacks most phrases, and one pass over it rules out nearly all of those."""
        if len(self._phrases) <= _FEW:
            return self._phrases
        is_seen = np.zeros(_ANYWHERE + 1, dtype=bool)
        is_seen[_window_hashes(text)] = True
        is_seen[_ANYWHERE] = True
        first, last = is_seen[self._edges].T
        return compress(self._phrases, (first & last).tolist())

    @cached_property
    def _edges(self) -> Array:
        """For each phrase, the hashes of its first and last bytes."""
        hashed = (_window_hashes(phrase).tolist() or [_ANYWHERE] for _, phrase in self._phrases)
        return np.array([(hashes[0], hashes[-1]) for hashes in hashed])


def _window_hashes(text: str) -> Array:
    """One for each run of `_WINDOW` bytes."""
    encoded = text.encode()
    count = max(len(encoded) - _WINDOW + 1, 0)
    windows: Array = np.ndarray(count, "<u4", encoded, strides=(1,))
    return (windows * _MIXER) >> (8 * _WINDOW - _HASH_BITS)
