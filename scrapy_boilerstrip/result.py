"""What a conversion gives."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property

from .cleanhtml import reading
from .page.resources import LinkResource


@dataclass(frozen=True)
class ConvertResult:
    """`text`, `word_count`, `links` and `images` are computed when first read."""

    content: str = ""
    title: str | None = None
    lang: str | None = None
    canonical_url: str | None = None
    meta: dict[str, str] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    html: str = field(default="", repr=False)
    url: str | None = None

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


def result_json(result: ConvertResult) -> str:
    computed = {
        "text": result.text,
        "word_count": result.word_count,
        "links": [asdict(link) for link in result.links],
        "images": [asdict(image) for image in result.images],
    }
    return json.dumps(asdict(result) | computed, ensure_ascii=False)
