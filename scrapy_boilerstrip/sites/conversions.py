"""Starts the conversion of a stream's pages, each with what is known of its site."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from ..base.capture import NO_CAPTURE, Capture
from ..base.options import ConvertOptions
from ..base.removals import Removals
from ..engine.content.scorer import Scorer
from ..engine.conversion import converting
from ..engine.documents.kinds import Document
from ..engine.page.source import PageInput
from ..engine.result import ConvertResult
from ..service.tasks import Job
from ..service.workers import PARCELS_KEPT, Parcel, Runner

Outcome = TypeVar("Outcome")
_STEPS = 2  # converting and finishing, which each have the time limit


class Arrival(NamedTuple):
    page: PageInput | Document
    url: str | None
    capture: Capture = NO_CAPTURE


class Converted(NamedTuple, Generic[Outcome]):
    outcome: Outcome
    fits: bool


class _Tools(NamedTuple):
    options: ConvertOptions
    scorer: Scorer | None
    finish: Callable[[ConvertResult, Capture], Any]


def as_it_is(result: ConvertResult, _capture: Capture) -> ConvertResult:
    return result


class Conversions(Generic[Outcome]):
    def __init__(
        self,
        runner: Runner,
        options_for: Callable[[str], ConvertOptions],
        finish: Callable[[ConvertResult, Capture], Outcome],
        scorer: Scorer | None = None,
    ) -> None:
        """`finish` makes the outcome of a result. It runs in the worker, to spare this process."""
        self.runner = runner
        self.options_for = options_for
        self._finish = finish
        self._scorer = scorer
        self._tools: LRUCache[str, Parcel[_Tools]] = LRUCache(PARCELS_KEPT)

    def start(
        self, arrival: Arrival, site: str, removals: Removals | None, *, is_urgent: bool = False
    ) -> Future[Converted[Outcome]]:
        tools = self._tools.get(site)
        if tools is None or tools.value.options.removals is not removals:
            options = replace(self.options_for(site), removals=removals)
            tools = self._tools[site] = Parcel(_Tools(options, self._scorer, self._finish))
        timeout = tools.value.options.timeout
        if timeout and self._finish is not as_it_is:
            timeout *= _STEPS
        size = len(arrival.page) if isinstance(arrival.page, str | bytes) else inf
        job = Job(partial(_converted, arrival, tools), timeout, size)
        return self.runner.submit_job(job, is_urgent=is_urgent)

    def unlearned(self, arrival: Arrival, site: str) -> ConvertResult:
        """Waits for the result that the page has on its own."""
        options = self.options_for(site)
        job = partial(self.runner.convert, arrival.page, arrival.url, options, self._scorer)
        return self.runner.submit(job, is_urgent=True).result().result


def _converted(arrival: Arrival, tools: Parcel[_Tools]) -> Converted[Any]:
    options, scorer, finish = tools.value
    conversion = Runner().convert(arrival.page, arrival.url, options, scorer)
    with converting(options):
        return Converted(finish(conversion.result, arrival.capture), conversion.fits)
