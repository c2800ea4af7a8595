"""Every format of file, with the function that gives a page's text in it.

`crawl` and `archive` take each of `SITE_FORMATS`, and `convert` and `get` each of `PAGE_FORMATS`.
A Scrapy project also needs an exporter in `plugin/feeds.py`, named in `plugin/addon.py`.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # the command's help names the formats, and must not wait for the engine
    from .page import OutputPage


class Format(NamedTuple):
    suffix: str
    text_of: Callable[["OutputPage"], str]


class Container(StrEnum):
    """A kind of file that holds the rows of JSON Lines, by its ending."""

    GZIP = ".jsonl.gz"
    ZSTD = ".jsonl.zst"
    PARQUET = ".parquet"


# For a site's pages in one file. A suffix stands for the first format that has it.
SITE_FORMATS = {
    "markdown": Format(".md", lambda page: f"{page.markdown_file().text()}\n"),
    "jsonlines": Format(".jsonl", lambda page: page.values_line()),
    "chunks": Format(".jsonl", lambda page: page.chunk_lines()),
}
_ENDINGS = dict.fromkeys([*(each.suffix for each in SITE_FORMATS.values()), *Container])
SITE_OUTPUTS = f"a folder, - for standard output, or a file that ends in {', '.join(_ENDINGS)}"
# For `convert --format`, which writes a page's bare content.
PAGE_FORMATS = {
    "markdown": Format(".md", lambda page: f"{page.result.content}\n"),
    "text": Format(".txt", lambda page: f"{page.result.text}\n"),
    "json": Format(".json", lambda page: page.result_line()),
}


def format_named_by(suffix: str, formats: dict[str, Format]) -> str | None:
    return next((name for name, each in formats.items() if each.suffix == suffix.lower()), None)


def container_named_by(file_name: str) -> Container | None:
    return next((each for each in Container if file_name.lower().endswith(each)), None)
