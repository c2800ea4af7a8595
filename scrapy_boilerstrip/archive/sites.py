"""`convert_sites`: learns each site of a mixed stream of pages, and converts them all."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from cachetools import LRUCache

from .. import checks
from ..content.scorer import Scorer
from ..conversion import convert_page
from ..errors import BoilerstripError, PageError
from ..learning.learner import learn_skipping_bad_pages
from ..learning.merging import merged
from ..learning.redesign import is_redesigned
from ..mirror.names import site_of
from ..options import ConvertOptions, LearnOptions, given_or_default
from ..page.source import PageOrPair, detach, pairs, url_of
from ..removals import Removals
from ..result import ConvertResult, basis_of
from ..service.statistics import Counts
from ..service.workers import WorkerPool
from ..spool import Spool
from ..store.backends import open_store
from ..store.record import Record, options_digest
from ..store.sync import StoreSync

Converted: TypeAlias = tuple[str | None, ConvertResult | BoilerstripError]
_Page: TypeAlias = tuple[str | bytes, str]
_Place: TypeAlias = tuple[int, int]

# Jobs that may be under way for each worker, so that one slow page leaves none idle.
_AHEAD = 8
_SITES_IN_MEMORY = 200


def convert_sites(
    pages: Iterable[PageOrPair],
    options: ConvertOptions | None = None,
    *,
    learn_options: LearnOptions | None = None,
    sample_size: int = 10,
    workers: int = 0,
    store: str | os.PathLike[str] | None = None,
) -> Generator[Converted, None, None]:
    """Gives each page's URL with its result, or with its error.

    A site's first pages wait in a temporary file until it is learned, so they come out later.
    """
    chosen = given_or_default(options, ConvertOptions)
    checks.whole_number("sample_size", sample_size, 2)
    checks.whole_number("workers", workers, 0)
    learning = given_or_default(learn_options, LearnOptions)
    return SiteStream(lambda _: chosen, learning, sample_size, workers, store).convert(pages)


class SiteStream:
    def __init__(
        self,
        options_for: Callable[[str], ConvertOptions],
        learn_options: LearnOptions,
        sample_size: int,
        workers: int,
        store: str | os.PathLike[str] | None,
        scorer: Scorer | None = None,
    ) -> None:
        self._options_for, self._learn_options = options_for, learn_options
        self._sample_size, self._workers, self._scorer = sample_size, workers, scorer
        self._digest = options_digest(learn_options)
        self._sync = (
            StoreSync(open_store(str(store)), self._digest, Counts(None)) if store else None
        )
        self._waiting: dict[str, list[_Place]] = {}
        self._generations: dict[str, int] = {}
        self._former: dict[str, Removals] = {}  # stored ones that the site's first page did not fit
        self._learning: dict[str, Future[Removals]] = {}
        self._learned: dict[str, _Place] = {}
        self._recent: LRUCache[str, Removals] = LRUCache(_SITES_IN_MEMORY)
        self._pool: WorkerPool | None = None

    def convert(self, pages: Iterable[PageOrPair]) -> Generator[Converted, None, None]:
        with ExitStack() as stack:
            self._spool = stack.enter_context(closing(Spool()))
            if (sync := self._sync) is not None:
                stack.callback(lambda: sync.close().result())
            self._pool = stack.enter_context(WorkerPool(self._workers)) if self._workers else None
            running: deque[Future[Converted]] = deque()
            for job in self._jobs(pages):
                running.append(self._start(job))
                while running and (
                    running[0].done() or len(running) > _AHEAD * self._workers * self._sample_size
                ):
                    yield running.popleft().result()
            yield from (future.result() for future in running)
            self._keep_learned(wait=True)

    def _jobs(self, pages: Iterable[PageOrPair]) -> Iterator[Callable[[], Converted]]:
        for given, own_url in pairs(pages):
            url = url_of(given, own_url)
            try:
                site = _site_of(url)
                page = (detach(given, url, self._options_for(site))[0], url or "")
            except BoilerstripError as error:
                yield partial(_failed, url, error)
                continue
            self._keep_learned(wait=False)
            if site not in self._waiting and (removals := self._removals_of(site, page)):
                yield partial(self._convert, page, site, removals)
                continue
            self._waiting.setdefault(site, []).append(self._spool.put(pickle.dumps(page)))
            if len(self._waiting[site]) == self._sample_size:
                yield from self._release(site)
        for site in list(self._waiting):
            self._keep_learned(wait=False)
            yield from self._release(site)

    def _removals_of(self, site: str, page: _Page) -> Removals | Future[Removals] | None:
        """None for a site that is yet to be learned."""
        if (
            known := self._options_for(site).removals
            or self._learning.get(site)
            or self._recent.get(site)
        ):
            return known
        if site in self._learned:
            self._recent[site] = pickle.loads(self._spool.get(self._learned[site]))
            return self._recent[site]
        stored = (
            self._sync.exchange(site, None, is_news=False).result().stored if self._sync else None
        )
        if stored is None:
            return None
        is_whole = stored.serves(self._digest) and (
            stored.pages >= self._sample_size or not stored.options
        )
        if stored.pinned or (
            is_whole and not is_redesigned(page[0], stored.removals, self._learn_options)
        ):
            self._remember(site, stored.removals)
            return stored.removals
        self._generations[site] = stored.generation + is_whole
        if is_whole:
            self._former[site] = stored.removals
        return None

    def _release(self, site: str) -> Iterator[Callable[[], Converted]]:
        sample = [pickle.loads(self._spool.get(place)) for place in self._waiting.pop(site)]
        learning = self._learning[site] = self._start(partial(self._learn, site, sample))
        return (partial(self._convert, page, site, learning) for page in sample)

    def _learn(self, site: str, sample: list[_Page]) -> Removals:
        options = self._learn_options
        try:
            timeout = options.timeout and options.timeout * len(sample)
            removals: Removals = self._run(
                learn_skipping_bad_pages, sample, options, timeout=timeout
            )
        except BoilerstripError:  # as for a site of one page
            return Removals()
        if (former := self._former.pop(site, None)) is not None:
            removals = merged(former, removals, is_outdated=True)
        if self._sync is not None:
            record = Record(removals, len(sample), self._digest, self._generations.pop(site, 0))
            self._sync.exchange(site, record, is_news=True).result()
        return removals

    def _convert(self, page: _Page, site: str, removals: Removals | Future[Removals]) -> Converted:
        learned = removals.result() if isinstance(removals, Future) else removals
        options = replace(self._options_for(site), removals=learned)
        try:
            result = self._run(
                convert_page, *page, options, self._scorer, timeout=options.timeout
            ).result
        except BoilerstripError as error:
            return page[1], error
        basis_of(result).renderer = options.renderer
        return page[1], result

    def _keep_learned(self, *, wait: bool) -> None:
        for site in [site for site, future in self._learning.items() if wait or future.done()]:
            self._remember(site, self._learning.pop(site).result())

    def _remember(self, site: str, removals: Removals) -> None:
        self._recent[site] = removals
        self._learned[site] = self._spool.put(pickle.dumps(removals))

    def _start(self, job: Callable[[], Any]) -> Future[Any]:
        if self._pool is not None:
            return self._pool.submit(job)
        done: Future[Any] = Future()
        done.set_result(job())
        return done

    def _run(self, function: Callable[..., Any], *args: Any, timeout: float | None) -> Any:
        return (
            function(*args)
            if self._pool is None
            else self._pool.run(function, *args, timeout=timeout)
        )


def _site_of(url: str | None) -> str:
    with suppress(ValueError):
        if url:
            return site_of(url)
    raise PageError(f"a page needs its URL, which tells its site, and has {url!r:.200}")


def _failed(url: str | None, error: BoilerstripError) -> Converted:
    return url, error
