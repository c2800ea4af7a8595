"""A site's Removals as they are stored, with what decides between two versions of them."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from ..errors import RemovalsError
from ..options import LearnOptions, PageOptions
from ..removals import Removals, parse_document, to_document


@dataclass(frozen=True)
class Record:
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
    return sha256(json.dumps(chosen, sort_keys=True).encode()).hexdigest()[:12]
