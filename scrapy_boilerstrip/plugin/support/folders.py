"""The folders of a crawl's `mddir:` feeds. They are closed once all of their pages are known."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from ...output.markdown_files import MarkdownFile
from ...output.mirror.folder import FolderOptions, Mirror
from ...output.writers import WriteErrors
from ..nightly.history import History, Provenance
from .item_sources import ConvertedPage
from .responses import redirected_from

_MOST_REDIRECTS = 20_000


class Folders:
    def __init__(self, crawler: Crawler, history: History) -> None:
        self._history = history
        self._resumes = bool(crawler.settings.get("JOBDIR"))
        self.mirrors: dict[Path, Mirror] = {}
        self._followed: Mirror | None = None  # the one that the history has taken charge of
        # Twins, and redirects to pages that were crawled already: no item ever tells of those.
        self._redirects: LRUCache[str, str] = LRUCache(_MOST_REDIRECTS)
        crawler.signals.connect(self._note_redirect, signals.request_dropped)

    def open_all(self, spider: Spider) -> None:
        """A history must know its folder even if no item arrives, as when all pages are gone."""
        for uri, feed in folder_feeds(spider.settings).items():
            options = FolderOptions.of(feed, feed.get("item_export_kwargs", {}))
            with suppress(KeyError, ValueError, TypeError, OSError):  # its first item opens it
                self.mirror(folder_of(uri % ({"name": spider.name} | vars(spider))), options)

    def mirror(self, folder: Path, options: FolderOptions) -> Mirror:
        if folder not in self.mirrors:
            self.mirrors[folder] = mirror = Mirror(folder, options, resumes=self._resumes)
            if self._history.night_run and self._history.night_run.follow(mirror):
                self._followed = mirror
        return self.mirrors[folder]

    def add(self, mirror: Mirror, markdown_file: MarkdownFile, page: ConvertedPage | None) -> None:
        night_run = self._history.night_run
        if night_run is None or mirror is not self._followed:
            mirror.add(markdown_file)
        elif page is None or page.provenance is Provenance.OTHER:
            night_run.offer_other(markdown_file, page.result if page else None)
        elif page.provenance is Provenance.LAST_GOOD:
            night_run.restore(markdown_file)
        else:
            result = page.result
            is_altered = (result.title, result.content) != (
                markdown_file.title,
                markdown_file.markdown,
            )
            night_run.offer(
                markdown_file.url, markdown_file.digest, markdown_file, stores_it=is_altered
            )

    def add_twin(self, markdown_file: MarkdownFile, page: ConvertedPage, original: str) -> None:
        """Its item goes to no feed, but links to it must lead to its original's file."""
        self._redirects.update(dict.fromkeys((markdown_file.url, *markdown_file.aliases), original))
        if night_run := self._history.night_run:
            night_run.note_twin(markdown_file.url, original)
        if self._followed is not None:  # there it may be the one that has the file
            self.add(self._followed, markdown_file, page)

    def close(self, errors: WriteErrors) -> None:
        is_false = self._history.false_answer
        redirects = {url: target for url, target in self._redirects.items() if not is_false(url)}
        for mirror in self.mirrors.values():
            if mirror is not self._followed:
                with errors.caught("a folder feed"):
                    mirror.settle(redirects)
                with errors.caught("a folder feed"):
                    mirror.close()

    def _note_redirect(self, request: Request) -> None:
        self._redirects.update(dict.fromkeys(redirected_from(request), request.url))


def folder_feeds(settings: BaseSettings) -> dict[str, dict[str, Any]]:
    feeds = settings.getdict("FEEDS").items()
    return {str(uri): feed for uri, feed in feeds if str(uri).startswith("mddir:")}


def folder_of(uri: str) -> Path:
    return Path(uri.partition(":")[2].removeprefix("//")).expanduser()
