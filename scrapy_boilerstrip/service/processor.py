"""The Processor: `convert` as a thread-safe object with options, a cache, counts and an audit."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Protocol, Self, TypedDict, Unpack, runtime_checkable

from ..base import checks
from ..base.errors import BoilerstripError, ClosedError, Event, Notice, event_of
from ..base.options import MIB, ConvertOptions, given_or_default
from ..engine.content.scorer import Scorer
from ..engine.conversion import Conversion
from ..engine.documents.kinds import Document
from ..engine.limits import time_limit
from ..engine.page.resources import LinkResource, resources
from ..engine.page.source import PageInput, PageOrPair, detach, read, url_of
from ..engine.result import ConvertResult, result_json
from .audit import AuditEntry, AuditSink, FanOutSink, Level
from .batch import BatchResult, outcomes
from .result_cache import ResultCache, cache_key
from .statistics import Counts, Statistics, StatsCollector
from .workers import Runner

_ROUTINE = (Event.SCRIPT, Event.HANDLER, Event.UNSAFE_URL)


class Call(TypedDict, total=False):
    """The page's URL, and what replaces the configured values for one call."""

    url: str | None
    timeout: float | None
    options: ConvertOptions | None


@runtime_checkable
class Extractor(Protocol):
    """A narrow interface for a service to depend on, and for its tests to fake."""

    def extract(self, page: PageInput, **call: Unpack[Call]) -> ConvertResult: ...
    def extract_text(self, page: PageInput, **call: Unpack[Call]) -> str: ...
    def extract_markdown(self, page: PageInput, **call: Unpack[Call]) -> str: ...
    def extract_json(self, page: PageInput, **call: Unpack[Call]) -> str: ...
    def extract_links(self, page: PageInput, **call: Unpack[Call]) -> list[LinkResource]: ...
    def extract_batch(
        self,
        pages: Iterable[PageOrPair],
        *,
        cancel: threading.Event | None = None,
        workers: int = 0,
        **call: Unpack[Call],
    ) -> BatchResult: ...
    def close(self) -> None: ...


@runtime_checkable
class StatsProvider(Protocol):
    def get_statistics(self) -> Statistics: ...
    def clear_cache(self) -> None: ...
    def reset_statistics(self) -> None: ...


