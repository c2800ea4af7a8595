"""Ranks a crawl's pages by how much they need a person's look."""

from collections import defaultdict
from math import prod
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ..base.files import json_lines, write_atomically
from ..base.identity import site_of
from ..engine.conversion import Conversion

# Weights of a concern, from 0 to 1. Below the first, it is not worth telling.
_NOTABLE = 0.08
_WARNING = 0.9
# Shares of a page's earlier size, and of its site's usual size, under which it is suspect.
_SHRUNK = 0.5
_SHORT = 0.2
_FEWEST_NEIGHBOURS = 4
# Most short pages are sound, so they are listed, but after those that the model doubts.
_WEIGHT_OF_SHORTNESS = 0.25


class Suspect(NamedTuple):
    url: str
    score: float  # from 0 to 1
    reasons: list[str]


class _Page(NamedTuple):
    size: int | None  # None if it could not be converted
    concerns: list[tuple[float, str]]


class Review:
    def __init__(self) -> None:
        self._pages: dict[str, _Page] = {}

    def add(self, url: str, conversion: Conversion, earlier_size: int = 0) -> None:
        """`earlier_size` is that of the page's Markdown in the last crawl."""
        size, doubt = len(conversion.result.content), conversion.doubt
        concerns = [(_WARNING, warning) for warning in conversion.result.warnings]
        reason = f"the model is in doubt: it may have dropped {doubt:.0%} of the content"
        concerns.append((doubt, reason))
        if size < _SHRUNK * earlier_size:
            share = size / earlier_size
            concerns.append((1 - share, f"it has {share:.0%} of the text that it had last time"))
        self._pages[url] = _Page(size, concerns)

    def add_error(self, url: str, message: str) -> None:
        self._pages[url] = _Page(None, [(1.0, message)])

    def write(self, path: Path) -> None:
        write_atomically(path, json_lines(suspect._asdict() for suspect in self.suspects()))

    def suspects(self) -> list[Suspect]:
        """The worst first."""
        usual = self._usual_sizes()
        found = []
        for url, (size, concerns) in self._pages.items():
            told = [(weight, why) for weight, why in concerns if weight >= _NOTABLE]
            if size is not None and size < _SHORT * usual.get(site_of(url), 0):
                share = size / usual[site_of(url)]
                reason = f"it has {share:.0%} of the text that its site's pages usually have"
                told.append((_WEIGHT_OF_SHORTNESS * (_SHORT - share), reason))
            if told:
                score = 1 - prod(1 - weight for weight, _ in told)
                reasons = [why for _, why in sorted(told, reverse=True)]
                found.append(Suspect(url, round(score, 3), reasons))
        return sorted(found, key=lambda suspect: (-suspect.score, suspect.url))

    def _usual_sizes(self) -> dict[str, float]:
        sizes = defaultdict(list)
        for url, page in self._pages.items():
            if page.size is not None:
                sizes[site_of(url)].append(page.size)
        return {site: median(own) for site, own in sizes.items() if len(own) >= _FEWEST_NEIGHBOURS}
