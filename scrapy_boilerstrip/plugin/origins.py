"""Remembers which page each item on its way to the pipeline came from."""

import weakref
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from scrapy.http import TextResponse

from ..conversion import Conversion
from .site import Site


@dataclass(eq=False)
class Origin:
    """What the items of one page share."""

    response: weakref.ref[TextResponse]
    site: Site
    conversion: Future[Conversion] | None = None


class Origins:
    """Items can be neither hashed nor weakly referenced, so they are known by `id`."""

    def __init__(self) -> None:
        self._by_item: dict[int, deque[tuple[Any, Origin]]] = {}
        self._by_response: weakref.WeakKeyDictionary[TextResponse, tuple[Origin, list[int]]] = (
            weakref.WeakKeyDictionary()
        )

    def add(self, item: Any, response: TextResponse, site: Site) -> None:
        if response not in self._by_response:
            entry = self._by_response[response] = (Origin(weakref.ref(response), site), [])
            # For the items that something else drops or replaces before the pipeline sees them.
            weakref.finalize(response, self._forget, *entry)
        origin, keys = self._by_response[response]
        keys.append(id(item))
        self._by_item.setdefault(id(item), deque()).append((item, origin))

    def pop(self, item: Any) -> Origin | None:
        entries = self._by_item.get(id(item))
        if not entries:
            return None
        if len(entries) == 1:
            del self._by_item[id(item)]
        return entries.popleft()[1]

    def _forget(self, origin: Origin, keys: list[int]) -> None:
        for key in keys:
            if all(other is origin for _, other in self._by_item.get(key, ())):
                self._by_item.pop(key, None)
