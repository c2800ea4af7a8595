"""Looks at other pages of a site before a doubtful answer, or a lost link, is believed."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from heapq import nlargest
from os.path import commonprefix

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from ...base.identity import Origin, origin_of, site_of, url_key
from ...history.night_run import NightRun
from ...history.readings import Reading, are_alike
from ..support.responses import like_the_spiders
from ..support.scrapy_compat import is_downloading, is_running, together, wait_while
from .requests import PROBE

logger = logging.getLogger(__name__)

_Read = Callable[[Response], Awaitable[Reading | None]]
_PROBES_FOR_A_PAGE = 3
_PROBES_FOR_A_SITE = 12
_AT_ONCE = 4


class Probes:
    def __init__(self, crawler: Crawler, night_run: NightRun, read: _Read) -> None:
        self._crawler = crawler
        self._memory, self._decision = night_run.memory, night_run.decision
        self._read = read
        self._models: dict[Origin, Request] = {}  # for each, one like the spider's own
        self._asked: set[str] = set()
        self._spent: Counter[str] = Counter()
        self.conversions_under_way = 0

    def imitate(self, request: Request) -> None:
        """Probes of this request's origin will be sent with its headers and its session."""
        self._models[origin_of(request.url)] = like_the_spiders(request)

    async def wait_for_the_crawl(self, key: str, seconds: float) -> None:
        """The next pages may show that this answer is a wall. With no download left, none will."""

        def is_busy() -> bool:
            return bool(self.conversions_under_way) or is_downloading(self._crawler)

        await wait_while(lambda: self._is_open(key), is_busy, seconds)

    async def look_beside(self, key: str) -> None:
        """Asks for a few known pages that the crawl has not got to, perhaps for this very wall."""
        site = site_of(key)
        if self._spent[site] >= _PROBES_FOR_A_SITE or not self._is_open(key):
            return
        witnesses = self._witnesses(key)
        if not witnesses:  # nor will there be for the next page
            self._spent[site] = _PROBES_FOR_A_SITE
        for other in witnesses:
            if self._is_open(key) and is_running(self._crawler):
                self._spent[site] += 1
                await self._probe(other)

    async def look_at(self, keys: list[str]) -> None:
        """For pages that no link leads to any more. An expired login hides links, too."""
        queue = iter(keys)

        async def work() -> None:
            for key in queue:
                if is_running(self._crawler):
                    await self._probe(key)

        await together(work() for _ in range(_AT_ONCE))

    def _is_open(self, key: str) -> bool:
        walls = self._decision.walls
        return walls.is_suspect(key) and not walls.met_by(key)

    def _witnesses(self, key: str) -> list[str]:
        """Those with the most similar URLs, since a wall may stand before one section alone."""
        memory, answers = self._memory, self._decision.night.answers
        pages = self._decision.listed.get(site_of(key), ())
        unseen = (other for other in pages if other not in answers and other not in self._asked)
        own = memory.reading(key)

        def shared_start(other: str) -> int:
            return len(commonprefix([key, other]))  # noqa: RUF071 (characters are meant)

        def is_variant(other: str) -> bool:
            reading = memory.reading(other)
            return bool(own and reading and are_alike(own, reading))

        neighbours = nlargest(2 * _PROBES_FOR_A_PAGE, unseen, key=shared_start)
        return sorted(neighbours, key=is_variant)[:_PROBES_FOR_A_PAGE]

    async def _probe(self, key: str) -> None:
        if key in self._asked:
            return
        self._asked.add(key)
        withheld, url = self._decision.night.withheld, self._memory.pages[key].url
        model = self._models.get(origin_of(url)) or Request(url, NO_CALLBACK)
        assert self._crawler.engine is not None
        try:
            request = model.replace(url=url, meta=model.meta | {PROBE: True})
            response = await self._crawler.engine.download_async(request)
        except IgnoreRequest:
            return
        except Exception as error:
            logger.debug("Cannot probe %s: %r", url, error)
            withheld[key] = type(error).__name__
            return
        reading = await self._read(response) if response.status == 200 else None
        self._decision.note_probe(key, url_key(response.url), response.status, reading)
