"""A page as a Markdown file: its Markdown under YAML front matter."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from ..base.capture import NO_CAPTURE, Capture
from ..base.identity import content_digest
from ..engine.result import ConvertResult, basis_of
from .document_links import with_absolute_links
from .fields import DATASET_FIELDS, OPTIONAL_FIELDS, description_of, fact_of
from .links import anchor_table

# What YAML cannot hold bare, and what a Markdown reader without front matter would act on.
_UNSAFE = re.compile(r"[<`\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=\])\(")


@dataclass(frozen=True)
class MarkdownFile:
    url: str
    markdown: str
    title: str | None = None
    lang: str | None = None
    description: str | None = None
    canonical_url: str | None = None
    metadata: Mapping[str, object] = field(default_factory=dict)  # more for the front matter
    aliases: tuple[str, ...] = ()  # URLs that redirect to it
    anchors: str = ""  # see `anchor_table`
    site_name: str | None = None
    pages: str = ""  # for each page of a PDF, how many blocks come before it
    verbatim_kind: str = ""  # that of a document whose own text is `markdown`

    @classmethod
    def of(
        cls, result: ConvertResult, fields: Iterable[str], capture: Capture = NO_CAPTURE
    ) -> Self:
        return cls(
            result.url or "",
            result.content,
            result.title,
            result.lang,
            description_of(result),
            result.canonical_url,
            front_matter_facts(result, fields, capture),
            anchors=anchor_table(result),
            site_name=result.site_name,
            pages=" ".join(map(str, basis_of(result).pages)),
            verbatim_kind=basis_of(result).verbatim_kind,
        )

    @property
    def digest(self) -> str:
        return content_digest(self.url, self.title, self.markdown)

    def text(self) -> str:
        return f"{self.front_matter()}\n{self.markdown}\n"

    def text_for_mirror(self) -> str:
        """A document's relative links would lead nowhere from its file."""
        markdown = with_absolute_links(self.markdown, self.verbatim_kind, self.url)
        return replace(self, markdown=markdown).text()

    def front_matter(self) -> str:
        optional = {name: getattr(self, name) for name in ("lang", "description", "canonical_url")}
        fields = {"url": self.url, "title": self.title or ""}
        fields |= {name: value for name, value in {**optional, **self.metadata}.items() if value}
        head = "".join(f"{name}: {_quoted(value)}\n" for name, value in fields.items())
        return f"---\n{head}---\n"


def front_matter_facts(
    result: ConvertResult, fields: Iterable[str], capture: Capture
) -> dict[str, object]:
    """Those of `fields` that front matter has only when they are asked for."""
    asked = (key for key in (*OPTIONAL_FIELDS, *DATASET_FIELDS) if key in fields)
    return {key: fact_of(key, result, capture) for key in asked}


def _quoted(value: object) -> str:
    """JSON is YAML too, and a JSON string never reads as a number, a date or a tag."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
