"""The `.jsonl` output of `boilerstrip crawl`."""

from io import BytesIO
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import JsonLinesItemExporter

from ...plugin.extension import extension_of
from ...plugin.write_errors import WriteErrors


class PageLinesExporter(JsonLinesItemExporter):
    """Unlike Scrapy's own, it counts failed writes, so that the summary can tell of them."""

    _errors: WriteErrors

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: BytesIO, **kwargs: Any) -> Self:
        exporter = cls(file, **kwargs)
        exporter._errors = WriteErrors(extension_of(crawler).counts.add)
        return exporter

    def export_item(self, item: Any) -> None:
        with self._errors.caught("the output"):
            super().export_item(item)
