"""Chooses each site's sample, and keeps it in a temporary file.

The sample is the pages whose URLs have the lowest digests. So it is spread over the whole site,
and the samples of any parts of the input merge into the sample of the whole, in any order.
"""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from ..base.identity import key_on_site, refresh_target
from ..base.options import MIB
from ..sites.site import SiteOptions
from .packing import packed
from .task_file import KEY_BYTES, Entry, key_of

# A larger page is rare, and would cost more to move and to learn from than the rest of a sample.
_LARGEST_PAGE = 4 * MIB  # characters
# A page's place in the order is the key of its URL and then, to decide between the captures of one
# URL, the key of its HTML. An entry's value is the place, followed by the packed page.
_PLACE_BYTES = 2 * KEY_BYTES


class SampleTable:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a file that is deleted however the process ends
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            CREATE TABLE pages (site BLOB, place BLOB, page BLOB);
            CREATE UNIQUE INDEX by_site ON pages (site, place);
            """
        )

    def offer(self, site: bytes, url: str, html: str) -> None:
        if len(html) > _LARGEST_PAGE or not html.strip():
            return
        place = key_of(key_on_site(url)) + key_of(html)
        if self._has_room(site, place) and not refresh_target(html, url):
            self._insert(site, place, packed(html))

    def merge(self, entry: Entry) -> None:
        """Takes an entry of another table."""
        place, page = entry.value[:_PLACE_BYTES], entry.value[_PLACE_BYTES:]
        if self._has_room(entry.key, place):
            self._insert(entry.key, place, page)

    def count_sites(self) -> int:
        (count,) = self._database.execute("SELECT COUNT(DISTINCT site) FROM pages").fetchone()
        return int(count)

    def entries(self) -> Iterator[Entry]:
        rows = self._database.execute("SELECT site, place, page FROM pages ORDER BY site, place")
        return (Entry(site, place + page) for site, place, page in rows)

    def samples(self) -> Iterator[tuple[bytes, list[bytes]]]:
        """Each site's key, with its packed pages."""
        for site, entries in groupby(self.entries(), attrgetter("key")):
            yield site, [entry.value[_PLACE_BYTES:] for entry in entries]

    def close(self) -> None:
        self._database.close()

    def _places(self, site: bytes) -> list[bytes]:
        rows = self._database.execute("SELECT place FROM pages WHERE site = ?", (site,))
        return [place for (place,) in rows]

    def _has_room(self, site: bytes, place: bytes) -> bool:
        kept = self._places(site)
        return place not in kept and place in _chosen([*kept, place])

    def _insert(self, site: bytes, place: bytes, page: bytes) -> None:
        self._database.execute("INSERT INTO pages VALUES (?, ?, ?)", (site, place, page))
        places = self._places(site)
        for outranked in set(places).difference(_chosen(places)):
            query = "DELETE FROM pages WHERE site = ? AND place = ?"
            self._database.execute(query, (site, outranked))


def _chosen(places: list[bytes]) -> list[bytes]:
    """One capture of each URL, or a page's own text would recur, and pass for boilerplate."""
    by_url = groupby(sorted(places), lambda place: place[:KEY_BYTES])
    return [next(captures) for _, captures in by_url][: SiteOptions.sample_size]
