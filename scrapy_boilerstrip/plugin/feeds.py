"""The feeds: Markdown in one file or, with `mddir:`, in a file for each page; and chunks."""

from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Self

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from ..chunking.chunks import Chunk
from ..errors import OptionError
from ..mirror.documents import Document, content_digest
from ..mirror.folder import Mirror
from ..mirror.names import url_key
from ..result import ConvertResult, chunk_lines
from .extension import BoilerstripExtension, ConvertedPage, folder_of
from .write_errors import WriteErrors

_FOLDER_OPTIONS = ("local_links", "llms_full")


class _Folder(BytesIO):
    """Stands in for a file, to tell the exporter where the folder is."""

    path: Path
    options: dict[str, bool]


class MarkdownFolderStorage:
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        options = feed_options or {}
        if options.get("format") not in ("markdown", "md") or "postprocessing" in options:
            raise OptionError(f'the feed {uri} needs "format": "markdown", and no postprocessing')
        self._path = folder_of(uri)
        self._options = {name: bool(options.get(name)) for name in _FOLDER_OPTIONS}

    def open(self, spider: Spider) -> IO[bytes]:
        folder = _Folder()
        folder.path, folder.options = self._path, self._options
        return folder

    def store(self, file: IO[bytes]) -> None:
        file.close()


class PageExporter(BaseItemExporter):
    """Finds the page behind an item, and counts what cannot be written."""

    def __init__(self, file: IO[bytes], **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._extension: BoilerstripExtension | None = None
        self._resumes = False
        self._written: set[str] = set()
        self._errors = WriteErrors(self._count)

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **kwargs: Any) -> Self:
        exporter = cls(file, **kwargs)
        exporter._extension = crawler.get_extension(BoilerstripExtension)
        exporter._resumes = bool(crawler.settings.get("JOBDIR"))
        return exporter

    def _value(self, item: Any, key: str) -> Any:
        names = self._extension.config.fields if self._extension else {}
        return ItemAdapter(item).get(names.get(key, key))

    def _page_of(self, item: Any) -> ConvertedPage | None:
        pages: Mapping[Any, ConvertedPage] = (
            self._extension.converted_pages if self._extension else {}
        )
        url, markdown = (self._value(item, key) for key in ("url", "markdown"))
        url = url if isinstance(url, str) else None
        return (
            pages.get((url, hash(markdown))) if isinstance(markdown, str) else None
        ) or pages.get(url)

    def _is_new(self, key: str) -> bool:
        is_new = key not in self._written
        self._written.add(key)
        return is_new

    def _write(self, text: str) -> None:
        with self._errors.caught("a feed"):
            self._file.write(text.encode(errors="replace"))

    def _count(self, key: str) -> None:
        if self._extension is not None:
            self._extension.counts.add(key)


class MarkdownExporter(PageExporter):
    """Writes each page once, as UTF-8. Items without Markdown are left out."""

    def __init__(self, file: IO[bytes], **kwargs: Any) -> None:
        self._folder_options = {name: kwargs.pop(name, False) for name in _FOLDER_OPTIONS}
        super().__init__(file, **kwargs)
        self._mirror: Mirror | None = None

    def export_item(self, item: Any) -> None:
        document = self._document(item)
        if document is None:
            self._count("feed/items_without_markdown")
        elif isinstance(self._file, _Folder):
            with self._errors.caught(self._file.path):
                mirror = self._opened(self._file)
                if self._extension is None:
                    mirror.add(document)
                else:
                    self._extension.add_to(mirror, document, self._page_of(item))
        elif self._is_new(url_key(document.url)):
            self._write(f"{document.text()}\n")

    def finish_exporting(self) -> None:
        """With the extension, that closes the folder, once it knows which pages were removed."""
        if isinstance(self._file, _Folder) and self._extension is None:
            with self._errors.caught(self._file.path):
                self._opened(self._file).settle({})
                self._opened(self._file).close()

    def _opened(self, folder: _Folder) -> Mirror:
        if self._mirror is None:
            options = {
                name: on or folder.options[name] for name, on in self._folder_options.items()
            }
            if self._extension is None:
                self._mirror = Mirror(folder.path, resumes=self._resumes, **options)
            else:
                self._mirror = self._extension.mirror(folder.path, **options)
        return self._mirror

    def _document(self, item: Any) -> Document | None:
        keys = ("url", "markdown", "title", "lang", "description", "canonical_url")
        values: dict[str, Any] = {k: v for k in keys if isinstance(v := self._value(item, k), str)}
        if "markdown" not in values:
            return None
        if self._extension is None or (page := self._page_of(item)) is None:
            # An empty default is still there when the page could not be converted.
            has_failed = self._extension is not None and not values["markdown"]
            return Document(**values) if values.get("url") and not has_failed else None
        document = Document.of(page.result, self._extension.config.fields, page.aliases)
        is_own = values.get("url") == document.url
        return replace(document, **(values if is_own else {"markdown": values["markdown"]}))


class ChunksExporter(PageExporter):
    """JSON Lines, a chunk to a line. A page that several URLs serve is written once."""

    def export_item(self, item: Any) -> None:
        page, given = self._page_of(item), self._value(item, "chunks")
        if self._extension is None or (page is None and not given):
            self._count("feed/items_without_markdown")
            return
        result = page.result if page else ConvertResult(url=self._value(item, "url"))
        url = result.url or ""
        if self._is_new(url_key(url)) and self._is_new(
            content_digest(url, result.title, result.content)
        ):
            with self._errors.caught("a feed of chunks"):
                # An item's own field wins, since a pipeline may have changed it.
                chunks = (
                    [Chunk(**{k: c.get(k) for k in Chunk.__annotations__}) for c in given]
                    if given
                    else self._extension.config.chunks_of(result)
                )
                self._write(chunk_lines(result, chunks))
