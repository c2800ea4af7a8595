"""Keeps partial captures back, since a whole one may come later, even in another file."""

from collections.abc import Iterator

from ...base.files import Spool
from ...base.identity import key_on_site
from .responses import Part


class Parts:
    """The longest of each page's."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._longest: dict[str, tuple[int, int]] = {}  # its size, and its place in the spool

    def add(self, part: Part) -> bool:
        """False if the page had one already, so that one of the two is left out."""
        key = key_on_site(part.found.url)
        is_first = key not in self._longest
        longest_size, _ = self._longest.get(key, (0, 0))
        if part.size > longest_size:
            self._longest[key] = part.size, self._spool.put(part)
        return is_first

    def __iter__(self) -> Iterator[Part]:
        return (self._spool.get(place) for _, place in self._longest.values())
