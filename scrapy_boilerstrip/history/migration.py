"""Rewrites a history of format version 1, which had a table of pages and no readings."""

from dataclasses import asdict
from typing import NamedTuple

from .changes import Version, stored_chunks
from .database import Database
from .night import Page
from .readings import SITEMAP, UNKNOWN, Reading, is_named_as_sitemap

# In characters of Markdown. The response of a smaller page may be a JavaScript shell.
_SHELL_SIZE = 200


class _Row(NamedTuple):
    key: str
    url: str
    site: str
    content: str
    input: str
    edition: str
    removals: str
    size: int
    reported: str
    reported_chunks: str
    same_as: str
    is_removed: int


def from_version_1(database: Database) -> None:
    found = database.execute("SELECT * FROM pages")
    rows = {row.key: row for row in map(_Row._make, found) if _is_intact(row)}
    for row in rows.values():
        owner = rows.get(row.same_as)
        is_duplicate = owner is not None and owner.content == row.content
        if row.content and (is_duplicate or not row.is_removed):
            _add_page(database, row)
    for key in set(database.keys("links")) - rows.keys():
        kind = SITEMAP if is_named_as_sitemap(key) else UNKNOWN
        if database.get("links", key):
            database.put("reading", key, asdict(Reading(kind=kind)))
    for kind in ("doubt", "headers", "page links"):
        database.keep_only(kind)
    database.execute("DROP TABLE pages")


def _is_intact(row: _Row) -> bool:
    return all(map(isinstance, row, _Row.__annotations__.values()))


def _add_page(database: Database, row: _Row) -> None:
    key = row.key
    database.put("page", key, asdict(Page(row.url, row.content, is_listed=bool(row.reported))))
    conversion = {name: getattr(row, name) for name in ("input", "edition", "removals", "size")}
    doubt = database.get("doubt", key) or 0.0
    database.put("conversion", key, conversion | {"content": row.content, "doubt": doubt})
    chunks = database.load("chunks", key, lambda stored: stored_chunks(stored["lines"]))
    database.put("chunks", key, chunks)
    if row.reported:
        digests = chunks["digests"] if chunks and row.reported == row.content else {}
        told = {name: digests.get(name, "") for name in row.reported_chunks.split()}
        database.put("told", key, asdict(Version(url=row.url, content=row.reported, chunks=told)))
    headers = database.get("headers", key)
    if headers and row.size >= _SHELL_SIZE:
        lists = {name: [value] for name, value in headers.items()}
        database.put("response", key, {"headers": lists, "variant": ""})
