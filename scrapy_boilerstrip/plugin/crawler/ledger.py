"""What became of every URL that a crawl found, in words for the user."""

import re
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from scrapy.exceptions import IgnoreRequest

from ...base.files import json_lines
from ...base.identity import url_key
from ...inputs.login import UNTRUSTED
from ...output.mirror.manifest import Entry

# In the words of OpenSSL, of service_identity, and of the browser's Node.js.
_CERTIFICATE_ERROR = re.compile(
    r"certificate verify failed|VerificationError|CertificateError|self.signed certificate"
    r"|unable to (?:verify|get local issuer)|certificate has expired|certificate.s altnames"
)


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
        parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in Outcome if counts[kind])
        return f"URLs found: {len(self._lines):,} ({parts})"

    def json_lines(self) -> str:
        lines = sorted(self._lines.values())
        return json_lines({k: v for k, v in line._asdict().items() if v} for line in lines)


class OutOfScope(IgnoreRequest):
    pass


class WouldLogOut(IgnoreRequest):
    pass


class HostClosed(IgnoreRequest):
    """Its robots.txt cannot be read."""


def describe(error: object) -> str:
    if _CERTIFICATE_ERROR.search(repr(error)):
        return UNTRUSTED
    if "SSL" in str(error) and not isinstance(error, HostClosed):
        return "no TLS connection could be made; is it an http:// site?"
    return str(error) or type(error).__name__
