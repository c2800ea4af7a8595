"""Turns the flags of `boilerstrip crawl` into a plan for its spider, and Scrapy's settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..base import checks
from ..base.errors import UsageError
from ..base.identity import REFRESH_SECONDS, site_of
from ..base.options import MIB
from ..inputs.download import USER_AGENT
from ..inputs.login import Login, web_url, without_login
from ..inputs.text import entries_in, text_of
from ..plugin.addon import EXPORTERS
from ..plugin.crawler.guards import LoginMiddleware, RefreshMiddleware, ScopeMiddleware
from ..plugin.crawler.pipelines import ImagesPipeline, LedgerPipeline
from ..plugin.crawler.plan import Plan, Scope
from ..plugin.crawler.politeness import PolitenessMiddleware
from ..plugin.feeds import PageExporter
from . import flags
from .paths import HISTORY_FOLDER, file_format

_LARGEST_IMAGE = 10 * MIB
_REQUESTS_FOR_A_SITE = 4
_SITES_AT_ONCE = 8
_SETTINGS = {
    "ADDONS": {"scrapy_boilerstrip.Addon": 500},
    "BOILERSTRIP_WHOLE_SITE": True,
    "BOILERSTRIP_REVIEW": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 0.25,
    "AUTOTHROTTLE_TARGET_CONCURRENCY": 2.0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": _REQUESTS_FOR_A_SITE,
    "DOWNLOAD_TIMEOUT": 60,
    "RETRY_HTTP_CODES": [408, 500, 502, 504, 522, 524],  # 429 and 503 get a pause first
    "METAREFRESH_MAXDELAY": REFRESH_SECONDS,
    # Breadth first: a crawl that is cut short then has the pages nearest to its start.
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}
_MIDDLEWARES: dict[type | str, int | None] = {
    ScopeMiddleware: 50,
    # By its path, since Scrapy 2.14 does not match a class with one of its own entries.
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    RefreshMiddleware: 580,
    PolitenessMiddleware: 960,
    LoginMiddleware: 970,
}


def plan_of(given: Sequence[str], output: Path, chosen: dict[str, Any]) -> Plan:
    """Takes its own flags out of `chosen`."""
    listed = (line for path in chosen.pop("url_files") for line in entries_in(text_of(path)))
    urls = tuple(map(web_url, (*given, *listed)))
    if not urls:
        raise UsageError("name a URL to start from, or give --start-urls")
    return Plan(
        urls=tuple(map(without_login, urls)),
        scope=Scope(chosen.pop("include"), chosen.pop("exclude")),
        output=output,
        is_folder=file_format(output) is None,
        max_pages=chosen.pop("max_pages"),
        reads_sitemaps=bool(chosen.pop("sitemaps")),
        skips_noindex=bool(chosen.pop("skip_noindex")),
        login=Login(urls, *map(chosen.pop, flags.LOGIN_FLAGS)),
        is_insecure=bool(chosen.pop("insecure")),
        always_renders=bool(chosen.pop("browser_always")),
        image_hosts=frozenset(site_of(web_url(host)) for host in chosen.pop("image_hosts")),
        max_image_bytes=chosen.pop("max_image_bytes") or _LARGEST_IMAGE,
        url_list=chosen.pop("url_list"),
    )


def settings_for(plan: Plan, chosen: dict[str, Any], changed: dict[str, str]) -> dict[str, Any]:
    """`changed` are those of `-s`, which are applied later."""
    output = plan.output
    kind = file_format(output, chunks=bool(chosen["chunks"]))
    folder_options = flags.folder_options(chosen)
    sites = len(set(map(site_of, plan.urls)))
    settings: dict[str, Any] = _SETTINGS | {
        "DOWNLOADER_MIDDLEWARES": dict(_MIDDLEWARES),
        "ITEM_PIPELINES": {LedgerPipeline: 900},
        "CONCURRENT_REQUESTS": _REQUESTS_FOR_A_SITE * min(sites, _SITES_AT_ONCE),
        "ROBOTSTXT_OBEY": not chosen.pop("ignore_robots"),
        "USER_AGENT": USER_AGENT,
        "LOG_ENABLED": "LOG_LEVEL" in changed or "LOG_FILE" in changed,
    }
    if chosen.pop("download_images"):
        if kind or not folder_options.local_links:
            raise UsageError("--download-images needs a folder with local links as the output")
        settings["ITEM_PIPELINES"][ImagesPipeline] = 800
    if chosen.pop("browser") or plan.always_renders:
        checks.extra("browser", "scrapy_playwright", needed_by="--browser")
        from ..plugin.crawler import browser

        settings |= browser.browser_settings()
        settings["DOWNLOADER_MIDDLEWARES"] |= browser.MIDDLEWARES
    place = "%(output)s"  # filled in from the spider, so a `%` in the path is no placeholder
    # Without a page nothing is stored, so a failed crawl leaves an earlier result as it is.
    feed = {"format": kind or "markdown", "encoding": "utf-8", "store_empty": False}
    if kind is None:
        settings["FEEDS"] = {f"mddir:{place}": feed | folder_options._asdict()}
        chosen["history"] = (output / HISTORY_FOLDER).absolute()
    else:
        feed |= {"overwrite": "JOBDIR" not in changed, "item_export_kwargs": {"format": kind}}
        settings["FEEDS"] = {place: feed}
        settings["FEED_EXPORTERS"] = {kind: EXPORTERS.get(kind, PageExporter)}
        if chosen["prune"]:
            raise UsageError("--prune needs a folder as the output")
        if chosen["changes"]:
            chosen["history"] = output.with_name(f".{output.name}{HISTORY_FOLDER}").absolute()
    return settings | flags.as_settings(chosen)
