"""Decides, without I/O, which of one site's links to follow, and when.

A page is fruitful if it brings new content, or leads to a page that does. Otherwise it is barren.
Links wait by shape, and a shape is exhausted after too many barren pages in a row. What then
still waits when the crawl ends has been left.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Generic, NamedTuple, TypeVar

from .novelty import News
from .shapes import ANY_PATH, Kind, Shape, path_pattern

# In barren pages in a row. A real archive may have years without an entry.
_PATIENCE_FOR_A_SHAPE = 64
# Filters and sessions make any number of shapes, so all shapes of a kind have a limit together.
# It grows with the site, of which a second version may be nearly a copy.
_LEAST_PATIENCE_FOR_A_KIND = 128
_PATIENCE_FOR_EACH_FRUIT = 2
# A shape without a query gets this many tries in any case. So do the first links of a new shape.
_TRIAL = 4
# After this many, links wait until no likelier ones are under way.
_DOUBTFUL = 3
_CREDITED_ANCESTORS = 3  # as in year, month, day and then an event
_MOST_WAITING = 10_000
_MOST_TALLIES = 10_000
_MOST_EXAMPLES = 100

_Request = TypeVar("_Request")


@dataclass
class Ticket:
    """Travels with the request for a link, until the frontier hears how that ended."""

    shape: Shape
    barren_steps: int = 0  # the barren pages between it and the last fruitful one
    ancestors: tuple[Shape, ...] = ()  # of the pages that led to it, the nearest first
    is_likely: bool = True
    is_free: bool = False  # it was followed whatever its shape, and so does not count against that
    is_settled: bool = False


@dataclass(eq=False)
class Link(Generic[_Request]):
    key: str
    request: _Request
    ticket: Ticket
    is_released: bool = False


class _Place(NamedTuple):
    barren_steps: int
    order: int
    key: str


@dataclass
class _Tally:
    barren_run: int = 0
    fruits: int = 0
    under_way: int = 0
    queue: list[_Place] = field(default_factory=list)  # a heap


class Frontier(Generic[_Request]):
    """After each call, `take_due` gives the links to follow now."""

    def __init__(self, window: int) -> None:
        """`window` is how many doubtful links may be under way at once."""
        self._window = window
        self._tallies: dict[Shape, _Tally] = defaultdict(_Tally)
        self._queued_shapes: dict[Shape, None] = {}
        self._kinds: dict[Kind, _Tally] = defaultdict(_Tally)
        self._fruits = 0
        self._order = 0
        self._sampled = 0
        self._likely_under_way = self._doubtful_under_way = 0
        self._unjudged: dict[str, list[Link[_Request]]] = {}  # by the page that they are on
        self._dormant: dict[str, list[str]] = defaultdict(list)  # by path pattern
        self._changed_paths: set[str] = set()
        self._due: list[Link[_Request]] = []
        self._overflow: list[Link[_Request]] = []
        self.waiting: dict[str, Link[_Request]] = {}
        self._overflowed: Counter[Shape] = Counter()
        self._examples: dict[Shape, Link[_Request]] = {}  # of those

    def add(self, page: str, link: Link[_Request]) -> None:
        """The link stays with its page until that is judged."""
        self._unjudged.setdefault(page, []).append(link)

    def follow(self, link: Link[_Request]) -> None:
        """Whatever its shape."""
        shape = link.ticket.shape
        self._release(link, is_free=True, is_likely=shape.has_new_name or self._is_likely(shape))

    def links_on(self, page: str) -> list[Link[_Request]]:
        return self._unjudged.get(page, [])

    def judge(
        self,
        page: str,
        ticket: Ticket,
        news: News,
        *,
        has_changed: bool = True,
        left_before: Container[str] = (),
    ) -> None:
        """What an earlier night has left stays so, until a page near it has changed."""
        self.settle(ticket, is_fruitful=news.is_fruitful)
        has_news = news.is_fruitful and has_changed
        if has_news and left_before:
            self._wake(path_pattern(page))
        shapes = {ticket.shape: None}
        for link in self._unjudged.pop(page, ()):
            if link.is_released:  # for another page that has it too
                continue
            link.ticket.barren_steps = 0 if news.is_fruitful else ticket.barren_steps + 1
            link.ticket.ancestors = (ticket.shape, *ticket.ancestors)[:_CREDITED_ANCESTORS]
            is_dormant = link.key in left_before and not has_news
            # There are only so many fruitful pages, so these links cannot go on for ever.
            is_named = link.key in news.links or link.ticket.shape.has_new_name
            if news.is_fruitful and is_named and not is_dormant:
                self.follow(link)
            elif link.key not in self.waiting:
                self._queue(link, is_dormant=is_dormant)
                shapes[link.ticket.shape] = None
        for shape in shapes:
            self._release_likely(shape, has_borne=news.is_fruitful and shape == ticket.shape)

    def settle(self, ticket: Ticket, *, is_fruitful: bool | None = None) -> None:
        """None for a request that gave no page. That has no links, and so keeps no trap going."""
        if not ticket.is_settled:
            ticket.is_settled = True
            self._count_under_way(ticket, -1)
        if is_fruitful:
            self._fruits += 1
            self._tallies[ticket.shape].fruits += 1
            for tally in self._kinds.values():
                tally.barren_run = 0
            for shape in (ticket.shape, *ticket.ancestors):
                self._tallies[shape].barren_run = 0
        elif is_fruitful is None:
            self._sampled -= ticket.is_free  # no sample has it
            self._release_likely(ticket.shape)
        elif not ticket.is_free:
            self._tallies[ticket.shape].barren_run += 1
            self._kinds[ticket.shape.kind].barren_run += 1

    def fill_sample(self, size: int) -> None:
        """Follows `size` links in all, unjudged: no page is converted until its site is learned."""
        room = size - self._sampled
        if room <= 0:
            return
        found = [(page, link) for page, links in self._unjudged.items() for link in links]
        found.sort(key=lambda entry: bool(entry[1].ticket.shape.names))  # queries last
        for page, link in found[:room]:
            if not link.is_released:
                self._sampled += 1
                self._unjudged[page].remove(link)
                self._release(link, is_free=True, is_likely=not link.ticket.shape.names)

    def restart(self) -> None:
        """For when nothing is under way, whatever the counts say: a request can vanish unseen."""
        self._likely_under_way = self._doubtful_under_way = 0
        for tally in (*self._tallies.values(), *self._kinds.values()):
            tally.under_way = 0
        for links in self._unjudged.values():
            for link in links:
                if not link.is_released and link.key not in self.waiting:
                    self._queue(link, is_dormant=False)
        self._unjudged.clear()

    def take_due(self) -> list[Link[_Request]]:
        if not self._likely_under_way and self._doubtful_under_way <= self._window // 2:
            self._release_doubtful()
        if len(self._tallies) > _MOST_TALLIES + len(self._queued_shapes):
            self._forget_idle_shapes()
        due, self._due = self._due, []
        return due

    def take_overflow(self) -> list[Link[_Request]]:
        """The links that had no room to wait. They are only counted."""
        overflow, self._overflow = self._overflow, []
        return overflow

    def left(self) -> Iterator[tuple[Link[_Request], int]]:
        """Once the crawl has finished: each link that waits, with how many it stands for."""
        yield from ((link, 1) for link in self.waiting.values())
        yield from ((link, self._overflowed[shape]) for shape, link in self._examples.items())

    def _queue(self, link: Link[_Request], *, is_dormant: bool) -> None:
        if len(self.waiting) >= _MOST_WAITING:
            self._overflow_with(link, is_dormant=is_dormant)
            return
        self.waiting[link.key] = link
        if is_dormant and (path := path_pattern(link.key)) not in self._changed_paths:
            self._dormant[path].append(link.key)
        else:
            self._push(link)

    def _push(self, link: Link[_Request]) -> None:
        self._order += 1
        place = _Place(link.ticket.barren_steps, self._order, link.key)
        heappush(self._tallies[link.ticket.shape].queue, place)
        self._queued_shapes[link.ticket.shape] = None

    def _wake(self, path: str) -> None:
        if len(self._changed_paths) < _MOST_TALLIES:
            self._changed_paths.add(path)
        for key in self._dormant.pop(path, ()):
            if key in self.waiting:
                self._push(self.waiting[key])

    def _overflow_with(self, link: Link[_Request], *, is_dormant: bool) -> None:
        """A large site must lose nothing here, so Scrapy's own queue takes the promising links."""
        shape = link.ticket.shape
        is_beside_fruit = shape.kind is not Kind.VARIANT and not link.ticket.barren_steps
        is_alive = self._tallies[shape].barren_run < self._patience_for(shape)
        if is_alive and not is_dormant and (is_beside_fruit or self._is_likely(shape)):
            self._release(link, is_likely=self._is_likely(shape))
            return
        if shape not in self._examples and len(self._examples) >= _MOST_EXAMPLES:
            shape = link.ticket.shape = Shape(shape.kind, ANY_PATH)
        self._examples.setdefault(shape, link)
        self._overflowed[shape] += 1
        self._overflow.append(link)

    def _release_likely(self, shape: Shape, *, has_borne: bool = False) -> None:
        """A fruitful page's shape gets one more try, even if barren ones are under way."""
        tally = self._tallies[shape]
        at_once = _TRIAL + _PATIENCE_FOR_EACH_FRUIT * tally.fruits
        while self._is_likely(shape) and (link := self._next_of(shape)):
            has_room = tally.under_way < at_once and self._has_room(shape)
            if link.ticket.barren_steps >= _DOUBTFUL or not (has_room or has_borne):
                return
            has_borne = False
            self._release(link, is_likely=True)

    def _release_doubtful(self) -> None:
        """The shapes take turns, so that each is tried before their kind is exhausted."""
        shapes = [shape for shape in self._queued_shapes if self._has_room(shape)]
        turns = sorted((self._rank(shape), turn, shape) for turn, shape in enumerate(shapes))
        while turns and self._doubtful_under_way < self._window:
            _, turn, shape = heappop(turns)
            if self._has_room(shape) and (link := self._next_of(shape)):
                self._release(link, is_likely=False)
                heappush(turns, (self._rank(shape), turn, shape))

    def _rank(self, shape: Shape) -> tuple[int, ...]:
        tally = self._tallies[shape]
        has_nothing_new = shape.kind is Kind.VARIANT and not shape.new_names
        tries = tally.barren_run + tally.under_way
        return tries, not tally.fruits, has_nothing_new, len(shape.names)

    def _next_of(self, shape: Shape) -> Link[_Request] | None:
        queue = self._tallies[shape].queue
        while queue and queue[0].key not in self.waiting:
            heappop(queue)
        if not queue:
            self._queued_shapes.pop(shape, None)
            return None
        return self.waiting[queue[0].key]

    def _release(self, link: Link[_Request], *, is_likely: bool, is_free: bool = False) -> None:
        ticket = link.ticket
        self.waiting.pop(link.key, None)
        link.is_released, ticket.is_likely, ticket.is_free = True, is_likely, is_free
        self._count_under_way(ticket, 1)
        self._due.append(link)

    def _count_under_way(self, ticket: Ticket, change: int) -> None:
        if ticket.is_likely:
            self._likely_under_way = max(self._likely_under_way + change, 0)
        else:
            self._doubtful_under_way = max(self._doubtful_under_way + change, 0)
        if not ticket.is_free:
            for tally in (self._tallies[ticket.shape], self._kinds[ticket.shape.kind]):
                tally.under_way = max(tally.under_way + change, 0)

    def _is_likely(self, shape: Shape) -> bool:
        tally = self._tallies[shape]
        has_new_path = shape.kind is not Kind.VARIANT and not shape.names
        is_crowded = len(tally.queue) >= _PATIENCE_FOR_A_SHAPE  # so worth an early trial
        return tally.barren_run < _DOUBTFUL and bool(tally.fruits or has_new_path or is_crowded)

    def _has_room(self, shape: Shape) -> bool:
        tally, kind = self._tallies[shape], self._kinds[shape.kind]
        tries = tally.barren_run + tally.under_way
        if tries < _TRIAL and (tally.fruits or not shape.names):
            return True
        has_room_in_kind = kind.barren_run + kind.under_way < self._patience_for_a_kind
        return tries < self._patience_for(shape) and has_room_in_kind

    def _patience_for(self, shape: Shape) -> int:
        """New names have only that in common, so one says little about the next."""
        return self._patience_for_a_kind if shape.has_new_name else _PATIENCE_FOR_A_SHAPE

    @property
    def _patience_for_a_kind(self) -> int:
        return max(_LEAST_PATIENCE_FOR_A_KIND, _PATIENCE_FOR_EACH_FRUIT * self._fruits)

    def _forget_idle_shapes(self) -> None:
        for shape in list(self._idle_shapes()):
            del self._tallies[shape]

    def _idle_shapes(self) -> Iterator[Shape]:
        for shape, tally in self._tallies.items():
            if not (tally.queue or tally.under_way):
                yield shape
