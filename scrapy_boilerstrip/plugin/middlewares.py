"""The downloader middleware that samples pages, and the spider middleware that holds items."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from itemadapter import is_item
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from .extension import PAGE_PASSED_OVER, Component
from .holding import Holder
from .items import named_response, open_fields
from .support.captures import note_download
from .support.responses import is_html, is_opted_out, is_page, is_spiders


class LearnMiddleware(Component):
    """Samples each HTML response for its site. It tells the history how each request ended."""

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        extension = self._extension
        if "fetched" in extension.config.fields.names:
            note_download(request, response)
        whole = extension.history.restored(request, response)
        if isinstance(whole, Request):
            return whole
        response = extension.documents.as_page(request, whole)
        extension.history.answered(request, response)
        if is_spiders(request) and not is_opted_out(request) and is_html(response):
            await extension.sites.observe(response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._extension.history.failed(request, exception)


@dataclass
class _Callback:
    """What is known so far of the output of one response's callback."""

    response: Response
    copy: TextResponse | None = None  # for held items, as the parsed tree is ten times its size
    is_converted: bool = False  # an item will get the Markdown of this very response


class HoldMiddleware(Component):
    """Holds a site's items until it is learned, and tells the pipeline each item's page."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._holder = Holder(crawler, self._extension)
        self._no_page = Response("about:blank")  # the source of the items that `start()` yields

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if isinstance(output, Request):
                self._extension.history.note_start(output)
            elif is_item(output):
                self._extension.item_sources.add(output, self._no_page, None)
            yield output

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        history = self._extension.history
        callback = _Callback(response)
        requests: list[Request] = []
        try:
            async for output in result:
                if isinstance(output, Request):
                    if self._extension.config.history:
                        requests.append(output)
                elif is_item(output) and await self._holds(output, callback):
                    continue
                yield output
        except Exception:
            history.note_fault(response, "")
            await self._holder.after_error()
            raise
        finally:
            history.note_links(response, requests)
        if not callback.is_converted:
            await history.pass_over(response)
            await self._crawler.signals.send_catch_log_async(PAGE_PASSED_OVER, response=response)
        await self._holder.after_output()

    async def _holds(self, item: Any, callback: _Callback) -> bool:
        """False for an item that goes on to the pipeline at once."""
        config, sources = self._extension.config, self._extension.item_sources
        self._holder.limits.items += 1
        named = named_response(item)
        page = named or callback.response
        if not (isinstance(item, config.item_classes) and is_page(page, page.request)):
            sources.add(item, callback.response, None)
            return False
        if page.url == callback.response.url and not callback.is_converted:
            callback.is_converted = bool(open_fields(item, config.fields.names))
        site = await self._extension.sites.get(page.url)
        if not (is_html(page) and await self._holder.must_wait(site)):
            sources.add(item, named or callback.copy or page, site)
            if named:
                sources.of(callback.response, None).named.append(named)
            return False
        if named:
            await self._holder.hold(item, named, site, is_first=True)
        else:
            is_first = callback.copy is None
            callback.copy = callback.copy or page.replace()
            await self._holder.hold(item, callback.copy, site, is_first=is_first)
        return True
