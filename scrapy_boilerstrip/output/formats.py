"""Every format of file, with the function that gives a page's text in it.

`crawl` and `archive` take each of `SITE_FORMATS`, and `convert` and `get` each of `PAGE_FORMATS`.
A Scrapy project also needs an exporter in `plugin/feeds.py`, named in `plugin/addon.py`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # the command's help names the formats, and must not wait for the engine
    from .page import OutputPage


class Format(NamedTuple):
    suffix: str
    text_of: Callable[["OutputPage"], str]


# For a site's pages in one file. A suffix stands for the first format that has it.
SITE_FORMATS = {
    "markdown": Format(".md", lambda page: f"{page.markdown_file().text()}\n"),
    "jsonlines": Format(".jsonl", lambda page: page.values_line()),
    "chunks": Format(".jsonl", lambda page: page.chunk_lines()),
}
_FILES = dict.fromkeys(f"a {each.suffix} file" for each in SITE_FORMATS.values())
SITE_OUTPUTS = f"a folder, {' or '.join(_FILES)}"  # for messages
# For `convert --format`, which writes a page's bare content.
PAGE_FORMATS = {
    "markdown": Format(".md", lambda page: f"{page.result.content}\n"),
    "text": Format(".txt", lambda page: f"{page.result.text}\n"),
    "json": Format(".json", lambda page: page.result_line()),
}


def format_named_by(suffix: str, formats: dict[str, Format]) -> str | None:
    return next((name for name, each in formats.items() if each.suffix == suffix.lower()), None)
