"""Runs the crawl of `boilerstrip crawl`, and tells how it went."""

import logging
import warnings
from collections.abc import Sequence
from typing import Any

import click
from scrapy import signals
from scrapy.crawler import Crawler, CrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from ..base.errors import UsageError
from ..engine.documents.kinds import kind_by_label
from ..history.decision import MET_A_WALL
from ..plugin import SiteSpider
from ..plugin.crawler.accounts import Accounts
from ..plugin.crawler.ledger import Ledger, Line, Outcome
from ..plugin.extension import BoilerstripExtension, extension_of
from ..plugin.powers.politeness import WAITING
from .chosen import changed_settings
from .crawl_settings import settings_for, start_urls_of
from .paths import SiteOutput, check_writable, site_output
from .terminal import INTERRUPTED, complain, counted, say, show_progress

_FAILURES_SHOWN = 5
_SUSPECTS_SHOWN = 3


def crawl(urls: Sequence[str], name: str, chosen: dict[str, Any]) -> int:
    output = site_output(name, chunks=bool(chosen["chunks"]))
    changed = changed_settings(chosen.pop("settings"))
    for path in filter(None, map(chosen.get, ("url_list", "changes", "review"))):
        check_writable(path, is_file=True)
    start_urls = start_urls_of(urls, chosen.pop("url_files"))
    settings = settings_for(start_urls, output, chosen, changed)
    check_writable(output.path, is_file=not output.folder)
    return _run(settings, changed, start_urls, output)


def _run(
    defaults: dict[str, Any], changes: dict[str, str], start_urls: Sequence[str], output: SiteOutput
) -> int:
    warnings.simplefilter("ignore")  # those of libraries are nothing that a user can act on
    problems: list[Failure] = []
    try:
        settings = Settings(defaults)
        _check_numbers(settings, changes)
        settings.update(changes, priority="cmdline")
        if settings.getbool("LOG_ENABLED"):
            logging.getLogger("scrapy_boilerstrip").handlers.clear()
        process = CrawlerProcess(settings)
        crawler = process.create_crawler(SiteSpider)
    except (ValueError, TypeError, ImportError, NameError) as error:
        raise click.ClickException(f"bad setting: {error}") from None

    def on_opened() -> None:
        if night_run := extension_of(crawler).history.night_run:
            night_run.to_force, night_run.to_relearn = "give --force-removal", "give --relearn"

    def on_response(response: Response) -> None:
        accounts = _accounts_of(crawler)
        pages = counted(accounts.pages, "page")
        show_progress(f"{pages}, {accounts.ledger.failed} failed: {response.url}")
        has_lost_reader = not output.path and extension_of(crawler).counts.own("feed/errors")
        if has_lost_reader and crawler.crawling:  # as after `| head`
            process.stop()

    def on_waiting(host: str, seconds: float) -> None:
        pages = _accounts_of(crawler).pages
        show_progress(f"{pages:,} pages; waiting {seconds:.0f} s, as {host} asks")

    crawler.signals.connect(on_opened, signals.spider_opened)
    crawler.signals.connect(on_response, signals.response_received)
    crawler.signals.connect(on_waiting, WAITING)
    # The feed's URI takes `output` from the spider.
    place = str(output.path.absolute()) if output.path else ""
    arguments = {"name": "boilerstrip", "start_urls": start_urls, "output": place}
    process.crawl(crawler, **arguments).addErrback(problems.append)
    if not problems:
        process.start()
    if problems:
        raise click.ClickException(problems[0].getErrorMessage())
    return _summarise(crawler, output)


def _accounts_of(crawler: Crawler) -> Accounts:
    assert isinstance(crawler.spider, SiteSpider)
    return crawler.spider.accounts


def _check_numbers(settings: Settings, changes: dict[str, str]) -> None:
    """Scrapy's own complaint would not name the setting."""
    for name, value in changes.items():
        if type(settings[name]) in (int, float):
            try:
                float(value)
            except ValueError:
                raise UsageError(f"{name} must be a number, not {value!r}") from None


