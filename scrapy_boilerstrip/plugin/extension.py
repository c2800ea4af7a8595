"""The extension, which holds all that the components of one crawl share."""

import json
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

from cachetools import LRUCache
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from ..files import write_atomically
from ..mirror.documents import Document
from ..mirror.folder import Mirror
from ..removals import Removals
from ..result import ConvertResult
from ..review import Review
from ..service.statistics import Statistics
from .close_limits import has_item_limits
from .crawl_processor import CrawlProcessor
from .item_sources import ItemSources
from .nightly.history import History, Origin
from .nightly.kept import KeptHistory
from .scrapy_compat import is_trial_run
from .settings import read_config
from .sites.lifecycle import SiteLifecycle
from .write_errors import WriteErrors

_MOST_REDIRECTS = 20_000


@dataclass
class ConvertedPage:
    result: ConvertResult
    aliases: tuple[str, ...]  # URLs that redirect to it
    origin: Origin


class BoilerstripExtension:
    """The state that a crawl's components share. It is a `StatsProvider` over Scrapy's stats."""

    def __init__(self, crawler: Crawler) -> None:
        self.config = config = read_config(crawler.settings, with_history=not is_trial_run())
        if not config.crawl.enabled:
            raise NotConfigured
        assert crawler.stats is not None
        self.processor = CrawlProcessor(config, crawler.stats)
        self.counts = self.processor.counts
        # While a worker learns, downloads go on and no item comes out, which such limits notice.
        pool = None if has_item_limits(crawler.settings) else self.processor.pool
        self.sites = SiteLifecycle(config, self.counts, pool, self._on_learned)
        self.history = History(self.processor)
        if config.history:
            self.history = KeptHistory(crawler, config, self.processor, self.sites, config.history)
        self.review = Review() if config.reviews else None
        self.item_sources = ItemSources()
        # For the feeds, which need more of a page than its item has. It lives as its response does.
        self.converted_pages: WeakValueDictionary[Hashable, ConvertedPage] = WeakValueDictionary()
        self._mirrors: dict[Path, Mirror] = {}
        self._followed: Mirror | None = None  # by the history
        self._resumes = bool(crawler.settings.get("JOBDIR"))
        # Redirects to pages that were crawled already: no item ever tells of those.
        self.redirects: LRUCache[str, str] = LRUCache(_MOST_REDIRECTS)
        crawler.signals.connect(self._note_redirect, signals.request_dropped)
        crawler.signals.connect(self._open_folder_feeds, signals.spider_opened)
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

    def mirror(self, folder: Path, *, local_links: bool = True, llms_full: bool = False) -> Mirror:
        """A folder feed's mirror. It is closed here, once all of its pages are known."""
        if folder not in self._mirrors:
            self._mirrors[folder] = Mirror(
                folder, local_links=local_links, llms_full=llms_full, resumes=self._resumes
            )
            if self.history.follow(self._mirrors[folder]):
                self._followed = self._mirrors[folder]
        return self._mirrors[folder]

    def add_to(self, mirror: Mirror, document: Document, page: ConvertedPage | None) -> None:
        if mirror is not self._followed:
            mirror.add(document)
        elif page is None:
            self.history.publish(document, Origin.OTHER, None)
        else:
            self.history.publish(document, page.origin, page.result)

    def _open_folder_feeds(self, spider: Spider) -> None:
        """The history must know the folder even if no item arrives, as when all pages are gone."""
        feeds = spider.settings.getdict("FEEDS") if self.config.history else {}
        for uri, feed in feeds.items():
            if str(uri).startswith("mddir:"):
                options = {**feed, **feed.get("item_export_kwargs", {})}
                with suppress(
                    KeyError, ValueError, TypeError, OSError
                ):  # it opens with its first item
                    path = folder_of(str(uri) % ({"name": spider.name} | vars(spider)))
                    self.mirror(
                        path,
                        local_links=bool(options.get("local_links")),
                        llms_full=bool(options.get("llms_full")),
                    )

    def _on_learned(self, site: str, removals: Removals, pages: int) -> None:
        self.processor.audit_learned(site, removals, pages)
        self.history.note_learned(site, removals)

    def _note_redirect(self, request: Request) -> None:
        self.redirects.update(dict.fromkeys(request.meta.get("redirect_urls", ()), request.url))

    async def _close(self, reason: str) -> None:
        try:
            await self.sites.close()
        finally:
            self.processor.close()
            self._write_last_files(reason)

    def _write_last_files(self, reason: str) -> None:
        errors = WriteErrors(self.counts.add)
        self.history.close(reason)
        redirects = {a: to for a, to in self.redirects.items() if not self.history.false_answer(a)}
        for mirror in self._mirrors.values():
            if mirror is not self._followed:
                with errors.caught("a folder feed"):
                    mirror.settle(redirects)
                with errors.caught("a folder feed"):
                    mirror.close()
        if self.review is not None and self.config.review is not None:
            lines = (
                json.dumps(page._asdict(), ensure_ascii=False) for page in self.review.suspects()
            )
            with errors.caught(self.config.review):
                write_atomically(
                    self.config.review,
                    "".join(f"{line}\n" for line in lines).encode(errors="replace"),
                )


def folder_of(uri: str) -> Path:
    return Path(uri.partition(":")[2].removeprefix("//")).expanduser()


def extension_of(crawler: Crawler) -> BoilerstripExtension:
    extension = crawler.get_extension(BoilerstripExtension)
    if extension is None:
        raise NotConfigured("BoilerstripExtension is not enabled")
    return extension
