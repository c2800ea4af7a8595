"""Waits as long as a host asks: in `Retry-After`, in `Crawl-delay`, or by a failing robots.txt."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from ...plugin.scrapy_compat import delay_queued, sleep
from ..login import UNTRUSTED
from ..terminal import show_progress
from .middlewares import Component
from .spider import HostClosed, describe

# All in seconds.
_LONGEST_WAIT = 300
_PATIENCE_FOR_PAGE = 900
_PATIENCE_FOR_ROBOTS = 40
_TICK = 0.05
# How often a page is asked for again if the host says when, and if it does not.
_TOLD_RETRIES, _BLIND_RETRIES = 12, 5
_ROBOTS_RETRIES = 4
# After this many pages in a row were given up, the host is taken to be down.
_GIVEN_UP = 3


@dataclass
class _Host:
    free_at: float = 0.0
    crawl_delay: float = 0.0
    sending: Request | None = None  # only with a crawl delay, which allows one at a time
    given_up: int = 0
    closed_for: str = ""


class PolitenessMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        crawler.signals.connect(self._read_robots, signals.response_received)

    async def process_request(self, request: Request) -> Request | None:
        name = urlsplit(request.url).netloc
        host = self._hosts[name]
        if _is_for_robots(request):
            request.meta["download_timeout"] = 15
        elif host.closed_for == UNTRUSTED:
            raise HostClosed(UNTRUSTED)
        elif host.closed_for:
            raise HostClosed(
                f"its robots.txt cannot be read ({host.closed_for}), so nothing is taken from "
                "this host; --ignore-robots overrides that"
            )
        while host.sending or (wait := host.free_at - monotonic()) > 0:
            if self.spider.is_full or not (self.crawler.engine and self.crawler.engine.running):
                if request.callback is NO_CALLBACK:
                    raise IgnoreRequest("the crawl was stopped")
                return request.replace(dont_filter=True)  # back to the queue, for JOBDIR
            if not host.sending and wait > 1:
                show_progress(f"{self.spider.pages:,} pages; waiting {wait:.0f} s, as {name} asks")
            await sleep(_TICK)
        host.sending = request if host.crawl_delay else None
        return None

    def process_response(self, request: Request, response: Response) -> Request | Response:
        host, is_for_robots = self._finished(request), _is_for_robots(request)
        if response.status not in (429, 503) and not (is_for_robots and response.status >= 500):
            host.given_up = 0
            return response
        tries, waited = request.meta.get("refusals", (0, 0.0))
        asked = _retry_after(response)
        wait = min(2.0**tries if asked is None else max(asked, 0.5), _LONGEST_WAIT)
        if is_for_robots:
            may_retry = tries < _ROBOTS_RETRIES and waited + wait <= _PATIENCE_FOR_ROBOTS
        else:
            may_retry = tries < (_BLIND_RETRIES if asked is None else _TOLD_RETRIES)
            may_retry &= waited + wait <= _PATIENCE_FOR_PAGE and host.given_up < _GIVEN_UP
        if not may_retry:
            host.given_up += 1
            request.meta["dont_retry"] = True
            wait = 0 if is_for_robots else 1 if asked is None else wait
        host.free_at = max(host.free_at, monotonic() + wait)
        # A stop must wait for the requests that Scrapy has queued, so those wait only briefly.
        delay_queued(self.crawler, request, min(wait, 10))
        if not may_retry:
            return response
        meta = request.meta | {"refusals": (tries + 1, waited + wait)}
        return request.replace(dont_filter=True, priority=request.priority + 1, meta=meta)

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._finished(request)
        if _is_for_robots(request):
            self._hosts[_first_host(request)].closed_for = describe(exception)

    def _finished(self, request: Request) -> _Host:
        host = self._hosts[urlsplit(request.url).netloc]
        if host.sending is request:
            host.sending, host.free_at = None, max(host.free_at, monotonic() + host.crawl_delay)
        return host

    def _read_robots(self, response: Response, request: Request) -> None:
        if _is_for_robots(request):
            host, status = self._hosts[_first_host(request)], response.status
            host.closed_for = f"HTTP {status}" if status >= 500 or status == 429 else ""
            if status == 200:
                settings = self.crawler.settings
                rules = Protego.parse(response.body.decode("utf-8-sig", "replace"))
                delay = rules.crawl_delay(
                    settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
                )
                host.crawl_delay = min(delay, _LONGEST_WAIT) if delay and delay > 0 else 0
                host.free_at = max(host.free_at, monotonic() + host.crawl_delay)


def _is_for_robots(request: Request) -> bool:
    return request.callback is NO_CALLBACK and bool(request.meta.get("dont_obey_robotstxt"))


def _first_host(request: Request) -> str:
    return str(urlsplit(request.meta.get("redirect_urls", [request.url])[0]).netloc)


def _retry_after(response: Response) -> float | None:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    with suppress(ValueError, TypeError, OverflowError):
        moment = parsedate_to_datetime(value)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        return (moment - datetime.now(UTC)).total_seconds()
    return None
