"""`boilerstrip explain`: the report on one saved page, or on the page at a URL."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from .. import report
from ..errors import BoilerstripError, OptionError
from ..history.database import Database
from ..history.editions import Editions
from ..history.memory import Memory
from ..mirror.names import site_of, url_key
from ..options import ConvertOptions, LearnOptions, PageOptions
from ..removals import Removals
from ..store.backends import open_store
from ..store.record import Record
from . import options
from .crawl import web_url
from .download import download
from .inputs import check_apart, saved_pages
from .login import Login, without_login
from .outputs import HISTORY_FOLDER
from .pages import learned_from, write_output


@click.command()
@click.argument("page")
@click.argument("more", nargs=-1, metavar="")
@click.option("--learn-from", multiple=True, metavar="PAGES...", help="Learn from these first.")
@click.option(
    "--store", metavar="PLACE", help="Use the removals of a crawl's folder, or of a store."
)
@click.option("-o", "--output", metavar="FILE", help="Where to write.  [standard output]")
@click.option("--url", help="The URL of a saved page.")
@options.login
@options.conversion
def explain(
    page: str,
    more: Sequence[str],
    learn_from: Sequence[str],
    store: str | None,
    output: str | None,
    url: str | None,
    **flags: Any,
) -> None:
    """Report in HTML what is kept of PAGE, a file or a URL, and what is removed and why."""
    if (more and not learn_from) or Path(page[:200]).is_dir():
        raise click.UsageError("explain takes one page; name the others after --learn-from")
    secrets = [flags.pop(name) for name in options.LOGIN_FLAGS]
    is_insecure = bool(flags.pop("insecure"))
    url = url and without_login(url)
    chosen = ConvertOptions(**options.given(flags))
    if sum(map(bool, (learn_from, chosen.removals, store))) > 1:
        raise click.UsageError("give only one of --removals, --learn-from and --store")
    source: str | bytes | Path
    if page.startswith(("http://", "https://")):
        login = Login([web_url(page)], *secrets)
        page = without_login(page)
        source, url = download(page, login, chosen.max_bytes, is_insecure=is_insecure)
    else:
        check_apart(output, [page, *more, *learn_from])
        source = saved_pages([page], url, chosen.max_bytes)[0].page
    if learn_from:
        limits = LearnOptions(**{name: getattr(chosen, name) for name in vars(PageOptions())})
        chosen = replace(chosen, removals=learned_from([*learn_from, *more], limits))
    elif store:
        if url is None:
            raise click.UsageError("with --store, a saved page needs its --url")
        chosen = replace(chosen, removals=_stored(store, url))
    try:
        write_output(output, report.explain(source, url, chosen))
    except BoilerstripError as error:
        is_named = str(error).startswith("cannot read")
        raise click.ClickException(str(error) if is_named else f"{page}: {error}") from None


def _stored(place: str, url: str) -> Removals | None:
    """A folder's history knows which removals gave each page, unless the user has changed them."""
    history = next(
        (p for p in (Path(place, HISTORY_FOLDER), Path(place)) if (p / "store").is_dir()), None
    )
    records: list[Record] = []
    with closing(open_store(str(history / "store") if history else place)) as store:
        store.update(
            site_of(url), lambda data: records.append(Record.from_json(data)) if data else None
        )
    if not records:
        raise click.ClickException(f"--store has no removals for {site_of(url)}")
    if history is not None and Database.exists_in(history):
        with suppress(OptionError):  # a crawl may have it open
            memory = Memory(history)
            with closing(memory.database) as database:
                conversion = database.get("conversion", url_key(url))
                editions = Editions(database, afresh=False)
                if conversion and editions.is_current(site_of(url), records[0].removals):
                    return memory.removals(conversion["removals"])
    return records[0].removals
