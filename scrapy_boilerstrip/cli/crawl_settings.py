"""Turns the flags of `boilerstrip crawl` into Scrapy's settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..base import checks
from ..base.errors import UsageError
from ..base.files import has_content
from ..base.identity import site_of
from ..inputs.login import Login, web_url
from ..inputs.text import entries_in, text_of
from ..output.containers import check_can_add
from ..output.mirror.manifest import HISTORY_FOLDER
from ..plugin.addon import EXPORTERS
from ..plugin.feeds import PageExporter
from .chosen import (
    as_settings,
    folder_options,
    headers_and_cookies,
)
from .fetching import SCRAPY_SETTINGS
from .paths import SiteOutput

_REQUESTS_FOR_A_SITE = 4
_SITES_AT_ONCE = 8
_SETTINGS = SCRAPY_SETTINGS | {
    "BOILERSTRIP_POLITE": True,
    "BOILERSTRIP_REVIEW": True,
    "CONCURRENT_REQUESTS_PER_DOMAIN": _REQUESTS_FOR_A_SITE,
}


def start_urls_of(given: Sequence[str], files: Sequence[Path]) -> list[str]:
    listed = (line for path in files for line in entries_in(text_of(path)))
    urls = list(map(web_url, (*given, *listed)))
    if not urls:
        raise UsageError("name a URL to start from, or give --start-urls")
    return urls


def settings_for(
    urls: Sequence[str], output: SiteOutput, chosen: dict[str, Any], changed: dict[str, str]
) -> dict[str, Any]:
    """`changed` are those of `-s`, which are applied later."""
    kind = output.format_name
    for_folder = folder_options(chosen)
    sites = len(set(map(site_of, urls)))
    settings: dict[str, Any] = _SETTINGS | {
        "CONCURRENT_REQUESTS": _REQUESTS_FOR_A_SITE * min(sites, _SITES_AT_ONCE),
        "ROBOTSTXT_OBEY": not chosen.pop("ignore_robots"),
        "LOG_ENABLED": "LOG_LEVEL" in changed or "LOG_FILE" in changed,
    }
    # These are checked here too, so that a mistake is told as one of a flag.
    chosen["headers"], chosen["cookies"] = headers_and_cookies(chosen)
    Login(urls, chosen["headers"], chosen["cookies"])
    chosen["image_hosts"] = list(map(web_url, chosen["image_hosts"]))
    if chosen["download_images"] and (kind or not for_folder.local_links):
        raise UsageError("--download-images needs a folder with local links as the output")
    if chosen["browser"] or chosen["browser_always"]:
        checks.extra("browser", "scrapy_playwright", needed_by="--browser")
    place = "%(output)s"  # filled in from the spider, so a `%` in the path is no placeholder
    # Without a page nothing is stored, so a failed crawl leaves an earlier result as it is.
    feed: dict[str, Any] = {"format": kind or "markdown", "encoding": "utf-8", "store_empty": False}
    if output.folder:
        settings["FEEDS"] = {f"mddir:{place}": feed | for_folder._asdict()}
        chosen["history"] = (output.folder / HISTORY_FOLDER).absolute()
    else:
        exporting = {"format": kind, "container": output.container}
        adds_to_file = "JOBDIR" in changed
        if adds_to_file and output.path and has_content(output.path):
            check_can_add(output.path, output.container, feed["format"])
        feed |= {"overwrite": not adds_to_file, "item_export_kwargs": exporting}
        settings["FEEDS"] = {place if output.path else "stdout:": feed}
        settings["FEED_EXPORTERS"] = {kind: EXPORTERS.get(kind or "", PageExporter)}
        if chosen["prune"]:
            raise UsageError("--prune needs a folder as the output")
        if chosen["changes"]:
            chosen["history"] = _history_beside(output.path)
    return settings | as_settings(chosen, changed)


def _history_beside(file: Path | None) -> Path:
    if file is None:
        raise UsageError("--changes needs a file or a folder as the output")
    return file.with_name(f".{file.name}{HISTORY_FOLDER}").absolute()
