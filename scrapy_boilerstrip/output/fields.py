"""The facts of a page that an item or a line of JSON can have, and the names that they go by."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from operator import attrgetter
from typing import Any

from ..base import checks
from ..base.capture import NO_CAPTURE, Capture
from ..base.files import json_lines
from ..engine.chunking.chunks import Chunk
from ..engine.result import METADATA_FIELDS, ConvertResult
from .language import detected_lang

DEFAULT_FIELDS = ("markdown", "url", "title", "lang", "canonical_url")
# Those that go into front matter too, if they are asked for.
OPTIONAL_FIELDS = (*METADATA_FIELDS, "content_hash")
# Those that go into front matter and onto each chunk, if they are asked for.
DATASET_FIELDS = (*Capture._fields, "detected_lang")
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
    "detected_lang": detected_lang,
}
FIELDS = (*_VALUES, *Capture._fields, "chunks")


def fact_of(key: str, result: ConvertResult, capture: Capture) -> Any:
    """The value of any field but the chunks."""
    return getattr(capture, key) if key in Capture._fields else _VALUES[key](result)


@dataclass(frozen=True, kw_only=True)
class Fields:
    names: Mapping[str, str] = field(default_factory=dict)  # the user's name for each wanted field
    chunk_size: int = 1500
    chunk_overlap: int = 0
    chunk_measure: Callable[[str], int] = len

    def __post_init__(self) -> None:
        checks.whole_number("chunk_size", self.chunk_size, 1)
        checks.whole_number("chunk_overlap", self.chunk_overlap, 0, self.chunk_size - 1)
        if "detected_lang" in self.names:
            checks.extra("datasets", "py3langid", needed_by="fields: detected_lang")

    def name_of(self, key: str) -> str:
        return self.names.get(key, key)

    def value_of(self, key: str, result: ConvertResult, capture: Capture) -> Any:
        if key == "chunks":
            return [vars(chunk).copy() for chunk in self.chunks_of(result)]
        return fact_of(key, result, capture)

    def chunks_of(self, result: ConvertResult) -> list[Chunk]:
        return result.chunks(self.chunk_size, size=self.chunk_measure, overlap=self.chunk_overlap)

    def chunk_lines(
        self,
        result: ConvertResult,
        chunks: list[Chunk] | None = None,
        capture: Capture = NO_CAPTURE,
    ) -> str:
        """JSON Lines: each chunk with the facts about its page."""
        asked = (key for key in DATASET_FIELDS if key in self.names)
        keys = (key for key in (*_ON_EACH_CHUNK, *asked) if key != "json_ld")
        facts = {key: fact_of(key, result, capture) for key in keys}
        page = {"page_url": result.url} | facts
        return json_lines(vars(chunk) | page for chunk in chunks or self.chunks_of(result))
