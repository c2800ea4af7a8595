"""Runs the crawl of `boilerstrip crawl`, and tells how it went."""

import logging
import os
import warnings
from pathlib import Path
from typing import Any

import click
from scrapy import signals
from scrapy.crawler import Crawler, CrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings, default_settings
from twisted.python.failure import Failure

from ..base.errors import UsageError
from ..base.files import write_atomically
from ..history.decision import MET_A_WALL
from ..plugin.crawler.ledger import Line, Outcome
from ..plugin.crawler.plan import Plan
from ..plugin.crawler.politeness import WAITING
from ..plugin.crawler.spider import SiteSpider
from ..plugin.extension import BoilerstripExtension, extension_of
from .terminal import INTERRUPTED, complain, counted, say, show_progress

_FAILURES_SHOWN = 5
_SUSPECTS_SHOWN = 3


def run_crawl(defaults: dict[str, Any], changes: dict[str, str], plan: Plan) -> int:
    warnings.simplefilter("ignore")  # those of libraries are nothing that a user can act on
    problems: list[Failure] = []
    try:
        settings = Settings(defaults)
        if plan.login.has_secret and not plan.is_insecure:
            settings.update(_certificate_settings())
        _check_numbers(settings, changes)
        settings.update(changes, priority="cmdline")
        if settings.getbool("LOG_ENABLED"):
            logging.getLogger("scrapy_boilerstrip").handlers.clear()
        process = CrawlerProcess(settings)
        crawler = process.create_crawler(SiteSpider)
    except (ValueError, TypeError, ImportError, NameError) as error:
        raise click.ClickException(f"bad setting: {error}") from None

    def on_response(response: Response) -> None:
        if isinstance(spider := crawler.spider, SiteSpider):
            pages = counted(spider.pages, "page")
            show_progress(f"{pages}, {spider.ledger.failed} failed: {response.url}")

    def on_waiting(host: str, seconds: float) -> None:
        if isinstance(spider := crawler.spider, SiteSpider):
            show_progress(f"{spider.pages:,} pages; waiting {seconds:.0f} s, as {host} asks")

    crawler.signals.connect(on_response, signals.response_received)
    crawler.signals.connect(on_waiting, WAITING)
    process.crawl(crawler, plan=plan).addErrback(problems.append)
    if not problems:
        process.start()
    if problems:
        raise click.ClickException(problems[0].getErrorMessage())
    return _summarise(crawler)


def _certificate_settings() -> dict[str, Any]:
    """Both verify with OpenSSL's default paths, which SSL_CERT_FILE overrides."""
    if (name := os.environ.get("SSL_CERT_FILE")) and not Path(name).is_file():
        complain(f"SSL_CERT_FILE names {name}, which is no file", "warning")
    if hasattr(default_settings, "DOWNLOAD_VERIFY_CERTIFICATES"):
        return {"DOWNLOAD_VERIFY_CERTIFICATES": True}
    factory = "scrapy.core.downloader.contextfactory.BrowserLikeContextFactory"
    return {"DOWNLOADER_CLIENTCONTEXTFACTORY": factory}


def _check_numbers(settings: Settings, changes: dict[str, str]) -> None:
    """Scrapy's own complaint would not name the setting."""
    for name, value in changes.items():
        if type(settings[name]) in (int, float):
            try:
                float(value)
            except ValueError:
                raise UsageError(f"{name} must be a number, not {value!r}") from None


