"""Finds which of many phrases each of many texts has."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from .arrays import Array, Columns

# Up to here, searching for all phrases is quicker than ruling some out.
_FEW_PHRASES, _SHORT_TEXT = 20, 300
_WINDOW = 4  # bytes, which are read as one number
_HASH_BITS = 16
_MIXER = np.uint32(0x9E3779B1)  # any large odd number that spreads the low bits upwards
_ANYWHERE = 2**_HASH_BITS  # the hash of a phrase that is too short to have one


class Phrases:
    def __init__(self, groups: Mapping[str, str]) -> None:
        """Each group has a name, and `|` between its phrases."""
        self._groups = list(groups)
        self._phrases = [
            (column, phrase)
            for column, group in enumerate(groups.values())
            for phrase in group.split("|")
            if phrase
        ]

    def occurrences(self, texts: Sequence[str]) -> Columns:
        """Whether each text has a phrase of each group. One search of all texts is far quicker."""
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        joined = "\n".join(distinct)
        places, columns = [], []
        for column, phrase in self._possible_in(joined):
            place = joined.find(phrase)
            while place >= 0:
                places.append(place)
                columns.append(column)
                place = joined.find(phrase, place + 1)
        found = np.zeros((len(distinct), len(self._groups)), dtype=np.uint8)
        if places:
            ends = np.cumsum([len(text) + 1 for text in distinct])
            found[ends.searchsorted(places, "right"), columns] = 1
        return Columns(self._groups, found[[distinct[text] for text in texts]])

    def _possible_in(self, text: str) -> Iterable[tuple[int, str]]:
        """A page lacks most phrases, and one pass over it rules out nearly all of those."""
        if len(self._phrases) <= _FEW_PHRASES or len(text) <= _SHORT_TEXT:
            return [(column, phrase) for column, phrase in self._phrases if phrase in text]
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
