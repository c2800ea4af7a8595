"""The extension, which holds all that the components of one crawl share."""

from pathlib import Path
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from ..inputs.login import Login
from ..output.mirror.folder import FolderOptions, Mirror
from ..output.review import Review
from ..output.writers import WriteErrors
from ..service.statistics import Statistics
from ..service.workers import Runner
from ..sites.site import Record
from .cache import SiteCache
from .nightly.history import History
from .nightly.kept_history import KeptHistory
from .settings import read_config
from .support.close_limits import has_item_limits
from .support.crawl_processor import CrawlProcessor
from .support.documents import Documents
from .support.folders import Folders
from .support.item_sources import ConvertedPages, ItemSources
from .support.not_found import NotFoundPages
from .support.scrapy_compat import is_trial_run

# Signals, each with a `response`. The first also has its `page`, or None and any `failure`.
PAGE_CONVERTED = object()
PAGE_PASSED_OVER = object()  # no item will have it converted. A handler may be a coroutine.


class BoilerstripExtension:
    """The state that a crawl's components share. It is a `StatsProvider` over Scrapy's stats."""

    def __init__(self, crawler: Crawler) -> None:
        self.config = config = read_config(crawler.settings, with_history=not is_trial_run())
        if not config.crawl.enabled:
            raise NotConfigured
        self.processor = CrawlProcessor(config, crawler.stats)
        self.counts = self.processor.counts
        # While a worker learns, downloads go on and no item comes out, which such limits notice.
        learner = Runner() if has_item_limits(crawler.settings) else self.processor.runner
        self.sites = SiteCache(self.processor, learner, self._on_learned)
        not_found = NotFoundPages(crawler) if config.powers.skip_not_found else None
        self.history = History(self.processor, not_found)
        if config.history:
            self.history = KeptHistory(crawler, self.processor, self.sites, not_found)
        self.documents = Documents(config.powers)
        self.login = Login()  # `SiteSpider` may put its own here
        self.has_all_pages = False  # a spider sets it, so that no request waits for its host
        self.item_sources = ItemSources()
        self.converted_pages = ConvertedPages(config.fields)
        self.folders = Folders(crawler, self.history)
        self.write_errors = WriteErrors(self.counts)
        self.review = Review() if config.reviews else None
        if config.history:
            crawler.signals.connect(self.folders.open_all, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def get_statistics(self) -> Statistics:
        return self.counts.statistics()

    def reset_statistics(self) -> None:
        self.counts.reset()

    def clear_cache(self) -> None:
        self.sites.policy.forget_all()

    def mirror(self, folder: Path, *, local_links: bool = True, llms_full: bool = False) -> Mirror:
        return self.folders.mirror(folder, FolderOptions(local_links, llms_full))

    def _on_learned(self, site: str, record: Record) -> None:
        self.processor.audit_learned(site, record)
        self.history.note_learned(site, record.removals)

    async def _close(self, reason: str) -> None:
        try:
            await self.sites.close()
        finally:
            self.processor.close()
            self.history.close(reason)
            self.folders.close(self.write_errors)
            if self.review is not None and self.config.review is not None:
                with self.write_errors.caught(self.config.review):
                    self.review.write(self.config.review)


class Component:
    """A middleware or a pipeline that works with the extension."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._extension = extension_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


def extension_of(crawler: Crawler) -> BoilerstripExtension:
    extension = crawler.get_extension(BoilerstripExtension)
    if extension is None:
        raise NotConfigured("BoilerstripExtension is not enabled")
    return extension
