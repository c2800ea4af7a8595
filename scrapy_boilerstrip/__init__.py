"""Learns a site's boilerplate, strips it from every page, and writes clean Markdown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .archive.sites import convert_sites
from .chunking.chunks import Chunk
from .content.nodes import ContentNode
from .content.scorer import Scorer, TextDensityScorer
from .conversion import convert
from .errors import (
    BoilerstripError,
    ClosedError,
    ConversionError,
    EncodingError,
    LimitError,
    OptionError,
    PageError,
    PageTimeoutError,
    PageTooDeepError,
    PageTooLargeError,
    RemovalsError,
    TooFewPagesError,
)
from .learning.learner import learn
from .markdown.converter import MarkdownConverter
from .options import ConvertOptions, LearnOptions
from .page.resources import LinkResource
from .removals import Removals
from .result import ConvertResult
from .service.audit import (
    AuditEntry,
    AuditSink,
    FanOutSink,
    FilterSink,
    JsonLinesSink,
    LoggingSink,
    QueueSink,
)
from .service.batch import BatchResult
from .service.interfaces import Extractor, StatsProvider
from .service.processor import Processor, convert_many
from .service.statistics import Statistics

if TYPE_CHECKING:
    from .plugin import Addon, MarkdownItem, markdown_of

__all__ = [
    "Addon",
    "AuditEntry",
    "AuditSink",
    "BatchResult",
    "BoilerstripError",
    "Chunk",
    "ClosedError",
    "ContentNode",
    "ConversionError",
    "ConvertOptions",
    "ConvertResult",
    "EncodingError",
    "Extractor",
    "FanOutSink",
    "FilterSink",
    "JsonLinesSink",
    "LearnOptions",
    "LimitError",
    "LinkResource",
    "LoggingSink",
    "MarkdownConverter",
    "MarkdownItem",
    "OptionError",
    "PageError",
    "PageTimeoutError",
    "PageTooDeepError",
    "PageTooLargeError",
    "Processor",
    "QueueSink",
    "Removals",
    "RemovalsError",
    "Scorer",
    "Statistics",
    "StatsProvider",
    "TextDensityScorer",
    "TooFewPagesError",
    "convert",
    "convert_many",
    "convert_sites",
    "learn",
    "markdown_of",
]


def __getattr__(name: str) -> Any:
    """The library does not import Scrapy unless the plugin is asked for."""
    if name in ("Addon", "MarkdownItem", "markdown_of"):
        return getattr(import_module(".plugin", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
