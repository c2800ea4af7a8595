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
from .items import named_response


class LearnMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._sites = extension_of(crawler).sites

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        # Requests with NO_CALLBACK are Scrapy's own: robots.txt, and the media pipelines'.
        if request.callback is not NO_CALLBACK and is_page(response, request):
            await self._sites.observe(response)
        return response


class HoldMiddleware:
    """It also tells the pipeline which page each item came from, so it is always needed."""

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
            yield output

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        holder, sources, copy = self._holder, self._extension.item_sources, None
        try:
            async for output in result:
                if isinstance(output, Request) or not is_item(output):
                    yield output
                    continue
                holder.limits.items += 1
                named = named_response(output)
                page = named or response
                if not (isinstance(output, self._classes) and is_page(page, page.request)):
                    sources.add(output, response, None)
                    yield output
                    continue
                site = await self._extension.sites.get(page.url)
                if await holder.must_wait(site):
                    is_first = bool(named) or copy is None
                    # A copy, since the original may carry a parsed tree ten times its size.
                    copy = copy or (None if named else page.replace())
                    await holder.hold(output, named or copy or page, site, is_first=is_first)
                    continue
                sources.add(output, named or copy or page, site)
                yield output
        except Exception:
            await holder.after_error()
            raise
        await holder.after_output()


def is_page(response: Response, request: Request | None) -> TypeGuard[HtmlResponse]:
    """Some download handlers make an HtmlResponse of anything, so the header counts too."""
    if request is not None and request.meta.get("boilerstrip") is False:
        return False
    media_type = (response.headers.get("Content-Type") or b"").partition(b";")[0].lower()
    says_nothing = b"/" not in media_type or media_type.endswith((b"octet-stream", b"unknown"))
    return isinstance(response, HtmlResponse) and (b"html" in media_type or says_nothing)
