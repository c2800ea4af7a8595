"""The pages that are kept to learn from, compressed and within one budget for all sites."""

import pickle
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from cachetools import LRUCache

from ..base.identity import SeenPages, digest

_PAGE_OVERHEAD = 500  # bytes of a page's own objects


@dataclass
class _Sample:
    pages: list[bytes] = field(default_factory=list)
    seen: SeenPages = field(default_factory=SeenPages)
    size: int = 0


class Samples:
    """Past the budget, the sample of the site that was seen longest ago is forgotten."""

    def __init__(self, max_bytes: int) -> None:
        self._by_site: LRUCache[str, _Sample] = LRUCache(max_bytes, lambda sample: sample.size)

    def add(self, site: str, html: str | bytes, url: str) -> bool:
        """False for a page that the sample has already, or has no room for."""
        sample = self._by_site.get(site) or _Sample()
        content = digest(html)
        if sample.seen.has(url, content):
            return False
        packed = zlib.compress(pickle.dumps(html), level=1)
        size = sample.size + len(packed) + _PAGE_OVERHEAD
        if size > self._by_site.maxsize:
            return False
        sample.seen.add(url, content)
        sample.pages.append(packed)
        sample.size = size
        self._by_site[site] = sample
        return True

    def of(self, site: str) -> list[bytes]:
        return list(self._by_site.get(site, _Sample()).pages)

    def forget(self, site: str) -> None:
        self._by_site.pop(site, None)

    def sites(self) -> list[str]:
        return list(self._by_site)


def unpacked(pages: list[bytes]) -> Iterator[str | bytes]:
    return (pickle.loads(zlib.decompress(page)) for page in pages)
