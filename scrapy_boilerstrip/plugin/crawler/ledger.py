"""What became of every URL that a crawl found, in words for the user."""

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from scrapy.exceptions import IgnoreRequest

from ...base.files import json_lines
from ...base.identity import url_key
from ...output.mirror.manifest import Entry


class Outcome(StrEnum):
    WRITTEN = "written"
    DUPLICATE = "duplicate"
    FAILED = "failed"
    FORBIDDEN = "forbidden by robots.txt"
    LOGS_OUT = "would log out"
    NOT_HTML = "not HTML"
    NOINDEX = "noindex"
    OUTSIDE = "outside the crawl"
    LEFT = "left by the trap guard"
    NOT_FETCHED = "not fetched"


class Line(NamedTuple):
    url: str
    outcome: Outcome
    detail: str
    shape: str = ""  # of a URL that was left


class Ledger:
    def __init__(self) -> None:
        self._lines: dict[str, Line] = {}
        self._found: set[str] = set()
        self.failed = 0
        self.left: Counter[str] = Counter()  # for each shape, also the URLs that have no line

    def __contains__(self, url: str) -> bool:
        return url_key(url) in self._found

    def find(self, url: str) -> bool:
        """Notes a URL that is yet to be fetched. False if it is known."""
        is_new = url not in self
        if is_new:
            self.note(url, Outcome.NOT_FETCHED)
        return is_new

    def note(self, url: str, outcome: Outcome, detail: str = "") -> None:
        self._found.add(url_key(url))
        self._lines[url_key(url)] = Line(url, outcome, detail)
        self.failed += outcome is Outcome.FAILED

    def forget(self, url: str) -> None:
        """For a sitemap, and for a page that an earlier part of a paused crawl had."""
        self._lines.pop(url_key(url), None)

    def discard(self, url: str) -> None:
        self.forget(url)
        self._found.discard(url_key(url))

    def note_left(self, shapes: Mapping[str, str], counts: Counter[str]) -> None:
        self.left = counts
        for url, shape in shapes.items():
            if self.outcome(url) not in (None, Outcome.NOT_FETCHED):  # it was found another way
                continue
            detail = f"{counts[shape]:,} of its shape left, as their pages brought nothing new"
            self._lines[url_key(url)] = Line(url, Outcome.LEFT, detail, shape)

    def outcome(self, url: str) -> Outcome | None:
        line = self._lines.get(url_key(url))
        return line.outcome if line else None

    def follow(self, entries: Mapping[str, Entry]) -> None:
        """Of a page's URLs, the one that had the file before keeps it, whichever came first now."""
        for line in self.having(Outcome.WRITTEN, Outcome.DUPLICATE):
            if (entry := entries.get(url_key(line.url))) and entry.is_page:
                self.note(line.url, Outcome.WRITTEN)
            elif entry and entry.same_as and line.outcome is Outcome.WRITTEN:
                self.note(line.url, Outcome.DUPLICATE, f"it is the same as {entry.same_as}")

    def having(self, *outcomes: Outcome) -> list[Line]:
        return [line for line in self._lines.values() if line.outcome in outcomes]

    def summary(self) -> str:
        counts = Counter(line.outcome for line in self._lines.values())
        counts[Outcome.LEFT] = self.left.total()
        parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in Outcome if counts[kind])
        return f"URLs found: {counts.total():,} ({parts})"

    def json_lines(self) -> str:
        lines = sorted(self._lines.values())
        return json_lines({k: v for k, v in line._asdict().items() if v} for line in lines)


class OutOfScope(IgnoreRequest):
    pass


class WouldLogOut(IgnoreRequest):
    pass
