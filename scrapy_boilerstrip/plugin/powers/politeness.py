"""`BOILERSTRIP_POLITE`: waits as `Retry-After`, `Crawl-delay` or a failing robots.txt asks."""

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

from ...inputs.login import UNTRUSTED
from ..extension import Component
from ..support.failures import HostClosed, describe
from ..support.responses import redirected_from
from ..support.scrapy_compat import delay_queued, is_running, sleep

POLITE_SETTINGS = {
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 0.25,
    "AUTOTHROTTLE_TARGET_CONCURRENCY": 2.0,
    "RETRY_HTTP_CODES": [408, 500, 502, 504, 522, 524],  # 429 and 503 get a pause first
}
WAITING = object()  # a signal, with the `host` that asks for it and the `seconds` that are left

# All in seconds.
_SHORTEST_WAIT = 0.5
_LONGEST_WAIT_IN_QUEUE = 10  # a stop must wait for the requests that Scrapy has queued
_ROBOTS_TIMEOUT = 15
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
            request.meta["download_timeout"] = _ROBOTS_TIMEOUT
        elif host.closed_for == UNTRUSTED:
            raise HostClosed(UNTRUSTED)
        elif host.closed_for:
            raise HostClosed(
                f"its robots.txt cannot be read ({host.closed_for}), so nothing is taken from "
                "this host; --ignore-robots, or ROBOTSTXT_OBEY = False, overrides that"
            )
        while host.sending or (wait := host.free_at - monotonic()) > 0:
            if self._extension.has_all_pages or not is_running(self._crawler):
                if request.callback is NO_CALLBACK:
                    raise IgnoreRequest("the crawl was stopped")
                return request.replace(dont_filter=True)  # back to the queue, for JOBDIR
            if not host.sending and wait > 1:
                self._crawler.signals.send_catch_log(WAITING, host=name, seconds=wait)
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
        wait = min(2.0**tries if asked is None else max(asked, _SHORTEST_WAIT), _LONGEST_WAIT)
        if is_for_robots:
            may_retry = tries < _ROBOTS_RETRIES and waited + wait <= _PATIENCE_FOR_ROBOTS
        else:
            may_retry = tries < (_BLIND_RETRIES if asked is None else _TOLD_RETRIES)
            may_retry &= waited + wait <= _PATIENCE_FOR_PAGE and host.given_up < _GIVEN_UP
        may_retry &= not request.meta.get("dont_retry")
        if not may_retry:
            host.given_up += 1
            request.meta["dont_retry"] = True
            if is_for_robots:
                wait = 0
            elif asked is None:
                wait = 1
        host.free_at = max(host.free_at, monotonic() + wait)
        delay_queued(self._crawler, request, min(wait, _LONGEST_WAIT_IN_QUEUE))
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
                settings = self._crawler.settings
                rules = Protego.parse(response.body.decode("utf-8-sig", "replace"))
                agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
                delay = rules.crawl_delay(agent) or 0
                host.crawl_delay = min(delay, _LONGEST_WAIT) if delay > 0 else 0
                host.free_at = max(host.free_at, monotonic() + host.crawl_delay)


def _is_for_robots(request: Request) -> bool:
    return request.callback is NO_CALLBACK and bool(request.meta.get("dont_obey_robotstxt"))


def _first_host(request: Request) -> str:
    return urlsplit((*redirected_from(request), request.url)[0]).netloc


def _retry_after(response: Response) -> float | None:
    value = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    with suppress(ValueError, TypeError, OverflowError):
        moment = parsedate_to_datetime(value)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        return (moment - datetime.now(UTC)).total_seconds()
    return None
