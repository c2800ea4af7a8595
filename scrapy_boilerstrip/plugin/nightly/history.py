"""Opens the history for a crawl, and closes it with the report of what has changed."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from ...history.changes import ReportOptions, adopt_pages, report_changes
from ...history.database import Database
from ...history.visits import Visits
from ...mirror.folder import Mirror
from ...mirror.names import url_key
from ..crawl_processor import CrawlProcessor
from ..settings import Config
from .conversions import SteadyConversions
from .downloads import Downloads

logger = logging.getLogger(__name__)


class History:
    def __init__(
        self, crawler: Crawler, config: Config, processor: CrawlProcessor, folder: Path
    ) -> None:
        self._config, self._counts = config, processor.counts
        self.database = Database(folder)
        self.visits = Visits(self.database)
        self.downloads = Downloads(
            self.database, self.visits, self._counts, config.convert.max_bytes
        )
        self.conversions = SteadyConversions(crawler, config, processor, self.database, self.visits)
        self.how_to_force = "set BOILERSTRIP_FORCE_REMOVAL"
        self._mirror: Mirror | None = None
        self._has_failed = False
        crawler.signals.connect(self._note_redirects, signals.request_scheduled)
        crawler.signals.connect(self._note_callback_error, signals.spider_error)

    def follow(self, mirror: Mirror) -> None:
        """The report names the files of the first folder feed."""
        if self._mirror is None:
            self._mirror = mirror
            with self.guarded():
                adopt_pages(self.database, mirror)

    def keep_starts(self, urls: Iterable[str]) -> None:
        """Pages under an earlier crawl's start URL are not gone when this one starts elsewhere."""
        with self.guarded():
            self.visits.starts |= {*map(url_key, urls), *(self.database.get("starts", "") or ())}
            self.database.put("starts", "", sorted(self.visits.starts))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A history that cannot be written, as on a full disk, must not cost an item."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._counts.add("history/errors")
            if not self._has_failed:
                self._has_failed = True
                logger.error("Cannot write the history or the changes: %s", error)

    def report(self, reason: str) -> None:
        crawl, mirror = self._config.crawl, self._mirror
        options = ReportOptions(
            path=self._config.changes,
            with_chunks=self._config.has_chunks,
            prune=crawl.prune,
            force_removal=crawl.force_removal,
            how_to_force=self.how_to_force,
            is_whole=crawl.whole_site and reason == "finished" and not self._has_failed,
            was_interrupted=reason == "shutdown",
        )
        with self.guarded():
            counts = report_changes(self.database, self.visits, mirror, options).counts
            self._counts.add(**{f"changes/{status}": count for status, count in counts.items()})
            self.conversions.editions.forget_unused()
            if mirror and crawl.chunks:
                stored = (
                    self.database.get("chunks", key)
                    for key in sorted(e.url for e in mirror.pages())
                )
                lines = "".join(chunks["lines"] for chunks in stored if chunks)
                mirror.add_file("chunks.jsonl", "chunks.jsonl", lines.encode(errors="replace"))

    def _note_redirects(self, request: Request) -> None:
        if earlier := request.meta.get("redirect_urls"):
            self.visits.note_redirect(earlier[-1], request.url)

    def _note_callback_error(self, response: object) -> None:
        if isinstance(response, Response):
            self.visits.errors[url_key(response.url)] = "its callback raised an error"
