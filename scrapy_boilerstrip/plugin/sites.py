"""Takes each site from its first sampled page to its Removals, and learns again when they fail."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from time import monotonic, perf_counter

from cachetools import LRUCache
from scrapy.http import TextResponse

from ..errors import BoilerstripError
from ..learning.merging import merged
from ..learning.redesign import is_redesigned
from ..removals import Removals
from ..service.statistics import Counts
from ..service.workers import WorkerPool
from .engine import outcome_of, sleep
from .records import Record, options_digest
from .samples import Samples, learn_packed
from .settings import Config
from .sharing import Sharing
from .site import Site, site_of
from .stores import open_store

logger = logging.getLogger(__name__)

# Enough pages of a new template to learn from. Each later round waits for twice as many.
_FIRST_MISFITS = 4
# How long a crawl may lag behind what another has stored for a site.
_REFRESH_SECONDS = 2.0


class Sites:
    def __init__(
        self,
        config: Config,
        counts: Counts,
        pool: WorkerPool | None,
        on_learned: Callable[[Site], None],
    ) -> None:
        self._config = config
        self._counts = counts
        self._pool = pool
        self._on_learned = on_learned
        self._digest = options_digest(config.learn)
        self._samples = Samples(config.crawl.sample_bytes)
        limit = config.crawl.cache_bytes
        self._sites: LRUCache[str, Site] = LRUCache(limit, getsizeof=lambda s: min(s.size(), limit))
        store = open_store(config.store) if config.store else None
        self._sharing = Sharing(store, self._digest, counts) if store else None

    async def get(self, url: str) -> Site:
        name = site_of(url)
        site = self._sites.get(name)
        if site is None:
            site = self._sites[name] = Site(name)
            if (given := self._config.convert.removals) is not None:
                site.record, site.is_ready = Record(given, 0, "", pinned=True), True
        if site.exchange is not None or monotonic() - site.exchanged_at > _REFRESH_SECONDS:
            await self._share(site)
        return site

    async def observe(self, response: TextResponse) -> None:
        """Sample a page, if its site still needs one, and learn once there are enough."""
        site = await self.get(response.url)
        if site.is_unproven and site.record is not None and not site.record.pinned:
            self._check_design(site, site.record, response)
        if not self._is_learned(site) and self._sample(site, response):
            site.sampled_at = monotonic()
            if len(self._samples.of(site.name)) >= self._config.crawl.sample_size:
                await self.learn(site)

    async def learn(self, site: Site, held: Iterable[TextResponse] = ()) -> None:
        """From the pages there are. With less than a whole sample, sampling goes on.

        The `held` pages were sampled before, but their sample may have been forgotten since.
        """
        while site.learning is not None:
            await sleep(0.01)
        for response in () if self._is_learned(site) else held:
            self._sample(site, response)
        pages = self._samples.of(site.name)
        if self._is_learned(site) or len(pages) <= max(1, site.record.pages if site.record else 0):
            return
        removals = await self._run_learner(site, pages)
        if not self._is_learned(site):
            if site.record is None:
                self._counts.add("sites_learned")
            await self._publish(site, Record(removals, len(pages), self._digest, site.generation))

    async def report(self, site: Site, response: TextResponse, *, fits: bool) -> None:
        """Take note of whether a page was of a kind that its site's Removals know."""
        record = site.record
        if record is None or record.pinned or not self._is_learned(site):
            return
        if fits and record.removals.recurring_text:
            site.is_unproven = False
            return
        self._counts.add("pages_misfit")
        crawl = self._config.crawl
        if site.relearns >= crawl.max_relearns or site.learning or not self._sample(site, response):
            return
        pages = self._samples.of(site.name)
        if len(pages) >= min(_FIRST_MISFITS * 2**site.relearns, crawl.sample_size):
            site.relearns += 1
            self._counts.add("sites_relearned")
            removals = await self._run_learner(site, pages)
            if not site.is_unproven:
                removals = merged(record.removals, removals)
            if site.record is None or not site.record.pinned:
                newer = replace(record, removals=removals, generation=record.generation + 1)
                await self._publish(site, newer)

    def clear(self) -> None:
        self._sites.clear()

    async def close(self) -> None:
        if self._sharing is None:
            return
        self._sharing.end_pause()
        for site in filter(None, map(self._sites.get, self._samples.sites())):
            await self.learn(site)
        for site in [site for site in self._sites.values() if site.is_unsaved]:
            await self._share(site)
        await outcome_of(self._sharing.close())

    def _is_learned(self, site: Site) -> bool:
        record = site.record
        if record is None:
            return False
        return record.pinned or not record.options or record.pages >= self._config.crawl.sample_size

    def _sample(self, site: Site, response: TextResponse) -> bool:
        is_sound = (
            200 <= response.status < 300 and 0 < len(response.body) <= self._config.learn.max_bytes
        )
        has_room = len(self._samples.of(site.name)) < self._config.crawl.sample_size
        is_new = is_sound and has_room and self._samples.add(site.name, response)
        if is_new:
            self._counts.add("pages_sampled")
        return is_new

    def _check_design(self, site: Site, record: Record, response: TextResponse) -> None:
        if response.status != 200 or not record.removals.recurring_text or site.checks_left <= 0:
            return
        verdict = is_redesigned(response, record.removals, self._config.learn)
        site.checks_left = site.checks_left - 1 if verdict is None else 0
        if verdict:
            self._forget_stale(site, record)

    def _forget_stale(self, site: Site, stale: Record) -> None:
        logger.debug("The stored removals of %s are stale", site.name)
        self._counts.add("store/stale", "sites_relearned")
        site.record, site.is_ready, site.is_unproven = None, False, False
        site.generation = stale.generation + 1

    async def _run_learner(self, site: Site, pages: list[bytes]) -> Removals:
        start, options = perf_counter(), self._config.learn
        try:
            if self._pool is None:
                return learn_packed(pages, options)
            timeout = options.timeout and options.timeout * len(pages)
            job = partial(self._pool.run, learn_packed, pages, options, timeout=timeout)
            site.learning = self._pool.submit(job)
            return await outcome_of(site.learning)
        except BoilerstripError as error:
            logger.warning("Cannot learn %s: %s", site.name, error)
            return Removals()
        finally:
            site.learning = None
            self._counts.add(learn_seconds=perf_counter() - start)

    async def _publish(self, site: Site, record: Record) -> None:
        # The sample goes first: pages that come meanwhile must not start the same work again.
        site.record, site.is_unsaved, site.is_unproven = record, True, False
        if self._is_learned(site):
            self._samples.forget(site.name)
        await self._share(site)
        site.is_ready |= self._is_learned(site)
        self._sites[site.name] = site
        logger.debug("Learned %s from %d pages", site.name, record.pages)
        self._on_learned(site)

    async def _share(self, site: Site) -> None:
        """Offer our record to the store, and adopt the one that it holds afterwards."""
        if self._sharing is None or self._config.convert.removals is not None:
            return
        while site.exchange is not None:
            await sleep(0.002)
            if site.exchange is None and not site.is_unsaved:
                return
        ours = site.record
        site.exchange = self._sharing.exchange(site.name, ours, is_news=site.is_unsaved)
        try:
            stored, is_settled = await outcome_of(site.exchange)
        finally:
            site.exchange, site.exchanged_at = None, monotonic()
        if site.record is ours:
            site.is_unsaved &= not is_settled
            if stored is not None and stored != ours:
                self._adopt(site, stored)

    def _adopt(self, site: Site, stored: Record) -> None:
        if stored.generation < site.generation and not stored.pinned:
            return  # the one that was found stale
        if not stored.serves(self._digest):
            if site.record is None:
                self._forget_stale(site, stored)
            return
        self._counts.add("store/loads")
        site.is_unproven = site.record is None
        site.record, site.is_ready, site.generation = stored, True, stored.generation
        if self._is_learned(site):
            self._samples.forget(site.name)
        self._sites[site.name] = site
