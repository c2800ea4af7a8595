"""The downloader middleware that samples pages, and the spider middleware that holds items."""

from collections.abc import AsyncIterator
from typing import Any, Self, TypeGuard

from itemadapter import is_item
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK

from .extension import extension_of
from .holding import Holder


class LearnMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._sites = extension_of(crawler).sites

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        # Requests with NO_CALLBACK are Scrapy's own: robots.txt, and the media pipelines'.
        if request.callback is not NO_CALLBACK and _is_page(response, request):
            await self._sites.observe(response)
        return response


class HoldMiddleware:
    """It also tells the pipeline which page each item came from, so it is always needed."""

    def __init__(self, crawler: Crawler) -> None:
        self._extension = extension_of(crawler)
        self._classes = self._extension.config.item_classes or object
        self._holder = Holder(crawler, self._extension)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        holder, site, copy = self._holder, None, None
        try:
            async for output in result:
                if isinstance(output, Request) or not is_item(output):
                    yield output
                    continue
                holder.limits.items += 1
                if isinstance(output, self._classes) and _is_page(response, response.request):
                    site = site or await self._extension.sites.get(response.url)
                    if await holder.must_wait(site):
                        # A copy, since the original may carry a parsed tree ten times its size.
                        is_first, copy = copy is None, copy or response.replace()
                        await holder.hold(output, copy, site, is_first=is_first)
                        continue
                    self._extension.origins.add(output, copy or response, site)
                yield output
        except Exception:
            await holder.after_error()
            raise
        await holder.after_output()


def _is_page(response: Response, request: Request | None) -> TypeGuard[HtmlResponse]:
    is_wanted = request is None or request.meta.get("boilerstrip") is not False
    return is_wanted and isinstance(response, HtmlResponse)
