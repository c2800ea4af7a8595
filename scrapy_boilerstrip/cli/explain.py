"""`boilerstrip explain`: the report on one saved page, or on the page at a URL."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..base.errors import BoilerstripError, UsageError
from ..base.identity import site_of
from ..base.options import ConvertOptions, LearnOptions, PageOptions
from ..base.removals import Removals
from ..history.database import STORE_FOLDER
from ..history.editions import removals_used_for
from ..inputs.download import download
from ..inputs.login import Login, web_url, without_login
from ..inputs.saved_pages import saved_pages
from ..output.report import explanation
from ..sites.stores import read_record
from . import flags
from .convert import learned_from
from .paths import HISTORY_FOLDER, check_apart, write_output
from .terminal import about


@click.command()
@click.argument("page")
@click.argument("more", nargs=-1, metavar="")
@click.option("--learn-from", multiple=True, metavar="PAGES...", help="Learn from these first.")
@click.option(
    "--store", metavar="PLACE", help="Use the removals of a crawl's folder, or of a store."
)
@flags.output_file
@click.option("--url", help="The URL of a saved page.")
@flags.login
@flags.conversion
def explain(page: str, more: Sequence[str], learn_from: Sequence[str], **chosen: Any) -> None:
    """Report in HTML what is kept of PAGE, a file or a URL, and what is removed and why."""
    store, output, url = map(chosen.pop, ("store", "output", "url"))
    if (more and not learn_from) or Path(page[:200]).is_dir():
        raise UsageError("explain takes one page; name the others after --learn-from")
    secrets = flags.headers_and_cookies(chosen)
    is_insecure = bool(chosen.pop("insecure"))
    url = url and without_login(url)
    options = ConvertOptions(**flags.given(chosen))
    if sum(map(bool, (learn_from, options.removals, store))) > 1:
        raise UsageError("give only one of --removals, --learn-from and --store")
    source: str | bytes | Path
    if page.startswith(("http://", "https://")):
        login = Login([web_url(page)], *secrets)
        page = without_login(page)
        source, url = download(page, login, options.max_bytes, is_insecure=is_insecure)
    else:
        check_apart(output, [page, *more, *learn_from])
        source = saved_pages([page], url, options.max_bytes)[0].page
    if learn_from:
        limits = LearnOptions(**{name: getattr(options, name) for name in vars(PageOptions())})
        options = replace(options, removals=learned_from([*learn_from, *more], limits))
    elif store:
        if url is None:
            raise UsageError("with --store, a saved page needs its --url")
        options = replace(options, removals=_stored(store, url))
    try:
        write_output(output, explanation.explain(source, url, options))
    except BoilerstripError as error:
        raise click.ClickException(about(page, error)) from None


def _stored(place: str, url: str) -> Removals | None:
    folders = (Path(place, HISTORY_FOLDER), Path(place))
    history = next((folder for folder in folders if (folder / STORE_FOLDER).is_dir()), None)
    record = read_record(str(history / STORE_FOLDER) if history else place, site_of(url))
    if record is None:
        raise click.ClickException(f"--store has no removals for {site_of(url)}")
    return removals_used_for(url, history, record.removals) if history else record.removals
