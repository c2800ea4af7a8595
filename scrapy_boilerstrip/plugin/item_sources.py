"""Remembers which page each item on its way to the pipeline came from."""

import weakref
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from itemadapter import ItemAdapter
from scrapy.http import Response, TextResponse

from .sites.site import Site

# A copy is compared with at most this many of the items that are on their way.
_MOST_COMPARED = 500


@dataclass(eq=False)
class ItemSource:
    """What the items of one response share. Without a site, it is no page to convert."""

    response: weakref.ref[Any]
    site: Site | None
    converted: Future[Any] | None = None  # a `ConvertedPage`, or None if that failed
    named: list[Response] = field(
        default_factory=list
    )  # responses that its items named, kept alive

    @property
    def page(self) -> TextResponse | None:
        return self.response() if self.site else None


class ItemSources:
    """Items can be neither hashed nor weakly referenced, so they are known by `id`."""

    def __init__(self) -> None:
        self._by_item: dict[int, deque[tuple[Any, ItemSource]]] = {}
        self._by_response: weakref.WeakKeyDictionary[Response, dict[bool, ItemSource]] = (
            weakref.WeakKeyDictionary()
        )
        self._keys: dict[ItemSource, list[int]] = {}

    def of(self, response: Response, site: Site | None) -> ItemSource:
        sources = self._by_response.setdefault(response, {})
        if (site is None) not in sources:
            source = sources[site is None] = ItemSource(weakref.ref(response), site)
            # This clears up after items that are dropped before the pipeline sees them.
            weakref.finalize(response, self._forget, source)
        return sources[site is None]

    def add(self, item: Any, response: Response, site: Site | None) -> None:
        source = self.of(response, site)
        self._keys.setdefault(source, []).append(id(item))
        self._by_item.setdefault(id(item), deque()).append((item, source))

    def pop(self, item: Any) -> ItemSource | None:
        """The source of the item or, if another component has copied it, that of its original."""
        key = id(item) if id(item) in self._by_item else self._original_of(item)
        if key is None:
            return None
        entries = self._by_item[key]
        if len(entries) == 1:
            del self._by_item[key]
        return entries.popleft()[1]

    def _original_of(self, copy: Any) -> int | None:
        """The waiting item that shares most values with it, unless pages tie for that."""
        values = _plain_values(copy)
        best = 0
        keys: dict[ItemSource, int] = {}
        for key, entries in islice(reversed(self._by_item.items()), _MOST_COMPARED):
            original, source = entries[0]
            own = _plain_values(original)
            shared = len(values & own)
            likeness = 0 if 2 * shared < len(own) else 1 + shared
            if likeness > best:
                best, keys = likeness, {}
            if likeness == best > 0:
                keys[source] = key
        return next(iter(keys.values())) if len(keys) == 1 else None

    def _forget(self, source: ItemSource) -> None:
        for key in self._keys.pop(source, ()):
            if all(other is source for _, other in self._by_item.get(key, ())):
                self._by_item.pop(key, None)


def _plain_values(item: Any) -> set[object]:
    """Field names are left out, since a copy may be of another class."""
    values = ItemAdapter(item).values()
    flat = (entry for v in values for entry in (v[:20] if isinstance(v, list | tuple) else [v]))
    return {value for value in flat if isinstance(value, str | bytes | int | float) and value != ""}
