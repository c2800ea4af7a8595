"""The extension, which holds all that the components of one crawl share."""

from collections.abc import Hashable
from typing import Self

from cachetools import LRUCache
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from ..mirror.documents import Document
from ..service.statistics import Statistics
from .origins import Origins
from .processing import CrawlProcessor
from .settings import read_config
from .sites import Sites

# More than can be between the pipeline and the feeds at one time.
_RECENT_PAGES = 4000


class BoilerstripExtension:
    """A `StatsProvider` over Scrapy's stats. Its cache is that of each site's Removals."""

    def __init__(self, crawler: Crawler) -> None:
        self.config = read_config(crawler.settings)
        if not self.config.crawl.enabled:
            raise NotConfigured
        assert crawler.stats is not None
        self.processor = CrawlProcessor(self.config, crawler.stats)
        self.counts = self.processor.counts
        self.sites = Sites(
            self.config, self.counts, self.processor.pool, self.processor.audit_learned
        )
        self.origins = Origins()
        # For the feeds: what front matter needs and items may lack, without the Markdown.
        self.recent_pages: LRUCache[Hashable, Document] = LRUCache(_RECENT_PAGES)
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def get_statistics(self) -> Statistics:
        return self.counts.statistics()

    def reset_statistics(self) -> None:
        self.counts.reset()

    def clear_cache(self) -> None:
        self.sites.clear()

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
