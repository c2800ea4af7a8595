"""Hands Scrapy's items to the writers of `output/`: for one file or, with `mddir:`, a folder."""

import sys
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any, Self

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter, PythonItemExporter

from ..base.capture import NO_CAPTURE
from ..base.errors import OptionError
from ..engine.chunking.chunks import Chunk
from ..engine.result import ConvertResult
from ..output.containers import Packer, StandardOutput, check_installed, packer_for
from ..output.encoding import EncodedPage, encoded
from ..output.fields import Fields
from ..output.formats import Container
from ..output.markdown_files import MarkdownFile
from ..output.mirror.folder import FolderOptions, Mirror
from ..output.page import OutputPage
from ..output.writers import FileWriter, WriteErrors
from ..service.statistics import Counts
from .extension import BoilerstripExtension
from .support.folders import folder_of
from .support.item_sources import ConvertedPage
from .whole_files import FeedFile

_FILE_FIELDS = ("url", "markdown", "title", "lang", "description", "canonical_url")


class _ValuesExporter(PythonItemExporter):
    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        try:
            return super().serialize_field(field, name, value)
        except UnicodeDecodeError:  # bytes that are no text must not cost the item
            return PythonItemExporter(encoding="latin-1").serialize_field(field, name, value)


@dataclass
class _ItemPage(OutputPage):
    """The item's own values win, since a pipeline may have changed them."""

    item: Any
    converted: ConvertedPage | None  # None if the item's page is not known
    fields_to_export: Any

    def own(self, key: str) -> Any:
        return ItemAdapter(self.item).get(self.fields.name_of(key))

    def markdown_file(self) -> MarkdownFile:
        found = {key: self.own(key) for key in _FILE_FIELDS}
        own: dict[str, Any] = {key: text for key, text in found.items() if isinstance(text, str)}
        if self.converted is None:
            return replace(MarkdownFile(url="", markdown=""), **own)
        markdown_file = replace(super().markdown_file(), aliases=self.converted.aliases)
        if own.get("url") == markdown_file.url:
            return replace(markdown_file, **own)
        return replace(markdown_file, markdown=own.get("markdown", markdown_file.markdown))

    def values(self) -> dict[Any, Any]:
        return _ValuesExporter(fields_to_export=self.fields_to_export).export_item(self.item)

    def chunk_lines(self) -> str:
        names = Chunk.__annotations__
        own = [Chunk(*map(chunk.get, names)) for chunk in self.own("chunks") or ()]
        return self.fields.chunk_lines(self.result, own, self.capture)

    def file_for_mirror(self) -> MarkdownFile:
        """Without the time of the download, with which every file would change each night."""
        return replace(self, capture=NO_CAPTURE).markdown_file()


def markdown_file_of(item: Any, extension: BoilerstripExtension) -> MarkdownFile:
    return _page_of(item, extension, None).file_for_mirror()


def _page_of(item: Any, extension: BoilerstripExtension | None, fields_to_export: Any) -> _ItemPage:
    fields = extension.config.fields if extension else Fields()
    url = ItemAdapter(item).get(fields.name_of("url"))
    converted = extension.converted_pages.behind(item) if extension else None
    if converted is not None:
        result = converted.result
    else:
        result = ConvertResult(url=url if isinstance(url, str) else None)
    capture = converted.capture if converted else NO_CAPTURE
    return _ItemPage(result, fields, capture, item, converted, fields_to_export)


