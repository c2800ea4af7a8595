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

from ...files import write_atomically
from ...history.decision import MET_A_WALL
from ...mirror.names import url_key
from ...plugin.extension import BoilerstripExtension, extension_of
from ..terminal import complain, counted, say, show_progress
from .ledger import Line, Outcome
from .plan import Plan
from .spider import SiteSpider

_FAILURES_SHOWN = 5
_SUSPECTS_SHOWN = 3
_INTERRUPTED = 130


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
    reasons: list[str] = []

    def on_response(response: Response) -> None:
        if isinstance(spider := crawler.spider, SiteSpider):
            show_progress(
                f"{counted(spider.pages, 'page')}, {spider.ledger.failed} failed: {response.url}"
            )

    def on_error(failure: Failure, response: Response) -> None:
        if isinstance(spider := crawler.spider, SiteSpider) and isinstance(response, Response):
            spider.ledger.note(response.url, Outcome.FAILED, repr(failure.value))

    def on_close(reason: str) -> None:
        reasons.append(reason)

    crawler.signals.connect(on_response, signals.response_received)
    crawler.signals.connect(on_error, signals.spider_error)
    crawler.signals.connect(on_error, signals.item_error)
    crawler.signals.connect(on_close, signals.spider_closed)
    process.crawl(crawler, plan=plan).addErrback(problems.append)
    if not problems:
        process.start()
    if problems:
        raise click.ClickException(problems[0].getErrorMessage())
    return _summarise(crawler, was_interrupted=reasons in ([], ["shutdown"]))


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
                raise click.UsageError(f"{name} must be a number, not {value!r}") from None


def _summarise(crawler: Crawler, *, was_interrupted: bool) -> int:
    spider, extension = crawler.spider, extension_of(crawler)
    assert isinstance(spider, SiteSpider) and crawler.stats is not None
    ledger, plan, count = spider.ledger, spider.plan, extension.counts.own
    spider.note_false_answers()
    if plan.is_folder and ledger.having(Outcome.DUPLICATE):
        _follow_the_folder(spider, extension)
    if plan.url_list is not None:
        write_atomically(plan.url_list, ledger.json_lines().encode(errors="replace"))
    pages, failures = len(ledger.having(Outcome.WRITTEN)), ledger.having(Outcome.FAILED)
    if not pages:
        if spider.is_resumed and not (failures or was_interrupted):
            say(f"No page was left to crawl, so {plan.output} is as it was")
            return 0
        raise click.ClickException(
            f"got no page: {'interrupted' if was_interrupted else _why(spider)}"
        )
    for failure in _not_yet_told(failures, spider, extension)[:_FAILURES_SHOWN]:
        complain(f"{failure.url}: {failure.detail}", "warning")
    if shells := int(count("warnings/javascript_shell")):
        remedy = (
            "" if "PLAYWRIGHT_LAUNCH_OPTIONS" in crawler.settings else "; --browser renders them"
        )
        complain(f"{counted(shells, 'page')} had no content without JavaScript{remedy}", "warning")
    if unmatched := int(count("warnings/no_selector_matched")):
        complain(f"on {counted(unmatched, 'page')} no content selector matched", "warning")
    say(f"{counted(pages, 'page')}, {len(failures)} failed{' (interrupted)' * was_interrupted}")
    say(ledger.summary())
    _tell_counts(extension)
    is_unstored = any(
        key.startswith("feedexport/failed_count") for key in crawler.stats.get_stats()
    )
    if is_unstored or count("feed/errors") or count("history/errors") or not plan.output.exists():
        raise click.ClickException(f"not all could be written to {plan.output}")
    say(f"Written to {plan.output}")
    return _INTERRUPTED if was_interrupted else int(count("changes/refused") > 0)


def _not_yet_told(
    failures: list[Line], spider: SiteSpider, extension: BoilerstripExtension
) -> list[Line]:
    """The history has warned of false answers. Without one, each wall is named once."""
    untold = (line for line in failures if not extension.history.false_answer(line.url))
    by_cause: dict[str, Line] = {}
    for line in untold:
        by_cause.setdefault(line.detail if line.detail in spider.walls.values() else line.url, line)
    return list(by_cause.values())


def _follow_the_folder(spider: SiteSpider, extension: BoilerstripExtension) -> None:
    """Of a page's URLs, the one that had the file before keeps it, whichever came first now."""
    entries = extension.mirror(Path(spider.output)).entries
    for line in spider.ledger.having(Outcome.WRITTEN, Outcome.DUPLICATE):
        if (entry := entries.get(url_key(line.url))) and entry.is_page:
            spider.ledger.note(line.url, Outcome.WRITTEN)
        elif entry and entry.same_as and line.outcome is Outcome.WRITTEN:
            spider.ledger.note(line.url, Outcome.DUPLICATE, f"it is the same as {entry.same_as}")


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
        kinds = [
            "new",
            "changed",
            "unchanged",
            "removed",
            *["pruned"] * bool(count("changes/pruned")),
        ]
        say("Changes: " + ", ".join(f"{count('changes/' + kind):,} {kind}" for kind in kinds))
    saved, failed, elsewhere = (
        count(f"images/{key}") for key in ("saved", "failed", "on_other_hosts")
    )
    if saved or failed or elsewhere:
        hint = f", {elsewhere:,} left on other hosts (see --image-host)" * bool(elsewhere)
        say(f"Images: {saved:,} saved, {failed:,} failed{hint}")
    for suspect in extension.review.suspects()[:_SUSPECTS_SHOWN] if extension.review else ():
        say(f"Worth a look: {suspect.url}: {suspect.reasons[0]}")
