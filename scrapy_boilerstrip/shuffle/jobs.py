"""The work on a sample or a page. It runs in a worker process, so that a crash costs only that."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..base.capture import NO_CAPTURE
from ..base.options import ConvertOptions, LearnOptions
from ..base.removals import Removals
from ..engine.conversion import convert_page, converting
from ..learning.learner import learn_skipping_bad_pages
from ..output.fields import fact_of
from ..service.workers import PARCELS_KEPT, Parcel
from .packing import packed, unpacked

METADATA = (
    "title",
    "description",
    "lang",
    "canonical_url",
    "headline",
    "author",
    "published",
    "modified",
    "site_name",
)


class Learned(NamedTuple):
    removals: bytes  # packed
    bad_pages: int


class Extracted(NamedTuple):
    markdown: str
    metadata: dict[str, str]
    events: list[str]


def learned(pages: list[bytes], options: LearnOptions) -> Learned:
    bad_pages: list[int] = []
    removals = learn_skipping_bad_pages(
        map(unpacked, pages), options, lambda position, _error: bad_pages.append(position)
    )
    return Learned(packed(removals.to_json()), len(bad_pages))


def extracted(
    html: str, url: str | None, options: Parcel[ConvertOptions], removals: bytes | None
) -> Extracted:
    chosen = _with_removals(options, removals) if removals else options.value
    conversion = convert_page(html, url, chosen)
    with converting(chosen):
        metadata = {key: _writable(fact_of(key, conversion.result, NO_CAPTURE)) for key in METADATA}
    events = [notice.event.value for notice in conversion.notices]
    return Extracted(_writable(conversion.result.content), metadata, events)


def _writable(text: str | None) -> str:
    """datatrove's writers fail on half a surrogate pair, and Parquet's after a first None."""
    return (text or "").encode(errors="replace").decode()


@lru_cache(maxsize=PARCELS_KEPT)
def _with_removals(options: Parcel[ConvertOptions], removals: bytes) -> ConvertOptions:
    return replace(options.value, removals=Removals.from_json(unpacked(removals)))
