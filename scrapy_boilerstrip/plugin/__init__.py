"""The Scrapy components. `Addon` enables them all."""

from typing import TYPE_CHECKING, Any

from ..base.lazy_names import load_name

if TYPE_CHECKING:
    from .addon import Addon
    from .crawler.spider import SiteSpider
    from .extension import BoilerstripExtension
    from .feeds import ChunksExporter, MarkdownExporter, MarkdownFolderStorage, ParquetExporter
    from .items import MarkdownItem, markdown_of
    from .middlewares import HoldMiddleware, LearnMiddleware
    from .pipeline import MarkdownPipeline

__all__ = [
    "Addon",
    "BoilerstripExtension",
    "ChunksExporter",
    "HoldMiddleware",
    "LearnMiddleware",
    "MarkdownExporter",
    "MarkdownFolderStorage",
    "MarkdownItem",
    "MarkdownPipeline",
    "ParquetExporter",
    "SiteSpider",
    "markdown_of",
]

# `archive` reads its settings with this package, and need not wait for Scrapy to load.
_HOMES = {
    ".addon": "Addon",
    ".crawler.spider": "SiteSpider",
    ".extension": "BoilerstripExtension",
    ".feeds": "ChunksExporter MarkdownExporter MarkdownFolderStorage ParquetExporter",
    ".items": "MarkdownItem markdown_of",
    ".middlewares": "HoldMiddleware LearnMiddleware",
    ".pipeline": "MarkdownPipeline",
}


def __getattr__(name: str) -> Any:
    return load_name(__name__, name, _HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
