"""Ranks a crawl's pages by how much they need a person's look."""

from collections import defaultdict
from math import prod
from statistics import median
from typing import NamedTuple

from .conversion import Conversion
from .mirror.names import site_of

# Below this, nothing about a page is worth telling.
_NOTABLE = 0.12
_FEWEST_NEIGHBOURS = 4


class Suspect(NamedTuple):
    url: str
    score: float  # from 0 to 1
    reasons: list[str]


class _Page(NamedTuple):
    url: str
    size: int
    concerns: list[tuple[float, str]]


class Review:
    def __init__(self) -> None:
        self._pages: dict[str, _Page] = {}

    def add(self, url: str, conversion: Conversion, earlier_size: int = 0) -> None:
        """`earlier_size` is that of the page's Markdown in the last crawl."""
        size, doubt = len(conversion.result.content), conversion.doubt
        concerns = [(0.9, warning) for warning in conversion.result.warnings]
        concerns.append(
            (doubt, f"the model is in doubt: it may have dropped {doubt:.0%} of the content")
        )
        if 2 * size < earlier_size:
            share = size / earlier_size
            concerns.append((1 - share, f"it has {share:.0%} of the text that it had last time"))
        self._pages[url] = _Page(url, size, concerns)

    def add_error(self, url: str, message: str) -> None:
        self._pages[url] = _Page(url, -1, [(1.0, message)])

    def suspects(self) -> list[Suspect]:
        """The worst first."""
        sizes: dict[str, list[int]] = defaultdict(list)
        for page in self._pages.values():
            sizes[site_of(page.url)] += [page.size] * (page.size >= 0)
        usual = {site: median(s) for site, s in sizes.items() if len(s) >= _FEWEST_NEIGHBOURS}
        found = []
        for page in self._pages.values():
            concerns = list(page.concerns)
            if 0 <= 5 * page.size < (typical := usual.get(site_of(page.url), 0)):
                share = page.size / typical
                reason = f"it has {share:.0%} of the text that its site's pages usually have"
                concerns.append((_NOTABLE + (0.2 - share) / 2, reason))
            if told := sorted((c for c in concerns if c[0] >= _NOTABLE), reverse=True):
                score = 1 - prod(1 - weight for weight, _ in concerns)
                found.append(Suspect(page.url, round(score, 3), [reason for _, reason in told]))
        return sorted(found, key=lambda suspect: (-suspect.score, suspect.url))
