"""`ConvertResult`: a page's Markdown, with its metadata and its chunks."""

import json
from collections.abc import Callable, Sequence
from dataclasses import InitVar, asdict, dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, ClassVar, Self

from ..base.identity import content_digest
from ..base.options import Renderer, find_renderer
from .chunking.chunks import Chunk, Places, chunks_of
from .chunking.packing import Packer
from .cleanhtml.inline import escape_html
from .cleanhtml.plain_text import IMAGE, LINK, count_words, plain_text, resources_in
from .metadata.clues import Clues
from .metadata.weighing import Metadata
from .page import one_line
from .page.resources import LinkResource

METADATA_FIELDS = ("headline", "author", "published", "modified", "site_name", "json_ld")


@dataclass
class Basis:
    """What a result keeps of its page, to work out chunks and metadata when they are asked for."""

    clues: Clues = field(default_factory=Clues)
    anchors: list[list[str]] = field(default_factory=list)  # of each heading in the clean HTML
    renderer: str | Renderer = "markdownify"
    captions: Sequence[tuple[str, bool]] = ()  # each as clean HTML, and whether it stands above
    pages: Sequence[int] = ()  # for each page of a PDF, how many blocks come before it
    verbatim_kind: str = ""  # that of a document whose own text is the content

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's own renderer may not be picklable, so a pickled result forgets it."""
        renderer = self.renderer if isinstance(self.renderer, str) else Basis.renderer
        captions = list(map(tuple, self.captions))
        return Basis, (self.clues, self.anchors, renderer, captions, self.pages, self.verbatim_kind)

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


_on_demand: Callable[[], Any] = _ReadOnDemand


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
    # `replace` passes an InitVar on, while `asdict` and comparisons leave it out.
    _basis: InitVar[Any] = None

    def __init_subclass__(cls, **options: Any) -> None:
        """A user's subclass takes no `_basis`, which its own `__post_init__` would not expect."""
        super().__init_subclass__(**options)
        cls.__annotations__["_basis"] = ClassVar

    def __post_init__(self, _basis: Basis | None = None) -> None:  # noqa: RUF033
        object.__setattr__(self, "_basis", _basis)

    @cached_property
    def content_hash(self) -> str:
        return sha256(self.content.encode(errors="replace")).hexdigest()

    @cached_property
    def text(self) -> str:
        return plain_text(self.html)

    @cached_property
    def word_count(self) -> int:
        return count_words(self.text)

    @cached_property
    def links(self) -> list[LinkResource]:
        return resources_in(LINK, self.html, "link")

    @cached_property
    def images(self) -> list[LinkResource]:
        return resources_in(IMAGE, self.html, "image")

    def chunks(
        self, max_size: int = 1500, *, size: Callable[[str], int] = len, overlap: int = 0
    ) -> list[Chunk]:
        """The content in pieces for search and RAG; `size` measures both limits."""
        basis = basis_of(self)
        html = self.html or self._html_of_markdown()
        packer = Packer(find_renderer(basis.renderer), size, max_size, overlap)
        places = Places(self.url, self.title, basis.anchors, basis.pages)
        return chunks_of(html, dict(basis.captions), places, packer)

    @cached_property
    def _metadata(self) -> Metadata:
        clues = basis_of(self).clues
        return Metadata(clues, self.meta, self.title or "", self.url or "", self.lang, self.html)

    def _html_of_markdown(self) -> str:
        """A result that was made by hand, as in a test's fake, has only its Markdown."""
        paragraphs = map(one_line, self.content.split("\n\n"))
        return "\n".join(f"<p>{escape_html(paragraph)}</p>" for paragraph in paragraphs)


def basis_of(result: ConvertResult) -> Basis:
    """A result that was made by hand, or pickled by the first release, has none."""
    return vars(result).get("_basis") or Basis()


def result_json(result: ConvertResult) -> str:
    return json.dumps(result_values(result), ensure_ascii=False)


def result_values(result: ConvertResult) -> dict[str, Any]:
    computed = {
        "content_hash": result.content_hash,
        "text": result.text,
        "word_count": result.word_count,
        "links": [asdict(link) for link in result.links],
        "images": [asdict(image) for image in result.images],
    }
    return asdict(result) | computed


def digest_of(result: ConvertResult) -> str:
    return content_digest(result.url or "", result.title, result.content)
