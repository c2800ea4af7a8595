"""The history's SQLite file. Each write is a transaction, so a kill loses nothing half-done."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple, dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import OptionError
from ..metadata.clues import Clues
from ..removals import Removals
from ..result import METADATA_FIELDS, ConvertResult, basis_of

FORMAT_VERSION = 1
_NAME = "history.sqlite"
_TABLES = """
CREATE TABLE IF NOT EXISTS pages (
    key TEXT PRIMARY KEY, url TEXT, site TEXT, content TEXT, input TEXT, edition TEXT,
    removals TEXT, size INTEGER, reported TEXT, reported_chunks TEXT, same_as TEXT,
    is_removed INTEGER
);
CREATE INDEX IF NOT EXISTS pages_by_site ON pages (site);
CREATE TABLE IF NOT EXISTS data (kind TEXT, key TEXT, value BLOB, PRIMARY KEY (kind, key));
"""


@dataclass(frozen=True)
class PageRow:
    key: str
    url: str
    site: str
    content: str = ""  # the digest of its last good Markdown
    input: str = ""  # the digest of the HTML and the options that gave it
    edition: str = ""  # changes when the user changes the site's removals
    removals: str = ""  # the digest of those that converted it
    size: int = 0  # of its Markdown
    reported: str = ""  # `content` as of the last report; empty if it is in none, or was removed
    reported_chunks: str = ""
    same_as: str = ""
    is_removed: int = 0


class Copy(NamedTuple):
    """A response that can be checked with the server instead of being downloaded again."""

    headers: dict[str, str]
    body: bytes


class Database:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(folder / _NAME, timeout=0, isolation_level=None)
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise OptionError(f"{folder} is from a newer release: upgrade scrapy-boilerstrip")
            self._db.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"{_TABLES} PRAGMA user_version = {FORMAT_VERSION};"
            )
        except (OSError, sqlite3.Error) as error:
            cause = "another crawl is using it" if "locked" in str(error) else error
            raise OptionError(f"cannot open the history in {folder}: {cause}") from error
        self.removals = lru_cache(maxsize=32)(self._removals)

    @staticmethod
    def exists_in(folder: Path) -> bool:
        return (folder / _NAME).exists()

    def page(self, key: str) -> PageRow | None:
        return next(self._pages("WHERE key = ?", key), None)

    def pages(self) -> list[PageRow]:
        return list(self._pages("ORDER BY key"))

    def some_pages(self, site: str, other_than: str) -> list[PageRow]:
        where = (
            "WHERE site = ? AND content NOT IN ('', ?) AND NOT is_removed "
            "ORDER BY size DESC LIMIT 2"
        )
        return list(self._pages(where, site, other_than))

    def save_pages(
        self, rows: Iterable[PageRow], data: Iterable[tuple[str, str, Any]] = ()
    ) -> None:
        """`data` is the kind, key and value of what must be saved with them."""
        marks = ", ".join("?" * len(fields(PageRow)))
        with self._db:
            self._db.execute("BEGIN")
            self._db.executemany(f"REPLACE INTO pages VALUES ({marks})", map(astuple, rows))
            for entry in data:
                self.put(*entry)

    def get(self, kind: str, key: str) -> Any:
        data = self._get(kind, key)
        return None if data is None else json.loads(data)

    def put(self, kind: str, key: str, value: Any) -> None:
        """None deletes it."""
        self._put(kind, key, None if value is None else json.dumps(value).encode())

    def keys(self, kind: str) -> list[str]:
        return [key for (key,) in self._db.execute("SELECT key FROM data WHERE kind = ?", (kind,))]

    def copy(self, key: str) -> Copy | None:
        headers, body = self.get("headers", key), self._get("body", key)
        return None if headers is None or body is None else Copy(headers, body)

    def save_copy(self, key: str, copy: Copy | None) -> None:
        with self._db:
            self._db.execute("BEGIN")
            self.put("headers", key, copy and copy.headers)
            self._put("body", key, copy.body if copy else None)

    def result(self, key: str) -> ConvertResult | None:
        stored = self.get("result", key)
        if stored is None:
            return None
        clues, anchors = stored.pop("clues"), stored.pop("anchors")
        result = ConvertResult(**stored)
        basis = basis_of(result)
        basis.clues = Clues(**clues | {"constants": frozenset(clues["constants"])})
        basis.anchors = anchors
        return result

    def close(self) -> None:
        self._db.close()

    def _removals(self, digest: str) -> Removals | None:
        stored = self.get("removals", digest)
        return None if stored is None else Removals.from_json(stored)

    def _pages(self, clause: str, *values: str) -> Iterator[PageRow]:
        return (
            PageRow(*row)
            for row in self._db.execute(f"SELECT * FROM pages {clause}", values).fetchall()
        )

    def _get(self, kind: str, key: str) -> bytes | None:
        query = "SELECT value FROM data WHERE kind = ? AND key = ?"
        row = self._db.execute(query, (kind, key)).fetchone()
        return None if row is None else zlib.decompress(row[0])

    def _put(self, kind: str, key: str, data: bytes | None) -> None:
        if data is None:
            self._db.execute("DELETE FROM data WHERE kind = ? AND key = ?", (kind, key))
        else:
            self._db.execute(
                "REPLACE INTO data VALUES (?, ?, ?)", (kind, key, zlib.compress(data, 1))
            )


def stored_form(result: ConvertResult) -> dict[str, Any]:
    """What `Database.result` reads back."""
    names = (field.name for field in fields(result) if field.name not in METADATA_FIELDS)
    basis = basis_of(result)
    clues = asdict(basis.clues) | {"constants": sorted(basis.clues.constants)}
    return {name: getattr(result, name) for name in names} | {
        "clues": clues,
        "anchors": basis.anchors,
    }
