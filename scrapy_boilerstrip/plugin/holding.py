"""Holds a site's first items until it is learned.

Items that wait in a pipeline hang a crawl, and those released from a signal or a background
task are lost when it closes. So every release is awaited inside the output of a live response,
and one response stays open while anything is held: Scrapy can then neither go idle nor close.
"""

from itertools import islice
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from ..sites.held import Held
from ..sites.site import Site
from .extension import BoilerstripExtension
from .support.close_limits import CloseLimits
from .support.scrapy_compat import is_quiet, send_to_pipelines, sleep, together

_TICK = 0.05
# What an item, and a response with its request and headers, take beside the body.
_ITEM_BYTES = 1000
_RESPONSE_BYTES = 4000


class Holder:
    def __init__(self, crawler: Crawler, extension: BoilerstripExtension) -> None:
        self._crawler = crawler
        self._extension = extension
        self._held: Held[tuple[Any, TextResponse]] = Held(extension.config.crawl, extension.counts)
        self._is_kept_open = False
        self.limits = CloseLimits(crawler)

    async def must_wait(self, site: Site) -> bool:
        """Whether an item must be held. If not, this first releases those held before it."""
        if self.limits.is_near():
            await self._release_all("close_limit")
        elif site in self._held.by_site and self._extension.config.powers.merge_twins:
            return True  # a held twin may wait for this very item, so they go together
        elif site.is_ready:
            await self._release(site, "learned")
        else:
            return self._held.must_wait(site)
        if self._extension.config.crawl.hold:
            await self._extension.sites.learn(site)
        return False

    async def hold(self, item: Any, page: TextResponse, site: Site, *, is_first: bool) -> None:
        """`is_first`: no item that is held has this response yet."""
        texts = (value for value in ItemAdapter(item).values() if isinstance(value, str | bytes))
        size = _ITEM_BYTES + sum(map(len, texts))
        if is_first:
            size += _RESPONSE_BYTES + len(page.body)
        self._held.add(site, (item, page), size)
        while oldest := self._held.over_budget():
            await self._release(oldest, "bytes")

    async def after_output(self) -> None:
        """Keeps the caller's response open while anything is held, unless another is."""
        if self.limits.is_near():
            await self._release_all("close_limit")
        if self._is_kept_open:
            return
        self._is_kept_open = True
        try:
            await self._watch()
        finally:
            self._is_kept_open = False

    async def after_error(self) -> None:
        if not self._is_kept_open:
            await self._release_all("callback_error")

    async def _watch(self) -> None:
        quiet_at = None  # the count of responses at the last tick, if that was quiet
        while self._held.by_site:
            await sleep(_TICK)
            if not is_quiet(self._crawler):
                quiet_at = None
            elif quiet_at == self.limits.responses:
                await self._release_all("quiet")
            else:
                quiet_at = self.limits.responses
            if self.limits.is_near():
                await self._release_all("close_limit")
            for site in self._held.due():
                await self._release(site, "age")

    async def _release_all(self, reason: str) -> None:
        at_once = max(1, 2 * self._extension.config.crawl.workers)  # so that each has work
        while sites := list(islice(self._held.by_site, at_once)):
            await together(self._release(site, reason) for site in sites)

    async def _release(self, site: Site, reason: str) -> None:
        entries = self._held.take(site, reason)
        if not entries:
            return
        try:
            await self._extension.sites.learn(site, dict.fromkeys(page for _, page in entries))
        finally:
            step = self._crawler.settings.getint("CONCURRENT_ITEMS")
            for start in range(0, len(entries), step):
                batch = entries[start : start + step]
                for item, page in batch:
                    self._extension.item_sources.add(item, page, site)
                await together(send_to_pipelines(self._crawler, *entry) for entry in batch)
