"""The spider of `boilerstrip crawl`."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest, StopDownload
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.linkextractors import LinkExtractor
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap
from twisted.python.failure import Failure

from .scope import Scope

_LARGEST_SITEMAP = 50 * 1024 * 1024  # the protocol's own limit


class OutOfScope(IgnoreRequest):
    pass


class SiteSpider(Spider):
    name = "boilerstrip"
    url: str
    scope: Scope
    max_pages: int | None
    _links = LinkExtractor(tags=("a", "area", "frame"), attrs=("href", "src"))

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.state: dict[str, Any] = {}
        self.is_resumed = False
        self.pages = 0
        self.failures: list[str] = []
        self.skipped: str | None = None  # why the first response that gave no page gave none

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._skip_other_types, signals.headers_received)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        self.is_resumed = self.url in self._started
        if not self.is_resumed:
            meta = {"start_url": self.url}
            yield Request(
                self.url, self.parse_start, errback=self.on_failure, dont_filter=True, meta=meta
            )

    @property
    def _started(self) -> set[str]:
        """The start URLs that have been read. With JOBDIR, Scrapy keeps `state` between runs."""
        started: set[str] = self.state.setdefault("started", set())
        return started

    def parse_start(self, response: Response) -> Iterator[Any]:
        if (url := response.meta.get("start_url", self.url)) in self._started:
            return  # a paused crawl had it in its queue too
        self._started.add(url)
        if not isinstance(response, HtmlResponse):
            yield from self.parse_sitemap(response)
        else:
            yield from self.parse_page(response, response.url, follows=True)

    def parse_sitemap(self, response: Response) -> Iterator[Request]:
        sitemap = _sitemap_in(response)
        if sitemap is None:
            self.skipped = self.skipped or f"{response.url} is neither an HTML page nor a sitemap"
            return
        scope = self.scope.under(response.url, whole_site=True)
        for url in (entry["loc"].strip() for entry in sitemap):
            if not scope.holds(url):
                self.skipped = self.skipped or f"the sitemap lists another host, as in {url}"
            elif sitemap.type == "sitemapindex":
                yield Request(url, self.parse_sitemap, errback=self.on_failure, meta={"site": url})
            elif scope.wants(url):
                yield self._request(url, response.url, follows=False)

    def parse_page(self, response: Response, start: str, follows: bool) -> Iterator[Any]:
        """`start` travels with each request, so that a resumed crawl still knows its scope."""
        if not isinstance(response, HtmlResponse):
            self.skipped = self.skipped or f"{response.url} is not HTML"
            return
        scope = self.scope_of(start, follows)
        if scope.wants(response.url) and self.pages != self.max_pages:
            self.pages += 1
            yield {"url": response.url}
        if self.pages == self.max_pages:
            raise CloseSpider("max_pages")
        links = self._links.extract_links(response) if follows else ()
        for url in dict.fromkeys(link.url.partition("#")[0] for link in links):
            if scope.holds(url) and scope.wants(url) and url != start:
                yield self._request(url, start, follows=True)

    def on_failure(self, failure: Failure) -> None:
        error, url = failure.value, failure.request.url  # type: ignore[attr-defined]
        if isinstance(error, HttpError):
            self.failures.append(f"{url}: HTTP {error.response.status}")
        elif isinstance(error, IgnoreRequest | StopDownload):
            self.skipped = self.skipped or f"{url}: {error}"
        elif "SSL" in str(error):
            self.failures.append(f"{url}: no TLS connection could be made; is it an http:// site?")
        else:
            self.failures.append(f"{url}: {error or type(error).__name__}")

    def scope_of(self, start: str, follows: bool) -> Scope:
        return self.scope.under(start, whole_site=not follows)

    def _request(self, url: str, start: str, *, follows: bool) -> Request:
        arguments = {"start": start, "follows": follows}
        return Request(url, self.parse_page, errback=self.on_failure, cb_kwargs=arguments)

    def _skip_other_types(self, headers: Headers, request: Request) -> None:
        kind = (headers.get("Content-Type") or b"html").lower()
        if (
            request.callback == self.parse_page
            and b"html" not in kind
            and b"Location" not in headers
        ):
            raise StopDownload(fail=False)


class ScopeMiddleware:
    """Links are checked when they are found; this checks where redirects lead."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        spider = self._crawler.spider
        if request.callback is NO_CALLBACK or not isinstance(spider, SiteSpider):
            return
        if request.cb_kwargs:
            scope = spider.scope_of(**request.cb_kwargs)
            is_allowed = scope.holds(request.url) and scope.wants(request.url)
        else:
            home = request.meta.get("site", request.url)
            is_allowed = spider.scope.under(home, whole_site=True).holds(request.url)
        if not is_allowed:
            raise OutOfScope("it lies outside the crawl")


def _sitemap_in(response: Response) -> Sitemap | None:
    try:
        is_packed = gzip_magic_number(response)
        sitemap = Sitemap(
            gunzip(response.body, max_size=_LARGEST_SITEMAP) if is_packed else response.body
        )
    except (OSError, EOFError, ValueError, SyntaxError, AttributeError, StopIteration):
        return None
    return sitemap if sitemap.type in ("urlset", "sitemapindex") else None
