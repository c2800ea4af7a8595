"""Every command with its flags. Each imports its work only when it runs, so `--help` is quick."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from . import flags


def _patterns(_context: click.Context, _flag: click.Parameter, texts: Sequence[str]) -> Any:
    try:
        return [re.compile(text) for text in texts]
    except re.error as error:
        message = f"{error.pattern!r} is not a regular expression: {error}"
        raise click.BadParameter(message) from None


def _patterns_flag(flag: str, name: str, about: str) -> flags.Decorator:
    return flags.repeated(flag, name, "REGEX", about, callback=_patterns)


@click.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@flags.page_output
@flags.switch("--learn", "First learn the site from up to nine pages that the page links to.")
@click.option("--store", metavar="PLACE", help="A crawl's folder, or a store for what is learned.")
@flags.browser
@flags.prefer_markdown
@flags.login
@flags.workers
@flags.conversion
def get(urls: Sequence[str], output: str | None, **chosen: Any) -> int:
    """Print the page or the document at each URL as Markdown."""
    from .get import get

    return get(urls, output, chosen)


@click.command()
@click.argument("urls", nargs=-1, metavar="URL...")
@flags.site_output
@flags.repeated("--start-urls", "url_files", "FILE", "Start URLs, one to a line.", type=Path)
@flags.number("--max-pages", "Stop after N pages.", least=1)
@_patterns_flag("--include", "include_urls", "Take only URLs that match.")
@_patterns_flag("--exclude", "exclude_urls", "Leave out URLs that match.")
@flags.off("--no-trap-guard", "trap_guard", "Follow URLs that have stopped bringing new content.")
@flags.switch("--sitemaps", "Also take the pages of the sitemaps that robots.txt names.")
@flags.switch("--skip-noindex", "Leave out pages that say noindex.")
@flags.switch("--ignore-robots", "Do not read robots.txt.")
@flags.browser
@flags.documents
@flags.prefer_markdown
@flags.switch("--download-images", "Save the content's images in the folder.")
@flags.repeated("--image-host", "image_hosts", "HOST", "Another host to take images from.")
@flags.number("--max-image-bytes", "Leave larger images where they are.  [10 MiB]", least=1)
@flags.file("--url-list", "Write what became of each URL, as JSON Lines.")
@flags.file("--changes", "Write what has changed since the last crawl, as JSON Lines.")
@flags.file("--review", "Write the pages most worth a look, as JSON Lines.")
@flags.switch("--prune", "Delete the files of pages that have left the site.")
@flags.switch("--force-removal", "Take a wall as real, and allow removing most of a site.")
@flags.switch("--relearn", "Learn each site afresh, and convert every page again.")
@flags.login
@flags.workers
@flags.conversion
def crawl(urls: Sequence[str], output: str, **chosen: Any) -> int:
    """Crawl what lies under each URL, or what the sitemap or feed at that URL lists."""
    from .crawl import crawl

    return crawl(urls, output, chosen)


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@flags.site_output
@flags.documents
@flags.workers
@flags.conversion
def archive(files: Sequence[Path], output: str, **chosen: Any) -> int:
    """Convert the pages of WARC or WACZ FILES, learning each site from its own."""
    from ..service.processes import WorkerProcess, loading_for_good

    # They load the engine while this process does. The last one waits, as that takes a core too.
    workers = chosen["workers"] or 0
    started = [WorkerProcess() for _ in range(workers - 1)]
    with loading_for_good():
        from .archive import archive
    if workers:
        started.insert(0, WorkerProcess())
    return archive(files, output, chosen, started)


@click.command()
@click.argument("pages", nargs=-1, required=True)
@flags.output_file
@flags.repeated(
    "--pattern",
    "boilerplate_patterns",
    "TEXT",
    "A phrase that marks a repeated snippet as boilerplate.",
)
@flags.limits
def learn(pages: Sequence[str], output: str | None, **chosen: Any) -> None:
    """Learn a site's boilerplate from saved PAGES: files and folders."""
    from .convert import learn

    learn(pages, output, chosen)


@click.command()
@click.argument("pages", nargs=-1)
@flags.page_output
@click.option("--url", help="The URL of the page, or of the folder, to resolve links against.")
@flags.workers
@flags.conversion
def convert(pages: Sequence[str], output: str | None, **chosen: Any) -> int:
    """Convert saved PAGES or documents: files, folders, or - for standard input."""
    from .convert import convert

    return convert(pages, output, chosen)


@click.command()
@click.argument("page")
@click.argument("more", nargs=-1, metavar="")
@click.option("--learn-from", multiple=True, metavar="PAGES...", help="Learn from these first.")
@click.option(
    "--store", metavar="PLACE", help="Use the removals of a crawl's folder, or of a store."
)
@flags.output_file
@click.option("--url", help="The URL of a saved page.")
@flags.browser
@flags.login
@flags.conversion
def explain(page: str, more: Sequence[str], learn_from: Sequence[str], **chosen: Any) -> None:
    """Report in HTML what is kept of PAGE, a file or a URL, and what is removed and why."""
    from .explain import explain

    explain(page, more, learn_from, chosen)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@flags.number("--limit", "Print at most N chunks.  [10]", least=1)
@flags.switch("--json", "Print the chunks as JSON Lines.", "as_json")
def search(folder: Path, words: Sequence[str], limit: int | None, as_json: bool | None) -> int:
    """Print the chunks of the mirror in FOLDER that best answer QUERY."""
    from .search import search

    return search(folder, " ".join(words), limit, as_json=bool(as_json))


@click.command()
@click.argument(
    "folders",
    nargs=-1,
    metavar="[FOLDER]...",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@flags.switch("--allow-private", "Also fetch loopback, private and link-local addresses.")
@flags.prefer_markdown
@flags.conversion
def mcp(folders: Sequence[Path], **chosen: Any) -> None:
    """Serve the web, and the mirror in each FOLDER, to an assistant over MCP."""
    from .mcp import mcp

    mcp(folders, chosen)


COMMANDS = [get, crawl, search, mcp, archive, learn, convert, explain]
