"""`boilerstrip get`: converts the page or the document at each URL."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..base.errors import BoilerstripError, PageError, UsageError
from ..base.file_names import file_names
from ..base.identity import site_of, url_key
from ..base.options import ConvertOptions
from ..engine.conversion import SHELL_WARNING
from ..engine.result import ConvertResult
from ..inputs.download import Downloaded
from ..inputs.login import web_url, without_login
from ..retrieval.fetching import Fetcher
from ..service.statistics import Counts
from ..service.workers import runner_for
from ..sites.conversions import Arrival, Conversions, as_it_is
from ..sites.policy import SitePolicy
from ..sites.site import SiteOptions
from ..sites.stream import SiteStream
from .chosen import given, learn_options
from .fetching import fetcher_for, history_in, stored_removals
from .results import Results
from .terminal import Complaints

_Outcome = ConvertResult | BoilerstripError
_Outcomes = dict[str | None, _Outcome]


def get(arguments: Sequence[str], output: str | None, chosen: dict[str, Any]) -> int:
    urls = list(dict.fromkeys(map(_url_of, arguments)))
    store, learns, workers = map(chosen.pop, ("store", "learn", "workers"))
    results, fetcher = Results(output, chosen), fetcher_for(urls, chosen)
    options = ConvertOptions(**given(chosen))
    if options.removals and (store or learns):
        raise UsageError("--removals goes with neither --learn nor --store")
    urls = list(map(without_login, urls))
    fetched = fetcher.fetch(urls)
    pages = {each.url: each for each in fetched if isinstance(each, Downloaded)}
    if learns:
        pages = _samples(list(pages.values()), fetcher) | pages
    outcomes = _converted(list(pages.values()), options, store, workers or 0)
    results.are_several = len(urls) > 1
    complaints = Complaints()
    with results:
        for url, each in zip(urls, fetched, strict=True):
            if not isinstance(each, Downloaded):
                complaints.add(url, each)
            elif isinstance(outcome := _checked(outcomes[each.url], fetcher), BoilerstripError):
                complaints.add(url, outcome)
            else:
                results.add(url, Path(next(file_names(url_key(url)))), outcome, each.capture)
    return int(results.count < len(urls))


def _url_of(argument: str) -> str:
    if "://" not in argument and os.path.isfile(argument):  # noqa: PTH113 (it never raises)
        raise UsageError(f"{argument} is a file, not a URL: use `boilerstrip convert`")
    return web_url(argument)


def _samples(pages: list[Downloaded], fetcher: Fetcher) -> dict[str, Downloaded]:
    """For each site, what fills up the sample with its first page."""
    firsts = {site_of(page.url): page for page in reversed(pages)}
    count = SiteOptions.sample_size - 1
    return {each.url: each for page in firsts.values() for each in fetcher.neighbours(page, count)}


def _converted(
    pages: list[Downloaded],
    options: ConvertOptions,
    store: str | None,
    workers: int,
) -> _Outcomes:
    """A mirror's store is only read, since a change there would rewrite its files."""
    outcomes: _Outcomes = {}
    if store and history_in(store):
        for page in pages:
            with suppress(LookupError):
                own = replace(options, removals=stored_removals(store, page.url))
                outcomes |= _streamed([page], own, None, workers=0)
        pages, store = [page for page in pages if page.url not in outcomes], None
    return outcomes | _streamed(pages, options, store, workers)


def _streamed(
    pages: list[Downloaded], options: ConvertOptions, store: str | None, workers: int
) -> _Outcomes:
    policy = SitePolicy(SiteOptions(), learn_options(options), options.removals, Counts())
    stream = SiteStream(
        policy, Conversions(runner_for(workers), lambda _: options, as_it_is), store
    )
    return {url: outcome for url, outcome, _ in stream.convert(Arrival(*page) for page in pages)}


def _checked(outcome: _Outcome, fetcher: Fetcher) -> _Outcome:
    """An empty page is a failure. One that a browser has had is no shell, however short."""
    if isinstance(outcome, BoilerstripError):
        return outcome
    warnings = [warning for warning in outcome.warnings if warning != SHELL_WARNING]
    if warnings != outcome.warnings and not fetcher.render:
        warnings.append(SHELL_WARNING.replace("crawl --browser", "get --browser"))
    if not outcome.content:
        return PageError(warnings[-1] if warnings else "it has no content")
    return replace(outcome, warnings=warnings)
