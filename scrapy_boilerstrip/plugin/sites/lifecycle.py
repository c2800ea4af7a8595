"""Takes each site from its first sampled page to its Removals, and learns again when they fail."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from time import monotonic, perf_counter

from scrapy.http import TextResponse

from ...errors import BoilerstripError
from ...learning.merging import merged
from ...learning.redesign import is_redesigned
from ...mirror.names import site_of
from ...removals import Removals
from ...service.statistics import Counts
from ...service.workers import WorkerPool
from ...store.record import Record
from ..scrapy_compat import outcome_of, sleep
from ..settings import Config
from .cache import SiteCache
from .samples import Samples, learn_packed
from .site import Site

logger = logging.getLogger(__name__)

# Enough pages of a new template to learn from. Each later round waits for twice as many.
_FIRST_RELEARN_PAGES = 4


class SiteLifecycle:
    def __init__(
        self,
        config: Config,
        counts: Counts,
        pool: WorkerPool | None,
        on_learned: Callable[[str, Removals, int], None],
    ) -> None:
        self._options = config.learn
        self._crawl = config.crawl
        self._counts = counts
        self._pool = pool
        self._on_learned = on_learned
        self._samples = Samples(config.crawl.sample_bytes)
        self.cache = SiteCache(config, counts)

    async def get(self, url: str) -> Site:
        site = await self.cache.get(site_of(url))
        if site.is_sampling and self._is_learned(site):  # by another crawl
            self._end_sampling(site)
        return site

    async def observe(self, response: TextResponse) -> None:
        """Sample a page, if its site still needs one, and learn once there are enough."""
        site = await self.get(response.url)
        if site.checks_left and site.record is not None and response.status == 200:
            self._check_design(site, site.record, response)
        if not self._is_learned(site) and self._sample(site, response):
            site.is_sampling, site.sampled_at = True, monotonic()
            if len(self._samples.of(site.name)) >= self._crawl.sample_size:
                await self.learn(site)

    async def learn(self, site: Site, held: Iterable[TextResponse] = ()) -> None:
        """From the pages there are. With less than a whole sample, sampling goes on.

        The `held` pages were sampled before, but their sample may have been forgotten since.
        """
        while site.learning is not None:
            await sleep(0.01)
        if self._is_learned(site):
            return
        for response in held:
            self._sample(site, response)
        pages, known = self._samples.of(site.name), site.record
        is_outdated = known is not None and known is site.former
        if len(pages) <= max(1, known.pages if known and not is_outdated else 0):
            return
        removals = await self._run_learner(site, pages)
        if self._is_learned(site):
            return
        if known is None:
            self._counts.add("sites_learned")
        if site.former is not None:
            removals = merged(site.former.removals, removals, is_outdated=True)
        elif known is not None and known.generation:
            removals = merged(known.removals, removals)  # it has other templates in it
        generation = site.generation + is_outdated
        await self._publish(site, Record(removals, len(pages), self.cache.options, generation))

    async def relearn_if_needed(self, site: Site, response: TextResponse, *, fits: bool) -> None:
        """Samples a page that did not fit, and learns again once there are enough of those."""
        record = site.record
        if record is None or record.pinned or (fits and record.removals.recurring_text):
            return
        if not self._is_learned(site):
            if site.is_ready and site.former is None:  # a short sample of an earlier run
                site.former = record
            return
        self._counts.add("pages_misfit")
        may_relearn = site.relearns < self._crawl.max_relearns and site.learning is None
        if not (may_relearn and self._sample(site, response)):
            return
        pages = self._samples.of(site.name)
        if len(pages) >= min(_FIRST_RELEARN_PAGES * 2**site.relearns, self._crawl.sample_size):
            site.relearns += 1
            self._counts.add("sites_relearned")
            removals = await self._run_learner(site, pages)
            if (record := site.record) is not None and not record.pinned:
                removals, generation = merged(record.removals, removals), record.generation + 1
                await self._publish(site, replace(record, removals=removals, generation=generation))

    async def close(self) -> None:
        if self.cache.has_store:
            for site in filter(None, map(self.cache.peek, self._samples.sites())):
                await self.learn(site)
        await self.cache.close()

    def _is_learned(self, site: Site) -> bool:
        """Its record is from a whole sample, is pinned, or was written by hand."""
        record = site.record
        if record is None:
            return False
        return record.pinned or not record.options or record.pages >= self._crawl.sample_size

    def _sample(self, site: Site, response: TextResponse) -> bool:
        is_sound = (
            200 <= response.status < 300 and 0 < len(response.body) <= self._options.max_bytes
        )
        has_room = len(self._samples.of(site.name)) < self._crawl.sample_size
        is_new = is_sound and has_room and self._samples.add(site.name, response)
        if is_new:
            self._counts.add("pages_sampled")
        return is_new

    def _end_sampling(self, site: Site) -> None:
        site.is_sampling, site.former = False, None
        self._samples.forget(site.name)

    def _check_design(self, site: Site, record: Record, response: TextResponse) -> None:
        verdict = bool(record.removals.recurring_text) and is_redesigned(
            response, record.removals, self._options
        )
        site.checks_left = site.checks_left - 1 if verdict is None else 0
        if verdict:
            site.former = record
            self.cache.forget_stale(site, record)

    async def _run_learner(self, site: Site, pages: list[bytes]) -> Removals:
        start, options = perf_counter(), self._options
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
        site.record = record
        self._on_learned(site.name, record.removals, record.pages)
        # The sample goes first: pages that come meanwhile must not start the same work again.
        if self._is_learned(site):
            self._end_sampling(site)
        await self.cache.save(site, record)
        site.is_ready |= self._is_learned(site)
        logger.debug("Learned %s from %d pages", site.name, record.pages)
