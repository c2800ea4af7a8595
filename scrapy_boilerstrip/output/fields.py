"""The facts of a page that an item or a line of JSON can have, and the names that they go by."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from typing import Any

from ..base import checks
from ..base.files import json_lines
from ..engine.chunking.chunks import Chunk
from ..engine.result import METADATA_FIELDS, ConvertResult

DEFAULT_FIELDS = ("markdown", "url", "title", "lang", "canonical_url")
# Those that go into front matter too, if they are asked for.
OPTIONAL_FIELDS = (*METADATA_FIELDS, "content_hash")
_ON_EACH_CHUNK = ("title", "lang", "canonical_url", *OPTIONAL_FIELDS)


def description_of(result: ConvertResult) -> str | None:
    return result.meta.get("description") or result.meta.get("og:description")


# Lists and maps are copied, since several items may share one result.
_VALUES: dict[str, Callable[[ConvertResult], Any]] = {
    **{name: attrgetter(name) for name in (*DEFAULT_FIELDS, "text", "html", "word_count")},
    **{name: attrgetter(name) for name in OPTIONAL_FIELDS},
    "markdown": attrgetter("content"),
    "json_ld": lambda result: copy.deepcopy(result.json_ld),
    "description": description_of,
    "meta": lambda result: dict(result.meta),
    "link": lambda result: dict(result.link),
    "warnings": lambda result: list(result.warnings),
    "links": lambda result: [asdict(link) for link in result.links],
    "images": lambda result: [asdict(image) for image in result.images],
}
FIELDS = (*_VALUES, "chunks")


@dataclass(frozen=True, kw_only=True)
class Fields:
    names: Mapping[str, str] = field(default_factory=dict)  # the user's name for each wanted field
    chunk_size: int = 1500
    chunk_overlap: int = 0
    chunk_measure: Callable[[str], int] = len

    def __post_init__(self) -> None:
        checks.whole_number("chunk_size", self.chunk_size, 1)
        checks.whole_number("chunk_overlap", self.chunk_overlap, 0, self.chunk_size - 1)

    def name_of(self, key: str) -> str:
        return self.names.get(key, key)

    def value_of(self, key: str, result: ConvertResult) -> Any:
        if key == "chunks":
            return [vars(chunk).copy() for chunk in self.chunks_of(result)]
        return _VALUES[key](result)

    def chunks_of(self, result: ConvertResult) -> list[Chunk]:
        return result.chunks(self.chunk_size, size=self.chunk_measure, overlap=self.chunk_overlap)

    def chunk_lines(self, result: ConvertResult, chunks: list[Chunk] | None = None) -> str:
        """JSON Lines: each chunk with the facts about its page."""
        facts = {name: getattr(result, name) for name in _ON_EACH_CHUNK if name != "json_ld"}
        page = {"page_url": result.url} | facts
        return json_lines(vars(chunk) | page for chunk in chunks or self.chunks_of(result))