class PageExporter(BaseItemExporter):
    """Writes any of `SITE_FORMATS`, as UTF-8. A subclass names its own in `_format`."""

    _format = "jsonlines"
    container: Container | None = None
    _merges_copies = False  # a spider may mean to have each URL

    def __init__(self, file: IO[bytes], **kwargs: Any) -> None:
        self._format = kwargs.pop("format", self._format)
        self.container = kwargs.pop("container", self.container)
        check_installed(self.container)
        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._packer: Packer | None = None
        sink = StandardOutput() if file is getattr(sys.stdout, "buffer", None) else file
        self._writer = FileWriter(sink, merges_copies=self._merges_copies)
        self._extension: BoilerstripExtension | None = None
        self._errors = WriteErrors(Counts())
        self._resumes = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **kwargs: Any) -> Self:
        exporter = cls(file, **kwargs)
        exporter._resumes = bool(crawler.settings.get("JOBDIR"))
        if extension := crawler.get_extension(BoilerstripExtension):
            exporter._extension = extension
            exporter._errors = WriteErrors(extension.counts)
        return exporter

    def start_exporting(self) -> None:
        if self.container is not None:
            names = self._extension.config.fields.names if self._extension else {}
            earlier = self._file.earlier if isinstance(self._file, FeedFile) else None
            with self._errors.caught("a feed"):
                self._packer = packer_for(self._file, self.container, self._format, names, earlier)
                self._writer = FileWriter(self._packer, merges_copies=self._merges_copies)

    def finish_exporting(self) -> None:
        if self._packer is not None:
            with self._errors.caught("a feed"):
                self._packer.close()
                if isinstance(self._file, FeedFile):
                    self._file.is_finished = True

    def export_item(self, item: Any) -> None:
        page = _page_of(item, self._extension, self.fields_to_export)
        if self._can_write(page):
            self._write(page)
        elif self._extension is not None:
            self._extension.counts.add("feed/items_without_markdown")

    def _can_write(self, page: _ItemPage) -> bool:
        return True

    def _write(self, page: _ItemPage) -> None:
        with self._errors.caught("a feed"):
            self._writer.write(EncodedPage(page.result, encoded(page, self._format), None))


class ChunksExporter(PageExporter):
    """JSON Lines, a chunk to a line. A page that several URLs serve is written once."""

    _format = "chunks"
    _merges_copies = True

    def _can_write(self, page: _ItemPage) -> bool:
        return self._extension is not None and bool(page.converted or page.own("chunks"))


class ParquetExporter(PageExporter):
    """An item to a row. What fits none of the fixed columns goes into the column `extra`."""

    container = Container.PARQUET


class ParquetChunksExporter(ChunksExporter):
    container = Container.PARQUET


class _Folder(BytesIO):
    """Stands in for a file, to tell the exporter where the folder is."""

    def __init__(self, path: Path, feed_options: dict[str, Any]) -> None:
        self.path = path
        self.feed_options = feed_options


class MarkdownFolderStorage:
    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        options = feed_options or {}
        if options.get("format") not in ("markdown", "md") or "postprocessing" in options:
            raise OptionError(f'the feed {uri} needs "format": "markdown", and no postprocessing')
        self._path = folder_of(uri)
        self._options = options

    def open(self, spider: Spider) -> IO[bytes]:
        return _Folder(self._path, self._options)

    def store(self, file: IO[bytes]) -> None:
        file.close()


class MarkdownExporter(PageExporter):
    """Writes each page once. Items without Markdown are left out."""

    _format = "markdown"

    def __init__(self, file: IO[bytes], **kwargs: Any) -> None:
        super().__init__(file, **kwargs)
        self._folder = file if isinstance(file, _Folder) else None
        self._options = kwargs
        self._mirror: Mirror | None = None

    def finish_exporting(self) -> None:
        """With the extension, that closes the folder, once it knows which pages were removed."""
        super().finish_exporting()
        if self._folder is not None and self._extension is None:
            with self._errors.caught(self._folder.path):
                self._opened(self._folder).settle({})
                self._opened(self._folder).close()

    def _can_write(self, page: _ItemPage) -> bool:
        markdown = page.own("markdown")
        if not isinstance(markdown, str):
            return False
        # An empty default is still there when the page could not be converted.
        has_failed = self._extension is not None and not markdown
        return page.converted is not None or bool(page.result.url and not has_failed)

    def _write(self, page: _ItemPage) -> None:
        if self._folder is None:
            return super()._write(page)
        with self._errors.caught(self._folder.path):
            mirror = self._opened(self._folder)
            if self._extension is None:
                return mirror.add(page.file_for_mirror())
            return self._extension.folders.add(mirror, page.file_for_mirror(), page.converted)

    def _opened(self, folder: _Folder) -> Mirror:
        options = FolderOptions.of(folder.feed_options, self._options)
        if self._extension is not None:
            return self._extension.mirror(folder.path, **options._asdict())
        self._mirror = self._mirror or Mirror(folder.path, options, resumes=self._resumes)
        return self._mirror
