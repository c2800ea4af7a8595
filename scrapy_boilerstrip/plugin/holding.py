"""Holds a site's first items until it is learned.

Items that wait in a pipeline hang a crawl, and those released from a signal or a background
task are lost when it closes. So every release is awaited inside the output of a live response,
and one response stays open while anything is held: Scrapy can then neither go idle nor close.
"""

from dataclasses import dataclass, field
from itertools import islice
from time import monotonic
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from .close_limits import CloseLimits
from .extension import BoilerstripExtension
from .scrapy_compat import is_quiet, send_to_pipelines, sleep, together
from .sites.site import Site

_TICK = 0.05
# What an item, and a response with its request and headers, take beside the body.
_ITEM_BYTES = 1000
_RESPONSE_BYTES = 4000


@dataclass
class _Waiting:
    items: list[tuple[Any, TextResponse]] = field(default_factory=list)
    size: int = 0


class Holder:
    def __init__(self, crawler: Crawler, extension: BoilerstripExtension) -> None:
        self._crawler = crawler
        self._extension = extension
        self._options = extension.config.crawl
        self.limits = CloseLimits(crawler)
        self._waiting: dict[Site, _Waiting] = {}  # the oldest first
        self._size = 0
        self._is_kept_open = False

    async def must_wait(self, site: Site) -> bool:
        """Whether an item must be held. If not, this first releases those held before it."""
        if self.limits.is_near():
            await self.release_all("close_limit")
        elif site.is_ready:
            await self._release(site, "learned")
        else:
            return self._options.hold
        if self._options.hold:
            await self._extension.sites.learn(site)
        return False

    async def hold(self, item: Any, copy: TextResponse, site: Site, *, is_first: bool) -> None:
        texts = (value for value in ItemAdapter(item).values() if isinstance(value, str | bytes))
        size = _ITEM_BYTES + sum(map(len, texts))
        size += len(copy.body) + _RESPONSE_BYTES if is_first else 0
        waiting = self._waiting.setdefault(site, _Waiting())
        waiting.items.append((item, copy))
        waiting.size += size
        self._size += size
        self._extension.counts.add("items_held")
        while self._size > self._options.hold_bytes:
            await self._release(next(iter(self._waiting)), "bytes")

    async def after_output(self) -> None:
        """Keep the caller's response open while anything is held, unless another is."""
        if self._waiting and self.limits.is_near():
            await self.release_all("close_limit")
        if self._is_kept_open:
            return
        self._is_kept_open = True
        try:
            quiet_at = None  # the count of responses at the last tick, if that was quiet
            while self._waiting:
                await sleep(_TICK)
                was_quiet_at = quiet_at
                quiet_at = self.limits.responses if is_quiet(self._crawler) else None
                if quiet_at is not None and quiet_at == was_quiet_at:
                    await self.release_all("quiet")
                await self._release_due()
        finally:
            self._is_kept_open = False

    async def after_error(self) -> None:
        if not self._is_kept_open:
            await self.release_all("callback_error")

    async def release_all(self, reason: str) -> None:
        while self._waiting:
            # Several at once, so that worker processes have work.
            sites = list(islice(self._waiting, max(1, 2 * self._options.workers)))
            await together(self._release(site, reason) for site in sites)

    async def _release_due(self) -> None:
        if self.limits.is_near():
            await self.release_all("close_limit")
        oldest = monotonic() - self._options.hold_seconds
        for site in [site for site in self._waiting if site.is_ready or site.sampled_at < oldest]:
            await self._release(site, "age")

    async def _release(self, site: Site, reason: str) -> None:
        waiting = self._waiting.pop(site, None)
        if waiting is None:
            return
        self._size -= waiting.size
        extension = self._extension
        reason = "learned" if site.is_ready else reason
        extension.counts.add(**{f"items_released/{reason}": len(waiting.items)})
        try:
            await extension.sites.learn(site, {response: None for _, response in waiting.items})
        finally:
            step = self._crawler.settings.getint("CONCURRENT_ITEMS")
            for start in range(0, len(waiting.items), step):
                batch = waiting.items[start : start + step]
                for item, response in batch:
                    extension.item_sources.add(item, response, site)
                await together(send_to_pipelines(self._crawler, *held) for held in batch)
