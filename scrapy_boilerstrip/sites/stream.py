"""`convert_sites`: leads a mixed stream of pages through the policy, and converts them all."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple

from ..base.capture import Capture
from ..base.errors import BoilerstripError, PageError
from ..base.files import Spool
from ..base.identity import refresh_target, site_of, url_key
from ..base.options import ConvertOptions, LearnOptions, given_or_default
from ..base.removals import Removals
from ..engine.documents.kinds import Document
from ..engine.page.source import PageOrPair, detach, pairs, url_of
from ..engine.result import ConvertResult, basis_of
from ..service.statistics import Counts
from ..service.workers import runner_for
from .conversions import Arrival, Conversions, Converted, Outcome, as_it_is
from .held import Held
from .lessons import run_lesson
from .policy import Fetched, Lesson, SitePolicy
from .site import Site, SiteOptions
from .store_sync import sync_for

# Jobs that may be under way for each worker, so that a lesson leaves the others some work.
_JOBS_AHEAD = 80
# A page that refreshes to another is a stub, unless it has a picture or this many words.
_STUB_WORDS = 50


class Streamed(NamedTuple, Generic[Outcome]):
    url: str | None
    outcome: Outcome | BoilerstripError
    stands_for: str | None = None  # for a stub, the written page that it leads to


class _Page(NamedTuple):
    html: str | bytes
    url: str
    capture: Capture

    @property
    def fetched(self) -> Fetched:
        return self.html, self.url


@dataclass
class _Job:
    site: Site
    subject: _Page | Lesson | Arrival  # the last neither teaches its site, nor waits for it
    future: Future[Any]


def convert_sites(
    pages: Iterable[PageOrPair],
    options: ConvertOptions | None = None,
    *,
    learn_options: LearnOptions | None = None,
    sample_size: int = 10,
    workers: int = 0,
    store: str | os.PathLike[str] | None = None,
) -> Generator[tuple[str | None, ConvertResult | BoilerstripError], None, None]:
    """Gives each page's URL with its result, or with its error.

    A site's first pages wait in a temporary file until it is learned, so they come out later.
    """
    chosen = given_or_default(options, ConvertOptions)
    learning = given_or_default(learn_options, LearnOptions)
    policy = SitePolicy(SiteOptions(sample_size=sample_size), learning, chosen.removals, Counts())
    stream = SiteStream(policy, Conversions(runner_for(workers), lambda _: chosen, as_it_is), store)

    def outcomes() -> Generator[tuple[str | None, ConvertResult | BoilerstripError], None, None]:
        for url, outcome, _ in stream.convert(Arrival(*pair) for pair in pairs(pages)):
            if isinstance(outcome, ConvertResult):
                basis_of(outcome).renderer = chosen.renderer  # it is lost on the way from a worker
            yield url, outcome

    return outcomes()


class SiteStream(Generic[Outcome]):
    """Jobs are finished in the order of their start, so workers do not change the results."""

    def __init__(
        self,
        policy: SitePolicy,
        conversions: Conversions[Outcome],
        store: str | os.PathLike[str] | None,
    ) -> None:
        self._policy = policy
        self._conversions = conversions
        self._runner = conversions.runner
        self._most_jobs = _JOBS_AHEAD * self._runner.workers
        self._sync = sync_for(store, policy)
        self._held: Held[int] = Held(policy.options, policy.counts)
        self._released: deque[tuple[Site, int]] = deque()
        self._jobs: deque[_Job] = deque()
        # No page of their sites is ahead of these, so each is finished as soon as it is done.
        self._first_lessons: dict[Future[Removals], Lesson] = {}
        # Each learned site is in the spool too, so one that the policy forgets can come back.
        self._spooled_sites: dict[str, int] = {}
        # Stubs come last, when their targets have been seen. As in a crawl, none is learned from.
        self._stubs: list[tuple[int, str]] = []  # each place in the spool, with its target
        self._stub_targets: dict[str, str] = {}

    def convert(
        self,
        pages: Iterable[Arrival],
        is_written: Callable[[str], bool] = lambda _url: False,
        parts: Iterable[Arrival] = (),
    ) -> Generator[Streamed[Outcome], None, None]:
        """`parts` are pages not to learn from. They are asked for once all `pages` are out."""
        with closing(self._runner), closing(Spool()) as self._spool:
            try:
                yield from self._convert_each(pages, self._take)
                yield from self._convert_held()
                yield from self._convert_each(parts, self._take_untaught)
                yield from self._convert_stubs(is_written)
            finally:
                if self._sync is not None:
                    self._sync.close().result()

    def _convert_each(
        self, arrivals: Iterable[Arrival], take: Callable[[Site, Arrival], None]
    ) -> Iterator[Streamed[Outcome]]:
        for page, own_url, capture in arrivals:
            url = url_of(page, own_url)
            try:
                site = self._site(_site_name(url or ""))
                take(site, Arrival(page, url, capture))
            except BoilerstripError as error:
                failed: Future[None] = Future()
                failed.set_exception(error)
                self._jobs.append(_Job(Site(""), Arrival("", url), failed))
                yield from self._advance(self._most_jobs)
                continue
            # The next page may show a redesign, so this one must be finished before that.
            yield from self._advance(0 if site.checks_left else self._most_jobs)
        yield from self._advance(most_jobs=0)

    def _convert_held(self) -> Iterator[Streamed[Outcome]]:
        unfinished = [site.name for site in self._held.by_site] + self._policy.samples.sites()
        for name in dict.fromkeys(unfinished):
            self._learn(self._site(name))
            yield from self._advance(self._most_jobs)
        yield from self._advance(most_jobs=0)

    def _convert_stubs(self, is_written: Callable[[str], bool]) -> Iterator[Streamed[Outcome]]:
        # All are traced first, or a stub that has been written would pass for a page.
        ends = {place: self._page_behind(target, is_written) for place, target in self._stubs}
        for place, end in ends.items():
            stub = self._spool.get(place)
            future = self._start_conversion(self._site(_site_name(stub.url)), stub)
            yield _streamed(stub.url, future)._replace(stands_for=end)

    def _take(self, site: Site, arrival: Arrival) -> None:
        if isinstance(arrival.page, Document):
            self._take_untaught(site, arrival)
            return
        url = arrival.url or ""
        html, _ = detach(arrival.page, url, self._conversions.options_for(site.name))
        page = _Page(html, url, arrival.capture)
        target = refresh_target(html, url)
        if target and _is_stub(self._conversions.unlearned(Arrival(*page), site.name)):
            self._stubs.append((self._spool.put(page), target))
            self._stub_targets.setdefault(url_key(url), target)
            return
        if not self._must_wait(site):
            self._observe(site, [page.fetched])  # which may find the stored record stale
        if not self._must_wait(site):
            self._queue(site, page)
            return
        self._held.add(site, self._spool.put(page), size=0)
        # Thousands of short samples would push each other out of memory, so they wait on disk.
        surplus = len(self._held.by_site[site]) - self._policy.options.sample_size
        if surplus == 0:
            self._observe(site, self._held_pages(site))
        elif surplus > 0:
            self._observe(site, [page.fetched])

    def _take_untaught(self, site: Site, arrival: Arrival) -> None:
        future = self._conversions.start(arrival, site.name, site.removals)
        self._jobs.append(_Job(site, arrival, future))

    def _must_wait(self, site: Site) -> bool:
        """Once its lesson has begun, a site's pages wait behind that in the queue of jobs."""
        return self._held.must_wait(site) and not site.is_learning

    def _page_behind(self, url: str, is_written: Callable[[str], bool]) -> str | None:
        """None for stubs that refresh in a circle, or to no page."""
        passed = set()
        while not is_written(url):
            if url in passed or url_key(url) not in self._stub_targets:
                return None
            passed.add(url)
            url = self._stub_targets[url_key(url)]
        return url

    def _site(self, name: str) -> Site:
        is_in_memory = name in self._policy.sites
        if not is_in_memory and name in self._spooled_sites:
            self._policy.keep(self._spool.get(self._spooled_sites[name]))
        elif not is_in_memory:
            self._exchange(self._policy.site(name))
        return self._policy.site(name)

    def _held_pages(self, site: Site) -> Iterator[Fetched]:
        return (self._spool.get(place).fetched for place in self._held.by_site.get(site, ()))

    def _observe(self, site: Site, pages: Iterable[Fetched]) -> None:
        checks_design = site.checks_left > 0
        if any(self._policy.observe(site, page) for page in pages):
            self._learn(site)
        if checks_design:
            self._spool_site(site)

    def _learn(self, site: Site) -> None:
        self._start_lesson(self._policy.lesson_so_far(site, self._held_pages(site)))
        self._released += ((site, place) for place in self._held.take(site, "quiet"))

    def _start_lesson(self, lesson: Lesson | None) -> None:
        if lesson is None:
            return
        site = lesson.site
        job = partial(run_lesson, lesson, self._runner, self._policy.counts)
        future = self._runner.submit(job, is_urgent=lesson.is_addition)
        if lesson.is_addition:
            # The pages after a misfit must have what it teaches, so nothing is finished before it.
            self._restart_pages(site)
            self._jobs.appendleft(_Job(site, lesson, future))
        elif self._policy.options.hold and site.record is None:
            self._first_lessons[future] = lesson
        else:
            self._jobs.append(_Job(site, lesson, future))

    def _queue(self, site: Site, page: _Page) -> None:
        self._jobs.append(_Job(site, page, self._start_conversion(site, page)))

    def _start_conversion(
        self, site: Site, page: _Page, *, is_urgent: bool = False
    ) -> Future[Converted[Outcome]]:
        if site.is_learning:
            return Future()  # the end of the lesson starts it
        start = self._conversions.start
        return start(Arrival(*page), site.name, site.removals, is_urgent=is_urgent)

    def _restart_pages(self, site: Site) -> None:
        """Those that waited, or were started with earlier removals."""
        for job in self._jobs:
            if job.site is site and isinstance(job.subject, _Page):
                job.future.cancel()
                job.future = self._start_conversion(site, job.subject, is_urgent=True)

    def _advance(self, most_jobs: int) -> Iterator[Streamed[Outcome]]:
        """Queues what has been released, and finishes jobs until few enough are left."""
        while self._released or self._jobs or self._first_lessons:
            for future in [future for future in self._first_lessons if future.done()]:
                self._finish_lesson(self._first_lessons.pop(future), future.result())
            is_full = len(self._jobs) + len(self._first_lessons) > most_jobs
            next_up = [self._jobs[0].future] if self._jobs else []
            if self._released and not is_full:
                site, place = self._released.popleft()
                self._queue(site, self._spool.get(place))
            elif next_up and next_up[0].done():
                yield from self._finish(self._jobs.popleft())
            elif is_full:
                wait([*next_up, *self._first_lessons], return_when=FIRST_COMPLETED)
            else:
                return

    def _finish(self, job: _Job) -> Iterator[Streamed[Outcome]]:
        if isinstance(job.subject, Lesson):
            self._finish_lesson(job.subject, job.future.result())
            return
        if isinstance(job.subject, _Page) and job.future.exception() is None:
            self._note_fit(job.site, job.subject, fits=job.future.result().fits)
        yield _streamed(job.subject.url, job.future)

    def _note_fit(self, site: Site, page: _Page, *, fits: bool) -> None:
        former = site.former
        self._start_lesson(self._policy.note_fit(site, page.fetched, fits=fits))
        if site.former is not former:
            self._spool_site(site)

    def _finish_lesson(self, lesson: Lesson, removals: Removals) -> None:
        self._policy.finish(lesson, removals)
        self._exchange(lesson.site)
        self._restart_pages(lesson.site)

    def _exchange(self, site: Site) -> None:
        if self._sync is not None:
            self._policy.adopt(site, self._sync.exchange(site).result().stored)
        self._policy.mark_ready(site)
        self._spool_site(site)

    def _spool_site(self, site: Site) -> None:
        """After each change that must outlast the policy's memory."""
        is_known = site.record is not None or site.name in self._spooled_sites
        if is_known and not site.is_learning:
            self._spooled_sites[site.name] = self._spool.put(site)


def _is_stub(result: ConvertResult) -> bool:
    return result.word_count < _STUB_WORDS and not result.images


def _streamed(url: str | None, future: Future[Converted[Outcome]]) -> Streamed[Outcome]:
    try:
        return Streamed(url, future.result().outcome)
    except BoilerstripError as error:
        return Streamed(url, error)


def _site_name(url: str) -> str:
    with suppress(ValueError):
        if url:
            return site_of(url)
    raise PageError(f"a page needs its URL, which tells its site, and has {url or None!r:.200}")
