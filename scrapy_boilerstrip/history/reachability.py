"""Follows a site's links, as far as tonight's answers let them be believed."""

from collections.abc import Callable, Container, Iterable, Iterator
from enum import Enum

from .night import Past

# Which links lead on from a URL. BOTH adds tonight's to last night's.
Links = Enum("Links", "TONIGHT BOTH NONE")


class Paths:
    def __init__(self, past: Past, believed: Callable[[str], Links]) -> None:
        self._past, self._believed = past, believed
        self.reached: set[str] = set()
        # For a URL that has never been read, what counts as its links until it is.
        self.presumed: dict[str, list[str]] = {}

    def follow(self, roots: Iterable[str]) -> None:
        """Adds the roots to `reached`, with all that they lead to."""
        new_roots = (root for root in roots if root not in self.reached)
        self.reached |= set(walk(new_roots, self._onward, passed=self.reached))

    def reached_last_night(self, roots: Iterable[str]) -> set[str]:
        return set(walk(roots, lambda key: self._past.links(key) or ()))

    def to_remember(self, key: str) -> list[str]:
        if self._believed(key) is not Links.BOTH:
            return self._onward(key)
        # A wall's links may be new each night, so only those that are of use are kept.
        useful = filter(self._is_of_use, self._past.new_links(key) or ())
        return sorted({*(self._past.links(key) or ()), *useful, *self.presumed.get(key, ())})

    def _onward(self, key: str) -> list[str]:
        believed = self._believed(key)
        if believed is Links.NONE:
            return []
        new = self._past.new_links(key)
        if believed is Links.TONIGHT and new is not None:
            return list(new)
        return sorted({*(self._past.links(key) or ()), *(new or ())})

    def _is_of_use(self, key: str) -> bool:
        is_page = key in self._past.known or self._believed(key) is Links.TONIGHT
        leads_on = self.presumed.get(key) or self._past.links(key) or self._past.new_links(key)
        return is_page or bool(leads_on)


def walk(
    roots: Iterable[str], onward: Callable[[str], Iterable[str]], passed: Container[str] = ()
) -> Iterator[str]:
    """The roots, and all that can be reached from them without going through `passed`."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    yield from found
    for key in found:
        for target in onward(key):
            if target not in seen and target not in passed:
                seen.add(target)
                found.append(target)
                yield target
