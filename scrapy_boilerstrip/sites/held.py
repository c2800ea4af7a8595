"""What waits for its site to be learned, and when it has waited enough."""

from collections import Counter
from time import monotonic
from typing import Generic, TypeVar

from ..service.statistics import Counts
from .site import Site, SiteOptions

_Entry = TypeVar("_Entry")


class Held(Generic[_Entry]):
    """An entry is whatever stands for a page: a crawl's item, or a place in a file."""

    def __init__(self, options: SiteOptions, counts: Counts) -> None:
        self._options = options
        self._counts = counts
        self.by_site: dict[Site, list[_Entry]] = {}  # the oldest first
        self._sizes: Counter[Site] = Counter()
        self._total_size = 0

    def must_wait(self, site: Site) -> bool:
        return self._options.hold and not site.is_ready

    def add(self, site: Site, entry: _Entry, size: int) -> None:
        """`size` is what it takes in memory, in bytes."""
        self.by_site.setdefault(site, []).append(entry)
        self._sizes[site] += size
        self._total_size += size
        self._counts.add("items_held")

    def take(self, site: Site, reason: str) -> list[_Entry]:
        """`reason` says why they go before their site is ready, if they do."""
        entries = self.by_site.pop(site, [])
        self._total_size -= self._sizes.pop(site, 0)
        if site.is_ready:
            reason = "learned"
        if entries:
            self._counts.add(f"items_released/{reason}", len(entries))
        return entries

    def over_budget(self) -> Site | None:
        """The site that must go first, while too much is held."""
        if self._total_size <= self._options.hold_bytes:
            return None
        return next(iter(self.by_site))

    def due(self) -> list[Site]:
        """The sites that are ready, or have long had no new page."""
        oldest = monotonic() - self._options.hold_seconds
        return [site for site in self.by_site if site.is_ready or site.sampled_at < oldest]
