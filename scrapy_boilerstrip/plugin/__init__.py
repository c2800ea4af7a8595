"""The Scrapy components. `Addon` enables them all."""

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
