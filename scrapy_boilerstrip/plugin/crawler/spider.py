"""A spider that takes each page under its start URLs, or in their sitemaps."""

from collections.abc import AsyncIterator, Iterable, Iterator
from inspect import isasyncgen, isawaitable
from typing import Any, Self
from urllib.parse import urljoin

from protego import Protego
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, StopDownload
from scrapy.http import Headers, HtmlResponse, Response, TextResponse
from scrapy.settings import BaseSettings
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from ...base.errors import OptionError
from ...base.files import write_atomically
from ...base.identity import is_elsewhere, is_route, site_of, url_key
from ...engine.documents.kinds import TEXT_KINDS, kind_by_label
from ...history.decision import GONE_STATUSES, MET_A_WALL
from ...history.walls import describe_sign_in, is_sign_in_page
from ...inputs.login import Login, web_url, without_login
from ...inputs.logouts import logs_out
from ..extension import BoilerstripExtension, extension_of
from ..nightly.requests import EXPECTS_PAGE, REFUSAL
from ..options import CrawlOptions, Powers, SpiderOptions
from ..powers.noindex import says_noindex
from ..settings import read_options
from ..support.responses import (
    START_URL,
    comes_back,
    content_type_of,
    is_html,
    is_page,
    redirected_from,
)
from ..support.sitemaps import Listed, is_llms_txt, sitemap_in
from .accounts import Accounts
from .defaults import certificate_settings, set_defaults
from .ledger import Outcome
from .links import as_page_url, links_and_logouts, links_in_headers
from .menus import pages_with_links
from .scope import Scope, top_of_scope
from .traps.guard import TrapGuard, requests_of_a_paused_guard

# Keys of a request's meta.
IS_LINK = "boilerstrip_link"  # a page led to it, and not a sitemap
SITEMAP_SITE = "boilerstrip_sitemap_site"  # the one that robots.txt named for it
_NO_PAGE = {"boilerstrip": False}  # a sitemap may be served as HTML
_NO_START = "it is neither an HTML page nor a sitemap"
_A_DOCUMENT = "; --documents takes documents"


