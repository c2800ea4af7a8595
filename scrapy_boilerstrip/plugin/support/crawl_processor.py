"""The Processor of a crawl: options that differ by site and request, workers and reports."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from functools import partial

from scrapy.http import TextResponse

from ...base import checks
from ...base.errors import BoilerstripError, Event, Notice, OptionError
from ...base.file_names import file_names
from ...base.files import write_atomically
from ...base.identity import url_key
from ...base.options import ConvertOptions
from ...engine.conversion import Conversion
from ...output.report.explanation import explain
from ...service.processor import Processor
from ...service.statistics import StatsCollector
from ...service.workers import runner_for
from ...sites.site import Record, Site
from ..settings import Config
from .responses import DocumentResponse
from .scrapy_compat import outcome_of

logger = logging.getLogger(__name__)

_MOST_REPORTS = 300  # in all, for the sake of a broad crawl
_OPTION_NAMES = frozenset(option.name for option in fields(ConvertOptions))


class CrawlProcessor(Processor):
    def __init__(self, config: Config, stats: StatsCollector | None) -> None:
        super().__init__(
            config.convert,
            scorer=config.scorer,
            audit_sink=config.audit_sink,
            stats=stats,
            cache_bytes=0,
        )
        self.config = config
        self.counts = self._counts
        self.runner = runner_for(config.crawl.workers)
        self._document_thread = ThreadPoolExecutor(1, thread_name_prefix="boilerstrip-documents")
        self._reports_left = _MOST_REPORTS

    async def convert(self, response: TextResponse, site: Site) -> Conversion:
        self.counts.add("cache/misses" if site.removals is None else "cache/hits")
        options = self.options_for(response, site)
        return await self._run(self._convert, response, options)

    async def trial(self, response: TextResponse, options: ConvertOptions) -> Conversion:
        """A conversion that is not counted, unless `count` is called with it."""
        return await self._run(self._convert_uncounted, response, options)

    async def _run(
        self, convert: Callable[..., Conversion], response: TextResponse, options: ConvertOptions
    ) -> Conversion:
        if not isinstance(response, DocumentResponse):
            job = partial(convert, response, None, options, self.runner)
            return await outcome_of(self.runner.submit(job))
        job = partial(convert, response.document, response.url, options, self.runner)
        # A document may take many seconds, in which the downloads must go on.
        threads = self.runner if self.runner.workers else self._document_thread
        return await outcome_of(threads.submit(job))

    count = Processor._count

    def options_for(self, response: TextResponse, site: Site) -> ConvertOptions:
        options = replace(self.config.options_for(site.name), removals=site.removals)
        changes = response.request.meta.get("boilerstrip") if response.request else None
        if changes is None or changes is True:
            return options
        try:
            if not isinstance(changes, Mapping) or not changes.keys() <= _OPTION_NAMES:
                raise checks.refusal("it", "False or a mapping of ConvertOptions", changes)
            return replace(options, **changes)
        except OptionError as error:
            self.counts.add("errors")
            raise error.at('meta["boilerstrip"]') from None

    def write_report(self, response: TextResponse, site: Site) -> None:
        """For each site's first pages, if `BOILERSTRIP_EXPLAIN_DIR` is set."""
        folder = self.config.explain_dir
        if not (folder and self._reports_left and site.reports < self.config.crawl.explain_pages):
            return
        site.reports += 1
        self._reports_left -= 1
        path = (folder / next(file_names(url_key(response.url)))).with_suffix(".html")
        try:
            options = self.options_for(response, site)
            write_atomically(path, explain(response, None, options, self.config.scorer))
        except (OSError, BoilerstripError) as error:
            self._reports_left = 0
            logger.warning("Cannot write %s, so no more reports are written: %s", path, error)

    def audit_learned(self, site: str, record: Record) -> None:
        notice = Notice(Event.LEARNED, f"learned {site} from {record.pages} pages")
        selectors = len(record.removals.css_selectors_to_remove)
        self._write(notice, "info", None, site=site, pages=record.pages, selectors=selectors)

    def close(self) -> None:
        self._document_thread.shutdown(cancel_futures=True)
        self.runner.close()
        super().close()