def _summarise(crawler: Crawler) -> int:
    spider, extension = crawler.spider, extension_of(crawler)
    assert isinstance(spider, SiteSpider) and crawler.stats is not None
    ledger, plan, count = spider.ledger, spider.plan, extension.counts.own
    was_interrupted = spider.close_reason == "shutdown"
    spider.note_false_answers()
    mirror = extension.folders.mirrors.get(Path(spider.output))
    if mirror and ledger.having(Outcome.DUPLICATE):
        ledger.follow(mirror.entries)
    if plan.url_list is not None:
        write_atomically(plan.url_list, ledger.json_lines())
    pages, failures = len(ledger.having(Outcome.WRITTEN)), ledger.having(Outcome.FAILED)
    if not pages:
        if spider.is_resumed and not (failures or was_interrupted):
            say(f"No page was left to crawl, so {plan.output} is as it was")
            return 0
        cause = "interrupted" if was_interrupted else _why(spider)
        raise click.ClickException(f"got no page: {cause}")
    for failure in _not_yet_told(failures, spider, extension)[:_FAILURES_SHOWN]:
        complain(f"{failure.url}: {failure.detail}", "warning")
    if shells := int(count("warnings/javascript_shell")):
        has_browser = "PLAYWRIGHT_LAUNCH_OPTIONS" in crawler.settings
        remedy = "" if has_browser else "; --browser renders them"
        complain(f"{counted(shells, 'page')} had no content without JavaScript{remedy}", "warning")
    if unmatched := int(count("warnings/no_selector_matched")):
        complain(f"on {counted(unmatched, 'page')} no content selector matched", "warning")
    remark = " (interrupted)" if was_interrupted else ""
    say(f"{counted(pages, 'page')}, {len(failures)} failed{remark}")
    say(ledger.summary())
    _tell_counts(extension)
    is_unstored = any("feedexport/failed_count" in key for key in crawler.stats.get_stats())
    if is_unstored or count("feed/errors") or count("history/errors") or not plan.output.exists():
        raise click.ClickException(f"not all could be written to {plan.output}")
    say(f"Written to {plan.output}")
    return INTERRUPTED if was_interrupted else int(count("changes/refused") > 0)


def _not_yet_told(
    failures: list[Line], spider: SiteSpider, extension: BoilerstripExtension
) -> list[Line]:
    """The history has warned of false answers. Without one, each wall is named once."""
    untold = (line for line in failures if not extension.history.false_answer(line.url))
    by_cause: dict[str, Line] = {}
    for line in untold:
        by_cause.setdefault(line.detail if line.detail in spider.walls.values() else line.url, line)
    return list(by_cause.values())


def _why(spider: SiteSpider) -> str:
    for line in spider.ledger.having(Outcome.FAILED):
        if line.detail.startswith(MET_A_WALL):
            return f"the crawl met nothing but a wall: {line.detail.removeprefix(MET_A_WALL)}"
    for outcome in (Outcome.FAILED, Outcome.FORBIDDEN, Outcome.NOT_HTML, Outcome.NOINDEX):
        for line in spider.ledger.having(outcome):
            return f"{line.url}: {line.detail or outcome}"
    return spider.remark or "no URL was left after --include and --exclude"


def _tell_counts(extension: BoilerstripExtension) -> None:
    count = extension.counts.own
    if size_in := count("bytes_in"):
        say(
            f"Stripped {max(1 - count('bytes_out') / size_in, 0):.0%}: {size_in / 1000:,.0f} kB of "
            f"HTML became {count('bytes_out') / 1000:,.0f} kB of Markdown"
        )
    if extension.config.history:
        kinds = ["new", "changed", "unchanged", "removed"]
        if count("changes/pruned"):
            kinds.append("pruned")
        say("Changes: " + ", ".join(f"{count('changes/' + kind):,} {kind}" for kind in kinds))
    saved, failed = count("images/saved"), count("images/failed")
    elsewhere = count("images/on_other_hosts")
    if saved or failed or elsewhere:
        hint = f", {elsewhere:,} left on other hosts (see --image-host)" if elsewhere else ""
        say(f"Images: {saved:,} saved, {failed:,} failed{hint}")
    if extension.review is not None:
        for suspect in extension.review.suspects()[:_SUSPECTS_SHOWN]:
            say(f"Worth a look: {suspect.url}: {suspect.reasons[0]}")
