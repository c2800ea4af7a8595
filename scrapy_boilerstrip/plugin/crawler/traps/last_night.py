"""What the guard passes from night to night, so that an unchanged site keeps its files.

Which pages of a trap are fetched depends on the order of the answers. So a later night follows
all that an earlier one took, and leaves what that one left.
"""

from ....base.addresses import address_of, is_token
from ....base.identity import digest
from ....history.database import Database
from ....history.night_run import NightRun
from .recent import Recent
from .shapes import path_pattern

_MOST_LEFT = 200_000
_DIGITS_OF_A_MARK = 12


class LeftUrls:
    """A set of keys, held as short digests."""

    def __init__(self, marks: str = "") -> None:
        self.marks = set(marks.split())

    def __contains__(self, key: object) -> bool:
        return bool(self.marks) and _mark(str(key)) in self.marks

    def __bool__(self) -> bool:
        return bool(self.marks)

    def add(self, key: str) -> None:
        if len(self.marks) < _MOST_LEFT:
            self.marks.add(_mark(key))


class LastNight:
    """Of one site. Without a history, it knows nothing."""

    def __init__(self, night_run: NightRun | None, site: str) -> None:
        self._site = site
        self._known = night_run.memory.known if night_run else {}
        self._database: Database | None = night_run.memory.database if night_run else None
        stored = self._database.load("left", site, LeftUrls) if self._database else None
        self.left = stored or LeftUrls()
        self._gists_tonight = Recent()

    def url_of(self, key: str) -> str | None:
        """That of a known page. Its links may spell it otherwise, as in another order."""
        return self._known[key].url if key in self._known else None

    def note_gist(self, key: str, gist: str) -> bool:
        """True if the page is new, or says something else than it did."""
        if self._database is None:
            return True
        if _may_change_nightly(key):
            self._gists_tonight.add(f"{path_pattern(key)} {gist}")
        has_changed: bool = self._database.get("gist", key) != gist
        if has_changed:
            self._database.put("gist", key, gist)
        return has_changed

    def was_found_again(self, key: str) -> bool:
        """Whether a known page came tonight under a new session id. It must keep its file."""
        gist = self._database.get("gist", key) if self._database else None
        return _may_change_nightly(key) and f"{path_pattern(key)} {gist}" in self._gists_tonight

    def save(self, left: LeftUrls) -> None:
        if self._database is not None:
            self._database.put("left", self._site, " ".join(sorted(left.marks)) or None)


def _mark(key: str) -> str:
    return digest(key)[:_DIGITS_OF_A_MARK]


def _may_change_nightly(key: str) -> bool:
    """A session id in a query need not look like a token."""
    address = address_of(key)
    return bool(address.parameters) or any(map(is_token, address.segments[:-1]))
