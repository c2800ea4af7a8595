"""The links that wait for their turn, in a queue for each shape."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any, NamedTuple

from .shapes import Shape, path_pattern

_MOST_WAITING = 10_000
_WAITING_AFTER_A_CUT = 9_000
_MOST_DORMANT = 10_000
_MOST_CHANGED_PATHS = 10_000


@dataclass
class Ticket:
    """Travels with the request for a link, until the frontier hears how that ended."""

    shape: Shape
    barren_steps: int = 0  # the barren pages between it and the last fruitful one
    ancestors: tuple[Shape, ...] = ()  # of the pages that led to it, the nearest first
    is_likely: bool = True
    is_free: bool = False  # it was followed whatever its shape, and so does not count against that
    is_settled: bool = False
    is_judged: bool = False


@dataclass(eq=False)
class Link:
    key: str
    request: Any
    ticket: Ticket
    is_released: bool = False
    is_assured: bool = False  # it is followed in the end, even if its shape is exhausted by then


class _Place(NamedTuple):
    barren_steps: int
    order: int
    key: str


class Queues:
    """A dormant link, which an earlier night has left, joins its queue only when it is woken."""

    def __init__(self) -> None:
        self.links: dict[str, Link] = {}  # by key. One that is taken out here has left its queue.
        self.by_shape: dict[Shape, list[_Place]] = {}  # heaps
        self._dormant: dict[str, list[str]] = defaultdict(list)  # by path pattern
        self._dormant_count = 0
        self._changed_paths: set[str] = set()
        self._order = 0

    def add(self, link: Link, *, is_dormant: bool) -> bool:
        """False for a dormant link for which there is no room."""
        if is_dormant and (path := path_pattern(link.key)) not in self._changed_paths:
            if self._dormant_count >= _MOST_DORMANT:
                return False
            self._dormant[path].append(link.key)
            self._dormant_count += 1
        else:
            self._push(link)
        self.links[link.key] = link
        return True

    def take_surplus(self, is_spared: Callable[[Shape], bool]) -> list[Link]:
        """If too many wait, takes out the ends of the longest queues."""
        surplus: list[Link] = []
        if self._awake_count <= _MOST_WAITING:
            return surplus
        shapes = [shape for shape in self.by_shape if not is_spared(shape)]
        excess = sum(map(self.length_of, shapes)) - _WAITING_AFTER_A_CUT
        for shape in sorted(shapes, key=self.length_of, reverse=True):
            if len(surplus) < excess:
                queue = sorted(self.by_shape[shape])
                kept = len(queue) // 2
                self.by_shape[shape] = queue[:kept]
                keys = [place.key for place in queue[kept:] if place.key in self.links]
                surplus += map(self.links.pop, keys)
        return surplus

    def wake(self, page: str) -> None:
        """Wakes the links whose path is like that of this page, now and later."""
        path = path_pattern(page)
        if len(self._changed_paths) < _MOST_CHANGED_PATHS:
            self._changed_paths.add(path)
        for key in self._dormant.pop(path, ()):
            self._dormant_count -= 1
            if key in self.links:
                self._push(self.links[key])

    def first_of(self, shape: Shape) -> Link | None:
        """The one nearest to a fruitful page."""
        queue = self.by_shape.get(shape, [])
        while queue and queue[0].key not in self.links:
            heappop(queue)
        if not queue:
            self.by_shape.pop(shape, None)
            return None
        return self.links[queue[0].key]

    def length_of(self, shape: Shape) -> int:
        return len(self.by_shape.get(shape, ()))

    @property
    def _awake_count(self) -> int:
        return len(self.links) - self._dormant_count

    def _push(self, link: Link) -> None:
        self._order += 1
        place = _Place(link.ticket.barren_steps, self._order, link.key)
        heappush(self.by_shape.setdefault(link.ticket.shape, []), place)
