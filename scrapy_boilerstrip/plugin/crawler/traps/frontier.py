"""Decides, without I/O, which of one site's links to follow, and when.

A link stays with its page until that is judged. It is then followed at once, or waits with its
shape. What still waits when the crawl ends has been left.
"""

from collections import Counter
from collections.abc import Container, Iterator
from heapq import heappop, heappush

from .novelty import News
from .patience import DOUBTFUL, Patience
from .queues import Link, Queues, Ticket
from .shapes import ANY_PATH, Kind, Shape

_CREDITED_ANCESTORS = 3  # as in year, month, day and then an event
_MOST_FAILURES_REPLACED = 100  # in the sample
_MOST_EXAMPLES = 100


class Frontier:
    """After each call, `take_due` gives the links to follow now."""

    def __init__(self, window: int) -> None:
        """`window` is how many doubtful links may be under way at once."""
        self._window = window
        self._patience = Patience()
        self._queues = Queues()
        self._by_page: dict[str, list[Link]] = {}  # of the pages that are not judged yet
        self._unjudged: dict[str, Link] = {}  # the same links, by key
        self._likely_under_way = self._doubtful_under_way = 0
        self._sampled = self._failures = 0
        self._due: list[Link] = []
        self._overflow: list[Link] = []
        self._overflowed: Counter[Shape] = Counter()
        self._examples: dict[Shape, Link] = {}  # of those

    def held(self, key: str) -> Link | None:
        return self._unjudged.get(key) or self.waiting(key)

    def waiting(self, key: str) -> Link | None:
        return self._queues.links.get(key)

    def all_held(self) -> list[Link]:
        return list((self._unjudged | self._queues.links).values())

    def links_on(self, page: str) -> list[Link]:
        return self._by_page.get(page, [])

    def add(self, page: str, link: Link) -> None:
        self._by_page.setdefault(page, []).append(link)
        self._unjudged[link.key] = link

    def follow(self, link: Link) -> None:
        """Whatever its shape."""
        shape = link.ticket.shape
        self._release(link, is_free=True, is_likely=shape.has_new_name or self._is_likely(shape))

    def fill_sample(self, size: int) -> None:
        """Follows `size` links in all, unjudged: no page is converted until its site is learned."""
        room = size + min(self._failures, _MOST_FAILURES_REPLACED) - self._sampled
        if room <= 0:
            return
        links = self._unjudged.values()
        queries_last = sorted(links, key=lambda link: bool(link.ticket.shape.names))
        for link in queries_last[:room]:
            self._sampled += 1
            self._release(link, is_free=True, is_likely=not link.ticket.shape.names)

    def judge(
        self, page: str, ticket: Ticket, news: News, *, has_changed: bool, left: Container[str]
    ) -> None:
        """What an earlier night has `left` stays so, until a page near it has changed."""
        self._settle(ticket)
        ticket.is_judged = True
        if news.is_fruitful:
            self._patience.note_fruit(ticket.shape, ticket.ancestors)
        elif not ticket.is_free:
            self._patience.note_barren(ticket.shape)
        has_news = news.is_fruitful and has_changed
        if has_news and left:
            self._queues.wake(page)
        links = self._take_links_on(page)
        for link in links:
            link.ticket.barren_steps = 0 if news.is_fruitful else ticket.barren_steps + 1
            link.ticket.ancestors = (ticket.shape, *ticket.ancestors)[:_CREDITED_ANCESTORS]
            is_dormant = link.key in left and not has_news
            shape = link.ticket.shape
            # There are only so many fruitful pages, so these links cannot go on for ever.
            is_named = link.key in news.links or shape.has_new_name
            link.is_assured |= news.is_fruitful and is_named and not is_dormant
            if link.is_assured and shape.has_new_name:
                self.follow(link)
            else:
                self._queue(link, is_dormant=is_dormant)
        if news.is_fruitful:
            self._go_on_with(ticket.shape)
        for shape in dict.fromkeys([ticket.shape, *(link.ticket.shape for link in links)]):
            self._release_likely(shape)
        self._make_room()

    def note_no_page(self, ticket: Ticket) -> None:
        """A failure has no links, so it keeps no trap going, and does not count as barren."""
        if not ticket.is_settled:
            self._failures += 1
            self._settle(ticket)
            self._release_likely(ticket.shape)

    def restart(self) -> None:
        """For when nothing is under way, whatever the counts say: a request can vanish unseen."""
        self._likely_under_way = self._doubtful_under_way = 0
        self._patience.note_none_under_way()
        for page in list(self._by_page):
            for link in self._take_links_on(page):
                self._queue(link, is_dormant=False)

    def assure(self, page: str) -> None:
        """The series that this page lists, such as an archive, are fetched in the end."""
        for link in self.links_on(page):
            link.is_assured |= link.ticket.shape.kind is Kind.SERIES

    def follow_assured(self) -> None:
        for link in list(self._queues.links.values()):
            if link.is_assured:
                self.follow(link)

    def take_due(self) -> list[Link]:
        if not self._likely_under_way and self._doubtful_under_way <= self._window // 2:
            self._release_doubtful()
        self._patience.forget_unless_few(self._queues.by_shape)
        due, self._due = self._due, []
        return due

    def take_overflow(self) -> list[Link]:
        """The links that had no room to wait. They are only counted."""
        overflow, self._overflow = self._overflow, []
        return overflow

    def left(self) -> Iterator[tuple[Link, int]]:
        """Once the crawl has finished: each link that waits, with how many it stands for."""
        yield from ((link, 1) for link in self._queues.links.values())
        yield from ((link, self._overflowed[shape]) for shape, link in self._examples.items())

    def _take_links_on(self, page: str) -> list[Link]:
        links = [link for link in self._by_page.pop(page, ()) if not link.is_released]
        for link in links:
            self._unjudged.pop(link.key, None)
        return links

    def _queue(self, link: Link, *, is_dormant: bool) -> None:
        if link.is_released or self.waiting(link.key):
            return
        if not self._queues.add(link, is_dormant=is_dormant):
            self._count_as_left(link)

    def _make_room(self) -> None:
        def is_on_trial(shape: Shape) -> bool:
            return self._patience.is_on_trial(shape, self._queues.length_of(shape))

        for link in self._queues.take_surplus(is_on_trial):
            if self._is_promising(link):  # a large site must lose nothing here
                self._release(link, is_likely=self._is_likely(link.ticket.shape))
            else:
                self._count_as_left(link)

    def _is_promising(self, link: Link) -> bool:
        shape = link.ticket.shape
        is_beside_fruit = shape.kind is not Kind.VARIANT and not link.ticket.barren_steps
        has_promise = is_beside_fruit or self._is_likely(shape)
        return link.is_assured or (has_promise and not self._patience.is_exhausted(shape))

    def _count_as_left(self, link: Link) -> None:
        shape = link.ticket.shape
        if shape not in self._examples and len(self._examples) >= _MOST_EXAMPLES:
            shape = Shape(shape.kind, ANY_PATH)
        self._examples.setdefault(shape, link)
        self._overflowed[shape] += 1
        self._overflow.append(link)

    def _go_on_with(self, shape: Shape) -> None:
        """One more link, even if barren pages of the shape that are under way leave no room."""
        if link := self._next_likely(shape):
            self._release(link, is_likely=True)

    def _release_likely(self, shape: Shape) -> None:
        while self._patience.allows_another_at_once(shape) and (link := self._next_likely(shape)):
            self._release(link, is_likely=True)

    def _next_likely(self, shape: Shape) -> Link | None:
        link = self._queues.first_of(shape) if self._is_likely(shape) else None
        return link if link and link.ticket.barren_steps < DOUBTFUL else None

    def _release_doubtful(self) -> None:
        patience = self._patience
        shapes = filter(patience.allows_another, self._queues.by_shape)
        turns = sorted((patience.rank(shape), turn, shape) for turn, shape in enumerate(shapes))
        while turns and self._doubtful_under_way < self._window:
            _, turn, shape = heappop(turns)
            if patience.allows_another(shape) and (link := self._queues.first_of(shape)):
                self._release(link, is_likely=False)
                heappush(turns, (patience.rank(shape), turn, shape))

    def _is_likely(self, shape: Shape) -> bool:
        return self._patience.is_likely(shape, self._queues.length_of(shape))

    def _release(self, link: Link, *, is_likely: bool, is_free: bool = False) -> None:
        self._queues.links.pop(link.key, None)
        self._unjudged.pop(link.key, None)
        link.is_released = True
        link.ticket.is_likely, link.ticket.is_free = is_likely, is_free
        self._count_under_way(link.ticket, 1)
        self._due.append(link)

    def _settle(self, ticket: Ticket) -> None:
        if not ticket.is_settled:
            ticket.is_settled = True
            self._count_under_way(ticket, -1)

    def _count_under_way(self, ticket: Ticket, change: int) -> None:
        if ticket.is_likely:
            self._likely_under_way = max(self._likely_under_way + change, 0)
        else:
            self._doubtful_under_way = max(self._doubtful_under_way + change, 0)
        if not ticket.is_free:
            self._patience.note_under_way(ticket.shape, change)