class SiteSpider(Spider):
    """A subclass needs `name` and `start_urls`.

    It may override `parse`, `extract_links` and `should_follow`. The other methods are for
    Scrapy and for our components, and may change.
    """

    guard: TrapGuard | None = None

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Gives the items of a page. It may be a generator, or asynchronous."""
        yield {"url": response.url}

    def extract_links(self, response: HtmlResponse) -> Iterable[str]:
        """The URLs that a page leads to. Those outside the crawl's scope are left out later."""
        history = self._extension.history
        urls, logouts = history.remembered(response, lambda: links_and_logouts(response))
        self.state.setdefault("logouts", set()).update(logouts)
        return [*urls, *links_in_headers(response)]

    def should_follow(self, url: str) -> bool:
        """For each URL in the scope, be it a link, a sitemap's entry or the end of a redirect."""
        include, exclude = self._options.include_urls, self._options.exclude_urls
        is_included = not include or any(pattern.search(url) for pattern in include)
        return is_included and not any(pattern.search(url) for pattern in exclude)

    # Setting up and closing.

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        set_defaults(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._set_up(crawler.settings)
        crawler.signals.connect(spider._open, signals.spider_opened)
        crawler.signals.connect(spider._skip_other_types, signals.headers_received)
        crawler.signals.connect(spider._let_redirect_return, signals.request_scheduled)
        crawler.signals.connect(spider._when_idle, signals.spider_idle)
        crawler.signals.connect(spider._close, signals.spider_closed)
        crawler.signals.connect(spider._account, signals.engine_stopped)
        return spider

    def _set_up(self, settings: BaseSettings) -> None:
        if not read_options(settings, CrawlOptions).enabled:
            raise OptionError("SiteSpider needs the plugin, so BOILERSTRIP_ENABLED must be True")
        self.state: dict[str, Any] = {}  # with JOBDIR, Scrapy keeps it between runs
        self.accounts = Accounts(self.crawler)
        self._ledger = self.accounts.ledger
        self._options = options = read_options(settings, SpiderOptions)
        given: Any = self.start_urls  # `-a` gives a string
        urls = list(map(web_url, given.split() if isinstance(given, str) else given))
        self.start_urls = list(map(without_login, urls))
        self._login = Login(urls, options.headers, options.cookies)
        if settings.frozen:  # as in `scrapy shell`
            return
        set_defaults(settings)  # again, since a runner may have put its own settings back
        if self._login.has_secret and not read_options(settings, Powers).insecure:
            settings.setdict(certificate_settings(), priority="spider")

    def _open(self) -> None:
        self._extension.login = self._login
        self._extension.documents.are_menus_fetched = True
        if any(map(is_llms_txt, self.start_urls)):  # most list the Markdown of their pages
            self._extension.documents.kinds |= TEXT_KINDS
        if self._options.trap_guard:
            self.guard = TrapGuard(self.crawler, self._ledger)

    def _close(self, reason: str) -> None:
        self.accounts.close_reason = reason
        if self.guard is not None:
            self.guard.close(is_finished=reason == "finished")
        for shape, count in self._ledger.left.most_common():
            self._extension.counts.add("urls_left", count)
            self.logger.warning("The trap guard left %d of the URLs like %s", count, shape)

    def _account(self) -> None:
        self.accounts.close()
        self.logger.info("%s", self._ledger.summary())
        if self._options.url_list is not None:
            with self._extension.write_errors.caught(self._options.url_list):
                write_atomically(self._options.url_list, self._ledger.json_lines())

    @property
    def _extension(self) -> BoilerstripExtension:
        return extension_of(self.crawler)

    @property
    def _starts(self) -> dict[str, tuple[str, bool]]:
        """Each start URL that has been read: the top of its scope, and if links are followed."""
        starts: dict[str, tuple[str, bool]] = self.state.setdefault("starts", {})
        return starts

    # Callbacks. A paused job's requests hold their names, and those of their arguments.

    async def start(self) -> AsyncIterator[Any]:
        assert self.crawler.engine is not None
        history = self._extension.history
        self.accounts.is_resumed = bool(self._starts)
        history.survey(self._covers, has_login=self._login.has_secret)
        history.keep_starts(self.start_urls)
        for url in self.state.get("start pages") or (top for top, _ in self._starts.values()):
            self._ledger.find(url)
            self._ledger.forget(url)
        for url in self.start_urls:
            if url not in self._starts and self._ledger.find(url):
                yield self._request(url, self.parse_start, {START_URL: url})
        if self.guard is None:
            for request in requests_of_a_paused_guard(self.crawler):
                self.crawler.engine.crawl(request)

    async def parse_start(self, response: Response) -> AsyncIterator[Any]:
        url, history = response.meta.get(START_URL, response.url), self._extension.history
        if url in self._starts:
            return  # a paused crawl had it in its queue too
        if self._is_sign_in(response, is_start=True):
            return
        # The host of a status page or a sign-in must not become the crawl's scope.
        if site_of(response.url) != site_of(url) and await history.is_wall(response):
            return
        listed, top = sitemap_in(response, response.request), top_of_scope(url, response.url)
        self._starts[url] = top, listed is None
        self.state.setdefault("start pages", []).append(response.url)
        if listed is not None:
            self._ledger.forget(url)
            for request in self._follow_sitemap(response, listed, top, follows=False):
                yield request
        elif not is_page(response, None):
            hint = _A_DOCUMENT if kind_by_label(response.url, content_type_of(response)) else ""
            self._ledger.note(url, Outcome.NOT_HTML, _NO_START + hint)
            history.note_fault(response, _NO_START)
        else:
            if self._options.sitemaps:
                robots = urljoin(response.url, "/robots.txt")
                history.keep_starts([robots])
                meta = {"handle_httpstatus_list": list(GONE_STATUSES), **_NO_PAGE}
                yield self._request(robots, self.parse_robots, meta, start=top)
            async for output in self.parse_page(response, top, follows=True):
                yield output

    def parse_robots(self, response: Response, start: str) -> Iterator[Request]:
        """It may name a sitemap on any host, as the protocol allows."""
        text = response.body.decode(errors="replace") if response.status == 200 else ""
        urls = [response.urljoin(url) for url in Protego.parse(text).sitemaps]
        on_the_web = [url for url in urls if Scope.around(url).holds(url)]
        yield from self._request_sitemaps(response, on_the_web, start, follows=True)

    def parse_sitemap(self, response: Response, start: str, follows: bool) -> Iterator[Request]:
        if (listed := sitemap_in(response, response.request)) is not None:
            yield from self._follow_sitemap(response, listed, start, follows)
            return
        self._ledger.note(response.url, Outcome.FAILED, "it is no sitemap")
        self._extension.history.note_fault(response, "it is no sitemap")

    async def parse_page(self, response: Response, start: str, follows: bool) -> AsyncIterator[Any]:
        """`start` travels with each request, so that a resumed crawl still knows its scope."""
        self.accounts.note_redirects(response.request, response.url)
        if not is_page(response, None):
            refusal = response.meta.get(REFUSAL, "")
            self._ledger.note(
                response.url, Outcome.FAILED if refusal else Outcome.NOT_HTML, refusal
            )
            return
        if self._is_sign_in(response, is_start=False):
            return
        scopes = self._scopes_around(response.url, start, follows)
        is_taken = self._takes(response, scopes.values())
        # The links come first, since the guard decides on them once the item is converted.
        if follows and not self._extension.has_all_pages:
            pages = await pages_with_links(response, self.crawler)
            links = [url for page in pages for url in self._links_of(page)]
            for request in self._requests(links, scopes, follows, is_link=True):
                yield request
            if self.guard is not None:
                self.guard.end_page(response, is_start=START_URL in response.meta)
        if is_taken:
            async for output in _outputs_of(self.parse(response)):
                yield output
        if self._extension.has_all_pages:
            raise CloseSpider("max_pages")

    def on_failure(self, failure: Failure) -> None:
        request = failure.request  # type: ignore[attr-defined]
        self.accounts.note_failure(request, failure.value)
        if self.guard is not None:
            self.guard.note_no_page(request)

    # Which pages it takes.

    def would_log_out(self, url: str) -> bool:
        if not self._login.has_secret or url in self.start_urls:
            return False
        return url_key(url) in self.state.get("logouts", ()) or logs_out(url)

    def _takes(self, response: TextResponse, scopes: Iterable[Scope]) -> bool:
        url, extension = response.url, self._extension
        is_first_time = self._ledger.outcome(url) in (None, Outcome.NOT_FETCHED)
        if not (any(scope.holds(url) for scope in scopes) and self.should_follow(url)):
            self._ledger.note(url, Outcome.OUTSIDE)
        elif extension.config.powers.skip_noindex and says_noindex(response):
            self._ledger.note(url, Outcome.NOINDEX)
        elif is_first_time and not extension.has_all_pages:
            self._ledger.note(url, Outcome.WRITTEN)
            self.accounts.pages += 1
            extension.has_all_pages = self.accounts.pages == self._options.max_pages
            return True
        return False

    def _is_sign_in(self, response: Response, *, is_start: bool) -> bool:
        """Whether it got a password form in place of a page. Its links are then not followed."""
        asked = response.meta.get("redirect_urls", [response.url])[0]
        is_unasked = is_elsewhere(asked, response.url) or (is_start and self._login.has_secret)
        if not is_unasked or self._extension.config.crawl.force_removal:
            return False
        if not (is_html(response) and is_sign_in_page(response.text, response.url)):
            return False
        self.accounts.note_redirects(response.request, response.url)
        self.accounts.walls[url_key(response.url)] = MET_A_WALL + describe_sign_in(response.url)
        return True

    def _scopes_around(self, url: str, start: str, follows: bool) -> dict[str, Scope]:
        """With several starts, a page found from one may lie in the scope of another."""
        scopes = {start: Scope.of(start, follows)}
        site = site_of(url)
        for other, is_followed in self._starts.values():
            is_nearby = is_followed and other != start and site_of(other) == site
            if is_nearby and (scope := Scope.of(other, follows=True)).holds(url):
                scopes[other] = scope
        return scopes

    def _covers(self, url: str) -> bool:
        starts = (self._starts.get(start, (start, True)) for start in self.start_urls)
        return self.should_follow(url) and any(Scope.of(*start).holds(url) for start in starts)

    # Its requests.

    def _links_of(self, response: HtmlResponse) -> list[str]:
        """Those on its own site. A URL comes before its variants with a query."""
        found = (as_page_url(url, response) for url in self.extract_links(response))
        whole = (
            url if url.startswith(("http://", "https://")) else _joined(response, url)
            for url in found
        )
        links = list(filter(Scope.around(response.url).holds, dict.fromkeys(whole)))
        self._extension.history.note_links(response, links)
        return sorted(links, key=lambda url: "?" in url)

    def _follow_sitemap(
        self, response: Response, listed: Listed, start: str, follows: bool
    ) -> Iterator[Request]:
        history, sites = self._extension.history, [Scope.around(start)]
        if listed.are_sitemaps:  # an index on another host has its parts there too
            sites.append(Scope.around(response.url))
        urls = [url for url in listed.urls if any(site.holds(url) for site in sites)]
        if others := set(listed.urls).difference(urls):
            remark = f"the sitemap lists another host, as in {min(others)}"
            self.accounts.remark = self.accounts.remark or remark
        if listed.is_partial or (others and not urls):  # so no page is removed for missing from it
            history.note_fault(response, "")
        nested = set(filter(is_llms_txt, urls) if listed.is_llms_txt else ())
        sitemaps = urls if listed.are_sitemaps else sorted(nested)
        if listed.are_sitemaps or sitemaps:
            yield from self._request_sitemaps(response, sitemaps, start, follows)
        if not listed.are_sitemaps:
            urls = [url for url in urls if url not in nested]
            history.note_links(response, urls)
            if self.guard is not None:
                for url in urls:
                    self.guard.let_go(url)
            yield from self._requests(urls, {start: Scope.of(start, follows)}, follows)

    def _request_sitemaps(
        self, response: Response, urls: list[str], start: str, follows: bool
    ) -> Iterator[Request]:
        self._extension.history.note_links(response, urls)
        for url in urls:
            meta = {SITEMAP_SITE: site_of(url), "allow_offsite": True, **_NO_PAGE}
            yield self._request(url, self.parse_sitemap, meta, start=start, follows=follows)

    def _requests(
        self, urls: list[str], scopes: dict[str, Scope], follows: bool, *, is_link: bool = False
    ) -> Iterator[Request]:
        for url in urls:
            if url in self._ledger and not (self.guard and self.guard.holds(url)):
                continue
            start = next((start for start, scope in scopes.items() if scope.holds(url)), None)
            if start is None or not self.should_follow(url):
                continue
            if not self._extension.documents.is_worth_fetching(url):
                self._ledger.note(url, Outcome.NOT_HTML)
            else:
                self._ledger.note(url, Outcome.NOT_FETCHED)
                # A browser cannot give a document's bytes.
                meta = {EXPECTS_PAGE: not kind_by_label(url), IS_LINK: is_link}
                yield self._request(url, self.parse_page, meta, start=start, follows=follows)

    def _request(self, url: str, parse: Any, meta: dict[str, Any], **arguments: Any) -> Request:
        request = Request(url, parse, errback=self.on_failure, meta=meta, cb_kwargs=arguments)
        # A project's own fingerprinter would take all of an app's routes for one page.
        knows_routes = getattr(self.crawler.request_fingerprinter, "knows_routes", False)
        is_hidden_route = is_route(url) and not knows_routes
        request.dont_filter = is_hidden_route or parse in (self.parse_start, self.parse_robots)
        return request

    def _when_idle(self) -> None:
        assert self.crawler.engine is not None
        urls = list(self.guard.when_idle()) if self.guard else []
        for start, follows in self._starts.values() if urls else ():
            for request in self._requests(urls, {start: Scope.of(start, follows)}, follows):
                self.crawler.engine.crawl(request)

    def _let_redirect_return(self, request: Request) -> None:
        """Scrapy's filter would drop it. Its limit on redirects still ends a loop."""
        request.dont_filter |= comes_back(request.url, redirected_from(request))

    def _skip_other_types(self, headers: Headers, body_length: object, request: Request) -> None:
        kind = (headers.get("Content-Type") or b"html").decode("latin-1")
        if "html" in kind.lower() or b"Location" in headers or request.callback != self.parse_page:
            return
        if not self._extension.documents.is_worth_reading(request.url, kind):
            raise StopDownload(fail=False)
        limit = self._extension.config.convert.max_bytes
        if isinstance(body_length, int) and body_length > limit:
            request.meta[REFUSAL] = f"it is larger than max_bytes ({limit})"
            raise StopDownload(fail=False)


def _joined(response: Response, url: str) -> str:
    try:
        return response.urljoin(url)
    except ValueError:
        return ""


async def _outputs_of(returned: Any) -> AsyncIterator[Any]:
    """Whatever kind of callback gave it."""
    if isasyncgen(returned):
        async for output in returned:
            yield output
    else:
        for output in arg_to_iter(await returned if isawaitable(returned) else returned):
            yield output
