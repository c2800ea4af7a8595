"""Keeps the sites of a crawl in a bounded cache, and in step with the store."""

import logging
from time import monotonic

from cachetools import LRUCache

from ...service.statistics import Counts
from ...store.backends import open_store
from ...store.record import Record, options_digest
from ...store.sync import StoreSync
from ..scrapy_compat import in_background, outcome_of, sleep
from ..settings import Config
from .site import Site

logger = logging.getLogger(__name__)

# How long a crawl may lag behind what another has stored for a site.
_REFRESH_SECONDS = 2.0
# Pages that may be read to find out whether a loaded record is of an earlier design.
_DESIGN_CHECKS = 3


class SiteCache:
    def __init__(self, config: Config, counts: Counts) -> None:
        self._counts = counts
        self._given = config.convert.removals
        self.options = options_digest(config.learn)
        limit = config.crawl.cache_bytes
        self._sites: LRUCache[str, Site] = LRUCache(limit, getsizeof=lambda s: min(s.size(), limit))
        store = open_store(config.store) if config.store and self._given is None else None
        self._sync = StoreSync(store, self.options, counts) if store else None
        self._was_failing = False
        self._relearns = config.crawl.relearn
        self._relearned: set[str] = set()

    @property
    def has_store(self) -> bool:
        return self._sync is not None

    def peek(self, name: str) -> Site | None:
        return self._sites.get(name)

    async def get(self, name: str) -> Site:
        site = self._sites.get(name)
        if site is None:
            site = self._sites[name] = Site(name)
            if self._given is not None:
                site.record, site.is_ready = Record(self._given, 0, "", pinned=True), True
        if site.exchange is not None or monotonic() - site.exchanged_at > _REFRESH_SECONDS:
            await self._sync_unless_failing(site)
        return site

    async def save(self, site: Site, record: Record) -> None:
        site.record, site.is_unsaved, site.generation = record, True, record.generation
        self._sites[site.name] = site
        await self._sync_unless_failing(site)

    def forget_stale(self, site: Site, stale: Record) -> None:
        logger.debug("The stored removals of %s are stale", site.name)
        self._counts.add("store/stale", "sites_relearned")
        site.record, site.is_ready, site.generation = None, False, stale.generation + 1

    def clear(self) -> None:
        self._sites.clear()

    async def close(self) -> None:
        if self._sync is not None:
            self._sync.end_pause()
            await self._sync_unsaved()
            sync, self._sync = self._sync, None
            await outcome_of(sync.close())

    async def _sync_unless_failing(self, site: Site) -> None:
        """A store that hangs must not hold up the crawl, so then nobody waits for it."""
        if self._sync is None or not self._sync.is_failing:
            await self._sync_site(site)
        elif site.exchange is None:
            in_background(self._sync_site(site))

    async def _sync_unsaved(self) -> None:
        for site in [site for site in self._sites.values() if site.is_unsaved]:
            await self._sync_site(site)

    async def _sync_site(self, site: Site) -> None:
        """Offer our record to the store, and adopt the one that it holds afterwards."""
        while site.exchange is not None:
            await sleep(0.002)
            if site.exchange is None and not site.is_unsaved:
                return
        if (sync := self._sync) is None:
            return
        ours = site.record
        site.exchange = sync.exchange(site.name, ours, is_news=site.is_unsaved)
        try:
            stored, is_settled = await outcome_of(site.exchange)
        finally:
            site.exchange, site.exchanged_at = None, monotonic()
        if site.record is ours:
            site.is_unsaved &= not is_settled
            if stored is not None and stored != ours:
                self._adopt(site, stored)
        has_recovered = self._was_failing and not sync.is_failing
        self._was_failing = sync.is_failing
        if has_recovered:
            in_background(self._sync_unsaved())

    def _adopt(self, site: Site, stored: Record) -> None:
        if stored.generation < site.generation and not stored.pinned:
            return  # the one that was found stale
        is_unwanted = self._relearns and not stored.pinned and site.name not in self._relearned
        if is_unwanted:
            self._relearned.add(site.name)
        if is_unwanted or not stored.serves(self.options):
            if site.record is None:
                self.forget_stale(site, stored)
            return
        self._counts.add("store/loads")
        site.checks_left = _DESIGN_CHECKS if site.record is None and not stored.pinned else 0
        site.record, site.is_ready, site.generation = stored, True, stored.generation
        self._sites[site.name] = site
