"""The item pipeline that converts each item's page."""

import logging
from concurrent.futures import Future
from typing import Any, Self, cast

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from ..errors import BoilerstripError
from ..files import write_atomically
from ..mirror.names import file_names, url_key
from ..report import explain
from .extension import ConvertedPage, extension_of
from .item_checks import ItemChecks
from .item_sources import ItemSource
from .items import filled, named_response, open_fields
from .nightly.history import Converted, Origin
from .pages import is_page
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
        page = await self._converted(source, response, site)
        if page is None:
            return filled(item, {fields["url"]: response.url} if "url" in fields else {})
        if named_response(item) is None and "markdown" in fields:
            self._checks.other_url(item, response, page.result.canonical_url)
        item = filled(
            item, {name: self._config.value_of(key, page.result) for key, name in fields.items()}
        )
        # The item's own `url` may be another page's, as when a listing yields its entries.
        url = ItemAdapter(item).get(self._config.fields.get("url", ""))
        pages = self._extension.converted_pages
        pages[url if isinstance(url, str) else None, hash(page.result.content)] = page
        # For an item whose Markdown a later pipeline changes. A POST to its URL must not hide it.
        if response.url not in pages or pages[response.url].origin is not Origin.PAGE:
            pages[response.url] = page
        return item

    async def _source_of(self, item: Any) -> ItemSource | None:
        source, named = self._extension.item_sources.pop(item), named_response(item)
        if named is None or (source is not None and source.page is named):
            return source
        site = await self._extension.sites.get(named.url) if is_page(named, None) else None
        return self._extension.item_sources.of(named, site)

    async def _converted(
        self, source: ItemSource, response: TextResponse, site: Site
    ) -> ConvertedPage | None:
        """The items of one page share one conversion."""
        if source.converted is not None:
            return cast(ConvertedPage | None, await outcome_of(source.converted))
        page = None
        source.converted, record = Future(), site.record
        try:
            if (converted := await self._convert(response, site)) is None:
                return None
            conversion = converted.conversion
            result, request = conversion.result, response.request
            is_own = request and url_key(result.url or "") == url_key(response.url)
            aliases = tuple(request.meta.get("redirect_urls", ())) if request and is_own else ()
            page = ConvertedPage(result, aliases, converted.origin)
        finally:
            source.converted.set_result(page)
        for warning in result.warnings:
            logger.debug("%s: %s", response.url, warning)
        self._explain(response, site)
        if site.record is record and conversion.page_bytes:
            await self._extension.sites.relearn_if_needed(site, response, fits=conversion.fits)
        return page

    async def _convert(self, response: TextResponse, site: Site) -> Converted | None:
        review = self._extension.review
        try:
            converted = await self._extension.history.convert(response, site)
        except BoilerstripError as error:
            logger.error("Cannot convert %s: %s", response.url, error)
            if review is not None:
                review.add_error(response.url, str(error))
            return None
        if review is not None and converted is not None:
            review.add(response.url, converted.conversion, converted.earlier_size)
        return converted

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
