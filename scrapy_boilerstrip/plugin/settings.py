"""Reads and checks every `BOILERSTRIP_*` setting; docs/settings.md describes them."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from ..base import checks
from ..base.errors import BoilerstripError, OptionError
from ..base.options import SELECTOR_OPTIONS, ConvertOptions, LearnOptions
from ..base.removals import Removals, read_removals
from ..engine.content.scorer import Scorer
from ..history.database import STORE_FOLDER
from ..output.fields import DEFAULT_FIELDS, FIELDS, Fields
from ..service.audit import AuditSink, JsonLinesSink, LoggingSink
from .options import CrawlOptions, Powers, SpiderOptions

_Options = TypeVar("_Options")

_PREFIX = "BOILERSTRIP_"
# How alike a name must be to a setting's, to count as a typo of it, and to be suggested.
_TYPO = 0.9
_WORTH_A_HINT = 0.8
FORMATS_OF_CHUNKS = {"chunks", "parquet_chunks"}
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True, kw_only=True)
class Config:
    crawl: CrawlOptions
    powers: Powers
    learn: LearnOptions
    convert: ConvertOptions
    selectors_by_domain: Mapping[str, Mapping[str, tuple[str, ...]]]  # by option first
    fields: Fields
    item_classes: tuple[type, ...]
    scorer: Scorer | None
    audit_sink: AuditSink | None
    store: str | None
    explain_dir: Path | None
    history: Path | None
    changes: Path | None
    review: Path | None
    reviews: bool  # the command ranks the pages for its summary, even without a file
    has_chunks: bool  # in a field, in a feed or in the history

    def options_for(self, site: str) -> ConvertOptions:
        """With the selectors of the site itself, else of its host or the nearest domain above."""
        host = site.rpartition(":")[0] or site
        labels = host.split(".")
        domains = [site, *(".".join(labels[start:]) for start in range(len(labels)))]
        changes: dict[str, Any] = {}
        for option, by_domain in self.selectors_by_domain.items():
            if domain := next(filter(by_domain.__contains__, domains), None):
                changes[option] = by_domain[domain]
        return replace(self.convert, **changes) if changes else self.convert


_KINDS = (CrawlOptions, Powers, LearnOptions, ConvertOptions, Fields)
_DEFAULTS = {
    field.name: field.default
    for kind in (*_KINDS, SpiderOptions)
    for field in fields(kind)
    if field.name != "names"
}
_PATHS = ("explain_dir", "history", "changes", "review")
_NAMES = {*_DEFAULTS, *_PATHS, "fields", "item_classes", "scorer", "audit_sink", "store"}
_LISTS = {"boilerplate_patterns", "item_classes", *(n for n, v in _DEFAULTS.items() if v == ())}


def read_config(settings: Mapping[Any, Any], *, with_history: bool = True) -> Config:
    given = _given(settings)
    if not with_history:
        given |= {"history": None, "changes": None, "prune": False}
    with _naming_the_setting():
        return _config(given, settings)


def read_options(settings: Mapping[Any, Any], kind: type[_Options]) -> _Options:
    """One group, for what runs before the extension. Unlike `read_config`, it opens nothing."""
    given = _given(settings)
    with _naming_the_setting():
        given["url_list"] = _path("url_list", given.get("url_list"))
        options: _Options = _made(kind, given)
    return options


@contextmanager
def _naming_the_setting() -> Iterator[None]:
    try:
        yield
    except BoilerstripError as error:
        # Checks name an option first; here it goes by the name of its setting.
        message = re.sub(r"^\w+", lambda name: _PREFIX + name[0].upper(), str(error))
        raise OptionError(message) from None


def _given(settings: Mapping[Any, Any]) -> dict[str, Any]:
    known = {_PREFIX + name.upper(): name for name in _NAMES}
    given = {}
    for setting in map(str, settings):
        if setting in known:
            given[known[setting]] = _from_text(known[setting], settings[setting])
            continue
        name = setting.upper()
        is_typo = name.startswith("BO") and get_close_matches(name, known, cutoff=_TYPO)
        if name.startswith(_PREFIX) or is_typo:
            close = get_close_matches(name, known, cutoff=_WORTH_A_HINT)
            hint = f": did you mean {close[0]}?" if close else ""
            raise OptionError(f"{setting} is not a setting{hint}")
    return given


def _from_text(name: str, value: Any) -> Any:
    """`-s NAME=VALUE` gives strings: JSON, or for a list also values between commas."""
    default = _DEFAULTS.get(name)
    if hasattr(value, "copy_to_dict"):  # Scrapy's BaseSettings
        return value.copy_to_dict()
    if isinstance(default, bool) and isinstance(value, int | str):
        return _TRUTHS.get(str(value).lower(), value)
    takes_json = name in (*_LISTS, "fields", "feeds") or isinstance(default, int | float)
    if not (takes_json and isinstance(value, str)):
        return value
    parsed = value
    with suppress(ValueError):
        parsed = json.loads(value)
    if name in _LISTS and not isinstance(parsed, list | dict | None):
        return [part.strip() for part in value.split(",") if part.strip()]
    return parsed


def _config(given: dict[str, Any], settings: Mapping[Any, Any]) -> Config:
    keyed = [name for name in SELECTOR_OPTIONS if isinstance(given.get(name), Mapping)]
    by_domain = {name: _by_domain(name, given.pop(name)) for name in keyed}
    if isinstance(given.get("removals"), str | os.PathLike):
        given["removals"] = _removals(Path(given["removals"]))
    given["names"] = _field_names(given.get("fields") or {})
    given["chunk_measure"] = _function("chunk_measure", given.get("chunk_measure") or len)
    crawl, powers, learn, convert, chosen_fields = (_made(kind, given) for kind in _KINDS)
    reviews = bool(given.get("review"))
    if given.get("review") is True:
        del given["review"]
    paths = {name: _path(name, given.get(name)) for name in _PATHS}
    for name in ("changes", "prune"):
        if given.get(name) and not paths["history"]:
            message = f"{name} needs BOILERSTRIP_HISTORY, the folder that remembers the pages"
            raise OptionError(message)
    store = given.get("store") or _default_store(paths["history"], settings.get("JOBDIR"))
    feeds = _from_text("feeds", settings.get("FEEDS") or {})
    formats = {feed.get("format") for feed in dict(feeds).values()}
    return Config(
        crawl=crawl,
        powers=powers,
        learn=learn,
        convert=convert,
        selectors_by_domain=by_domain,
        fields=chosen_fields,
        item_classes=_item_classes(given.get("item_classes") or ()),
        scorer=_instance("scorer", given.get("scorer"), Scorer),
        store=_place("store", store),
        has_chunks=crawl.chunks or "chunks" in given["names"] or bool(formats & FORMATS_OF_CHUNKS),
        audit_sink=_audit_sink(given.get("audit_sink")),
        reviews=reviews,
        **paths,
    )


def _made(kind: Any, given: dict[str, Any]) -> Any:
    return kind(**{f.name: given[f.name] for f in fields(kind) if f.name in given})


def _default_store(history: Path | None, job: str | None) -> Path | None:
    if history:
        return history / STORE_FOLDER
    return Path(job, "boilerstrip") if job else None


def _by_domain(option: str, value: Mapping[Any, Any]) -> dict[str, tuple[str, ...]]:
    by_domain = {}
    for domain, selectors in value.items():
        if "/" in str(domain):
            raise checks.refusal(option, "keyed by domain", domain)
        by_domain[str(domain).lower().removeprefix("www.")] = checks.selectors(option, selectors)
    return by_domain


def _function(name: str, value: Any) -> Any:
    found = checks.imported(name, value)
    if not callable(found):
        raise checks.refusal(name, "a function or its import path", value)
    return found


def _removals(path: Path) -> Removals:
    try:
        return read_removals(path)
    except BoilerstripError as error:
        raise error.at("removals") from None


def _path(name: str, value: object) -> Path | None:
    place = _place(name, value)
    return Path(place).expanduser() if place else None


def _place(name: str, value: object) -> str | None:
    if not isinstance(value, str | os.PathLike | None):
        raise OptionError(f"{name} must be a string or a path, not a {type(value).__name__}")
    return str(value) if value else None


def _field_names(changes: object) -> dict[str, str]:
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
        found = [checks.imported("item_classes", entry) for entry in value]
        if all(isinstance(entry, type) for entry in found):
            return tuple(found) or (object,)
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
    found = checks.imported(name, value)
    if isinstance(found, type) or (callable(found) and not isinstance(found, protocol)):
        try:
            found = found()
        except TypeError as error:
            raise OptionError(f"{name}: cannot make {value!r}: {error}") from None
    checks.implements(name, found, protocol)
    return found
