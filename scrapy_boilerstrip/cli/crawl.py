"""`boilerstrip crawl`: its flags."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from . import flags
from .paths import check_writable


def _patterns(_context: click.Context, _flag: click.Parameter, texts: Sequence[str]) -> Any:
    try:
        return [re.compile(text) for text in texts]
    except re.error as error:
        message = f"{error.pattern!r} is not a regular expression: {error}"
        raise click.BadParameter(message) from None


def _patterns_flag(flag: str, name: str, about: str) -> flags.Decorator:
    return flags.repeated(flag, name, "REGEX", about, callback=_patterns)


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
@flags.switch("--browser", "Render in Chromium the sites that need JavaScript.")
@flags.switch("--browser-always", "Render every page in Chromium.")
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
def crawl(urls: Sequence[str], output: Path, **chosen: Any) -> int:
    """Crawl what lies under each URL, or what the sitemap or feed at that URL lists."""
    # Imported here, as Scrapy takes longer to load than the other commands take to run.
    from .crawl_run import run_crawl
    from .crawl_settings import settings_for, start_urls_of

    changed = flags.changed_settings(chosen.pop("settings"))
    for path in filter(None, map(chosen.get, ("url_list", "changes", "review"))):
        check_writable(path, is_file=True)
    start_urls = start_urls_of(urls, chosen.pop("url_files"))
    settings = settings_for(start_urls, output, chosen, changed)
    check_writable(output)
    return run_crawl(settings, changed, start_urls, output)
