"""Runs a function over many pages, in order, with or without worker processes."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import TypeAlias

from ..base import checks
from ..base.errors import BoilerstripError
from ..base.options import ConvertOptions, given_or_default
from ..engine.documents.kinds import Document
from ..engine.page.source import PageInput, PageOrPair, pairs
from ..engine.result import ConvertResult
from .workers import Runner, runner_for

AnyPage: TypeAlias = PageOrPair | tuple[PageInput | Document, str | None]
Convert: TypeAlias = Callable[[PageInput, str | None, Runner], ConvertResult]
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
    convert: Convert, pages: Iterable[object], workers: int, cancel: Event | None = None
) -> Generator[Outcome, None, None]:
    if cancel is not None and not hasattr(cancel, "is_set"):
        raise checks.refusal("cancel", "a threading.Event", cancel)

    def attempt(page: PageInput, url: str | None) -> Outcome:
        if cancel is not None and cancel.is_set():
            return None
        try:
            return convert(page, url, runner)
        except BoilerstripError as error:
            return error

    with closing(runner_for(workers)) as runner:
        running: deque[Future[Outcome]] = deque()
        for page, url in pairs(pages):
            running.append(runner.submit(partial(attempt, page, url)))
            if len(running) > _AHEAD * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def each_outcome(
    pages: Iterable[AnyPage], options: ConvertOptions, workers: int
) -> Generator[Outcome, None, None]:
    def convert(page: PageInput, url: str | None, runner: Runner) -> ConvertResult:
        return runner.convert(page, url, options).result

    return outcomes(convert, pages, workers)


def convert_many(
    pages: Iterable[PageOrPair], options: ConvertOptions | None = None, *, workers: int = 0
) -> list[ConvertResult]:
    """Convert pages in order. The first bad one raises, with its position counted from 0."""
    results = []
    with closing(each_outcome(pages, given_or_default(options, ConvertOptions), workers)) as done:
        for position, outcome in enumerate(done):
            if isinstance(outcome, BoilerstripError):
                raise outcome.at(f"page {position}") from outcome
            assert outcome is not None
            results.append(outcome)
    return results
