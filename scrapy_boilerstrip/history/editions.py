"""Notices when the user has edited a site's learned boilerplate, its `Removals`.

A page keeps the removals that first converted it for as long as its content stays the same, so
that learning more of a site rewrites no file. A new edition ends that for the whole site.
"""

from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from ..base.errors import OptionError
from ..base.identity import digest, site_of, url_key
from ..base.removals import Removals
from .database import FILE_NAME, Database
from .memory import Memory


class Editions:
    def __init__(self, database: Database, *, afresh: bool) -> None:
        self._database = database
        self._digest = lru_cache(maxsize=64)(self._saved)
        if afresh:
            database.keep_only("edition")

    def note_learned(self, site: str, removals: Removals) -> None:
        """Call it before they are stored. The last ones stay valid, in case that fails."""
        edition = self._edition(site)
        edition["removals"] = [*edition["removals"][-1:], self._digest(removals)]
        self._database.put("edition", site, edition)

    def of(self, site: str, removals: Removals | None) -> tuple[str, str]:
        """The name of the site's edition, and the digest of these removals."""
        edition = self._edition(site)
        key = self._digest(removals) if removals else ""
        if key and key not in edition["removals"]:
            edition = self._begin(site, [key])
        return edition["name"], key

    def is_current(self, site: str, removals: Removals) -> bool:
        return self._digest(removals) in self._edition(site)["removals"]

    def _edition(self, site: str) -> dict[str, Any]:
        return self._database.get("edition", site) or self._begin(site, [])

    def _begin(self, site: str, digests: list[str]) -> dict[str, Any]:
        edition = {"name": uuid4().hex, "removals": digests}
        self._database.put("edition", site, edition)
        return edition

    def _saved(self, removals: Removals) -> str:
        text = removals.to_json()
        key = digest(text)
        self._database.put("removals", key, text)
        return key


def removals_used_for(url: str, folder: Path, stored: Removals) -> Removals | None:
    """Those that gave the page its Markdown, unless the user has changed the stored ones since."""
    if not (folder / FILE_NAME).exists():
        return stored
    with suppress(OptionError):  # a crawl may have the history open
        memory = Memory(folder)
        with closing(memory.database) as database:
            conversion = database.get("conversion", url_key(url))
            if conversion and Editions(database, afresh=False).is_current(site_of(url), stored):
                return memory.removals(conversion["removals"])
    return stored
