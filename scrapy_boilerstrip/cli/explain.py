"""`boilerstrip explain`: the report on one saved page, or on the page at a URL."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..base.errors import BoilerstripError, UsageError
from ..base.options import ConvertOptions
from ..base.removals import Removals
from ..engine.documents.kinds import Document
from ..inputs.download import Downloaded
from ..inputs.login import web_url, without_login
from ..inputs.saved_pages import loaded, saved_pages
from ..output.report import explanation
from ..retrieval.fetching import Fetcher
from .chosen import (
    given,
    learn_options,
)
from .convert import learned_from
from .fetching import fetcher_for, stored_removals
from .paths import check_apart, write_output
from .terminal import about


def explain(
    page: str, more: Sequence[str], learn_from: Sequence[str], chosen: dict[str, Any]
) -> None:
    store, output, url = map(chosen.pop, ("store", "output", "url"))
    if (more and not learn_from) or Path(page[:200]).is_dir():
        raise UsageError("explain takes one page; name the others after --learn-from")
    is_url = page.startswith(("http://", "https://"))
    fetcher = fetcher_for([web_url(page)] if is_url else [], chosen)
    url = url and without_login(url)
    options = ConvertOptions(**given(chosen))
    if sum(map(bool, (learn_from, options.removals, store))) > 1:
        raise UsageError("give only one of --removals, --learn-from and --store")
    source: str | bytes | Document
    if is_url:
        page = without_login(page)
        source, url, _ = _fetched(page, fetcher)
    else:
        check_apart(output, [page, *more, *learn_from])
        source = _saved(page, url, options)
    if isinstance(source, Document):
        raise click.ClickException(f"{page} is {source.kind}, and explain takes only HTML")
    if learn_from:
        removals = learned_from([*learn_from, *more], learn_options(options))
        options = replace(options, removals=removals)
    elif store:
        if url is None:
            raise UsageError("with --store, a saved page needs its --url")
        options = replace(options, removals=_stored(store, url))
    try:
        write_output(output, explanation.explain(source, url, options))
    except BoilerstripError as error:
        raise click.ClickException(about(page, error)) from None


def _fetched(url: str, fetcher: Fetcher) -> Downloaded:
    [found] = fetcher.fetch([url])
    if isinstance(found, BoilerstripError):
        raise click.ClickException(about(url, found))
    return found


def _saved(page: str, url: str | None, options: ConvertOptions) -> bytes | Document:
    [saved] = saved_pages([page], url, options.max_bytes)
    try:
        return loaded(saved, options)
    except BoilerstripError as error:
        raise click.ClickException(about(page, error)) from None


def _stored(place: str, url: str) -> Removals | None:
    try:
        return stored_removals(place, url)
    except LookupError as error:
        raise click.ClickException(str(error)) from None
