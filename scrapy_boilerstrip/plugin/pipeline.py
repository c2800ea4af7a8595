"""The item pipeline that converts each item's page."""

import logging
from concurrent.futures import Future
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import TextResponse

from ..base.capture import NO_CAPTURE
from ..base.errors import BoilerstripError
from ..history.decision import SAYS_NOT_FOUND
from ..sites.site import Site
from .extension import PAGE_CONVERTED, Component
from .items import filled, named_response, open_fields
from .nightly.history import Converted, Provenance
from .support.captures import capture_of
from .support.item_checks import ItemChecks
from .support.item_sources import ConvertedPage, ItemSource
from .support.responses import DocumentResponse, is_page, redirected_from
from .support.scrapy_compat import outcome_of

logger = logging.getLogger(__name__)


class MarkdownPipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._fields = self._extension.config.fields
        self._checks = ItemChecks(self._extension.config, self._extension.counts)

    async def process_item(self, item: Any) -> Any:
        source = await self._source_of(item)
        names = open_fields(item, self._fields.names)
        if source is None:
            self._checks.unknown_page(item, names)
            return item
        response, site = source.page, source.site
        if response is None or site is None:
            return item
        self._checks.missing_field(item)
        if not names:
            return item
        page = await self._converted(source, response, site)
        if page is None and self._extension.history.false_answer(response.url) == SAYS_NOT_FOUND:
            self._extension.counts.add("items_dropped/not_found")
            raise DropItem(SAYS_NOT_FOUND, log_level="DEBUG")
        if page is None:
            return filled(item, {names["url"]: response.url} if "url" in names else {})
        if named_response(item) is None and "markdown" in names:
            self._checks.other_url(item, response, page.result.canonical_url)
        value_of = self._fields.value_of
        values = {name: value_of(key, page.result, page.capture) for key, name in names.items()}
        item = filled(item, values)
        self._extension.converted_pages.add(item, response.url, page)
        return item

    async def _source_of(self, item: Any) -> ItemSource | None:
        source = self._extension.item_sources.pop(item)
        named = named_response(item)
        if named is None or (source is not None and source.page is named):
            return source
        site = await self._extension.sites.get(named.url) if is_page(named, None) else None
        return self._extension.item_sources.of(named, site)

    async def _converted(
        self, source: ItemSource, response: TextResponse, site: Site
    ) -> ConvertedPage | None:
        """The items of one page share one conversion."""
        if source.converted is not None:
            return await outcome_of(source.converted)
        source.converted = Future()
        record = site.record
        page, error = None, None
        try:
            if (converted := await self._convert(response, site)) is None:
                return None
            conversion = converted.conversion
            aliases = redirected_from(response.request)
            is_of_another_night = converted.provenance is Provenance.LAST_GOOD
            capture = NO_CAPTURE if is_of_another_night else capture_of(response)
            page = ConvertedPage(conversion.result, aliases, converted.provenance, capture)
        except BoilerstripError as failure:
            logger.error("Cannot convert %s: %s", response.url, failure)
            error = str(failure)
            if self._extension.review is not None:
                self._extension.review.add_error(response.url, error)
            return None
        finally:
            source.converted.set_result(page)
            send = self._crawler.signals.send_catch_log
            send(PAGE_CONVERTED, response=response, page=page, failure=error)
        for warning in page.result.warnings:
            logger.debug("%s: %s", response.url, warning)
        if isinstance(response, DocumentResponse):  # it has no template to report on, or to learn
            return page
        self._extension.processor.write_report(response, site)
        is_fresh = conversion.page_bytes > 0  # and not a copy from the history
        if site.record is record and is_fresh:
            await self._extension.sites.note_fit(site, response, fits=conversion.fits)
        return page

    async def _convert(self, response: TextResponse, site: Site) -> Converted | None:
        review = self._extension.review
        converted = await self._extension.history.convert(response, site)
        if review is not None and converted is not None:
            review.add(response.url, converted.conversion, converted.earlier_size)
        return converted
