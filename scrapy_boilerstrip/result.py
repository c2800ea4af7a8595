"""What a conversion gives."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, Self

from .chunking.chunks import Chunk, chunks_of
from .cleanhtml import reading
from .cleanhtml.inline import escape_html
from .metadata.clues import Clues
from .metadata.reading import Metadata
from .page.resources import LinkResource
from .renderers import Renderer, find_renderer

METADATA_FIELDS = ("headline", "author", "published", "modified", "site_name", "json_ld")


@dataclass
class Basis:
    """What a result keeps of its page, to work out chunks and metadata when they are asked for."""

    clues: Clues = field(default_factory=Clues)
    anchors: list[list[str]] = field(default_factory=list)  # of each heading in the clean HTML
    renderer: str | Renderer = "markdownify"

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's own renderer may not be picklable, so a pickled result forgets it."""
        names = (self.renderer,) if isinstance(self.renderer, str) else ()
        return Basis, (self.clues, self.anchors, *names)

    def __deepcopy__(self, _memo: object) -> Self:
        return self


class _ReadOnDemand:
    """The default of a field that is read from the page's clues, unless a value was given."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __set__(self, result: "ConvertResult", value: object) -> None:
        if value is not self:
            vars(result)[self._name] = value

    def __get__(self, result: "ConvertResult | None", _owner: type) -> Any:
        if result is None:
            return self
        if self._name not in vars(result):
            vars(result)[self._name] = getattr(result._metadata, self._name)
        return vars(result)[self._name]


def _on_demand() -> Any:
    return _ReadOnDemand()


@dataclass(frozen=True)
class ConvertResult:
    """All from `headline` on is computed when it is first read."""

    content: str = ""
    title: str | None = None
    lang: str | None = None
    canonical_url: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    html: str = field(default="", repr=False)
    url: str | None = None
    headline: str | None = _on_demand()
    author: str | None = _on_demand()
    published: str | None = _on_demand()
    modified: str | None = _on_demand()
    site_name: str | None = _on_demand()
    json_ld: list[dict[str, Any]] = _on_demand()  # noqa: RUF009

    @cached_property
    def content_hash(self) -> str:
        return sha256(self.content.encode(errors="replace")).hexdigest()

    @cached_property
    def text(self) -> str:
        return reading.plain_text(self.html)

    @cached_property
    def word_count(self) -> int:
        return reading.count_words(self.text)

    @cached_property
    def links(self) -> list[LinkResource]:
        return reading.links_in(self.html)

    @cached_property
    def images(self) -> list[LinkResource]:
        return reading.images_in(self.html)

    def chunks(
        self, max_size: int = 1500, *, size: Callable[[str], int] = len, overlap: int = 0
    ) -> list[Chunk]:
        """The content in pieces for search and RAG; `size` measures both limits."""
        basis = basis_of(self)
        # A result that was made by hand, as in a test's fake, has only its Markdown.
        paragraphs = (
            f"<p>{escape_html(' '.join(p.split()))}</p>" for p in self.content.split("\n\n")
        )
        html = self.html or "\n".join(paragraphs)
        render = find_renderer(basis.renderer)
        return chunks_of(html, basis.anchors, self.url, render, size, max_size, overlap)

    @cached_property
    def _metadata(self) -> Metadata:
        return Metadata(
            basis_of(self).clues, self.meta, self.title or "", self.url or "", self.lang
        )


def basis_of(result: ConvertResult) -> Basis:
    """It is no field, so that `asdict` and comparisons do not see it."""
    basis: Basis = vars(result).setdefault("_basis", Basis())
    return basis


def result_json(result: ConvertResult) -> str:
    computed = {
        "content_hash": result.content_hash,
        "text": result.text,
        "word_count": result.word_count,
        "links": [asdict(link) for link in result.links],
        "images": [asdict(image) for image in result.images],
    }
    return json.dumps(asdict(result) | computed, ensure_ascii=False)


def chunk_lines(result: ConvertResult, chunks: list[Chunk]) -> str:
    """JSON Lines: each chunk with the facts about its page."""
    names = ("title", "lang", "canonical_url", *METADATA_FIELDS[:-1], "content_hash")
    page = {"page_url": result.url} | {name: getattr(result, name) for name in names}
    return "".join(f"{json.dumps(vars(chunk) | page, ensure_ascii=False)}\n" for chunk in chunks)
