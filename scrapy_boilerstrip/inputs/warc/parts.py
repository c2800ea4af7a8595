"""Keeps partial captures back, since a whole one may come later, even in another file."""

from collections.abc import Iterator

from ...base.files import Spool
from .responses import Part


class Parts:
    """Gives the longest first. The shorter are kept too, as a long one may have no content."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._sizes: dict[int, int] = {}  # by place in the spool

    def add(self, part: Part) -> None:
        self._sizes[self._spool.put(part)] = part.size

    def __iter__(self) -> Iterator[Part]:
        places = sorted(self._sizes, key=lambda place: self._sizes[place], reverse=True)
        return map(self._spool.get, places)
