"""Every format of file, with the function that gives a page's text in it.

`crawl` and `archive` take each of `SITE_FORMATS`, and `convert` each of `PAGE_FORMATS`. A Scrapy
project also needs an exporter in `plugin/feeds.py`, under a name in `plugin/addon.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..base.files import json_lines
from ..engine.result import ConvertResult, result_json
from .documents import Document
from .fields import Fields


@dataclass
class OutputPage:
    """A converted page, in each of the forms that a format may ask for."""

    result: ConvertResult
    fields: Fields

    def document(self) -> Document:
        return Document.of(self.result, self.fields.names)

    def values(self) -> dict[str, Any]:
        names = self.fields.names
        return {name: self.fields.value_of(key, self.result) for key, name in names.items()}

    def chunk_lines(self) -> str:
        return self.fields.chunk_lines(self.result)


class Format(NamedTuple):
    suffix: str
    text_of: Callable[[OutputPage], str]


# For a site's pages in one file. A suffix stands for the first format that has it.
SITE_FORMATS = {
    "markdown": Format(".md", lambda page: f"{page.document().text()}\n"),
    "jsonlines": Format(".jsonl", lambda page: json_lines([page.values()])),
    "chunks": Format(".jsonl", lambda page: page.chunk_lines()),
}
_FILES = dict.fromkeys(f"a {each.suffix} file" for each in SITE_FORMATS.values())
SITE_OUTPUTS = f"a folder, {' or '.join(_FILES)}"  # for messages
# For `convert --format`, which writes a page's bare content.
PAGE_FORMATS = {
    "markdown": Format(".md", lambda page: f"{page.result.content}\n"),
    "text": Format(".txt", lambda page: f"{page.result.text}\n"),
    "json": Format(".json", lambda page: f"{result_json(page.result)}\n"),
}


def format_named_by(suffix: str, formats: dict[str, Format]) -> str | None:
    return next((name for name, each in formats.items() if each.suffix == suffix.lower()), None)
