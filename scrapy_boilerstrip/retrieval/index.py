"""A mirror's full-text index. It holds nothing of its own, so it may be deleted at any time."""

import json
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import BoilerstripError
from ..base.identity import digest
from ..output.mirror.manifest import HISTORY_FOLDER, Entry, Manifest, read_manifest
from .words import TOKENIZER, query_for

logger = logging.getLogger(__name__)

DEFAULT_LIMIT = 10
_FILE_NAME = "search.sqlite"
_LAYOUT = 1  # an index of any other is built again
_SET_UP = f"""
CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, state TEXT);
CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, key TEXT, line TEXT);
CREATE INDEX IF NOT EXISTS chunks_by_key ON chunks (key);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, headings, text, tokenize='{TOKENIZER}');
PRAGMA user_version = {_LAYOUT};
"""
_WEIGHTS = (3.0, 3.0, 1.0)  # of a word in the title, in a heading and in the text
_SEARCH = """
SELECT line, score FROM chunks JOIN (
    SELECT rowid, -bm25(words, ?, ?, ?) AS score FROM words WHERE words MATCH ?
    ORDER BY score DESC, rowid LIMIT ?
) AS best ON best.rowid = chunks.id ORDER BY score DESC, id
"""
_MOST_HITS = 2**31
_SECONDS_FOR_ANOTHER = 600  # that is building the index
_PAGES_AT_ONCE = 50  # in a transaction, so that an interrupted build keeps most of its work
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

Progress = Callable[[int, int], None]  # takes how many pages are done, and of how many


class Hit(NamedTuple):
    chunk: dict[str, Any]  # as a line of `chunks.jsonl` has it
    score: float

    @property
    def place(self) -> str:
        """Its page's title and its headings."""
        names = [self.chunk["title"], *self.chunk["heading_path"]]
        return " > ".join(filter(None, dict.fromkeys(names))) or str(self.chunk["page_url"])


def search(folder: Path, typed: str, limit: int, progress: Progress | None = None) -> list[Hit]:
    """The best first. The index is first brought level with the mirror."""
    manifest = read_manifest(folder)
    path = manifest.folder / HISTORY_FOLDER / _FILE_NAME
    hits_from = partial(_hits, manifest, query_for(typed), limit, progress)
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            return hits_from(path)
        except sqlite3.DatabaseError as error:
            if not _calls_for_a_new_index(error):
                raise
        path.unlink(missing_ok=True)
        return hits_from(path)
    except (OSError, sqlite3.Error) as error:
        if "no such module" in str(error):
            raise BoilerstripError("search needs FTS5, which this Python's SQLite lacks") from None
        logger.warning("Cannot keep an index in %s, so each search builds one: %s", path, error)
        return hits_from(":memory:")


class _OtherLayout(sqlite3.DatabaseError):
    pass


def _calls_for_a_new_index(error: sqlite3.DatabaseError) -> bool:
    return isinstance(error, _OtherLayout) or error.sqlite_errorname.startswith(_DAMAGED)


def _hits(
    manifest: Manifest, query: str, limit: int, progress: Progress | None, path: Path | str
) -> list[Hit]:
    with closing(
        sqlite3.connect(path, timeout=_SECONDS_FOR_ANOTHER, isolation_level=None)
    ) as index:
        [layout] = index.execute("PRAGMA user_version").fetchone()
        if layout == 0:
            index.executescript(f"BEGIN IMMEDIATE; {_SET_UP} COMMIT;")
        elif layout != _LAYOUT:
            raise _OtherLayout
        _update(index, manifest, progress)
        values = (*_WEIGHTS, query, min(limit, _MOST_HITS))
        rows = index.execute(_SEARCH, values).fetchall() if query else []
    return [Hit(json.loads(line), score) for line, score in rows]


def _update(index: sqlite3.Connection, manifest: Manifest, progress: Progress | None) -> None:
    states = dict(_states(manifest))
    indexed = dict(index.execute("SELECT key, state FROM pages"))
    stale = sorted(key for key in {*states, *indexed} if states.get(key) != indexed.get(key))
    if not stale:
        return
    # Only now, as the engine takes longer to load than a search takes.
    from .indexing import Indexer

    indexer = Indexer(manifest.folder)
    for start in range(0, len(stale), _PAGES_AT_ONCE):
        with index:
            index.execute("BEGIN IMMEDIATE")
            for done, key in enumerate(stale[start : start + _PAGES_AT_ONCE], start):
                now = index.execute("SELECT state FROM pages WHERE key = ?", [key]).fetchone()
                if now != (states.get(key),):  # or another search has done it meanwhile
                    rows = indexer.rows_of(manifest.entries[key]) if key in states else []
                    _replace_page(index, key, states.get(key), rows)
                if progress is not None:
                    progress(done + 1, len(stale))


def _replace_page(
    index: sqlite3.Connection, key: str, state: str | None, rows: list[tuple[str, list[str]]]
) -> None:
    index.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM chunks WHERE key = ?)", [key])
    index.execute("DELETE FROM chunks WHERE key = ?", [key])
    index.execute("DELETE FROM pages WHERE key = ?", [key])
    for line, columns in rows:
        row = index.execute("INSERT INTO chunks (key, line) VALUES (?, ?)", [key, line]).lastrowid
        insert = "INSERT INTO words (rowid, title, headings, text) VALUES (?, ?, ?, ?)"
        index.execute(insert, [row, *columns])
    if state is not None:
        index.execute("INSERT INTO pages VALUES (?, ?)", [key, state])


def _states(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """For each page with a file, a text that changes whenever its chunks may."""
    release = version("scrapy-boilerstrip")
    for entry in manifest.pages():
        with suppress(OSError):
            file = manifest.path_of(entry).stat()
            yield entry.url, f"{release} {file.st_size} {file.st_mtime_ns} {_digest_of(entry)}"


def _digest_of(entry: Entry) -> str:
    return digest(f"{entry.digest} {entry.content} {entry.anchors} {entry.pages}")
