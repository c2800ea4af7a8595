"""What a sample showed of each slot of its site's template: the binary part of `Removals`."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from . import checks

# Shares are stored in one byte, where this stands for 1.
WHOLE = 250
# What a slot is like, on average over the sample. The model takes these as features.
TRAITS = (
    "matches",  # the logarithm of its boxes on a page
    "links",  # the share of its text that is in links
    "recurring",  # the share of its text that recurs
    "prose",  # the root of its share of the page's prose
    "most prose",  # the same, on the page where it is greatest
    "spread",  # how much its size varies
    "opening",  # how widely its first words recur
)
# Votes are on these two kinds of text apart.
ON_TEXT, ON_LINKS = 0, 1
SLOT = np.dtype(
    [
        ("key", "<u4"),
        ("pages", "u1"),  # the share of the sample that has the slot
        ("traits", "u1", len(TRAITS)),
        # Each of these three has a value `ON_TEXT` and one `ON_LINKS`.
        ("voters", "u1", 2),  # pages on which the slot has such text of its own
        ("vote", "u1", 2),  # the probability that this text is content
        ("dissent", "u1", 2),  # the share of this text on which the model says otherwise
        ("kept", "u1"),  # the share of all text under it that is content
        ("largest", "<u4"),  # if it need not be read: the most bytes of text that it held
        ("selector", "<u4"),  # the fingerprint of the selector that removes it, if one does
    ]
)
_PACKED = ("names", "shares", "slots")


@dataclass(frozen=True)
class Profile:
    pages: int = 0  # in the sample, with near-copies counted once
    names: bytes = b""  # fingerprints of the classes and ids that make up slots
    shares: bytes = b""  # of the sample, for each of the sorted `Removals.recurring_text`
    slots: bytes = b""  # `SLOT` records, sorted by key
    site_name: str = ""  # the part of `<title>` that does not change
    constant_dates: frozenset[int] = frozenset()  # fingerprints of dates that every page has

    def to_document(self) -> dict[str, Any]:
        packed = {key: b64encode(getattr(self, key)).decode() for key in _PACKED}
        about = {"siteName": self.site_name, "constantDates": sorted(self.constant_dates)}
        return {"pages": self.pages} | about | packed

    @classmethod
    def from_document(cls, document: Any) -> Self:
        try:
            names, shares, slots = (b64decode(document[key], validate=True) for key in _PACKED)
            checks.whole_number("pages", document["pages"], 0, 10**6)
            np.frombuffer(names, "<u4"), np.frombuffer(slots, SLOT)
            dates = frozenset(map(int, document["constantDates"]))
            return cls(document["pages"], names, shares, slots, str(document["siteName"]), dates)
        except (KeyError, TypeError, ValueError):
            raise checks.refusal("profile", "as `learn` wrote it", document) from None
