"""All that depends on how Scrapy's engine runs: its inner state, and which reactor it uses."""

import asyncio
import traceback
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from time import monotonic
from typing import Any, TypeVar

from scrapy.crawler import Crawler
from scrapy.http import Request, Response
from scrapy.utils.asyncio import call_later, is_asyncio_available
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred, DeferredList

_Result = TypeVar("_Result")
_TICK = 0.05  # seconds
_QUIET_TICKS = 2
_TRIAL_COMMANDS = {f"scrapy.commands.{name}" for name in ("shell", "parse", "fetch", "check")}


def is_trial_run() -> bool:
    """Whether a command such as `scrapy shell` is running. Scrapy has no setting that says so."""
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
    return not _TRIAL_COMMANDS.isdisjoint(modules)


def is_running(crawler: Crawler) -> bool:
    return crawler.engine is not None and crawler.engine.running


def is_downloading(crawler: Crawler) -> bool:
    assert crawler.engine is not None
    return bool(crawler.engine.downloader.active)


def is_quiet(crawler: Crawler) -> bool:
    """Nothing is being downloaded, and only one response is being handled.

    These attributes are public in name, but not in Scrapy's API reference.
    """
    engine = crawler.engine
    assert engine is not None and engine.scraper.slot is not None
    return not is_downloading(crawler) and len(engine.scraper.slot.active) <= 1


def items_in_pipelines(crawler: Crawler) -> int:
    assert crawler.engine is not None and crawler.engine.scraper.slot is not None
    return crawler.engine.scraper.slot.itemproc_size


async def wait_while(
    is_open: Callable[[], bool], is_busy: Callable[[], bool], seconds: float
) -> None:
    """For an item that waits for other pages. Once the crawl is not busy, none will come."""
    deadline, quiet_ticks = monotonic() + seconds, 0
    while is_open() and quiet_ticks < _QUIET_TICKS and monotonic() < deadline:
        await sleep(_TICK)
        quiet_ticks = 0 if is_busy() else quiet_ticks + 1


async def send_to_pipelines(crawler: Crawler, item: Any, response: Response) -> None:
    assert crawler.engine is not None
    await crawler.engine.scraper.start_itemproc_async(item, response=response)


async def sleep(seconds: float) -> None:
    woken: Deferred[None] = Deferred()
    call_later(seconds, woken.callback, None)
    await maybe_deferred_to_future(woken)


def in_background(job: Coroutine[Any, Any, None]) -> None:
    deferred_from_coro(job)


async def together(jobs: Iterable[Coroutine[Any, Any, None]]) -> None:
    await maybe_deferred_to_future(DeferredList([deferred_from_coro(job) for job in jobs]))


async def outcome_of(future: Future[_Result]) -> _Result:
    """Wait for another thread without blocking the reactor. Several may wait for one future."""
    if future.done():
        return future.result()
    if is_asyncio_available():
        return await asyncio.wrap_future(future)
    from twisted.internet import reactor

    done: Deferred[None] = Deferred()
    future.add_done_callback(lambda _: reactor.callFromThread(done.callback, None))
    await done
    return future.result()


def delay_queued(crawler: Crawler, request: Request, seconds: float) -> None:
    """Holds back the requests to this one's host that have passed the middlewares already."""
    assert crawler.engine is not None
    slot = crawler.engine.downloader.slots.get(request.meta.get("download_slot", ""))
    if slot and slot.queue:
        slot.lastseen += seconds
