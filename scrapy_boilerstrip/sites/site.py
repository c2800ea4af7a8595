"""What is known about one site, what is stored of it, and the options for learning it."""

import json
from dataclasses import dataclass, field
from time import monotonic
from typing import Self

from ..base import checks
from ..base.errors import RemovalsError
from ..base.identity import digest
from ..base.options import MIB, LearnOptions, PageOptions
from ..base.removals import Removals, parse_document, to_document

# Rough sizes in memory, in bytes.
_SITE_BYTES = 2000
_ENTRY_BYTES = 100  # a number in a set, or a string apart from its characters


@dataclass(frozen=True)
class Record:
    """A site's removals as they are stored, with what decides between two versions of them."""

    removals: Removals
    pages: int  # in the sample
    options: str  # a digest of the LearnOptions; empty in a file that a person made
    generation: int = 0  # how often it was learned again
    pinned: bool = False

    def serves(self, options: str) -> bool:
        return self.pinned or self.options in ("", options)

    def outranks(self, other: Self) -> bool:
        """Between equals the stored one stays, so all who share a store end up with it."""
        return not other.pinned and (self.generation, self.pages) > (other.generation, other.pages)

    def to_json(self, site: str) -> bytes:
        about = {"site": site, "pinned": self.pinned, "pages": self.pages}
        about |= {"generation": self.generation, "options": self.options}
        text = json.dumps(about | to_document(self.removals), indent=2, ensure_ascii=False)
        return f"{text}\n".encode(errors="backslashreplace")

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        document = parse_document(data)
        about = {"pages": 0, "options": "", "generation": 0, "pinned": False}
        for key, default in about.items():
            if type(document.setdefault(key, default)) is not type(default):
                raise RemovalsError(f"damaged removals: {key} must be like {json.dumps(default)}")
        return cls(Removals.from_json(data), **{key: document[key] for key in about})


def options_digest(options: LearnOptions) -> str:
    """Limits are left out: they do not change what is learned from a page."""
    limits = vars(PageOptions())
    chosen = {name: value for name, value in vars(options).items() if name not in limits}
    return digest(json.dumps(chosen, sort_keys=True))[:12]


@dataclass(frozen=True, kw_only=True)
class SiteOptions:
    """docs/settings.md describes each."""

    sample_size: int = 10
    max_relearns: int = 5
    relearn: bool = False
    hold: bool = True
    hold_bytes: int = 32 * MIB
    hold_seconds: float = 30.0
    sample_bytes: int = 32 * MIB
    cache_bytes: int = 48 * MIB

    def __post_init__(self) -> None:
        checks.flags(self)
        checks.whole_number("sample_size", self.sample_size, 2)
        checks.whole_number("max_relearns", self.max_relearns, 0)
        checks.whole_number("hold_bytes", self.hold_bytes, 0)
        checks.seconds("hold_seconds", self.hold_seconds)
        checks.whole_number("sample_bytes", self.sample_bytes, 1)
        checks.whole_number("cache_bytes", self.cache_bytes, 1)


@dataclass(eq=False)
class Site:
    name: str
    record: Record | None = None
    is_ready: bool = False  # its pages need not wait: it is learned, or has a stored record
    is_sampling: bool = False  # for its first whole sample
    is_learning: bool = False
    sampled_at: float = field(default_factory=monotonic)
    relearns: int = 0
    reports: int = 0  # how many of its pages have been explained
    # The rest matters only with a store.
    is_exchanging: bool = False
    exchanged_at: float = float("-inf")
    is_unsaved: bool = False
    former: Record | None = None  # one that pages did not fit; it may be of another template
    checks_left: int = 0  # pages that may be read to find out whether it was redesigned
    generation: int = 0  # of the next record, which must outrank a stale one

    @property
    def removals(self) -> Removals | None:
        return None if self.record is None else self.record.removals

    def size(self) -> int:
        removals = self.removals or Removals()
        texts = (*removals.css_selectors_to_remove, *removals.html_to_remove)
        entries = len(removals.recurring_text) + len(removals.layouts) + len(texts)
        slots = removals.profile.slots if removals.profile else b""
        return _SITE_BYTES + _ENTRY_BYTES * entries + sum(map(len, texts)) + len(slots)
