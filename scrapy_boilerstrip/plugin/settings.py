"""Reads and checks every `BOILERSTRIP_*` setting; docs/settings.md describes them."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from .. import checks
from ..chunking.chunks import Chunk
from ..content.scorer import Scorer
from ..errors import BoilerstripError, OptionError
from ..options import ConvertOptions, LearnOptions
from ..removals import Removals, read_removals
from ..result import ConvertResult, chunk_lines
from ..service.audit import AuditSink, JsonLinesSink, LoggingSink
from .items import DEFAULT_FIELDS, FIELDS, SOURCES

_PREFIX = "BOILERSTRIP_"
_MIB = 1024 * 1024


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    enabled: bool = True
    sample_size: int = 10
    max_relearns: int = 5
    hold: bool = True
    hold_bytes: int = 32 * _MIB
    hold_seconds: float = 30.0
    sample_bytes: int = 32 * _MIB
    cache_bytes: int = 48 * _MIB
    workers: int = 0
    explain_pages: int = 3
    chunks: bool = False
    chunk_size: int = 1500
    chunk_overlap: int = 0
    whole_site: bool = False
    prune: bool = False
    force_removal: bool = False
    relearn: bool = False

    def __post_init__(self) -> None:
        for name in (
            "enabled",
            "hold",
            "chunks",
            "whole_site",
            "prune",
            "force_removal",
            "relearn",
        ):
            checks.flag(name, getattr(self, name))
        checks.whole_number("chunk_size", self.chunk_size, 1)
        checks.whole_number("chunk_overlap", self.chunk_overlap, 0, self.chunk_size - 1)
        checks.whole_number("sample_size", self.sample_size, 2)
        checks.seconds("hold_seconds", self.hold_seconds)
        for name in ("max_relearns", "workers", "explain_pages", "hold_bytes"):
            checks.whole_number(name, getattr(self, name), 0)
        for name in ("sample_bytes", "cache_bytes"):
            checks.whole_number(name, getattr(self, name), 1)


@dataclass(frozen=True, kw_only=True)
class Config:
    crawl: CrawlOptions
    learn: LearnOptions
    convert: ConvertOptions
    selectors_by_domain: Mapping[str, Mapping[str, tuple[str, ...]]]  # by option first
    fields: Mapping[str, str]
    item_classes: tuple[type, ...]
    scorer: Scorer | None
    audit_sink: AuditSink | None
    store: str | None
    explain_dir: Path | None
    history: Path | None
    changes: Path | None
    review: Path | None
    reviews: bool  # the command ranks the pages for its summary, even without a file
    chunk_measure: Callable[[str], int]
    has_chunks: bool  # in a field, in a feed or in the history

    def options_for(self, site: str) -> ConvertOptions:
        """With the selectors of the site itself, else of its host or the nearest domain above."""
        labels = site.rpartition(":")[0].split(".") if ":" in site else site.split(".")
        names = [*(".".join(labels[start:]) for start in reversed(range(len(labels)))), site]
        by_option = self.selectors_by_domain.items()
        changes: dict[str, Any] = {
            o: found[n] for o, found in by_option for n in names if n in found
        }
        return replace(self.convert, **changes) if changes else self.convert

    def value_of(self, field: str, result: ConvertResult) -> Any:
        if field == "chunks":
            return [vars(chunk).copy() for chunk in self.chunks_of(result)]
        return SOURCES[field](result)

    def chunks_of(self, result: ConvertResult) -> list[Chunk]:
        crawl = self.crawl
        return result.chunks(crawl.chunk_size, size=self.chunk_measure, overlap=crawl.chunk_overlap)

    def chunk_lines(self, result: ConvertResult) -> str:
        return chunk_lines(result, self.chunks_of(result))


_DEFAULTS = {
    f.name: f.default for kind in (CrawlOptions, LearnOptions, ConvertOptions) for f in fields(kind)
}
_PATHS = ("explain_dir", "history", "changes", "review")
_BY_DOMAIN = ("content_selectors", "css_selectors_to_remove", "css_selectors_to_keep")
_NAMES = {
    *_DEFAULTS,
    *_PATHS,
    "fields",
    "item_classes",
    "scorer",
    "audit_sink",
    "store",
    "chunk_measure",
}
_LISTS = {"boilerplate_patterns", "item_classes", *(n for n, v in _DEFAULTS.items() if v == ())}


def read_config(settings: BaseSettings, *, with_history: bool = True) -> Config:
    given = _given(settings)
    if not with_history:
        given |= {"history": None, "changes": None, "prune": False}
    try:
        return _config(given, settings)
    except BoilerstripError as error:
        # Checks name an option first; here it goes by the name of its setting.
        message = re.sub(r"^\w+", lambda name: _PREFIX + name[0].upper(), str(error))
        raise OptionError(message) from None


def _given(settings: BaseSettings) -> dict[str, Any]:
    known = {_PREFIX + name.upper(): name for name in _NAMES}
    given = {}
    for setting in map(str, settings):
        if setting in known:
            given[known[setting]] = _from_text(known[setting], settings[setting])
            continue
        close = get_close_matches(setting.upper(), known, 1, cutoff=0.9)
        if setting.upper().startswith(_PREFIX) or (close and setting.upper().startswith("BO")):
            close = get_close_matches(setting.upper(), known, 1, cutoff=0.8)
            hint = f": did you mean {close[0]}?" if close else ""
            raise OptionError(f"{setting} is not a setting{hint}")
    return given


def _from_text(name: str, value: Any) -> Any:
    """`-s NAME=VALUE` gives strings: JSON, or for a list also values between commas."""
    default = _DEFAULTS.get(name)
    if isinstance(value, BaseSettings):
        return value.copy_to_dict()
    if isinstance(default, bool) and isinstance(value, int | str):
        return {"true": True, "1": True, "false": False, "0": False}.get(str(value).lower(), value)
    if isinstance(value, str) and (
        name in _LISTS or name == "fields" or isinstance(default, int | float)
    ):
        try:
            parsed = json.loads(value)
        except ValueError:
            parsed = value
        if name in _LISTS and not isinstance(parsed, list | dict | None):
            return [part.strip() for part in value.split(",") if part.strip()]
        return parsed
    return value


def _config(given: dict[str, Any], settings: BaseSettings) -> Config:
    by_domain = {
        name: _by_domain(name, given.pop(name))
        for name in _BY_DOMAIN
        if isinstance(given.get(name), Mapping)
    }
    if isinstance(given.get("removals"), str | os.PathLike):
        given["removals"] = _removals(Path(given["removals"]))
    crawl, learn, convert = (
        {f.name: given[f.name] for f in fields(kind) if f.name in given}
        for kind in (CrawlOptions, LearnOptions, ConvertOptions)
    )
    reviews = bool(given.get("review"))
    if given.get("review") is True:
        del given["review"]
    paths = {n: Path(p).expanduser() if (p := _place(n, given.get(n))) else None for n in _PATHS}
    for name in ("changes", "prune"):
        if given.get(name) and not paths["history"]:
            raise OptionError(
                f"{name} needs BOILERSTRIP_HISTORY, the folder that remembers the pages"
            )
    job_folder, names = settings.get("JOBDIR"), _fields(given.get("fields") or {})
    store = (
        paths["history"] / "store"
        if paths["history"]
        else job_folder and Path(job_folder, "boilerstrip")
    )
    formats = {feed.get("format") for feed in settings.getdict("FEEDS").values()}
    return Config(
        crawl=CrawlOptions(**crawl),
        learn=LearnOptions(**learn),
        convert=ConvertOptions(**convert),
        selectors_by_domain=by_domain,
        fields=names,
        item_classes=_item_classes(given.get("item_classes") or ()),
        scorer=_instance("scorer", given.get("scorer"), Scorer),
        store=_place("store", given.get("store") or store),
        chunk_measure=_function("chunk_measure", given.get("chunk_measure") or len),
        has_chunks=bool(crawl.get("chunks")) or "chunks" in names or "chunks" in formats,
        audit_sink=_audit_sink(given.get("audit_sink")),
        reviews=reviews,
        **paths,
    )


def _by_domain(option: str, value: Mapping[Any, Any]) -> dict[str, tuple[str, ...]]:
    for domain in value:
        if "/" in str(domain):
            raise checks.refusal(option, "keyed by domain", domain)
    return {
        str(d).lower().removeprefix("www."): checks.selectors(option, s) for d, s in value.items()
    }


def _function(name: str, value: Any) -> Any:
    found = checks.imported(name, value) if isinstance(value, str) else value
    if not callable(found):
        raise checks.refusal(name, "a function or its import path", value)
    return found


def _removals(path: Path) -> Removals:
    try:
        return read_removals(path)
    except BoilerstripError as error:
        raise error.at("removals") from None


def _place(name: str, value: object) -> str | None:
    if not isinstance(value, str | os.PathLike | None):
        raise OptionError(f"{name} must be a string or a path, not a {type(value).__name__}")
    return str(value) if value else None


def _fields(changes: object) -> dict[str, str]:
    allowed = f"a mapping from some of {', '.join(FIELDS)} to a field name or None"
    if not isinstance(changes, Mapping) or not all(
        source in FIELDS and isinstance(name, str | None) for source, name in changes.items()
    ):
        raise checks.refusal("fields", allowed, changes)
    names = {source: source for source in DEFAULT_FIELDS} | dict(changes)
    chosen = {source: name for source, name in names.items() if name}
    if len(set(chosen.values())) < len(chosen):
        raise checks.refusal("fields", "a mapping that gives no two fields one name", changes)
    return chosen


def _item_classes(value: object) -> tuple[type, ...]:
    if isinstance(value, list | tuple | set):
        found = [checks.imported("item_classes", c) if isinstance(c, str) else c for c in value]
        if all(isinstance(entry, type) for entry in found):
            return tuple(found)
    raise checks.refusal("item_classes", "a list of classes or their import paths", value)


def _audit_sink(value: Any) -> Any:
    if value == "logging":
        return LoggingSink()
    if isinstance(value, os.PathLike) or str(value).lower().endswith(".jsonl"):
        try:
            return JsonLinesSink(value)
        except OptionError as error:
            raise error.at("audit_sink") from None
    return _instance("audit_sink", value, AuditSink)


def _instance(name: str, value: Any, protocol: Any) -> Any:
    """From an object, from a class or function that makes one, or from an import path."""
    if value is None or value == "":
        return None
    found = checks.imported(name, value) if isinstance(value, str) else value
    if isinstance(found, type) or (callable(found) and not isinstance(found, protocol)):
        try:
            found = found()
        except TypeError as error:
            raise OptionError(f"{name}: cannot make {value!r}: {error}") from None
    checks.implements(name, found, protocol)
    return found
