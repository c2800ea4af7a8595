"""`boilerstrip crawl`: its flags, and the Scrapy settings that they stand for."""

import re
import tempfile
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from . import options

_SETTINGS = {
    "ADDONS": {"scrapy_boilerstrip.Addon": 500},
    "DOWNLOADER_MIDDLEWARES": {"scrapy_boilerstrip.cli.spider.ScopeMiddleware": 50},
    "BOILERSTRIP_FIELDS": {"description": "description"},
    "FEED_EXPORTERS": {"jsonlines": "scrapy_boilerstrip.cli.lines.PageLinesExporter"},
    "ROBOTSTXT_OBEY": True,
    "AUTOTHROTTLE_ENABLED": True,
    "AUTOTHROTTLE_START_DELAY": 0.25,
    "AUTOTHROTTLE_TARGET_CONCURRENCY": 2.0,
    "CONCURRENT_REQUESTS": 4,
    "DOWNLOAD_TIMEOUT": 60,
    # Breadth first: a crawl that is cut short then has the pages nearest to its start.
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}
_FILE_FORMATS = {".md": "markdown", ".jsonl": "jsonlines"}


def _patterns(_context: click.Context, _flag: click.Parameter, texts: Sequence[str]) -> Any:
    try:
        return [re.compile(text) for text in texts]
    except re.error as error:
        raise click.BadParameter(
            f"{error.pattern!r} is not a regular expression: {error}"
        ) from None


@click.command()
@click.argument("url")
@click.option(
    "-o",
    "--output",
    required=True,
    type=Path,
    metavar="OUT",
    help="A folder, a .md file or a .jsonl file.",
)
@click.option("--max-pages", type=click.IntRange(1), metavar="N", help="Stop after N pages.")
@click.option(
    "--include",
    multiple=True,
    metavar="REGEX",
    callback=_patterns,
    help="Take only URLs that match. Repeatable.",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="REGEX",
    callback=_patterns,
    help="Leave out URLs that match. Repeatable.",
)
@click.option("--absolute-links", is_flag=True, help="Do not point links to the local files.")
@click.option(
    "-s",
    "--set",
    "changes",
    multiple=True,
    metavar="NAME=VALUE",
    help="A Scrapy or BOILERSTRIP_* setting. Repeatable.",
)
@options.workers
@options.conversion
def crawl(
    url: str,
    output: Path,
    max_pages: int | None,
    include: Sequence[re.Pattern[str]],
    exclude: Sequence[re.Pattern[str]],
    absolute_links: bool,
    changes: Sequence[str],
    **flags: Any,
) -> int:
    """Crawl what lies under URL, or what the sitemap at URL lists."""
    # Imported here, as Scrapy takes longer to load than the other commands take to run.
    from .running import run_crawl
    from .scope import Scope

    changed = dict(map(_name_and_value, changes))
    settings = {
        **_SETTINGS,
        "USER_AGENT": f"boilerstrip/{version('scrapy-boilerstrip')}",
        "FEEDS": _feeds(output, local_links=not absolute_links, resumes="JOBDIR" in changed),
        "LOG_ENABLED": "LOG_LEVEL" in changed or "LOG_FILE" in changed,
        **{f"BOILERSTRIP_{name.upper()}": value for name, value in options.given(flags).items()},
    }
    arguments = {"url": _web_url(url), "scope": Scope(include, exclude), "max_pages": max_pages}
    arguments["output"] = str(output.absolute())
    _check_writable(output)
    return run_crawl(settings, changed, output, arguments)


def _name_and_value(change: str) -> tuple[str, str]:
    name, equals, value = change.partition("=")
    if not equals:
        raise click.UsageError(f"-s takes NAME=VALUE, not {change!r}")
    return name, value


def _web_url(text: str) -> str:
    url = text if "://" in text else f"https://{text}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise click.UsageError(f"{text!r} is not an http or https URL")


def _file_format(output: Path) -> str | None:
    return None if output.is_dir() else _FILE_FORMATS.get(output.suffix.lower())


def _feeds(output: Path, *, local_links: bool, resumes: bool) -> dict[str, Any]:
    place = "%(output)s"  # filled in from the spider, so a `%` in the path is no placeholder
    # Without a page nothing is stored, so a failed crawl leaves an earlier result as it is.
    feed = {"format": _file_format(output) or "markdown", "encoding": "utf-8", "store_empty": False}
    if _file_format(output):
        return {place: feed | {"overwrite": not resumes}}
    return {f"mddir:{place}": feed | {"local_links": local_links}}


def _check_writable(output: Path) -> None:
    folder = output.parent if _file_format(output) else output
    if folder is output and (
        output.is_file() or output.suffix.lower() in (".json", ".csv", ".txt")
    ):
        raise click.UsageError(f"{output} must be a folder, a .md file or a .jsonl file")
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        if output.is_file():
            output.open("ab").close()
    except OSError as error:
        raise click.ClickException(f"cannot write to {output}: {error.strerror}") from None
