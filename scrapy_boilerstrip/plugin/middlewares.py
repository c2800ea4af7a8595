"""The downloader middleware that samples pages, and the spider middleware that holds items."""

from collections.abc import AsyncIterator
from typing import Any, Self

from itemadapter import is_item
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from .extension import extension_of
from .holding import Holder
from .items import named_response, open_fields
from .pages import is_page, is_spiders


class LearnMiddleware:
    """Samples each HTML response for its site. It tells the history how each request ended."""

    def __init__(self, crawler: Crawler) -> None:
        extension = extension_of(crawler)
        self._sites, self._history = extension.sites, extension.history

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        outcome = self._history.answered(request, response)
        if isinstance(outcome, Request):
            return outcome
        response = outcome
        if is_spiders(request) and is_page(response, request):
            await self._sites.observe(response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._history.failed(request, exception)


class HoldMiddleware:
    """Holds a site's items until it is learned, and tells the pipeline each item's page."""

    def __init__(self, crawler: Crawler) -> None:
        self._extension = extension_of(crawler)
        self._classes = self._extension.config.item_classes or object
        self._holder = Holder(crawler, self._extension)
        self._no_page = Response("about:blank")  # the source of the items that `start()` yields

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if not isinstance(output, Request) and is_item(output):
                self._extension.item_sources.add(output, self._no_page, None)
            elif isinstance(output, Request):
                self._extension.history.note_start(output)
            yield output

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        holder, sources, copy = self._holder, self._extension.item_sources, None
        history, fields = self._extension.history, self._extension.config.fields
        requests: list[Request] = []
        is_converted = False
        try:
            async for output in result:
                if isinstance(output, Request) or not is_item(output):
                    if isinstance(output, Request) and self._extension.config.history:
                        requests.append(output)
                    yield output
                    continue
                holder.limits.items += 1
                named = named_response(output)
                page = named or response
                if not (isinstance(output, self._classes) and is_page(page, page.request)):
                    sources.add(output, response, None)
                    yield output
                    continue
                if page.url == response.url and not is_converted:
                    is_converted = bool(open_fields(output, fields))
                site = await self._extension.sites.get(page.url)
                if await holder.must_wait(site):
                    is_first = bool(named) or copy is None
                    # A copy, since the original may carry a parsed tree ten times its size.
                    copy = copy or (None if named else page.replace())
                    await holder.hold(output, named or copy or page, site, is_first=is_first)
                    continue
                sources.add(output, named or copy or page, site)
                sources.of(response, None).named += [named] if named else []
                yield output
        except Exception:
            history.note_fault(response, "")
            await holder.after_error()
            raise
        finally:
            history.note_links(response, requests)
        if not is_converted:
            await history.pass_over(response)
        await holder.after_output()
