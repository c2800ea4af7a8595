"""The lines of the changes file, without I/O: from what its reader has to what the folder has.

The reader may or may not have applied the changes of a crawl that was stopped. So until a crawl
runs to its end, a line is written to be right in either case.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..base.identity import digest

UNSURE = "?"
_DIGEST_LENGTH = 12
# These follow from a chunk's other fields. The digests of earlier releases were made without them.
_DERIVED = ("uuid", "context")


@dataclass(frozen=True, kw_only=True)
class Version:
    """A page as the folder has it, or as the reader of the changes has it."""

    url: str
    file: str | None = None
    content: str = ""
    facts: str = ""  # the digest of its front matter, if that is known
    chunks: Mapping[str, str] = field(default_factory=dict)  # the digest of each, by its id
    may_be_missing: bool = False


def stored_chunks(lines: str) -> dict[str, Any]:
    """A page's chunks as JSON Lines, with the digest of each by its id."""
    # A chunk's `content_hash` is its page's. With it, any edit would change every chunk.
    chunks = (json.loads(line) | {"content_hash": None} for line in lines.split("\n") if line)
    plain = ({name: chunk[name] for name in chunk if name not in _DERIVED} for chunk in chunks)
    digests = {chunk["id"]: digest(json.dumps(chunk))[:_DIGEST_LENGTH] for chunk in plain}
    return {"lines": lines, "digests": digests}


def line_for(told: Version | None, now: Version | None, *, with_chunks: bool) -> dict[str, Any]:
    """`told` is None for a page that was never reported, and `now` for one that is removed."""
    page = now or told
    assert page is not None
    line: dict[str, Any] = {"url": page.url, "file": page.file, "status": _status(told, now)}
    if with_chunks:
        had, has = told.chunks if told else {}, now.chunks if now else {}
        line["chunks_added"] = [name for name in has if had.get(name) != has[name]]
        line["chunks_removed"] = [name for name in had if name not in has]
    return line


def either(told: Version | None, now: Version | None) -> Version:
    """What is sure of the reader's page, when it may be the one or the other."""
    page = now or told
    assert page is not None
    had, has = told.chunks if told else {}, now.chunks if now else {}
    chunks = dict.fromkeys([*had, *has], UNSURE) | dict(had.items() & has.items())
    if told is None or now is None:
        return replace(page, chunks=chunks, may_be_missing=True)
    content = now.content if _is_same(told, now) else UNSURE
    return replace(now, content=content, chunks=chunks, may_be_missing=told.may_be_missing)


def _status(told: Version | None, now: Version | None) -> str:
    if now is None:
        return "removed"
    if told is None or told.may_be_missing:
        return "new"
    return "unchanged" if _is_same(told, now) else "changed"


def _is_same(one: Version, other: Version) -> bool:
    has_same_facts = one.facts == other.facts or not (one.facts and other.facts)
    return one.content == other.content and has_same_facts
