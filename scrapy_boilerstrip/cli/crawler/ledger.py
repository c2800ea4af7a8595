"""What became of every URL that a crawl found."""

import json
from collections import Counter
from enum import StrEnum
from typing import NamedTuple

from ...mirror.names import url_key


class Outcome(StrEnum):
    WRITTEN = "written"
    DUPLICATE = "duplicate"
    FAILED = "failed"
    FORBIDDEN = "forbidden by robots.txt"
    LOGS_OUT = "would log out"
    NOT_HTML = "not HTML"
    NOINDEX = "noindex"
    OUTSIDE = "outside the crawl"
    NOT_FETCHED = "not fetched"


class Line(NamedTuple):
    url: str
    outcome: Outcome
    detail: str


class Ledger:
    def __init__(self) -> None:
        self._lines: dict[str, Line] = {}
        self._found: set[str] = set()
        self.failed = 0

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

    def outcome(self, url: str) -> Outcome | None:
        line = self._lines.get(url_key(url))
        return line.outcome if line else None

    def having(self, *outcomes: Outcome) -> list[Line]:
        return [line for line in self._lines.values() if line.outcome in outcomes]

    def summary(self) -> str:
        counts = Counter(line.outcome for line in self._lines.values())
        parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in Outcome if counts[kind])
        return f"URLs found: {len(self._lines):,} ({parts})"

    def json_lines(self) -> str:
        rows = (
            {k: v for k, v in line._asdict().items() if v} for line in sorted(self._lines.values())
        )
        return "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
