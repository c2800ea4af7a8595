"""The item pipeline that converts each item's page."""

import logging
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from ..errors import BoilerstripError
from ..files import write_atomically
from ..mirror.documents import Document
from ..mirror.folder import url_key
from ..mirror.names import file_names
from ..report import explain
from ..result import ConvertResult
from .extension import extension_of
from .item_checks import ItemChecks
from .item_sources import ItemSource
from .items import SOURCES, filled, named_response, open_fields
from .middlewares import is_page
from .scrapy_compat import outcome_of
from .sites.site import Site

logger = logging.getLogger(__name__)

# Bounds the reports of a broad crawl.
_MOST_REPORTS = 300


class MarkdownPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._extension = extension_of(crawler)
        self._config = self._extension.config
        self._checks = ItemChecks(self._config, self._extension.counts)
        self._reports_left = _MOST_REPORTS if self._config.explain_dir else 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        source = await self._source_of(item)
        fields = open_fields(item, self._config.fields)
        if source is None:
            self._checks.unknown_page(item, fields)
            return item
        response, site = source.page, source.site
        if response is None or site is None:
            return item
        self._checks.missing_field(item)
        if not fields:
            return item
        result = await self._result(source, response, site)
        if result is None:
            return filled(item, {fields["url"]: response.url} if "url" in fields else {})
        if named_response(item) is None and "markdown" in fields:
            self._checks.other_url(item, response, result.canonical_url)
        item = filled(item, {name: SOURCES[key](result) for key, name in fields.items()})
        self._remember(item, result, response)
        return item

    async def _source_of(self, item: Any) -> ItemSource | None:
        source, named = self._extension.item_sources.pop(item), named_response(item)
        if named is None or (source is not None and source.page is named):
            return source
        site = await self._extension.sites.get(named.url) if is_page(named, None) else None
        return self._extension.item_sources.of(named, site)

    async def _result(
        self, source: ItemSource, response: TextResponse, site: Site
    ) -> ConvertResult | None:
        is_first = source.conversion is None
        if source.conversion is None:
            source.conversion = self._extension.processor.start(response, site)
        record = site.record
        try:
            conversion = await outcome_of(source.conversion)
        except BoilerstripError as error:
            if is_first:
                logger.error("Cannot convert %s: %s", response.url, error)
            return None
        if is_first:
            for warning in conversion.result.warnings:
                logger.debug("%s: %s", response.url, warning)
            self._explain(response, site)
            if site.record is record:
                await self._extension.sites.report(site, response, fits=conversion.fits)
        return conversion.result

    def _remember(self, item: Any, result: ConvertResult, response: TextResponse) -> None:
        """The item's own `url` may be another page's, as when a listing yields its entries."""
        redirects = response.request.meta.get("redirect_urls", ()) if response.request else ()
        facts = {
            name: SOURCES[name](result)
            for name in ("title", "lang", "description", "canonical_url")
        }
        page = Document(response.url, "", aliases=tuple(redirects), **facts)
        url = ItemAdapter(item).get(self._config.fields.get("url", ""))
        recent = self._extension.recent_pages
        recent[url if isinstance(url, str) else None, hash(result.content)] = page
        recent[response.url] = page  # for an item whose Markdown a later pipeline changes

    def _explain(self, response: TextResponse, site: Site) -> None:
        folder = self._config.explain_dir
        if not (
            folder and self._reports_left and site.explained < self._config.crawl.explain_pages
        ):
            return
        site.explained += 1
        self._reports_left -= 1
        path = (folder / next(file_names(url_key(response.url)))).with_suffix(".html")
        try:
            options = self._extension.processor.options_for(response, site)
            report = explain(response, None, options, self._config.scorer)
            write_atomically(path, report.encode(errors="replace"))
        except (OSError, BoilerstripError) as error:
            self._reports_left = 0
            logger.warning("Cannot write %s, so no more reports are written: %s", path, error)
