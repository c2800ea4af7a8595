"""Downloader middlewares that keep a crawl in its scope, and its login on its own hosts."""

from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

from ...base.identity import site_of, url_key
from ..extension import Component
from ..nightly.requests import IMAGE, is_probe
from ..support.responses import redirected_from
from .ledger import OutOfScope, WouldLogOut
from .spider import SiteSpider


class SpiderComponent(Component):
    @property
    def spider(self) -> SiteSpider:
        assert isinstance(self._crawler.spider, SiteSpider)
        return self._crawler.spider


class ScopeMiddleware(SpiderComponent):
    """Links are checked when they are found; this checks where redirects lead, and for logouts."""

    def process_request(self, request: Request) -> None:
        spider, arguments = self.spider, request.cb_kwargs
        if spider.would_log_out(request.url):
            raise WouldLogOut("it would log the crawl out")
        if is_probe(request) and not redirected_from(request):
            is_allowed = spider.plan.scope.wants(request.url)
        elif IMAGE in request.meta:
            is_web = request.url.startswith(("http:", "https:"))
            is_allowed = is_web and site_of(request.url) in request.meta[IMAGE].sites
        elif request.callback == spider.parse_page:
            scope = spider.scope_of(**arguments)
            is_allowed = scope.holds(request.url) and scope.wants(request.url)
        else:
            home = arguments.get("start", request.url)
            is_allowed = spider.scope_of(home, follows=False).holds(request.url)
        if not is_allowed:
            raise OutOfScope("it lies outside the crawl")


class RefreshMiddleware(MetaRefreshMiddleware):
    """A page that refreshes itself is no redirect."""

    def process_response(self, request: Request, response: Response) -> Any:  # type: ignore[override]
        outcome = super().process_response(request, response)
        is_itself = isinstance(outcome, Request) and url_key(outcome.url) == url_key(request.url)
        return response if is_itself else outcome


class LoginMiddleware(SpiderComponent):
    """A request has the login only while it is sent, so no redirect, queue or cache gets it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._own_headers: dict[Request, Any] = {}

    def process_request(self, request: Request) -> None:
        cookies = (request.headers.get("Cookie") or b"").decode("latin-1")
        added = self.spider.plan.login.headers_for(request.url, cookies)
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
