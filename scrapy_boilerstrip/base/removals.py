"""What was learned about a site, as plain data with a JSON form."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from zlib import crc32

from . import checks
from .errors import OptionError, RemovalsError
from .profile import Profile

FORMAT_VERSION = 2
_FINGERPRINT = re.compile(r"[0-9a-f]{8}")


@dataclass(frozen=True)
class Removals:
    """A site's boilerplate, and where its content is; docs/learning.md has the format."""

    css_selectors_to_remove: Sequence[str] = ()
    html_to_remove: Sequence[str] = ()
    content_selectors: Sequence[str] = ()
    recurring_text: frozenset[int] = frozenset()
    layouts: frozenset[int] = frozenset()
    learned_selectors: frozenset[int] = frozenset()
    profile: Profile | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        checks.freeze(self, checks.selectors, "css_selectors_to_remove", "content_selectors")
        checks.freeze(self, checks.strings, "html_to_remove")
        checks.freeze(self, _fingerprints, "recurring_text", "layouts", "learned_selectors")

    def to_json(self) -> str:
        return json.dumps(to_document(self), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Load what `to_json` or the npm package boilerstrip wrote."""
        document = parse_document(text)
        try:
            return cls(
                checks.selectors("cssSelectorsToRemove", document["cssSelectorsToRemove"]),
                checks.strings("htmlToRemove", document["htmlToRemove"]),
                checks.selectors("contentSelectors", document.get("contentSelectors", [])),
                _read_fingerprints(document, "recurringText"),
                _read_fingerprints(document, "layouts"),
                _read_fingerprints(document, "learnedSelectors"),
                Profile.from_document(document["profile"]) if "profile" in document else None,
            )
        except KeyError as error:
            raise RemovalsError(f"damaged removals: the key {error} is missing") from None
        except OptionError as error:
            raise RemovalsError(f"damaged removals: {error}") from None


def read_removals(path: Path) -> Removals:
    try:
        return Removals.from_json(path.read_bytes())
    except OSError as error:
        raise RemovalsError(f"cannot read {path}: {error.strerror}") from error
    except RemovalsError as error:
        raise error.at(str(path)) from None


def to_document(removals: Removals) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "contentSelectors": list(removals.content_selectors),
        "cssSelectorsToRemove": list(removals.css_selectors_to_remove),
        "htmlToRemove": list(removals.html_to_remove),
        # One line each, so that they do not bury what a person would edit.
        "learnedSelectors": spelled(removals.learned_selectors),
        "layouts": spelled(removals.layouts),
        "recurringText": spelled(removals.recurring_text),
    } | ({"profile": removals.profile.to_document()} if removals.profile else {})


def learned_mark(selector: str) -> int:
    """What `Removals.learned_selectors` holds for a selector that `learn` wrote."""
    return fingerprint(f"text {selector}")


def is_learned(selector: str, removals: Removals) -> bool:
    marks = (learned_mark(selector), fingerprint(f"role {selector}"))  # version 1 had both
    return not removals.learned_selectors.isdisjoint(marks)


def fingerprint(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def parse_document(text: str | bytes) -> dict[str, Any]:
    try:
        # As bytes, since json then accepts the byte order marks that editors add.
        document = json.loads(text.encode() if isinstance(text, str) else text)
    except (ValueError, TypeError, RecursionError) as error:
        raise RemovalsError(f"damaged removals: not JSON ({error})") from None
    if not isinstance(document, dict):
        raise RemovalsError("damaged removals: expected a JSON object")
    version = document.get("version", FORMAT_VERSION)
    if type(version) is not int or version < 1:
        raise RemovalsError(f"damaged removals: {version!r:.40} is not a format version")
    if version > FORMAT_VERSION:
        raise RemovalsError(
            f"these removals have format version {version}, newer than the {FORMAT_VERSION} "
            "that this release reads: upgrade scrapy-boilerstrip"
        )
    return document


def _fingerprints(name: str, value: object) -> frozenset[int]:
    if isinstance(value, frozenset | set) and all(isinstance(entry, int) for entry in value):
        return frozenset(value)
    raise checks.refusal(name, "a set of fingerprints", value)


def spelled(values: Iterable[int]) -> str:
    return " ".join(f"{value:08x}" for value in sorted(values))


def _read_fingerprints(document: dict[str, Any], key: str) -> frozenset[int]:
    value = document.get(key, "")
    if not isinstance(value, str) or not all(map(_FINGERPRINT.fullmatch, value.split())):
        raise checks.refusal(key, "a string of 8-digit hexadecimal numbers", value)
    return frozenset(int(word, 16) for word in value.split())
