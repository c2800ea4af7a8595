"""`boilerstrip crawl`: its flags, and the Scrapy settings that they stand for."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from ..mirror.names import site_of
from . import options, outputs
from .crawler.plan import Plan
from .crawler.scope import Scope
from .inputs import USER_AGENT, lines_of
from .login import Login, without_login

_OWN = "scrapy_boilerstrip.cli.crawler"
_SETTINGS = {
    "ADDONS": {"scrapy_boilerstrip.Addon": 500},
    "FEED_EXPORTERS": {"jsonlines": f"{_OWN}.lines.PageLinesExporter"},
    "BOILERSTRIP_WHOLE_SITE": True,
    "BOILERSTRIP_REVIEW": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 0.25,
    "AUTOTHROTTLE_TARGET_CONCURRENCY": 2.0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 4,
    "DOWNLOAD_TIMEOUT": 60,
    "RETRY_HTTP_CODES": [408, 500, 502, 504, 522, 524],  # 429 and 503 get a pause first
    "METAREFRESH_MAXDELAY": 6,  # a page that stays longer is meant to be read
    # Breadth first: a crawl that is cut short then has the pages nearest to its start.
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}
_MIDDLEWARES = {
    f"{_OWN}.middlewares.ScopeMiddleware": 50,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    f"{_OWN}.middlewares.RefreshMiddleware": 580,
    f"{_OWN}.politeness.PolitenessMiddleware": 960,
    f"{_OWN}.middlewares.LoginMiddleware": 970,
}


def _patterns(_context: click.Context, _flag: click.Parameter, texts: Sequence[str]) -> Any:
    try:
        return [re.compile(text) for text in texts]
    except re.error as error:
        raise click.BadParameter(
            f"{error.pattern!r} is not a regular expression: {error}"
        ) from None


_FLAGS = [
    options.repeated("--start-urls", "url_files", "FILE", "Start URLs, one to a line.", type=Path),
    click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Stop after N pages."),
    options.repeated(
        "--include", "include", "REGEX", "Take only URLs that match.", callback=_patterns
    ),
    options.repeated(
        "--exclude", "exclude", "REGEX", "Leave out URLs that match.", callback=_patterns
    ),
    options.switch("--sitemaps", "Also take the pages of the sitemaps that robots.txt names."),
    options.switch("--skip-noindex", "Leave out pages that say noindex."),
    options.switch("--ignore-robots", "Do not read robots.txt."),
    options.switch("--browser", "Render in Chromium the sites that need JavaScript."),
    options.switch("--browser-always", "Render every page in Chromium."),
    options.switch("--download-images", "Save the content's images in the folder."),
    options.repeated("--image-host", "image_hosts", "HOST", "Another host to take images from."),
    click.option(
        "--max-image-bytes",
        type=click.IntRange(1),
        default=10 * 1024 * 1024,
        metavar="N",
        help="Leave larger images where they are.  [10 MiB]",
    ),
    options.file("--url-list", "Write what became of each URL, as JSON Lines."),
    options.file("--changes", "Write what has changed since the last crawl, as JSON Lines."),
    options.file("--review", "Write the pages most worth a look, as JSON Lines."),
    options.switch("--prune", "Delete the files of pages that have left the site."),
    options.switch("--force-removal", "Take a wall as real, and allow removing most of a site."),
    options.switch("--relearn", "Learn each site afresh, and convert every page again."),
]


@click.command()
@click.argument("urls", nargs=-1, metavar="URL...")
@options.site_output
@options.several(_FLAGS)
@options.login
@options.workers
@options.conversion
def crawl(urls: Sequence[str], output: Path, **flags: Any) -> int:
    """Crawl what lies under each URL, or what the sitemap at that URL lists."""
    # Imported here, as Scrapy takes longer to load than the other commands take to run.
    from .crawler.running import run_crawl

    changed = outputs.changed_settings(flags.pop("settings"))
    kind = outputs.file_format(output, chunks=bool(flags["chunks"]))
    for path in filter(None, map(flags.get, ("url_list", "changes", "review"))):
        outputs.check_writable(path, is_file=True)
    has_browser = flags.pop("browser") or flags["browser_always"]
    plan = _plan(urls, output, flags)
    hosts = len(set(map(site_of, plan.urls)))
    settings: dict[str, Any] = _SETTINGS | {
        "DOWNLOADER_MIDDLEWARES": dict(_MIDDLEWARES),
        "ITEM_PIPELINES": {f"{_OWN}.pipelines.LedgerPipeline": 900},
        "CONCURRENT_REQUESTS": 4 * min(hosts, 8),
        "ROBOTSTXT_OBEY": not flags.pop("ignore_robots"),
        "USER_AGENT": USER_AGENT,
        "LOG_ENABLED": "LOG_LEVEL" in changed or "LOG_FILE" in changed,
    }
    if flags.pop("download_images"):
        if kind or flags["absolute_links"]:
            raise click.UsageError(
                "--download-images needs a folder with local links as the output"
            )
        settings["ITEM_PIPELINES"][f"{_OWN}.pipelines.ImagesPipeline"] = 800
    if has_browser:
        from .crawler.browser import browser_settings

        settings |= browser_settings()
        settings["DOWNLOADER_MIDDLEWARES"] |= {
            f"{_OWN}.browser.BrowserMiddleware": 560,
            f"{_OWN}.browser.RenderingMiddleware": 980,
        }
    if kind and flags["prune"]:
        raise click.UsageError("--prune needs a folder as the output")
    if not kind or flags["changes"]:
        beside = output.with_name(f".{output.name}{outputs.HISTORY_FOLDER}") if kind else None
        flags["history"] = (beside or output / outputs.HISTORY_FOLDER).absolute()
    settings["FEEDS"] = _feeds(kind, flags, resumes="JOBDIR" in changed)
    metadata = flags.pop("metadata")
    settings |= outputs.settings_of(flags, metadata=metadata)
    outputs.check_writable(output)
    return run_crawl(settings, changed, plan)


def _plan(given: Sequence[str], output: Path, flags: dict[str, Any]) -> Plan:
    """Takes its own flags out of `flags`."""
    lines = (line.strip() for path in flags.pop("url_files") for line in lines_of(path))
    urls = tuple(map(web_url, (*given, *(line for line in lines if line[:1] not in ("", "#")))))
    if not urls:
        raise click.UsageError("name a URL to start from, or give --start-urls")
    return Plan(
        urls=tuple(map(without_login, urls)),
        scope=Scope(flags.pop("include"), flags.pop("exclude")),
        output=output,
        is_folder=outputs.file_format(output) is None,
        max_pages=flags.pop("max_pages"),
        reads_sitemaps=bool(flags.pop("sitemaps")),
        skips_noindex=bool(flags.pop("skip_noindex")),
        login=Login(urls, *map(flags.pop, options.LOGIN_FLAGS)),
        is_insecure=bool(flags.pop("insecure")),
        always_renders=bool(flags.pop("browser_always")),
        image_hosts=frozenset(site_of(web_url(host)) for host in flags.pop("image_hosts")),
        max_image_bytes=flags.pop("max_image_bytes"),
        url_list=flags.pop("url_list"),
    )


def web_url(text: str) -> str:
    url = text if "://" in text else f"https://{text}"
    try:
        parts = urlsplit(url)
        is_host = parts.hostname and not re.search(r"[\s,;]", parts.hostname)
        if parts.scheme in ("http", "https") and is_host and parts.port != 0:
            return url
    except ValueError:
        pass
    shown = re.sub(r"^(\w+://)?.*@", r"\1", text)  # a password with a slash may be the fault
    if shown != text:
        raise click.UsageError(
            f"the URL for {shown!r} is not valid; is its password percent-encoded?"
        )
    raise click.UsageError(f"{text!r} is not an http or https URL")


def _feeds(kind: str | None, flags: dict[str, Any], *, resumes: bool) -> dict[str, Any]:
    place = "%(output)s"  # filled in from the spider, so a `%` in the path is no placeholder
    # Without a page nothing is stored, so a failed crawl leaves an earlier result as it is.
    feed = {"format": kind or "markdown", "encoding": "utf-8", "store_empty": False}
    folder = {"local_links": not flags.pop("absolute_links"), "llms_full": flags.pop("llms_full")}
    return {place: feed | {"overwrite": not resumes}} if kind else {f"mddir:{place}": feed | folder}
