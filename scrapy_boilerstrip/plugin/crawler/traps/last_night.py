"""What the guard passes from night to night, so that an unchanged site keeps its files.

Which pages of a trap are fetched depends on the order of the answers. So a later night follows
all that an earlier one took, and leaves what that one left.
"""

from ....base.addresses import address_of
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
        stored = self._database.load("traps", site, _from_stored) if self._database else None
        self.left, self._revisited_before = stored or (LeftUrls(), set())
        self._revisited: set[str] = set()
        self._gists_tonight = Recent()

    def url_of(self, key: str) -> str | None:
        """That of a known page. Its links may spell it otherwise, as in another order."""
        return self._known[key].url if key in self._known else None

    def note_gist(self, key: str, gist: str) -> bool:
        """True if the page is new, or says something else than it did."""
        if self._database is None:
            return True
        if _may_hold_a_session(key):
            self._gists_tonight.add(f"{path_pattern(key)} {gist}")
        has_changed: bool = self._database.get("gist", key) != gist
        if has_changed:
            self._database.put("gist", key, gist)
        return has_changed

    def must_revisit(self, key: str, left: LeftUrls) -> bool:
        """For a known page to which no link led tonight, when `left` were not followed.

        It may lie behind one of those. Or it was found again under a new session id, and
        must keep its file.
        """
        assert self._database is not None
        is_newly_left = not left.marks <= self.left.marks
        may_lie_behind = is_newly_left or (bool(left) and key in self._revisited_before)
        gist = self._database.get("gist", key)
        is_found_again = f"{path_pattern(key)} {gist}" in self._gists_tonight
        if may_lie_behind or (is_found_again and _may_hold_a_session(key)):
            self._revisited.add(key)
        return key in self._revisited

    def save(self, left: LeftUrls) -> None:
        if self._database is not None:
            stored = {"left": " ".join(sorted(left.marks)), "revisited": sorted(self._revisited)}
            self._database.put("traps", self._site, stored if left else None)


def _from_stored(stored: dict[str, str]) -> tuple[LeftUrls, set[str]]:
    return LeftUrls(stored["left"]), set(stored["revisited"])


def _mark(key: str) -> str:
    return digest(key)[:_DIGITS_OF_A_MARK]


def _may_hold_a_session(key: str) -> bool:
    address = address_of(key)
    return bool(address.parameters) or address.has_token
