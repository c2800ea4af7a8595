"""Turns a page into all that a writer needs. That takes time, which a worker can spend."""

from dataclasses import dataclass
from typing import NamedTuple

from ..base.capture import Capture
from ..engine.result import ConvertResult
from .fields import Fields
from .formats import SITE_FORMATS
from .markdown_files import MarkdownFile
from .page import OutputPage


class EncodedPage(NamedTuple):
    result: ConvertResult  # with no more than what tells it from other pages
    data: bytes  # its text in a file's format; for a folder, its chunks
    markdown_file: MarkdownFile | None  # for a folder


@dataclass(frozen=True)
class Encoder:
    fields: Fields
    format_name: str | None  # None for a folder without chunks
    is_for_folder: bool

    def __call__(self, result: ConvertResult, capture: Capture) -> EncodedPage:
        page = OutputPage(result, self.fields, capture)
        bare = ConvertResult(
            result.content,
            result.title,
            canonical_url=result.canonical_url,
            html=result.html,
            url=result.url,
        )
        data = encoded(page, self.format_name) if self.format_name else b""
        return EncodedPage(bare, data, page.markdown_file() if self.is_for_folder else None)


def encoded(page: OutputPage, format_name: str) -> bytes:
    return SITE_FORMATS[format_name].text_of(page).encode(errors="replace")
