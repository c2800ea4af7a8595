"""Connects each site's `Frontier` to a crawl: holds back its links, and reports on its pages."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from ....base.errors import BoilerstripError
from ....base.identity import site_of, url_key
from ....engine.result import ConvertResult
from ...extension import PAGE_CONVERTED, PAGE_PASSED_OVER, extension_of
from ...support.item_sources import ConvertedPage
from ...support.responses import is_page, is_successful, redirected_from
from ..ledger import Ledger
from . import pausing
from .frontier import Frontier
from .last_night import LastNight, LeftUrls
from .novelty import News, Novelty
from .queues import Link, Ticket
from .shapes import Shapes, shape_names

_TICKET = "boilerstrip_ticket"  # in a request's meta, which a redirect inherits
_DOUBTFUL_PRIORITY = -1000
_SMALLEST_WINDOW = 8
_FETCHED_FOR_EACH_SAMPLED = 2  # a sample takes no copies


@dataclass
class _Site:
    """All that is kept of a site. Each part has a limit to its size."""

    frontier: Frontier
    shapes: Shapes = field(default_factory=Shapes)
    novelty: Novelty = field(default_factory=Novelty)
    overflow: LeftUrls = field(default_factory=LeftUrls)
    language: str | None = None


class TrapGuard:
    def __init__(self, crawler: Crawler, ledger: Ledger) -> None:
        self._crawler, self._ledger = crawler, ledger
        self._extension = extension_of(crawler)
        at_once = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._window = max(_SMALLEST_WINDOW, 2 * at_once)
        self._sites: dict[str, _Site] = pausing.load(crawler)
        self._last_nights: dict[str, LastNight] = {}
        self._has_revisited = False
        crawler.signals.connect(self._on_converted, PAGE_CONVERTED)
        crawler.signals.connect(self._on_passed_over, PAGE_PASSED_OVER)
        # A pipeline before ours may keep an item from being converted.
        crawler.signals.connect(self._on_passed_over, signals.item_dropped)
        crawler.signals.connect(self._on_passed_over, signals.item_error)
        crawler.signals.connect(self.note_no_page, signals.request_dropped)

    def holds(self, url: str) -> bool:
        """Such a link is worth offering again, since another page may speak for it."""
        site = self._sites.get(site_of(url))
        return site is not None and site.frontier.waiting(url_key(url)) is not None

    def let_go(self, url: str) -> None:
        """For a sitemap's entry, which is fetched even if it is held as a link."""
        site = self._sites.get(site_of(url))
        if site is not None and (link := site.frontier.held(url_key(url))):
            site.frontier.follow(link)
            self._schedule(site_of(url))

    def take(self, response: Response, request: Request) -> None:
        """A link of this page. It is scheduled once its turn has come."""
        name, key = site_of(response.url), url_key(request.url)
        site = self._site(name)
        self._ticket_of(response)  # a start page's URL must be known before its links are
        link = site.frontier.waiting(key)
        link = link or Link(key, request, Ticket(site.shapes.add(request.url, site.language)))
        if known_url := self._last_night(name).url_of(key):
            link.request = request.replace(url=known_url)
            site.frontier.follow(link)
        else:
            site.frontier.add(url_key(response.url), link)

    def end_page(self, response: Response, *, is_start: bool) -> None:
        """Call it when all of the page's links have been taken."""
        if is_start:
            self._site(site_of(response.url)).frontier.assure(url_key(response.url))
        self._schedule(site_of(response.url))

    def note_no_page(self, request: Request) -> None:
        if ticket := request.meta.get(_TICKET):
            name = site_of((*redirected_from(request), request.url)[0])
            self._site(name).frontier.note_no_page(ticket)
            self._schedule(name)

    def when_idle(self) -> Iterator[str]:
        """Schedules what is still due. If nothing is, gives the known pages to ask for again."""
        for site in self._sites.values():
            site.frontier.restart()
            site.frontier.follow_assured()
        scheduled = sum(self._schedule(name) for name in self._sites)
        night_run = self._extension.history.night_run
        if scheduled or night_run is None:
            return
        left = {name: _left_of(site) for name, site in self._sites.items()}
        if not self._has_revisited:
            self._has_revisited = True
            for key in self._extension.history.unlinked():
                name = site_of(key)
                # It may lie behind what was left.
                if left.get(name) or self._last_night(name).was_found_again(key):
                    yield night_run.memory.pages[key].url
        for name, urls in left.items():
            self._last_night(name).save(urls)

    def close(self, *, is_finished: bool) -> None:
        if not is_finished:
            pausing.save(self._crawler, self._sites)
            return
        pausing.save(self._crawler, {})
        shapes: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for name, site in self._sites.items():
            left = list(site.frontier.left())
            patterns = shape_names((link.request.url, link.ticket.shape) for link, _ in left)
            for link, count in left:
                url = link.request.url
                shapes[url] = name + patterns[url]
                counts[shapes[url]] += count
        self._ledger.note_left(shapes, counts)

    def _on_converted(self, response: Response, page: ConvertedPage | None) -> None:
        self._judge(response, page.result if page else None)

    async def _on_passed_over(self, response: Response | None) -> None:
        """A page without an item is converted here, if it has links or is one of a shape."""
        if not isinstance(response, Response) or response.request is None:
            return
        ticket = response.meta.get(_TICKET)
        if ticket is None or ticket.is_judged:
            return
        if not (is_successful(response) and is_page(response, response.request)):
            self.note_no_page(response.request)
            return
        processor, result = self._extension.processor, None
        with suppress(BoilerstripError):
            options = processor.options_for(response, await self._extension.sites.get(response.url))
            result = (await processor.trial(response, options)).result
        self._judge(response, result)

    def _judge(self, response: Response, result: ConvertResult | None) -> None:
        name, key = site_of(response.url), url_key(response.url)
        site, last_night = self._site(name), self._last_night(name)
        news, has_changed = News(is_fruitful=False), False
        if result is not None:
            site.language = site.language or result.lang
            links = site.frontier.links_on(key)
            unnamed = frozenset(link.key for link in links if not link.ticket.shape.has_new_name)
            news = site.novelty.read(result, unnamed)
            has_changed = last_night.note_gist(key, news.gist)
        ticket = self._ticket_of(response)
        site.frontier.judge(key, ticket, news, has_changed=has_changed, left=last_night.left)
        self._schedule(name)

    def _ticket_of(self, response: Response) -> Ticket:
        """A page that no link led to, such as one of a sitemap, gets one now."""
        meta = response.meta if response.request else {}
        if _TICKET not in meta:
            site = self._site(site_of(response.url))
            shape = site.shapes.add(response.url, site.language)
            meta[_TICKET] = Ticket(shape, is_free=True, is_settled=True)
        ticket: Ticket = meta[_TICKET]
        return ticket

    def _schedule(self, name: str) -> int:
        """Hands Scrapy the site's links that are due, and says how many."""
        site, options = self._site(name), self._extension.config.crawl
        is_holding = options.hold and not self._extension.sites.policy.site(name).is_ready
        if is_holding and not self._last_night(name).left:
            site.frontier.fill_sample(_FETCHED_FOR_EACH_SAMPLED * options.sample_size)
        for link in site.frontier.take_overflow():
            site.overflow.add(link.key)
            self._ledger.discard(link.key)
        due = site.frontier.take_due()
        assert self._crawler.engine is not None
        for link in due:
            link.request.meta[_TICKET] = link.ticket
            link.request.priority += 0 if link.ticket.is_likely else _DOUBTFUL_PRIORITY
            self._crawler.engine.crawl(link.request)
        return len(due)

    def _site(self, name: str) -> _Site:
        if name not in self._sites:
            self._sites[name] = _Site(Frontier(self._window))
        return self._sites[name]

    def _last_night(self, name: str) -> LastNight:
        if name not in self._last_nights:
            self._last_nights[name] = LastNight(self._extension.history.night_run, name)
        return self._last_nights[name]


def _left_of(site: _Site) -> LeftUrls:
    left = LeftUrls()
    left.marks |= site.overflow.marks
    for link in site.frontier.all_held():
        left.add(link.key)
    return left


def requests_of_a_paused_guard(crawler: Crawler) -> list[Request]:
    """For a job that is resumed without the guard."""
    sites: dict[str, _Site] = pausing.load(crawler)
    pausing.save(crawler, {})
    return [link.request for site in sites.values() for link in site.frontier.all_held()]
