"""Remembers each item's page: on the item's way to the pipeline, and then for the feeds."""

import weakref
from collections import deque
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from weakref import WeakValueDictionary

from itemadapter import ItemAdapter
from scrapy.http import Response, TextResponse

from ...base.capture import Capture
from ...engine.result import ConvertResult
from ...output.fields import Fields
from ...sites.site import Site
from ..nightly.history import Provenance

# A copy is compared with at most this many of the items that are on their way.
_MOST_COMPARED = 500
_MOST_ENTRIES = 20  # of a field that is a list


@dataclass
class ConvertedPage:
    result: ConvertResult
    aliases: tuple[str, ...]  # URLs that redirect to it
    provenance: Provenance
    capture: Capture


@dataclass(eq=False)
class ItemSource:
    """What the items of one response share. Without a site, it is no page to convert."""

    response: weakref.ref[Any]
    site: Site | None
    converted: Future[ConvertedPage | None] | None = None
    named: list[Response] = field(default_factory=list)  # those that its items named, kept alive

    @property
    def page(self) -> TextResponse | None:
        return self.response() if self.site else None


class ItemSources:
    """Items can be neither hashed nor weakly referenced, so they are known by `id`."""

    def __init__(self) -> None:
        self._by_item: dict[int, deque[tuple[Any, ItemSource]]] = {}
        self._by_response = weakref.WeakKeyDictionary[Response, dict[bool, ItemSource]]()
        self._keys: dict[ItemSource, list[int]] = {}

    def of(self, response: Response, site: Site | None) -> ItemSource:
        sources = self._by_response.setdefault(response, {})
        is_page = site is not None
        if is_page not in sources:
            source = sources[is_page] = ItemSource(weakref.ref(response), site)
            # This clears up after items that are dropped before the pipeline sees them.
            weakref.finalize(response, self._forget, source)
        return sources[is_page]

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
    flat: list[object] = []
    for value in ItemAdapter(item).values():
        flat += value[:_MOST_ENTRIES] if isinstance(value, list | tuple) else [value]
    return {value for value in flat if isinstance(value, str | bytes | int | float) and value != ""}


class ConvertedPages:
    """The feeds need more of a page than its item has. Each lives as long as its response."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._pages: WeakValueDictionary[Hashable, ConvertedPage] = WeakValueDictionary()

    def add(self, item: Any, url: str, page: ConvertedPage) -> None:
        # The item's own URL may be another page's, as when a listing yields its entries.
        self._pages[self._text(item, "url"), hash(page.result.content)] = page
        # For an item whose Markdown a later pipeline changes. A POST to its URL must not hide it.
        earlier = self._pages.get(url)
        if earlier is None or earlier.provenance is not Provenance.PAGE:
            self._pages[url] = page

    def at(self, url: str | None) -> ConvertedPage | None:
        return self._pages.get(url)

    def behind(self, item: Any) -> ConvertedPage | None:
        url = self._text(item, "url")
        return self._pages.get((url, hash(self._text(item, "markdown")))) or self.at(url)

    def _text(self, item: Any, key: str) -> str | None:
        value = ItemAdapter(item).get(self._fields.name_of(key))
        return value if isinstance(value, str) else None
