"""Learns a site's boilerplate, strips it from every page, and writes clean Markdown."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .base.errors import (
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
from .base.options import ConvertOptions, LearnOptions
from .base.removals import Removals
from .engine.chunking.chunks import Chunk
from .engine.content.nodes import ContentNode
from .engine.content.scorer import Scorer, TextDensityScorer
from .engine.conversion import convert
from .engine.markdown.converter import MarkdownConverter
from .engine.page.resources import LinkResource
from .engine.result import ConvertResult
from .learning.learner import learn
from .service.audit import (
    AuditEntry,
    AuditSink,
    FanOutSink,
    FilterSink,
    JsonLinesSink,
    LoggingSink,
    QueueSink,
)
from .service.batch import BatchResult, convert_many
from .service.processor import Extractor, Processor, StatsProvider
from .service.statistics import Statistics
from .sites.stream import convert_sites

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

# Pickles of earlier releases, as in a paused job, name these modules without their top folder.
for _name, _module in list(sys.modules.items()):
    if _name.startswith((f"{__name__}.base.", f"{__name__}.engine.")):
        sys.modules[f"{__name__}.{_name.split('.', 2)[-1]}"] = _module
sys.modules[f"{__name__}.metadata.reading"] = sys.modules[f"{__name__}.engine.metadata.weighing"]


def __getattr__(name: str) -> Any:
    """The library does not import Scrapy unless the plugin is asked for."""
    if name in ("Addon", "MarkdownItem", "markdown_of"):
        return getattr(import_module(".plugin", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
