"""Turns the flags of `get` and `explain` into a `Fetcher`, and finds a mirror's removals."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from ..base import checks
from ..base.identity import site_of
from ..base.options import PageOptions
from ..base.removals import Removals
from ..history.database import STORE_FOLDER
from ..history.editions import removals_used_for
from ..inputs.download import ACCEPT_HTML, ACCEPT_MARKDOWN, DOWNLOAD_SECONDS, USER_AGENT, Downloader
from ..inputs.login import Login
from ..output.mirror.manifest import HISTORY_FOLDER
from ..retrieval.fetching import Fetched, Fetcher
from ..service.workers import runner_for
from ..sites.stores import read_record
from .chosen import headers_and_cookies

SCRAPY_SETTINGS = {
    "DOWNLOAD_TIMEOUT": DOWNLOAD_SECONDS,
    "USER_AGENT": USER_AGENT,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


def fetcher_for(urls: Sequence[str], chosen: dict[str, Any]) -> Fetcher:
    """It takes its own flags out of `chosen`. A URL may have a login in it."""
    headers, cookies = headers_and_cookies(chosen)
    is_insecure, renders_all = bool(chosen.pop("insecure")), bool(chosen.pop("browser_always"))
    max_bytes = chosen["max_bytes"] or PageOptions.max_bytes
    downloader = Downloader(Login(urls, headers, cookies), max_bytes, is_insecure=is_insecure)
    accept = ACCEPT_MARKDOWN if chosen.pop("prefer_markdown", None) else ACCEPT_HTML
    if not (chosen.pop("browser") or renders_all):
        return Fetcher(downloader, accept)
    checks.extra("browser", "scrapy_playwright", needed_by="--browser")
    settings = SCRAPY_SETTINGS | {
        "LOG_ENABLED": False,
        "BOILERSTRIP_BROWSER": True,
        "BOILERSTRIP_INSECURE": is_insecure,
        "BOILERSTRIP_HEADERS": headers,
        "BOILERSTRIP_COOKIES": cookies,
    }
    return Fetcher(downloader, accept, partial(_render_apart, list(urls), settings), renders_all)


def _render_apart(starts: list[str], settings: dict[str, Any], urls: list[str]) -> list[Fetched]:
    """Each call needs a process of its own."""
    with closing(runner_for(1)) as runner:
        return runner.run(_render, starts, settings, urls, timeout=None)


def _render(starts: list[str], settings: dict[str, Any], urls: list[str]) -> list[Fetched]:
    from ..plugin.crawler.single_pages import render

    return render(starts, urls, settings)


def history_in(place: str) -> Path | None:
    """That of a crawl's folder, if `--store` names one."""
    folders = (Path(place, HISTORY_FOLDER), Path(place))
    return next((folder for folder in folders if (folder / STORE_FOLDER).is_dir()), None)


def stored_removals(place: str, url: str) -> Removals | None:
    """Raises LookupError if the site is not there. It changes nothing in the store."""
    history = history_in(place)
    record = read_record(str(history / STORE_FOLDER) if history else place, site_of(url))
    if record is None:
        raise LookupError(f"--store has no removals for {site_of(url)}")
    return removals_used_for(url, history, record.removals) if history else record.removals
