"""A spider that takes each page under its start URLs, or in their sitemaps."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self
from urllib.parse import urljoin

from protego import Protego
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest, StopDownload
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.response import get_meta_refresh
from twisted.python.failure import Failure

from ...base.identity import is_elsewhere, page_url, site_of, url_key
from ...history.decision import GONE_STATUSES, MET_A_WALL
from ...history.walls import describe_sign_in, is_sign_in_page
from ..extension import extension_of
from ..nightly.history import History
from ..support.responses import is_page, redirected_from
from .keep_out import is_labelled_logout, logs_out, says_noindex
from .ledger import Ledger, Outcome, OutOfScope, WouldLogOut, describe
from .plan import Plan, Scope, is_plainly_a_file
from .sitemaps import Listed, sitemap_in

_NO_PAGE = {"boilerstrip": False}  # for a request's meta: a sitemap may be served as HTML


class SiteSpider(Spider):
    name = "boilerstrip"
    plan: Plan
    _links = LinkExtractor(tags=("a", "area", "frame"), attrs=("href", "src"), deny_extensions=())

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.state: dict[str, Any] = {}  # with JOBDIR, Scrapy keeps it between runs
        self.output = str(self.plan.output.absolute())  # for the feed's URI
        self.ledger = Ledger()
        self.is_resumed = False
        self.close_reason = "shutdown"  # until it closes in good order
        self.pages = 0
        self.remark: str | None = None  # why a start gave no page, if the ledger cannot say
        self.walls: dict[str, str] = {}  # the sign-in pages that it was led to, each with its error
        self._led_to: dict[str, str] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._skip_other_types, signals.headers_received)
        crawler.signals.connect(spider._on_repeated_request, signals.request_dropped)
        crawler.signals.connect(spider._note_error, signals.spider_error)
        crawler.signals.connect(spider._note_error, signals.item_error)
        return spider

    @property
    def is_full(self) -> bool:
        return self.pages == self.plan.max_pages

    @property
    def _starts(self) -> dict[str, tuple[str, bool]]:
        """Each start URL that has been read: where it led, and whether its links are followed."""
        starts: dict[str, tuple[str, bool]] = self.state.setdefault("starts", {})
        return starts

    @property
    def _history(self) -> History:
        return extension_of(self.crawler).history

    async def start(self) -> AsyncIterator[Request]:
        self.is_resumed = bool(self._starts)
        self._history.survey(self._covers, has_login=self.plan.login.has_secret)
        self._history.keep_starts(self.plan.urls)
        for url, _ in self._starts.values():
            self.ledger.find(url)
            self.ledger.forget(url)
        for url in self.plan.urls:
            if url not in self._starts and self.ledger.find(url):
                yield self._request(url, self.parse_start, {"start_url": url})

    async def parse_start(self, response: Response) -> AsyncIterator[Any]:
        url = response.meta.get("start_url", response.url)
        if url in self._starts:
            return  # a paused crawl had it in its queue too
        if self._is_sign_in(response, is_start=True):
            return
        # The host of a status page or a sign-in must not become the crawl's scope.
        if site_of(response.url) != site_of(url) and await self._history.is_wall(response):
            return
        listed = sitemap_in(response)
        self._starts[url] = response.url, listed is None
        if listed is not None:
            self.ledger.forget(url)
            for request in self._follow_sitemap(response, listed, response.url, follows=False):
                yield request
        elif not is_page(response, None):
            self.ledger.note(url, Outcome.NOT_HTML, "it is neither an HTML page nor a sitemap")
            self._history.note_fault(response, "it is neither an HTML page nor a sitemap")
        else:
            if self.plan.reads_sitemaps:
                robots = urljoin(response.url, "/robots.txt")
                self._history.keep_starts([robots])
                meta = {"handle_httpstatus_list": list(GONE_STATUSES), **_NO_PAGE}
                yield self._request(robots, self.parse_robots, meta, start=response.url)
            async for output in self.parse_page(response, response.url, follows=True):
                yield output

    def parse_robots(self, response: Response, start: str) -> Iterator[Request]:
        text = response.body.decode(errors="replace") if response.status == 200 else ""
        listed = Listed([response.urljoin(url) for url in Protego.parse(text).sitemaps], True)
        yield from self._follow_sitemap(response, listed, start, follows=True)

    def parse_sitemap(self, response: Response, start: str, follows: bool) -> Iterator[Request]:
        if (listed := sitemap_in(response)) is not None:
            yield from self._follow_sitemap(response, listed, start, follows)
            return
        self.ledger.note(response.url, Outcome.FAILED, "it is no sitemap")
        self._history.note_fault(response, "it is no sitemap")

    async def parse_page(self, response: Response, start: str, follows: bool) -> AsyncIterator[Any]:
        """`start` travels with each request, so that a resumed crawl still knows its scope."""
        self._note_redirects(response.request, response.url)
        scopes = self._scopes_around(response.url, start, follows)
        if not is_page(response, None):
            self.ledger.note(response.url, Outcome.NOT_HTML)
            return
        if self._is_sign_in(response, is_start=False):
            return
        is_held = any(scope.holds(response.url) for scope in scopes.values())
        if not (is_held and self.plan.scope.wants(response.url)):
            self.ledger.note(response.url, Outcome.OUTSIDE)
        elif self.plan.skips_noindex and says_noindex(response):
            self.ledger.note(response.url, Outcome.NOINDEX)
            await self._history.pass_over(response, says_noindex=True)
        elif not self.is_full and self.ledger.outcome(response.url) in (None, Outcome.NOT_FETCHED):
            self.pages += 1
            self.ledger.note(response.url, Outcome.WRITTEN)
            yield {"url": response.url}
        if self.is_full:
            raise CloseSpider("max_pages")
        if follows:
            for request in self._requests(self._links_of(response), scopes, follows):
                yield request

    def on_failure(self, failure: Failure) -> None:
        error, request = failure.value, failure.request  # type: ignore[attr-defined]
        if isinstance(error, OutOfScope):
            self._note_redirects(request, request.url, Outcome.OUTSIDE)
            return
        self._note_redirects(request, request.url)
        if isinstance(error, WouldLogOut):
            self.ledger.note(request.url, Outcome.LOGS_OUT)
        elif isinstance(error, HttpError):
            self.ledger.note(request.url, Outcome.FAILED, f"HTTP {error.response.status}")
        elif isinstance(error, IgnoreRequest) and "Forbidden by robots" in str(error):
            self.ledger.note(request.url, Outcome.FORBIDDEN)
        else:
            self.ledger.note(request.url, Outcome.FAILED, describe(error))

    def closed(self, reason: str) -> None:
        self.close_reason = reason

    def would_log_out(self, url: str) -> bool:
        if not self.plan.login.has_secret or url in self.plan.urls:
            return False
        return url_key(url) in self.state.get("logouts", ()) or logs_out(url)

    def note_false_answers(self) -> None:
        """Once the crawl is over: some answers turn out false only after they were taken."""
        for line in self.ledger.having(*Outcome):
            key = url_key(line.url)
            error = self._history.false_answer(key) or self.walls.get(self._led_to.get(key, key))
            if error:
                self.ledger.note(line.url, Outcome.FAILED, error)

    def _is_sign_in(self, response: Response, *, is_start: bool) -> bool:
        """Whether it got a password form in place of a page. Its links are then not followed."""
        asked = response.meta.get("redirect_urls", [response.url])[0]
        is_unasked = is_elsewhere(asked, response.url) or (is_start and self.plan.login.has_secret)
        if not is_unasked or extension_of(self.crawler).config.crawl.force_removal:
            return False
        if not (is_page(response, None) and is_sign_in_page(response.text, response.url)):
            return False
        self._note_redirects(response.request, response.url)
        self.walls[url_key(response.url)] = MET_A_WALL + describe_sign_in(response.url)
        return True

    def scope_of(self, start: str, follows: bool) -> Scope:
        return self.plan.scope.under(start, whole_site=not follows)

    def _scopes_around(self, url: str, start: str, follows: bool) -> dict[str, Scope]:
        """With several starts, a page found from one may lie in the scope of another."""
        scopes = {start: self.scope_of(start, follows)}
        site = site_of(url)
        for other, is_followed in self._starts.values():
            is_nearby = is_followed and other != start and site_of(other) == site
            if is_nearby and (scope := self.scope_of(other, follows=True)).holds(url):
                scopes[other] = scope
        return scopes

    def _covers(self, url: str) -> bool:
        starts = (self._starts.get(start, (start, True)) for start in self.plan.urls)
        scopes = (self.scope_of(*start) for start in starts)
        return self.plan.scope.wants(url) and any(scope.holds(url) for scope in scopes)

    def _follow_sitemap(
        self, response: Response, listed: Listed, start: str, follows: bool
    ) -> Iterator[Request]:
        whole_site = self.scope_of(start, follows=False)
        self._history.note_links(response, [url for url in listed.urls if whole_site.holds(url)])
        if other := next((url for url in listed.urls if not whole_site.holds(url)), None):
            self.remark = self.remark or f"the sitemap lists another host, as in {other}"
        if not listed.are_sitemaps:
            yield from self._requests(listed.urls, {start: self.scope_of(start, follows)}, follows)
            return
        for url in filter(whole_site.holds, listed.urls):
            yield self._request(url, self.parse_sitemap, _NO_PAGE, start=start, follows=follows)

    def _request(self, url: str, parse: Any, meta: dict[str, Any], **arguments: Any) -> Request:
        request = Request(url, parse, errback=self.on_failure, meta=meta, cb_kwargs=arguments)
        # Scrapy's filter ignores fragments, by which an app may name its pages.
        has_fragment = parse == self.parse_page and "#" in url
        request.dont_filter = has_fragment or parse in (self.parse_start, self.parse_robots)
        return request

    def _requests(
        self, urls: list[str], scopes: dict[str, Scope], follows: bool
    ) -> Iterator[Request]:
        for url in urls:
            if url in self.ledger:
                continue
            start = next((start for start, scope in scopes.items() if scope.holds(url)), None)
            if start is None or not self.plan.scope.wants(url):
                continue
            if is_plainly_a_file(url):
                self.ledger.note(url, Outcome.NOT_HTML)
            else:
                self.ledger.note(url, Outcome.NOT_FETCHED)
                yield self._request(url, self.parse_page, {}, start=start, follows=follows)

    def _links_of(self, response: HtmlResponse) -> list[str]:
        """Those on its own site."""
        links, logouts = self._history.remembered(response, lambda: self._find_links(response))
        self.state.setdefault("logouts", set()).update(logouts)
        self._history.note_links(response, links)
        return links

    def _find_links(self, response: HtmlResponse) -> list[list[str]]:
        """The URLs of its links, and the keys of those that are labelled as a logout."""
        links = self._links.extract_links(response)
        found = [link.url for link in links]
        found += filter(None, [get_meta_refresh(response)[1]])
        site = self.scope_of(response.url, follows=False)
        if "playwright" in response.flags:  # only a browser can show an app's routes
            pages = [re.sub(r"#[/!]$", "", page_url(url)) for url in found]
        else:
            pages = [url.partition("#")[0] for url in found]
        logouts = [url_key(link.url) for link in links if is_labelled_logout(link)]
        return [list(filter(site.holds, dict.fromkeys(pages))), logouts]

    def _note_redirects(
        self, request: Request | None, target: str, outcome: Outcome = Outcome.DUPLICATE
    ) -> None:
        for url in redirected_from(request):
            self._led_to[url_key(url)] = url_key(target)
            if url_key(url) != url_key(target) and self.ledger.outcome(url) is Outcome.NOT_FETCHED:
                self.ledger.note(url, outcome, f"it redirects to {target}")

    def _note_error(self, failure: Failure, response: object) -> None:
        if isinstance(response, Response):
            self.ledger.note(response.url, Outcome.FAILED, repr(failure.value))

    def _on_repeated_request(self, request: Request) -> None:
        if "redirect_urls" in request.meta:
            self._note_redirects(request, request.url)
        elif self.is_resumed and self.ledger.outcome(request.url) is Outcome.NOT_FETCHED:
            self.ledger.forget(request.url)

    def _skip_other_types(self, headers: Headers, request: Request) -> None:
        kind = (headers.get("Content-Type") or b"html").lower()
        is_other_type = b"html" not in kind and b"Location" not in headers
        if is_other_type and request.callback == self.parse_page:
            raise StopDownload(fail=False)
