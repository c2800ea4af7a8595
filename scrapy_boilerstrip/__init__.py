"""Learns a site's boilerplate, strips it from every page, and writes clean Markdown."""

import sys
from typing import TYPE_CHECKING, Any

from .base.earlier_names import EarlierNames
from .base.lazy_names import load_name

if TYPE_CHECKING:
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
    from .engine.documents.conversion import convert_document
    from .engine.markdown.converter import MarkdownConverter
    from .engine.page.resources import LinkResource
    from .engine.result import ConvertResult
    from .learning.learner import learn
    from .plugin import Addon, MarkdownItem, markdown_of
    from .retrieval.mirror_pages import read_mirror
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
    "convert_document",
    "convert_many",
    "convert_sites",
    "learn",
    "markdown_of",
    "read_mirror",
]

# Each name is imported when it is first used. So the command starts quickly, and the library does
# not import Scrapy unless the plugin is asked for.
_HOMES = {
    ".base.errors": (
        "BoilerstripError ClosedError ConversionError EncodingError LimitError OptionError "
        "PageError PageTimeoutError PageTooDeepError PageTooLargeError RemovalsError "
        "TooFewPagesError"
    ),
    ".base.options": "ConvertOptions LearnOptions",
    ".base.removals": "Removals",
    ".engine.chunking.chunks": "Chunk",
    ".engine.content.nodes": "ContentNode",
    ".engine.content.scorer": "Scorer TextDensityScorer",
    ".engine.conversion": "convert",
    ".engine.documents.conversion": "convert_document",
    ".engine.markdown.converter": "MarkdownConverter",
    ".engine.page.resources": "LinkResource",
    ".engine.result": "ConvertResult",
    ".learning.learner": "learn",
    ".plugin": "Addon MarkdownItem markdown_of",
    ".retrieval.mirror_pages": "read_mirror",
    ".service.audit": (
        "AuditEntry AuditSink FanOutSink FilterSink JsonLinesSink LoggingSink QueueSink"
    ),
    ".service.batch": "BatchResult convert_many",
    ".service.processor": "Extractor Processor StatsProvider",
    ".service.statistics": "Statistics",
    ".sites.stream": "convert_sites",
}

sys.meta_path.append(EarlierNames())


def __getattr__(name: str) -> Any:
    return load_name(__name__, name, _HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
