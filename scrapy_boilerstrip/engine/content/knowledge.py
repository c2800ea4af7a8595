"""A site's Removals, arranged for quick look-ups."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from ...base.profile import ON_LINKS, ON_TEXT, SLOT, TRAITS, WHOLE, Profile
from ...base.removals import Removals, fingerprint, is_learned
from ..page import BLOCK_TAGS, Node
from .arrays import Array

# More names would split one slot into many by the states and topics that they also stand for.
_NAMES_IN_STEP = 3
_MOST_STEPS = 5000
# Format version 1 says that a text recurs, but not how often.
_USUAL_SHARE = 0.8
_FIXED = 0.9 * WHOLE
_RECURRING = TRAITS.index("recurring")
# A slot has a vote on a kind of text only if this many pages had such text in it.
FEWEST_VOTERS = 2
LEAST_DOUBT = 0.01  # about any text that the sample did not have


class Vote(NamedTuple):
    chance: float
    doubt: float  # the share of the text that may be judged wrongly by it


class Slot(NamedTuple):
    """A `profile.SLOT` record as plain numbers."""

    pages: float
    on_text: Vote | None
    on_links: Vote | None
    guess: Vote  # on text under it that has no vote of its own
    best_vote: float
    kept: float  # the share of all text under it that is content
    largest: int  # the most bytes of text that it held, or 0 if it may not be skipped
    selector: str | None
    is_fixed: bool


class SiteKnowledge:
    def __init__(self, removals: Removals) -> None:
        self.removals = removals
        self.profile = profile = removals.profile or Profile()
        self.has_evidence = bool(removals.recurring_text)
        self._names = set(np.frombuffer(profile.names, "<u4").tolist())
        self._steps: dict[tuple[str, str | None, str | None] | str, bytes] = {}
        # Both tables end in an entry for all that is unknown.
        self._texts = np.array([*sorted(removals.recurring_text), 2**32], dtype=np.int64)
        shares = np.frombuffer(profile.shares, np.uint8) / WHOLE
        if len(shares) != len(removals.recurring_text):
            shares = np.full(len(removals.recurring_text), _USUAL_SHARE)
        self._shares = np.append(shares, 0)
        self._records = np.frombuffer(profile.slots + bytes(SLOT.itemsize), SLOT)

    @cached_property
    def slots(self) -> dict[int, Slot]:
        fields = SLOT.names or ()
        columns = (self._records[field][:-1].tolist() for field in fields)
        records = (dict(zip(fields, values, strict=True)) for values in zip(*columns, strict=True))
        return {record["key"]: self._slot(record) for record in records}

    def _slot(self, record: dict[str, Any]) -> Slot:
        def vote(kind: int) -> Vote | None:
            if record["voters"][kind] < FEWEST_VOTERS:
                return None
            return Vote(record["vote"][kind] / WHOLE, record["dissent"][kind] / WHOLE)

        kept = record["kept"] / WHOLE
        return Slot(
            pages=record["pages"] / WHOLE,
            on_text=vote(ON_TEXT),
            on_links=vote(ON_LINKS),
            guess=Vote(kept, LEAST_DOUBT + min(kept, 1 - kept)),
            best_vote=max(record["vote"]) / WHOLE,
            kept=kept,
            largest=0 if record["key"] in self.withdrawn else record["largest"],
            selector=self._selectors.get(record["selector"]),
            is_fixed=bool(is_fixed(record["traits"])),
        )

    @cached_property
    def has_votes(self) -> bool:
        """False if a learned selector has no slot behind it, as in format version 1."""
        return bool(self.slots) and self.slot_selectors >= self.learned_selectors

    @cached_property
    def withdrawn(self) -> set[int]:
        """The slots whose selector a person has deleted."""
        pairs = self._records[["key", "selector"]].tolist()
        return {key for key, selector in pairs if selector and selector not in self._selectors}

    @cached_property
    def slot_selectors(self) -> set[str]:
        return {slot.selector for slot in self.slots.values() if slot.selector}

    @cached_property
    def learned_selectors(self) -> set[str]:
        return {css for css in self._selectors.values() if is_learned(css, self.removals)}

    @cached_property
    def added_selectors(self) -> list[str]:
        return [css for css in self._selectors.values() if css not in self.learned_selectors]

    @cached_property
    def _selectors(self) -> dict[int, str]:
        return {fingerprint(css): css for css in self.removals.css_selectors_to_remove}

    def has_name(self, name: str) -> bool:
        """Whether several pages of the sample have this `.class` or `#id` on a box."""
        return fingerprint(name) in self._names

    def shares_of(self, keys: Array) -> Array:
        places = self._texts.searchsorted(keys)
        shares: Array = self._shares[places] * (self._texts[places] == keys)
        return shares

    def records_of(self, slots: Array) -> Array:
        places = self._records["key"][:-1].searchsorted(slots)
        return self._records[np.where(self._records["key"][places] == slots, places, -1)]

    def slot_under(self, outer: int, tag: str, attrs: Mapping[str, str]) -> int:
        """A slot is the path of a block's tags, with the names that recur across the site."""
        key = (tag, attrs.get("class"), attrs.get("id")) if attrs else tag
        step = self._steps.get(key)
        if step is None:
            names = [] if tag in ("html", "body") else classes_and_id(attrs)
            names = [name for name in names if self.has_name(name)]
            step = f"/{tag}{''.join(names[:_NAMES_IN_STEP])}".encode(errors="replace")
            if len(self._steps) < _MOST_STEPS:
                self._steps[key] = step
        return crc32(step, outer)

    def assign_slots(self, boxes: Iterable[Node]) -> None:
        """For boxes in document order. An inline element around blocks adds no step."""
        has_profile = self.removals.profile is not None
        for box in boxes:
            outer, tag = box.parent.slot if box.parent else 0, box.tag
            if tag not in BLOCK_TAGS:
                box.slot = outer
            elif has_profile:
                box.slot = self.slot_under(outer, tag, box.attrs)
            else:  # then slots only tell which boxes are alike
                first_class = box.attrs.get("class", "").partition(" ")[0]
                box.slot = crc32(f"/{tag}.{first_class}".encode(), outer)


def is_fixed(traits: Array) -> Array:
    """From the traits of one slot or of many, whether nearly all of its text recurs."""
    found: Array = np.asarray(traits)[..., _RECURRING] > _FIXED
    return found


def classes_and_id(attrs: Mapping[str, str]) -> list[str]:
    classes = [f".{name}" for name in attrs.get("class", "").split()]
    return [f"#{attrs['id']}", *classes] if "id" in attrs else classes


@lru_cache(maxsize=32)
def knowledge_of(removals: Removals | None) -> SiteKnowledge:
    return SiteKnowledge(removals or Removals())
