"""What the history's entries mean: each page, its last good copy, and the site's links."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, fields, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ..base.removals import Removals
from ..engine.metadata.clues import Clues
from ..engine.result import METADATA_FIELDS, Basis, ConvertResult, basis_of
from .database import Database
from .migration import from_version_1
from .night import Answer, Night, Page
from .readings import UNKNOWN, Reading
from .walls import FormerWall

# The kinds of entry that hold a page's last good copy. While an answer is in doubt, its entries
# are staged beside these.
_COPY = ("reading", "conversion", "result", "chunks", "document", "response", "body", "page")
_OF_ANY_URL = ("reading", "links", "page links", "gist")
_OF_DOCUMENTS = ("pages", "verbatim_kind")  # of a result's `Basis`; stored only where they are set
_STAGED = "staged "
_MOST_WALLS = 8  # for each site


class Memory:
    """It is the decision's `Past`."""

    def __init__(self, folder: Path, count: Callable[[str], None] = lambda _: None) -> None:
        self.database = Database(folder, from_version_1, count)
        self.removals = lru_cache(maxsize=32)(self._removals)
        self.pages = self._pages("page")
        self.known = dict(self.pages)

    def begin_night(self, job: str | None) -> Night | None:
        """Gives the night that this job has paused, if there is one."""
        database = self.database
        paused = database.load("paused", job, _night_from) if job else None
        with database.transaction():
            database.keep_only("paused")
            if paused is None:
                # A kill leaves links that were never judged. They may add paths, but end none.
                for key in database.keys("new links"):
                    links = {*(self.links(key) or ()), *(self.new_links(key) or ())}
                    database.put("links", key, sorted(links))
                self.drop_unsettled()
        return paused

    def pause_night(self, job: str, night: Night) -> None:
        self.database.put("paused", job, asdict(night) | {"starts": sorted(night.starts)})

    # Pages and their copies.

    def save_page(self, key: str, page: Page | None) -> None:
        if self.pages.get(key) != page:
            self.database.put("page", key, page and asdict(page))
        if page is None:
            self.pages.pop(key, None)
        else:
            self.pages[key] = page

    def reading(self, key: str) -> Reading | None:
        reading = self.database.load("reading", key, lambda v: Reading(**v))
        if reading and reading.kind == UNKNOWN and len(links := self.links(key) or []) == 1:
            # Format version 1 knew a redirect only as a link to its target.
            return self.reading(links[0]) if links[0] in self.known else reading
        if reading is not None or key not in self.known:
            return reading
        result = self.result(key)
        return Reading().with_result(result) if result else Reading(content=self.known[key].content)

    def save_reading(self, key: str, reading: Reading) -> None:
        self.database.put("reading", key, vars(reading))

    def result(self, key: str) -> ConvertResult | None:
        return self.database.load("result", key, result_from)

    def save(self, key: str, entries: Mapping[str, Any], *, is_staged: bool) -> None:
        """Entries by kind. If they are staged, the last good copy stays until `accept`."""
        prefix = _STAGED if is_staged else ""
        with self.database.transaction():
            for kind, value in entries.items():
                self.database.put(prefix + kind, key, value)

    def accept(self, key: str) -> None:
        with self.database.transaction():
            for kind in _COPY:
                self.database.move(_STAGED + kind, key, kind)

    def staged_pages(self) -> dict[str, Page]:
        return self._pages(f"{_STAGED}page")

    def drop_unsettled(self) -> None:
        for kind in ("new links", *(_STAGED + kind for kind in _COPY)):
            self.database.execute("DELETE FROM data WHERE kind = ?", kind)

    def forget_unused(self, in_use: Iterable[str]) -> None:
        """Keeps the file from growing while the site keeps its size."""
        for kind in {*_COPY, *_OF_ANY_URL}:
            self.database.keep_only(kind, in_use if kind in _OF_ANY_URL else self.pages)
        conversions = (self.database.get("conversion", key) for key in self.pages)
        self.database.keep_only("removals", (c["removals"] for c in conversions if c))

    # Links and walls.

    def links(self, key: str) -> list[str] | None:
        return self.database.load("links", key, list)

    def new_links(self, key: str) -> list[str] | None:
        return self.database.load("new links", key, list)

    def add_links(self, key: str, targets: Iterable[str]) -> None:
        seen = self.new_links(key)
        links = sorted({*(seen or ()), *targets})
        if links != seen:
            self.database.put("new links", key, links)

    def walls(self) -> dict[str, list[FormerWall]]:
        sites = self.database.keys("walls")
        return {site: self.database.load("walls", site, _walls_from) or [] for site in sites}

    def save_walls(self, site: str, walls: list[FormerWall]) -> None:
        self.database.put("walls", site, [asdict(wall) for wall in walls[:_MOST_WALLS]] or None)

    def _pages(self, kind: str) -> dict[str, Page]:
        load = partial(self.database.load, kind, build=lambda stored: Page(**stored))
        return {key: page for key in self.database.keys(kind) if (page := load(key))}

    def _removals(self, digest: str) -> Removals | None:
        return self.database.load("removals", digest, Removals.from_json)


def stored_form(result: ConvertResult) -> dict[str, Any]:
    """What `Memory.result` reads back."""
    names = (field.name for field in fields(result) if field.name not in METADATA_FIELDS)
    basis = basis_of(result)
    clues = asdict(basis.clues) | {"constants": sorted(basis.clues.constants)}
    values = {name: getattr(result, name) for name in names}
    values |= {"clues": clues, "anchors": basis.anchors, "captions": basis.captions}
    return values | {name: value for name in _OF_DOCUMENTS if (value := getattr(basis, name))}


def result_from(stored: dict[str, Any]) -> ConvertResult:
    clues, anchors = stored.pop("clues"), stored.pop("anchors")
    clues["constants"] = frozenset(clues["constants"])
    more = {name: stored.pop(name) for name in ("captions", *_OF_DOCUMENTS) if name in stored}
    basis = Basis(Clues(**clues), anchors, **more)
    return ConvertResult(**stored, _basis=basis)


def _night_from(stored: dict[str, Any]) -> Night:
    answers = {
        key: Answer(**answer | {"reading": _reading_from(answer["reading"])})
        for key, answer in stored["answers"].items()
    }
    return replace(Night(**stored), starts=set(stored["starts"]), answers=answers)


def _walls_from(stored: list[dict[str, Any]]) -> list[FormerWall]:
    return [FormerWall(_reading_from(wall["text"]), wall["place"], wall["keys"]) for wall in stored]


def _reading_from(stored: dict[str, Any] | None) -> Reading | None:
    return Reading(**stored) if stored else None
