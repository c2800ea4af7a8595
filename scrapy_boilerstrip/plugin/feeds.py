"""Markdown feeds: one file for the crawl, or with `mddir:` a file for each page."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Self

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from ..errors import BoilerstripError, OptionError
from ..mirror.documents import Document
from ..mirror.folder import Mirror, url_key
from .extension import BoilerstripExtension

logger = logging.getLogger(__name__)


class WriteErrors:
    """An exporter must not raise, as Scrapy would then skip the item in the other feeds."""

    def __init__(self, count: Callable[[str], None]) -> None:
        self._count = count
        self._causes: set[str] = set()

    @contextmanager
    def caught(self, place: object) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, BoilerstripError) as error:
            self._count("feed/errors")
            cause = getattr(error, "strerror", None) or type(error).__name__
            if cause not in self._causes:
                self._causes.add(cause)
                logger.error("Cannot write to %s: %s", place, error)


class _Folder(BytesIO):
    """Stands in for a file, to tell the exporter where the folder is."""

    path: Path
    local_links: bool


class MarkdownFolderStorage:
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        options = feed_options or {}
        if options.get("format") not in ("markdown", "md") or "postprocessing" in options:
            raise OptionError(f'the feed {uri} needs "format": "markdown", and no postprocessing')
        self._path = Path(uri.partition(":")[2].removeprefix("//")).expanduser()
        self._local_links = bool(options.get("local_links"))

    def open(self, spider: Spider) -> IO[bytes]:
        folder = _Folder()
        folder.path, folder.local_links = self._path, self._local_links
        return folder

    def store(self, file: IO[bytes]) -> None:
        file.close()


class MarkdownExporter(BaseItemExporter):
    """Writes each page once, as UTF-8. Items without Markdown are left out."""

    def __init__(self, file: IO[bytes], *, local_links: bool = False, **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._local_links = local_links
        self._extension: BoilerstripExtension | None = None
        self._resumes = False
        self._mirror: Mirror | None = None
        self._written: set[str] = set()
        self._errors = WriteErrors(self._count)

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **kwargs: Any) -> Self:
        exporter = cls(file, **kwargs)
        exporter._extension = crawler.get_extension(BoilerstripExtension)
        exporter._resumes = bool(crawler.settings.get("JOBDIR"))
        return exporter

    def export_item(self, item: Any) -> None:
        document = self._document(item)
        if document is None:
            self._count("feed/items_without_markdown")
        elif isinstance(self._file, _Folder):
            with self._errors.caught(self._file.path):
                self._opened(self._file).add(document)
        elif (key := url_key(document.url)) not in self._written:
            self._written.add(key)
            with self._errors.caught("a Markdown feed"):
                self._file.write(f"{document.text()}\n".encode(errors="replace"))

    def finish_exporting(self) -> None:
        if isinstance(self._file, _Folder):
            with self._errors.caught(self._file.path):
                self._opened(self._file).close(self._extension.redirects if self._extension else {})

    def _opened(self, folder: _Folder) -> Mirror:
        if self._mirror is None:
            links = self._local_links or folder.local_links
            self._mirror = Mirror(folder.path, local_links=links, resumes=self._resumes)
        return self._mirror

    def _document(self, item: Any) -> Document | None:
        adapter = ItemAdapter(item)
        names = self._extension.config.fields if self._extension else {}
        sources = ("url", "markdown", "title", "lang", "description", "canonical_url")
        given = {source: adapter.get(names.get(source, source)) for source in sources}
        values: dict[str, Any] = {
            key: value for key, value in given.items() if isinstance(value, str)
        }
        if "markdown" not in values:
            return None
        recent: Mapping[Any, Document] = self._extension.recent_pages if self._extension else {}
        url = values.get("url")
        page = recent.get((url, hash(values["markdown"]))) or recent.get(url)
        if page is None:
            return Document(**values) if url else None
        return replace(page, **(values if url == page.url else {"markdown": values["markdown"]}))

    def _count(self, key: str) -> None:
        if self._extension is not None:
            self._extension.counts.add(key)