def _summarise(crawler: Crawler, output: SiteOutput) -> int:
    accounts, extension = _accounts_of(crawler), extension_of(crawler)
    assert crawler.stats is not None
    ledger, count = accounts.ledger, extension.counts.own
    was_interrupted = accounts.close_reason == "shutdown"
    pages, failures = len(ledger.having(Outcome.WRITTEN)), ledger.having(Outcome.FAILED)
    if not pages:
        if accounts.is_resumed and not (failures or was_interrupted):
            _tell_left(ledger)
            say(f"No page was left to crawl, so {output} is as it was")
            return 0
        cause = "interrupted" if was_interrupted else _why(accounts)
        raise click.ClickException(f"got no page: {cause}")
    for failure in _not_yet_told(failures, accounts, extension)[:_FAILURES_SHOWN]:
        complain(f"{failure.url}: {failure.detail}", "warning")
    if shells := int(count("warnings/javascript_shell")):
        remedy = "" if extension.config.powers.has_browser else "; --browser renders them"
        complain(f"{counted(shells, 'page')} had no content without JavaScript{remedy}", "warning")
    if unmatched := int(count("warnings/no_selector_matched")):
        complain(f"on {counted(unmatched, 'page')} no content selector matched", "warning")
    remark = " (interrupted)" if was_interrupted else ""
    say(f"{counted(pages, 'page')}, {len(failures)} failed{remark}")
    say(ledger.summary())
    skipped = [line for line in ledger.having(Outcome.NOT_HTML) if kind_by_label(line.url)]
    if skipped and not extension.config.powers.documents:
        say(f"Left out {counted(len(skipped), 'document')}, which --documents would take")
    _tell_left(ledger)
    _tell_counts(extension)
    is_unstored = any("feedexport/failed_count" in key for key in crawler.stats.get_stats())
    is_missing = output.path and not output.path.exists()
    if is_unstored or is_missing or count("feed/errors") or count("history/errors"):
        raise click.ClickException(f"not all could be written to {output}")
    say(f"Written to {output}")
    return INTERRUPTED if was_interrupted else int(count("changes/refused") > 0)


def _not_yet_told(
    failures: list[Line], accounts: Accounts, extension: BoilerstripExtension
) -> list[Line]:
    """The pipeline and the history have told of their own. Each wall is named once."""
    failures = [line for line in failures if line.url not in accounts.unconverted]
    untold = (line for line in failures if not extension.history.false_answer(line.url))
    by_cause: dict[str, Line] = {}
    for line in untold:
        by_cause.setdefault(
            line.detail if line.detail in accounts.walls.values() else line.url, line
        )
    return list(by_cause.values())


def _why(accounts: Accounts) -> str:
    for line in accounts.ledger.having(Outcome.FAILED):
        if line.detail.startswith(MET_A_WALL):
            return f"the crawl met nothing but a wall: {line.detail.removeprefix(MET_A_WALL)}"
    for outcome in (Outcome.FAILED, Outcome.FORBIDDEN, Outcome.NOT_HTML, Outcome.NOINDEX):
        for line in accounts.ledger.having(outcome):
            return f"{line.url}: {line.detail or outcome}"
    return accounts.remark or "no URL was left after --include and --exclude"


def _tell_left(ledger: Ledger) -> None:
    for shape, left in ledger.left.most_common():
        say(
            f"Left {counted(left, 'URL')} like {shape}: that shape had stopped bringing new content"
        )
    if ledger.left:
        say("More may lie behind those; --no-trap-guard follows them all")


def _tell_counts(extension: BoilerstripExtension) -> None:
    count = extension.counts.own
    if size_in := count("bytes_in"):
        say(
            f"Stripped {max(1 - count('bytes_out') / size_in, 0):.0%}: {size_in / 1000:,.0f} kB of "
            f"pages became {count('bytes_out') / 1000:,.0f} kB of Markdown"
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
