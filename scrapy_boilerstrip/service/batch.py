"""Runs a function over many pages, in order, with or without worker processes."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from .. import checks
from ..errors import BoilerstripError
from ..page.source import PageInput, PageOrPair, pairs
from ..result import ConvertResult
from .workers import WorkerPool

Convert: TypeAlias = Callable[[PageInput, str | None, WorkerPool | None], ConvertResult]
Outcome: TypeAlias = ConvertResult | BoilerstripError | None  # None: cancelled

# Pages read ahead for each worker, so that one slow page does not leave the others idle.
_AHEAD = 16


@dataclass(frozen=True)
class BatchResult:
    """Both lists follow the input. A cancelled page has `None` in both."""

    results: list[ConvertResult | None] = field(default_factory=list)
    errors: list[BoilerstripError | None] = field(default_factory=list)

    @property
    def succeeded(self) -> int:
        return sum(result is not None for result in self.results)

    @property
    def failed(self) -> int:
        return sum(error is not None for error in self.errors)

    @property
    def cancelled(self) -> int:
        return len(self.results) - self.succeeded - self.failed


def outcomes(
    convert: Convert,
    pages: Iterable[PageOrPair],
    workers: int,
    cancel: threading.Event | None = None,
) -> Generator[Outcome, None, None]:
    checks.whole_number("workers", workers, 0)
    if cancel is not None and not hasattr(cancel, "is_set"):
        raise checks.refusal("cancel", "a threading.Event", cancel)

    def attempt(page: PageInput, url: str | None, pool: WorkerPool | None) -> Outcome:
        try:
            return None if cancel is not None and cancel.is_set() else convert(page, url, pool)
        except BoilerstripError as error:
            return error

    if not workers:
        yield from (attempt(page, url, None) for page, url in pairs(pages))
        return
    with WorkerPool(workers) as pool:
        running: deque[Future[Outcome]] = deque()
        for page, url in pairs(pages):
            running.append(pool.submit(partial(attempt, page, url, pool)))
            if len(running) > _AHEAD * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
