"""Reads and checks every `BOILERSTRIP_*` setting; docs/settings.md describes them."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from .. import checks
from ..content.scorer import Scorer
from ..errors import BoilerstripError, OptionError
from ..options import ConvertOptions, LearnOptions
from ..removals import Removals, read_removals
from ..service.audit import AuditSink, JsonLinesSink, LoggingSink
from .items import DEFAULT_FIELDS, SOURCES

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

    def __post_init__(self) -> None:
        checks.flag("enabled", self.enabled)
        checks.flag("hold", self.hold)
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
    selectors_by_domain: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fields: Mapping[str, str]
    item_classes: tuple[type, ...]
    scorer: Scorer | None
    audit_sink: AuditSink | None
    store: str | None
    explain_dir: Path | None


_DEFAULTS = {
    f.name: f.default for kind in (CrawlOptions, LearnOptions, ConvertOptions) for f in fields(kind)
}
_NAMES = {*_DEFAULTS, "fields", "item_classes", "scorer", "audit_sink", "store", "explain_dir"}
_LISTS = {"boilerplate_patterns", "item_classes", *(n for n, v in _DEFAULTS.items() if v == ())}


def read_config(settings: BaseSettings) -> Config:
    given = _given(settings)
    try:
        return _config(given, settings.get("JOBDIR"))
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


def _config(given: dict[str, Any], job_folder: str | None) -> Config:
    by_domain = {}
    if isinstance(given.get("content_selectors"), Mapping):
        for domain, selectors in given.pop("content_selectors").items():
            name = str(domain).lower().removeprefix("www.")
            if "/" in name:
                raise checks.refusal("content_selectors", "keyed by domain", domain)
            by_domain[name] = checks.selectors("content_selectors", selectors)
    if isinstance(given.get("removals"), str | os.PathLike):
        given["removals"] = _removals(Path(given["removals"]))
    crawl, learn, convert = (
        {f.name: given[f.name] for f in fields(kind) if f.name in given}
        for kind in (CrawlOptions, LearnOptions, ConvertOptions)
    )
    explain_dir = _place("explain_dir", given.get("explain_dir"))
    return Config(
        crawl=CrawlOptions(**crawl),
        learn=LearnOptions(**learn),
        convert=ConvertOptions(**convert),
        selectors_by_domain=by_domain,
        fields=_fields(given.get("fields") or {}),
        item_classes=_item_classes(given.get("item_classes") or ()),
        scorer=_instance("scorer", given.get("scorer"), Scorer),
        store=_place("store", given.get("store"))
        or (str(Path(job_folder, "boilerstrip")) if job_folder else None),
        explain_dir=Path(explain_dir) if explain_dir else None,
        audit_sink=_audit_sink(given.get("audit_sink")),
    )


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
    allowed = f"a mapping from some of {', '.join(SOURCES)} to a field name or None"
    if not isinstance(changes, Mapping) or not all(
        source in SOURCES and isinstance(name, str | None) for source, name in changes.items()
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
