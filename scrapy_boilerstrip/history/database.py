"""The history's SQLite file: values by kind and key. Once it is open, it never raises.

Each value is compressed, so zlib's checksum tells when one is damaged. It then reads as missing.
"""

import json
import logging
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..base.errors import BoilerstripError, OptionError

logger = logging.getLogger(__name__)

_Value = TypeVar("_Value")

FORMAT_VERSION = 2
STORE_FOLDER = "store"  # beside the file, unless the user names another store
FILE_NAME = "history.sqlite"
_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS data (kind TEXT, key TEXT, value BLOB, PRIMARY KEY (kind, key));
"""
GET_VALUE = "SELECT value FROM data WHERE kind = ? AND key = ?"
DAMAGE = (zlib.error, ValueError, TypeError, LookupError, AttributeError, BoilerstripError)


class _DamagedFile(sqlite3.DatabaseError):
    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class Database:
    def __init__(
        self, folder: Path, upgrade: Callable[["Database"], None], count: Callable[[str], None]
    ) -> None:
        """`upgrade` rewrites a file of format version 1. `count` takes the key of a stat."""
        self._count = count
        self.has_failed = False
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._open_or_replace(folder / FILE_NAME)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
        except (OSError, sqlite3.Error) as error:
            cause = "another crawl is using it" if "locked" in str(error) else error
            raise OptionError(f"cannot open the history in {folder}: {cause}") from error
        if version > FORMAT_VERSION:
            self.close()
            raise OptionError(f"{folder} is from a newer release: upgrade scrapy-boilerstrip")
        with self.transaction():
            if version == 1:
                upgrade(self)
            self.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def get(self, kind: str, key: str) -> Any:
        return self.load(kind, key, lambda value: value)

    def load(self, kind: str, key: str, build: Callable[[Any], _Value]) -> _Value | None:
        """None if it is missing, or if `build` cannot make sense of it."""
        with self._noting_damage(kind, key):
            if (data := self.get_bytes(kind, key)) is not None:
                return build(json.loads(data))
        return None

    def get_bytes(self, kind: str, key: str) -> bytes | None:
        for (value,) in self.execute(GET_VALUE, kind, key):
            with self._noting_damage(kind, key):
                return zlib.decompress(value)
        return None

    def put(self, kind: str, key: str, value: Any) -> None:
        """Takes bytes, or what JSON can hold. None deletes the entry."""
        if value is None:
            self.execute("DELETE FROM data WHERE kind = ? AND key = ?", kind, key)
            return
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.execute("REPLACE INTO data VALUES (?, ?, ?)", kind, key, zlib.compress(data, level=1))

    def move(self, kind: str, key: str, new_kind: str) -> None:
        query = "UPDATE OR REPLACE data SET kind = ? WHERE kind = ? AND key = ?"
        self.execute(query, new_kind, kind, key)

    def keys(self, kind: str) -> list[str]:
        return [key for (key,) in self.execute("SELECT key FROM data WHERE kind = ?", kind)]

    def keep_only(self, kind: str, keys: Iterable[str] = ()) -> None:
        for key in set(self.keys(kind)).difference(keys):
            self.put(kind, key, None)

    def execute(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except (sqlite3.Error, UnicodeError) as error:
            self.note_failure(error)
            return []

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A kill or a failure then loses all of the writes inside, or none."""
        if self._db.in_transaction:
            yield
            return
        had_failed = self.has_failed
        self.execute("BEGIN")
        try:
            yield
            if self.has_failed == had_failed:
                self.execute("COMMIT")
        finally:
            if self._db.in_transaction:
                self.execute("ROLLBACK")

    def note_failure(self, error: Exception) -> None:
        self._count("history/errors")
        if not self.has_failed:
            self.has_failed = True
            logger.error("Cannot write the history or the changes: %s", error)

    def close(self) -> None:
        self._db.close()

    def _open_or_replace(self, path: Path) -> None:
        try:
            self._open(path)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self.close()
            aside = path.replace(path.with_name(f"{FILE_NAME}.damaged"))
            self._count("history/damaged")
            logger.warning("The history is damaged, so a new one is begun. The old is %s", aside)
            self._open(path)

    def _open(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise _DamagedFile
        self._db.executescript(_SET_UP)

    @contextmanager
    def _noting_damage(self, kind: str, key: str) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            logger.debug("The history's %s of %s is damaged: %r", kind, key, error)
            self._count("history/damaged")
            self.put(kind, key, None)
