"""The components that only `SiteSpider` needs. `defaults.py` enables them."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import unquote, urlsplit

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.utils.request import fingerprint

from ...base.identity import is_route, url_key
from ..extension import Component
from ..nightly.requests import is_probe
from ..support.folders import folder_feeds
from ..support.responses import redirected_from
from .ledger import OutOfScope, WouldLogOut
from .scope import Scope
from .spider import IS_LINK, SITEMAP_SITE, SiteSpider


class SpiderComponent(Component):
    @property
    def spider(self) -> SiteSpider:
        assert isinstance(self._crawler.spider, SiteSpider)
        return self._crawler.spider


class ScopeMiddleware(SpiderComponent):
    """Links are checked when they are found; this checks where redirects lead, and for logouts."""

    def process_request(self, request: Request) -> None:
        spider, url, arguments = self.spider, request.url, request.cb_kwargs
        if spider.would_log_out(url):
            raise WouldLogOut("it would log the crawl out")
        if is_probe(request) and not redirected_from(request):
            is_allowed = spider.should_follow(url)
        elif request.callback == spider.parse_page:
            is_held = Scope.of(**arguments).holds(url) or _promises_to_return(request)
            is_allowed = is_held and spider.should_follow(url)
        elif request.callback in (spider.parse_robots, spider.parse_sitemap):
            sites = Scope.around(arguments["start"]), Scope(request.meta.get(SITEMAP_SITE, ""))
            is_allowed = any(site.holds(url) for site in sites)
        else:
            is_allowed = Scope.around(url).holds(url)
        if not is_allowed:
            raise OutOfScope("it lies outside the crawl")


def _promises_to_return(request: Request) -> bool:
    """As `/set-cookie?to=/docs/a` does, for a redirect from `/docs/a`."""
    first = next(iter(redirected_from(request)), None)
    if first is None or not Scope.around(first).holds(request.url):
        return False
    return unquote(urlsplit(first).path) in unquote(urlsplit(request.url).query)


class RefreshMiddleware(MetaRefreshMiddleware):
    """A page that refreshes itself is no redirect."""

    def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        outcome = super().process_response(request, response)
        is_itself = isinstance(outcome, Request) and url_key(outcome.url) == url_key(request.url)
        return response if is_itself else outcome


class LoginMiddleware(Component):
    """A request has the login only while it is sent, so no redirect, queue or cache gets it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._own_headers: dict[Request, Any] = {}

    def process_request(self, request: Request) -> None:
        cookies = (request.headers.get("Cookie") or b"").decode("latin-1")
        added = self._extension.login.headers_for(request.url, cookies)
        if added and not request.meta.get("playwright"):
            self._own_headers[request] = request.headers.copy()
            request.headers.update(added)

    def process_response(self, request: Request, response: Response) -> Response:
        self._restore(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._restore(request)

    def _restore(self, request: Request) -> None:
        if (own := self._own_headers.pop(request, None)) is not None:
            request.headers.clear()
            request.headers.update(own)


class GuardMiddleware(SpiderComponent):
    """Hands the requests for a page's links to the trap guard."""

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        spider = self.spider
        async for output in result:
            is_own = isinstance(output, Request) and output.callback == spider.parse_page
            if spider.guard is not None and is_own and output.meta.get(IS_LINK):
                spider.guard.take(response, output)
            else:
                yield output


class FalseAnswersPipeline(SpiderComponent):
    """Keeps a wall's items out of a file. A folder has its own way with them."""

    def process_item(self, item: Any) -> Any:
        extension = self._extension
        url = ItemAdapter(item).get(extension.config.fields.name_of("url"))
        error = isinstance(url, str) and extension.history.false_answer(url)
        if not error or folder_feeds(self._crawler.settings):
            return item
        # A night without one sound page must leave the last night's file as it is.
        if extension.converted_pages.at(url) is None or not self.spider.accounts.has_sound_page:
            raise DropItem(error, log_level="DEBUG")
        return item


class RouteFingerprinter:
    """As Scrapy's own, but it tells apart the routes of an app, which are fragments."""

    knows_routes = True

    def fingerprint(self, request: Request) -> bytes:
        return fingerprint(request, keep_fragments=is_route(request.url))
