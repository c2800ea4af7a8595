"""The part of Removals that is not meant for people: what the sample showed of each slot."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from . import checks

# Shares are stored in one byte, where this stands for 1.
WHOLE = 250
SLOT = np.dtype(
    [
        ("key", "<u4"),
        ("pages", "u1"),  # the share of the sample that has the slot
        ("traits", "u1", 7),  # averages over the sample, which the model takes as features
        ("voters", "u1"),  # pages on which it has text of its own
        ("vote", "u1"),  # the probability that this text is content
        ("dissent", "u1"),  # the share of this text on which the model says otherwise
        ("kept", "u1"),  # the share of all text under it that is content
        ("largest", "<u4"),  # if it need not be read: the most bytes of text that it held
        ("selector", "<u4"),  # the fingerprint of the selector that removes it, if one does
    ]
)


@dataclass(frozen=True)
class Profile:
    pages: int = 0  # in the sample, with near-copies counted once
    names: bytes = b""  # fingerprints of the classes and ids that make up slots
    shares: bytes = b""  # of the sample, for each of the sorted `Removals.recurring_text`
    slots: bytes = b""  # `SLOT` records, sorted by key

    def to_document(self) -> dict[str, Any]:
        return {
            name: value if name == "pages" else b64encode(value).decode()
            for name, value in vars(self).items()
        }

    @classmethod
    def from_document(cls, document: Any) -> Self:
        try:
            parts = (
                b64decode(document[key], validate=True) for key in ("names", "shares", "slots")
            )
            profile = cls(document["pages"], *parts)
            checks.whole_number("pages", profile.pages, 0)
            np.frombuffer(profile.names, "<u4")
            np.frombuffer(profile.slots, SLOT)
        except (KeyError, TypeError, ValueError):
            raise checks.refusal("profile", "as `learn` wrote it", document) from None
        return profile
