"""Reads a page's JSON-LD."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

_WRAPPING = re.compile(r"\A\s*(?://\s*|/\*\s*)?(?:<!\[CDATA\[|<!--)(?:\s*\*/)?")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# Deeper objects could not be copied or sent to another process.
_DEEPEST = 40


def parse_json_ld(scripts: Iterable[str]) -> list[dict[str, Any]]:
    """The objects at the top of each script. A broken script is skipped."""
    found: list[dict[str, Any]] = []
    for script in scripts:
        try:
            value, _ = _DECODER.raw_decode(_WRAPPING.sub("", script).lstrip())
        except (ValueError, RecursionError):
            continue
        objects = [entry for entry in _as_list(value) if isinstance(entry, dict)]
        may_be_deep = script.count("{") + script.count("[") >= _DEEPEST
        if objects and not (may_be_deep and _is_too_deep(value)):
            found += objects
    return found


def entities(objects: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """These objects and those that they are about, the outer ones first."""
    queue: list[Any] = list(objects)
    for value in queue:
        if isinstance(value, list):
            queue += value
        elif isinstance(value, dict):
            yield value
            queue += (value[key] for key in ("@graph", "mainEntity", "hasPart") if key in value)


def types_of(entity: dict[str, Any]) -> set[str]:
    kinds = _as_list(entity.get("@type"))
    return {kind.rpartition("/")[2] for kind in kinds if isinstance(kind, str)}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def texts_in(value: Any) -> list[str]:
    """From a string, an object with a `text`, or a list of those."""
    if isinstance(value, list):
        return [text for entry in value for text in texts_in(entry)]
    if isinstance(value, dict):
        return texts_in(value.get("text") or value.get("itemListElement") or value.get("@value"))
    return [value] if isinstance(value, str) and value.strip() else []


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        holders = (v.values() if isinstance(v, dict) else v for v in level)
        level = [inner for outer in holders for inner in outer if isinstance(inner, dict | list)]
        if not level:
            return False
    return True
