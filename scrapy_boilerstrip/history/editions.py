"""Tells removals that a crawl learned from those that the user has changed.

A page keeps the removals that first converted it for as long as its content stays the same, so
that learning more of a site rewrites no file. A new edition ends that for the whole site.
"""

from functools import lru_cache
from typing import Any
from uuid import uuid4

from ..mirror.documents import digest
from ..removals import Removals
from .database import Database


class Editions:
    def __init__(self, database: Database, *, afresh: bool) -> None:
        self._database = database
        self._digest = lru_cache(maxsize=64)(self._saved)
        for site in database.keys("edition") if afresh else ():
            database.put("edition", site, {"name": uuid4().hex, "removals": []})

    def note_learned(self, site: str, removals: Removals) -> None:
        """Call it before they are stored. The last ones stay valid, in case that fails."""
        edition = self._edition(site)
        edition["removals"] = [*edition["removals"][-1:], self._digest(removals)]
        self._database.put("edition", site, edition)

    def of(self, site: str, removals: Removals | None) -> tuple[str, str]:
        """The name of the site's edition, and the digest of these removals."""
        edition, key = self._edition(site), self._digest(removals) if removals else ""
        if key and key not in edition["removals"]:
            edition = {"name": uuid4().hex, "removals": [key]}
            self._database.put("edition", site, edition)
        return edition["name"], key

    def is_current(self, site: str, removals: Removals) -> bool:
        return self._digest(removals) in self._edition(site)["removals"]

    def _edition(self, site: str) -> dict[str, Any]:
        edition: dict[str, Any] | None = self._database.get("edition", site)
        if edition is None:
            edition = {"name": uuid4().hex, "removals": []}
            self._database.put("edition", site, edition)
        return edition

    def _saved(self, removals: Removals) -> str:
        text = removals.to_json()
        key = digest(text.encode(errors="replace"))
        self._database.put("removals", key, text)
        return key
