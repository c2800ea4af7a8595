"""Counts what each shape's pages have brought, and says how far to go on with it.

A page is fruitful if it brings new content, or leads to a page that does. Otherwise it is barren.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from .shapes import Kind, Shape

# In barren pages in a row. A real archive may have years without an entry.
_FOR_A_SHAPE = 64
# Filters and sessions make any number of shapes, so all shapes of a kind have a limit together.
# It grows with the site, of which a second version may be nearly a copy.
_LEAST_FOR_A_KIND = 128
_FOR_EACH_FRUIT = 2
# Whatever that limit says, a shape without a query gets this many tries.
_TRIAL = 4
_TRIAL_OF_VERSIONS = 16  # as in `/v*/install`, where most versions of a page are the same
# After this many, a shape's links wait until no likelier ones are under way.
DOUBTFUL = 3
_MORE_AT_ONCE_FOR_EACH_FRUIT = 2
_FLOOD = 1000  # links
_MOST_TALLIES = 10_000


@dataclass
class _Tally:
    barren_run: int = 0
    fruits: int = 0
    under_way: int = 0

    @property
    def tries(self) -> int:
        """What is under way may turn out barren too."""
        return self.barren_run + self.under_way


class Patience:
    def __init__(self) -> None:
        self._shapes: dict[Shape, _Tally] = defaultdict(_Tally)
        self._kinds: dict[Kind, _Tally] = defaultdict(_Tally)
        self._fruits = 0

    def note_under_way(self, shape: Shape, change: int) -> None:
        for tally in (self._shapes[shape], self._kinds[shape.kind]):
            tally.under_way = max(tally.under_way + change, 0)

    def note_none_under_way(self) -> None:
        for tally in (*self._shapes.values(), *self._kinds.values()):
            tally.under_way = 0

    def note_fruit(self, shape: Shape, ancestors: tuple[Shape, ...]) -> None:
        self._fruits += 1
        self._shapes[shape].fruits += 1
        for tally in self._kinds.values():
            tally.barren_run = 0
        for credited in (shape, *ancestors):
            self._shapes[credited].barren_run = 0

    def note_barren(self, shape: Shape) -> None:
        self._shapes[shape].barren_run += 1
        self._kinds[shape.kind].barren_run += 1

    def is_likely(self, shape: Shape, waiting: int) -> bool:
        """Whether its next page will probably be fruitful. A long queue is worth an early trial."""
        tally = self._shapes[shape]
        has_new_path = shape.kind is not Kind.VARIANT and not shape.names
        has_promise = tally.fruits > 0 or has_new_path or waiting >= _FOR_A_SHAPE
        return self.is_on_trial(shape, waiting) or (has_promise and tally.barren_run < DOUBTFUL)

    def is_on_trial(self, shape: Shape, waiting: int) -> bool:
        """A flood of links is tried at once and to the end, since it cannot wait for long."""
        return waiting >= _FLOOD and not self._shapes[shape].fruits and not self.is_exhausted(shape)

    def is_exhausted(self, shape: Shape) -> bool:
        return self._shapes[shape].barren_run >= self._for_shape(shape)

    def allows_another(self, shape: Shape) -> bool:
        tally = self._shapes[shape]
        if tally.tries < _trial_of(shape) and (tally.fruits or not shape.names):
            return True
        has_room_in_kind = self._kinds[shape.kind].tries < self._for_a_kind
        return tally.tries < self._for_shape(shape) and has_room_in_kind

    def allows_another_at_once(self, shape: Shape) -> bool:
        """A shape starts slowly, so that little is wasted on a trap."""
        tally = self._shapes[shape]
        at_once = _TRIAL + _MORE_AT_ONCE_FOR_EACH_FRUIT * tally.fruits
        return tally.under_way < at_once and self.allows_another(shape)

    def rank(self, shape: Shape) -> tuple[int, ...]:
        """The lowest goes first. So each shape is tried before their kind is exhausted."""
        tally = self._shapes[shape]
        has_nothing_new = shape.kind is Kind.VARIANT and not shape.new_names
        return tally.tries, not tally.fruits, has_nothing_new, len(shape.names)

    def forget_unless_few(self, in_use: Collection[Shape]) -> None:
        if len(self._shapes) > _MOST_TALLIES + len(in_use):
            for shape, tally in list(self._shapes.items()):
                if shape not in in_use and not tally.under_way:
                    del self._shapes[shape]

    def _for_shape(self, shape: Shape) -> int:
        """New names have only that in common, so one says little about the next."""
        return self._for_a_kind if shape.has_new_name else _FOR_A_SHAPE

    @property
    def _for_a_kind(self) -> int:
        return max(_LEAST_FOR_A_KIND, _FOR_EACH_FRUIT * self._fruits)


def _trial_of(shape: Shape) -> int:
    return _TRIAL_OF_VERSIONS if shape.is_page_in_versions else _TRIAL
