"""What this crawl has found out about each URL, and which known pages it can no longer reach."""

from collections.abc import Callable, Iterable

from ..mirror.names import url_key
from .database import Database


class Visits:
    """All URLs in here are keys, as `url_key` makes them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.starts: set[str] = set()
        self.answered: set[str] = set()
        self.converted: set[str] = set()
        self.gone: set[str] = set()
        self.left_out: set[str] = set()  # for saying noindex
        self.errors: dict[str, str] = {}
        self.redirects: dict[str, str] = {}
        self._linked: set[str] = set()
        # Whether this crawl would have taken a URL, had it found it.
        self.covers: Callable[[str], bool] = lambda _: True

    def note_redirect(self, url: str, target: str) -> None:
        if url_key(url) != url_key(target):
            self.redirects[url_key(url)] = url_key(target)

    def note_links(self, url: str, targets: Iterable[str]) -> None:
        """They replace the known ones only at the end, and only if the page was sound."""
        key = url_key(url)
        if key not in self._linked:
            self._linked.add(key)
            self._database.put("new links", key, sorted(set(map(url_key, targets))))

    def final_target(self, key: str) -> str:
        for _ in range(20):
            key = self.redirects.get(key, key)
        return key

    def keep_links(self) -> None:
        database = self._database
        changes: list[tuple[str, str, list[str] | None]] = []
        for key in self._linked:
            changes.append(("new links", key, None))
            if key not in self.errors:
                changes.append(("links", key, database.get("new links", key)))
        changes += (
            ("links", key, [to]) for key, to in self.redirects.items() if key not in self.errors
        )
        changes += (("links", key, []) for key in self.gone)
        database.save_pages((), changes)

    def unreachable(self, known: set[str]) -> set[str]:
        """Call it after `keep_links`. Past a URL that was not read, its last links are followed."""
        reached = self.starts | self.answered | {key for key in known if not self.covers(key)}
        waiting = list(reached)
        for key in waiting:
            links = self._database.get("links", key)
            if links is None and key in known and (key not in self.answered or key in self.errors):
                return set()  # any page might be behind this one
            # "new links" are left over from a crawl that was killed, and may be resumed.
            new = {*(links or ()), *(self._database.get("new links", key) or ())} - reached
            reached |= new
            waiting += new
        return known - reached
