"""The pages that are kept to learn from, compressed and within one budget for all sites."""

import zlib
from hashlib import blake2b

from cachetools import LRUCache
from scrapy.http import TextResponse

from ...errors import BoilerstripError
from ...learning.learner import learn_skipping_bad_pages
from ...options import LearnOptions
from ...removals import Removals

_OVERHEAD = 400  # bytes of a page's own objects

_Sample = dict[bytes, tuple[str, bytes]]  # the URL and the text of each page, by its digest


class Samples:
    """Each site's sampled pages, compressed. Past the budget, the oldest sample is forgotten."""

    def __init__(self, max_bytes: int) -> None:
        self._by_site: LRUCache[str, _Sample] = LRUCache(max_bytes, getsizeof=_size)

    def add(self, site: str, response: TextResponse) -> bool:
        """False for a page that the sample has already, or has no room for."""
        sample = self._by_site.get(site, {})
        digest = blake2b(response.body, digest_size=16).digest()
        if digest in sample or any(url == response.url for url, _ in sample.values()):
            return False
        packed = zlib.compress(response.text.encode(errors="replace"), 1)
        sample = sample | {digest: (response.url, packed)}
        if _size(sample) > self._by_site.maxsize:
            return False
        self._by_site[site] = sample
        return True

    def of(self, site: str) -> list[bytes]:
        return [packed for _, packed in self._by_site.get(site, {}).values()]

    def forget(self, site: str) -> None:
        self._by_site.pop(site, None)

    def sites(self) -> list[str]:
        return list(self._by_site)


def learn_packed(pages: list[bytes], options: LearnOptions) -> Removals:
    """A sample that cannot be learned from teaches nothing, and stops nothing."""
    try:
        return learn_skipping_bad_pages((zlib.decompress(page).decode() for page in pages), options)
    except BoilerstripError:
        return Removals()


def _size(sample: _Sample) -> int:
    return sum(len(url) + len(packed) + _OVERHEAD for url, packed in sample.values())