class Processor:
    """An `Extractor` and a `StatsProvider`. `cache_bytes=0` turns its cache off."""

    def __init__(
        self,
        options: ConvertOptions | None = None,
        *,
        scorer: Scorer | None = None,
        audit_sink: AuditSink | None = None,
        stats: StatsCollector | None = None,
        cache_bytes: int = 64 * MIB,
        cache_seconds: float = 3600.0,
    ) -> None:
        self._options = given_or_default(options, ConvertOptions)
        if scorer is not None:
            checks.implements("scorer", scorer, Scorer)
        if stats is not None:
            checks.implements("stats", stats, StatsCollector)
        checks.whole_number("cache_bytes", cache_bytes, 0)
        checks.seconds("cache_seconds", cache_seconds)
        self._scorer = scorer
        self._audit = None if audit_sink is None else FanOutSink(audit_sink)
        self._counts = Counts(stats)
        self._cache = ResultCache(cache_bytes, cache_seconds) if cache_bytes else None
        self._closed = threading.Lock()  # taken once, by whichever thread closes first

    def __enter__(self) -> Self:
        self._check_open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def extract(self, page: PageInput, **call: Unpack[Call]) -> ConvertResult:
        return self._convert(page, call.get("url"), self._options_for(call), Runner()).result

    def extract_text(self, page: PageInput, **call: Unpack[Call]) -> str:
        return self.extract(page, **call).text

    def extract_markdown(self, page: PageInput, **call: Unpack[Call]) -> str:
        return self.extract(page, **call).content

    def extract_json(self, page: PageInput, **call: Unpack[Call]) -> str:
        return result_json(self.extract(page, **call))

    def extract_links(self, page: PageInput, **call: Unpack[Call]) -> list[LinkResource]:
        """Every resource of the whole page, not only of its content."""
        options, url = self._options_for(call), call.get("url")
        with self._reporting(page, url), time_limit(options.timeout):
            return resources(read(page, url, options), options.max_depth)

    def extract_batch(
        self,
        pages: Iterable[PageOrPair],
        *,
        cancel: threading.Event | None = None,
        workers: int = 0,
        **call: Unpack[Call],
    ) -> BatchResult:
        """`timeout` holds for each page; `url` serves those that come without their own."""
        options = self._options_for(call)

        def convert(page: PageInput, url: str | None, runner: Runner) -> ConvertResult:
            return self._convert(page, url_of(page, url) or call.get("url"), options, runner).result

        done = list(outcomes(convert, pages, workers, cancel))
        return BatchResult(
            [outcome if isinstance(outcome, ConvertResult) else None for outcome in done],
            [outcome if isinstance(outcome, BoilerstripError) else None for outcome in done],
        )

    def get_statistics(self) -> Statistics:
        return self._counts.statistics()

    def reset_statistics(self) -> None:
        self._counts.reset()

    def clear_cache(self) -> None:
        if self._cache is not None:
            self._cache.clear()

    def close(self) -> None:
        """Also closes the audit sink. Closing twice is harmless."""
        if self._closed.acquire(blocking=False):
            self.clear_cache()
            if self._audit is not None:
                self._audit.close()

    def _check_open(self) -> None:
        if self._closed.locked():
            raise ClosedError("the Processor is closed")

    def _options_for(self, call: Call) -> ConvertOptions:
        self._check_open()
        if unknown := call.keys() - Call.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        options = given_or_default(call.get("options") or self._options, ConvertOptions)
        timeout = call.get("timeout")
        return options if timeout is None else replace(options, timeout=timeout)

    def _convert(
        self, page: PageInput | Document, url: str | None, options: ConvertOptions, runner: Runner
    ) -> Conversion:
        self._check_open()
        start = perf_counter()
        with self._reporting(page, url):
            conversion = self._convert_uncounted(page, url, options, runner)
        self._count(conversion, options, perf_counter() - start)
        return conversion

    def _count(self, conversion: Conversion, options: ConvertOptions, seconds: float) -> None:
        count = self._counts.add
        count("pages_converted")
        count(f"pages_converted/{'with' if options.removals else 'without'}_removals")
        count("bytes_in", conversion.page_bytes)
        count("bytes_out", len(conversion.result.content.encode(errors="replace")))
        count("convert_seconds", seconds)
        for event in {event for event, _ in conversion.notices}.difference(_ROUTINE):
            count(f"warnings/{event}")
        for notice in conversion.notices:
            level: Level = "info" if notice.event in _ROUTINE else "warning"
            self._write(notice, level, conversion.result.url, page_bytes=conversion.page_bytes)

    def _convert_uncounted(
        self, page: PageInput | Document, url: str | None, options: ConvertOptions, runner: Runner
    ) -> Conversion:
        convert = partial(runner.convert, scorer=self._scorer, audits=self._audit is not None)
        if self._cache is None or isinstance(page, Document):
            return convert(page, url, options)
        data, url = detach(page, url, options)
        if isinstance(page, Path):
            page = data  # a pipe can be read only once
        key = cache_key(data, url, options)
        if key is None:
            return convert(page, url, options)
        conversion = self._cache.get(key)
        self._counts.add("cache/misses" if conversion is None else "cache/hits")
        if conversion is None:
            conversion = convert(page, url, options)
            self._cache.put(key, conversion)
        return conversion

    @contextmanager
    def _reporting(self, page: object, url: str | None) -> Iterator[None]:
        try:
            yield
        except BoilerstripError as error:
            self._counts.add("errors")
            if event := event_of(error):
                notice = Notice(event, str(error))
                self._write(notice, "error", url_of(page, url), error=type(error).__name__)
            raise

    def _write(self, notice: Notice, level: Level, url: str | None, **details: object) -> None:
        if self._audit is not None:
            event, text = notice.event.value, notice.message
            entry = AuditEntry(event=event, level=level, message=text, url=url, details=details)
            self._audit.write(entry)
