"""Runs the crawl of `boilerstrip crawl`, and tells how it went."""

import logging
import warnings
from pathlib import Path
from typing import Any

import click
from scrapy import signals
from scrapy.crawler import Crawler, CrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from .spider import SiteSpider
from .terminal import complain, counted, say, show_progress

_FAILURES_SHOWN = 5
_INTERRUPTED = 130


def run_crawl(
    defaults: dict[str, Any], changes: dict[str, str], output: Path, arguments: dict[str, Any]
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

    def on_response(response: Response) -> None:
        if isinstance(spider := crawler.spider, SiteSpider):
            show_progress(
                f"{counted(spider.pages, 'page')}, {len(spider.failures)} failed: {response.url}"
            )

    def on_error(failure: Failure, response: Response) -> None:
        if isinstance(spider := crawler.spider, SiteSpider):
            spider.failures.append(f"{response.url}: {failure.value!r}")

    crawler.signals.connect(on_response, signals.response_received)
    crawler.signals.connect(on_error, signals.spider_error)
    process.crawl(crawler, **arguments).addErrback(problems.append)
    if not problems:
        process.start()
    if problems:
        raise click.ClickException(problems[0].getErrorMessage())
    return _summarise(crawler, output)


def _check_numbers(settings: Settings, changes: dict[str, str]) -> None:
    """Scrapy's own complaint would not name the setting."""
    for name, value in changes.items():
        if type(settings[name]) in (int, float):
            try:
                float(value)
            except ValueError:
                raise click.UsageError(f"{name} must be a number, not {value!r}") from None


def _summarise(crawler: Crawler, output: Path) -> int:
    spider = crawler.spider
    assert isinstance(spider, SiteSpider) and crawler.stats is not None
    stats = crawler.stats.get_stats()
    pages, errors = (stats.get(f"boilerstrip/{key}", 0) for key in ("pages_converted", "errors"))
    was_interrupted = stats.get("finish_reason") == "shutdown"
    if not pages and spider.is_resumed and not (spider.failures or errors or was_interrupted):
        say(f"No page was left to crawl, so {output} is as it was")
        return 0
    if not pages:
        reasons = (
            ["interrupted"] * was_interrupted
            + spider.failures
            + ["none could be converted"] * errors
        )
        why = next(iter(reasons), spider.skipped or "no URL was left after --include and --exclude")
        raise click.ClickException(f"got no page: {why}")
    for failure in spider.failures[:_FAILURES_SHOWN]:
        complain(failure, "warning")
    if shells := stats.get("boilerstrip/warnings/javascript_shell"):
        complain(f"{counted(shells, 'page')} had no content without JavaScript", "warning")
    if unmatched := stats.get("boilerstrip/warnings/no_selector_matched"):
        complain(f"on {counted(unmatched, 'page')} no content selector matched", "warning")
    size_in, size_out = stats["boilerstrip/bytes_in"], stats["boilerstrip/bytes_out"]
    ending = " (interrupted)" if was_interrupted else ""
    say(f"{counted(pages, 'page')}, {len(spider.failures) + errors} failed{ending}")
    say(
        f"Stripped {max(1 - size_out / max(size_in, 1), 0):.0%}: "
        f"{size_in / 1000:,.0f} kB of HTML became {size_out / 1000:,.0f} kB of Markdown"
    )
    is_unstored = any(key.startswith("feedexport/failed_count") for key in stats)
    if is_unstored or stats.get("boilerstrip/feed/errors") or not output.exists():
        raise click.ClickException(f"not all could be written to {output}")
    say(f"Written to {output}")
    return _INTERRUPTED if was_interrupted else 0
