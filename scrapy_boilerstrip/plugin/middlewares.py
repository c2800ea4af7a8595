"""The downloader middleware that samples pages, and the spider middleware that holds items."""

from collections.abc import AsyncIterator
from typing import Any, Self, TypeGuard

from itemadapter import is_item
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK

from ..mirror.names import url_key
from .extension import extension_of
from .holding import Holder
from .items import named_response


class LearnMiddleware:
    """Samples each HTML response for its site. With a history, it makes requests conditional."""

    def __init__(self, crawler: Crawler) -> None:
        extension = extension_of(crawler)
        self._sites, self._history = extension.sites, extension.history

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if self._history is not None:
            with self._history.guarded():
                self._history.downloads.before(request)

    async def process_response(self, request: Request, response: Response) -> Response:
        if self._history is not None:
            with self._history.guarded():
                response = self._history.downloads.after(request, response)
        # Requests with NO_CALLBACK are Scrapy's own: robots.txt, and the media pipelines'.
        if request.callback is not NO_CALLBACK and is_page(response, request):
            await self._sites.observe(response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if self._history is not None:
            self._history.downloads.failed(request, exception)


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
            elif isinstance(output, Request) and self._extension.history is not None:
                self._extension.history.visits.starts.add(url_key(output.url))
            yield output

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        holder, sources, copy = self._holder, self._extension.item_sources, None
        history, links = self._extension.history, list[str]()
        try:
            async for output in result:
                if isinstance(output, Request) or not is_item(output):
                    links += [output.url] if history and isinstance(output, Request) else []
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
                sources.of(response, None).named += [named] if named else []
                yield output
        except Exception:
            await holder.after_error()
            raise
        if history is not None:
            with history.guarded():
                history.visits.note_links(response.url, links)
        await holder.after_output()


def is_page(response: Response, request: Request | None) -> TypeGuard[HtmlResponse]:
    """Some download handlers make an HtmlResponse of anything, so the header counts too."""
    if request is not None and request.meta.get("boilerstrip") is False:
        return False
    media_type = (response.headers.get("Content-Type") or b"").partition(b";")[0].lower()
    says_nothing = b"/" not in media_type or media_type.endswith((b"octet-stream", b"unknown"))
    return isinstance(response, HtmlResponse) and (b"html" in media_type or says_nothing)
