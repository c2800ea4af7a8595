"""The extension, which holds all that the components of one crawl share."""

from collections.abc import Hashable
from typing import Self

from cachetools import LRUCache
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from ..mirror.documents import Document
from ..service.statistics import Statistics
from .close_limits import has_item_limits
from .crawl_processor import CrawlProcessor
from .item_sources import ItemSources
from .settings import read_config
from .sites.lifecycle import SiteLifecycle

# More than can be between the pipeline and the feeds at one time.
_RECENT_PAGES = 8000
_MOST_REDIRECTS = 20_000


class BoilerstripExtension:
    """A `StatsProvider` over Scrapy's stats. Its cache is that of each site's Removals."""

    def __init__(self, crawler: Crawler) -> None:
        self.config = read_config(crawler.settings)
        if not self.config.crawl.enabled:
            raise NotConfigured
        assert crawler.stats is not None
        self.processor = CrawlProcessor(self.config, crawler.stats)
        self.counts = self.processor.counts
        # While a worker learns, downloads go on and no item comes out, which such limits notice.
        pool = None if has_item_limits(crawler.settings) else self.processor.pool
        self.sites = SiteLifecycle(self.config, self.counts, pool, self.processor.audit_learned)
        self.item_sources = ItemSources()
        # For the feeds: what front matter needs and items may lack, without the Markdown.
        self.recent_pages: LRUCache[Hashable, Document] = LRUCache(_RECENT_PAGES)
        # Redirects to pages that were crawled already: no item ever tells of those.
        self.redirects: LRUCache[str, str] = LRUCache(_MOST_REDIRECTS)
        crawler.signals.connect(self._note_redirect, signals.request_dropped)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def get_statistics(self) -> Statistics:
        return self.counts.statistics()

    def reset_statistics(self) -> None:
        self.counts.reset()

    def clear_cache(self) -> None:
        self.sites.cache.clear()

    def _note_redirect(self, request: Request) -> None:
        self.redirects.update(dict.fromkeys(request.meta.get("redirect_urls", ()), request.url))

    async def _close(self) -> None:
        try:
            await self.sites.close()
        finally:
            self.processor.close()


def extension_of(crawler: Crawler) -> BoilerstripExtension:
    extension = crawler.get_extension(BoilerstripExtension)
    if extension is None:
        raise NotConfigured("BoilerstripExtension is not enabled")
    return extension
