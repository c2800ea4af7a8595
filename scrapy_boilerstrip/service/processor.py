"""One configured, thread-safe object over `convert`."""

import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Self, Unpack

from .. import checks
from ..content.scorer import Scorer
from ..conversion import Conversion, convert_page
from ..deadline import time_limit
from ..errors import BoilerstripError, ClosedError, EncodingError, LimitError, PageTimeoutError
from ..notices import Event
from ..options import ConvertOptions, given_or_default
from ..page.page import Page
from ..page.resources import LinkResource, resources
from ..page.source import PageInput, PageOrPair, detach, read, url_of
from ..result import ConvertResult, basis_of, result_json
from .audit import AuditEntry, AuditSink, FanOutSink
from .batch import BatchResult, Outcome, outcomes
from .cache import ResultCache, cache_key
from .interfaces import Call
from .statistics import Counts, Statistics, StatsCollector
from .workers import WorkerPool

_REFUSALS = {
    PageTimeoutError: Event.TIMEOUT,
    LimitError: Event.LIMIT,
    EncodingError: Event.ENCODING,
}
_ROUTINE = (Event.SCRIPT, Event.HANDLER, Event.UNSAFE_URL)


class Processor:
    """An `Extractor` and a `StatsProvider`. `cache_bytes=0` turns its cache off."""

    def __init__(
        self,
        options: ConvertOptions | None = None,
        *,
        scorer: Scorer | None = None,
        audit_sink: AuditSink | None = None,
        stats: StatsCollector | None = None,
        cache_bytes: int = 64 * 1024 * 1024,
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
        return self._convert(page, call.get("url"), self._options_for(call), None).result

    def extract_text(self, page: PageInput, **call: Unpack[Call]) -> str:
        return self.extract(page, **call).text

    def extract_markdown(self, page: PageInput, **call: Unpack[Call]) -> str:
        return self.extract(page, **call).content

    def extract_json(self, page: PageInput, **call: Unpack[Call]) -> str:
        return result_json(self.extract(page, **call))

    def extract_links(self, page: PageInput, **call: Unpack[Call]) -> list[LinkResource]:
        """Every resource of the whole page, not only of its content."""
        options, url = self._options_for(call), call.get("url")
        with (
            self._reporting(page, url),
            time_limit(options.timeout),
            Page(read(page, url, options), options.max_depth) as parsed,
        ):
            return resources(parsed)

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

        def convert(page: PageInput, url: str | None, pool: WorkerPool | None) -> ConvertResult:
            return self._convert(page, url_of(page, url) or call.get("url"), options, pool).result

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
        self, page: PageInput, url: str | None, options: ConvertOptions, pool: WorkerPool | None
    ) -> Conversion:
        self._check_open()
        start = perf_counter()
        with self._reporting(page, url):
            conversion = self._convert_uncounted(page, url, options, pool)
        self._count(conversion, options, perf_counter() - start)
        return conversion

    def _count(self, conversion: Conversion, options: ConvertOptions, seconds: float) -> None:
        self._counts.add(
            "pages_converted",
            f"pages_converted/{'with' if options.removals else 'without'}_removals",
            *(f"warnings/{event}" for event, _ in conversion.notices if event not in _ROUTINE),
            bytes_in=conversion.page_bytes,
            bytes_out=len(conversion.result.content.encode(errors="replace")),
            convert_seconds=seconds,
        )
        for event, message in conversion.notices if self._audit else ():
            self._write(
                AuditEntry(
                    event=event.value,
                    level="info" if event in _ROUTINE else "warning",
                    message=message,
                    url=conversion.result.url,
                    details={"page_bytes": conversion.page_bytes},
                )
            )

    def _convert_uncounted(
        self, page: PageInput, url: str | None, options: ConvertOptions, pool: WorkerPool | None
    ) -> Conversion:
        how = (options, self._scorer, self._audit is not None)
        if self._cache is None and pool is None:
            return convert_page(page, url, *how)
        data, url = detach(page, url, options)
        key = None if self._cache is None else cache_key(data, url, options)
        if self._cache is not None and key is not None:
            found = self._cache.get(key)
            self._counts.add("cache/misses" if found is None else "cache/hits")
            if found is not None:
                return found
        if pool is not None:
            conversion = pool.run(convert_page, data, url, *how, timeout=options.timeout)
            basis_of(conversion.result).renderer = options.renderer
        else:
            conversion = convert_page(data if isinstance(page, Path) else page, url, *how)
        if self._cache is not None and key is not None:
            self._cache.put(key, conversion)
        return conversion

    @contextmanager
    def _reporting(self, page: PageInput, url: str | None) -> Iterator[None]:
        try:
            yield
        except BoilerstripError as error:
            self._counts.add("errors")
            if event := next((e for kind, e in _REFUSALS.items() if isinstance(error, kind)), None):
                self._write(
                    AuditEntry(
                        event=event.value,
                        level="error",
                        message=str(error),
                        url=url_of(page, url),
                        details={"error": type(error).__name__},
                    )
                )
            raise

    def _write(self, entry: AuditEntry) -> None:
        if self._audit is not None:
            self._audit.write(entry)


def convert_many(
    pages: Iterable[PageOrPair], options: ConvertOptions | None = None, *, workers: int = 0
) -> list[ConvertResult]:
    """Convert pages in order. The first bad one raises, with its position counted from 0."""
    results = []
    with closing(each_outcome(pages, given_or_default(options, ConvertOptions), workers)) as done:
        for position, outcome in enumerate(done):
            if isinstance(outcome, BoilerstripError):
                raise outcome.at(f"page {position}") from outcome
            assert outcome is not None
            results.append(outcome)
    return results


def each_outcome(
    pages: Iterable[PageOrPair], options: ConvertOptions, workers: int
) -> Generator[Outcome, None, None]:
    processor = Processor(cache_bytes=0)
    return outcomes(
        lambda page, url, pool: processor._convert(page, url, options, pool).result, pages, workers
    )
