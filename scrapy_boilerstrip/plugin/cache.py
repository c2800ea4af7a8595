"""Keeps what a crawl has learned of each site: drives `SitePolicy`, the learner and the store."""

from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic

from scrapy.http import TextResponse

from ..base.identity import site_of
from ..service.workers import Runner
from ..sites.lessons import run_lesson
from ..sites.policy import Lesson, SitePolicy
from ..sites.site import Record, Site
from ..sites.store_sync import sync_for
from .support.crawl_processor import CrawlProcessor
from .support.responses import is_successful
from .support.scrapy_compat import in_background, outcome_of, sleep

_OnLearned = Callable[[str, Record], None]
# How long a crawl may lag behind what another has stored for a site.
_REFRESH_SECONDS = 2.0
_POLL_SECONDS = 0.005


class SiteCache:
    def __init__(self, processor: CrawlProcessor, runner: Runner, on_learned: _OnLearned) -> None:
        config, counts = processor.config, processor.counts
        self.policy = SitePolicy(config.crawl, config.learn, config.convert.removals, counts)
        self._runner = runner
        self._on_learned = on_learned
        self._sync = sync_for(config.store, self.policy)
        self._was_failing = False

    async def get(self, url: str) -> Site:
        site = self.policy.site(site_of(url))
        if site.is_exchanging or monotonic() - site.exchanged_at > _REFRESH_SECONDS:
            await self._exchange_unless_failing(site)
        return site

    async def observe(self, response: TextResponse) -> None:
        site = await self.get(response.url)
        if is_successful(response) and self.policy.observe(site, (response, response.url)):
            await self.learn(site)

    async def learn(self, site: Site, held: Iterable[TextResponse] = ()) -> None:
        while site.is_learning:
            await sleep(_POLL_SECONDS)
        pages = ((response, response.url) for response in held if is_successful(response))
        await self._run(self.policy.lesson_so_far(site, pages))

    async def note_fit(self, site: Site, response: TextResponse, *, fits: bool) -> None:
        if is_successful(response):
            await self._run(self.policy.note_fit(site, (response, response.url), fits=fits))

    async def close(self) -> None:
        """A short sample is worth storing too."""
        if (sync := self._sync) is None:
            return
        for site in filter(None, map(self.policy.sites.get, self.policy.samples.sites())):
            await self.learn(site)
        sync.end_pause()
        await self._exchange_unsaved()
        self._sync = None
        await outcome_of(sync.close())

    async def _run(self, lesson: Lesson | None) -> None:
        if lesson is None:
            return
        site = lesson.site
        job = partial(run_lesson, lesson, self._runner, self.policy.counts)
        try:
            removals = await outcome_of(self._runner.submit(job))
        finally:
            site.is_learning = False  # even after a fault, or its items would wait for ever
        if record := self.policy.finish(lesson, removals):
            self._on_learned(site.name, record)
            await self._exchange_unless_failing(site)
            self.policy.mark_ready(site)

    async def _exchange_unless_failing(self, site: Site) -> None:
        """A store that hangs must not hold up the crawl, so then nobody waits for it."""
        if self._sync is None or not self._sync.is_failing:
            await self._exchange(site)
        elif not site.is_exchanging:
            in_background(self._exchange(site))

    async def _exchange_unsaved(self) -> None:
        for site in [site for site in self.policy.sites.values() if site.is_unsaved]:
            await self._exchange(site)

    async def _exchange(self, site: Site) -> None:
        """Offers our record to the store, and adopts the one that it holds afterwards."""
        while site.is_exchanging:
            await sleep(_POLL_SECONDS)
            if not (site.is_exchanging or site.is_unsaved):
                return
        if (sync := self._sync) is None:
            return
        offered = site.record
        site.is_exchanging = True
        try:
            stored, is_settled = await outcome_of(sync.exchange(site))
        finally:
            site.is_exchanging = False
            site.exchanged_at = monotonic()
        if site.record is offered:
            site.is_unsaved &= not is_settled
            self.policy.adopt(site, stored)
        if self._was_failing and not sync.is_failing:
            self._was_failing = False
            in_background(self._exchange_unsaved())
        self._was_failing = sync.is_failing
