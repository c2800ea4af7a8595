"""Turns the flags that were chosen into options and settings."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..base import checks
from ..base.errors import UsageError
from ..base.options import ConvertOptions, LearnOptions, PageOptions
from ..base.removals import read_removals
from ..inputs.login import login_lines
from ..output.fields import FIELDS, OPTIONAL_FIELDS
from ..output.mirror.folder import FolderOptions

_FIELDS_SETTING = "BOILERSTRIP_FIELDS"


def given(chosen: dict[str, Any]) -> dict[str, Any]:
    values = {name: value for name, value in chosen.items() if value not in (None, ())}
    if "removals" in values:
        values["removals"] = read_removals(values["removals"])
    return values


def learn_options(options: ConvertOptions) -> LearnOptions:
    """With the same limits."""
    return LearnOptions(**{name: getattr(options, name) for name in vars(PageOptions())})


# Each of these takes its own flags out of `chosen`.


def folder_options(chosen: dict[str, Any]) -> FolderOptions:
    return FolderOptions(not chosen.pop("absolute_links"), bool(chosen.pop("llms_full")))


def headers_and_cookies(chosen: dict[str, Any]) -> tuple[list[str], list[str]]:
    headers = login_lines("BOILERSTRIP_HEADERS", chosen.pop("header_files"), chosen.pop("headers"))
    cookies = login_lines("BOILERSTRIP_COOKIES", chosen.pop("cookie_files"), chosen.pop("cookies"))
    return headers, cookies


def added_fields(chosen: dict[str, Any]) -> dict[str, str]:
    names = [*(OPTIONAL_FIELDS if chosen.pop("metadata") else ()), *chosen.pop("fields")]
    for name in names:
        if name not in FIELDS:
            raise UsageError(f"--field takes one of {', '.join(FIELDS)}, not {name!r}")
    if "detected_lang" in names:
        checks.extra("datasets", "py3langid", needed_by="--field detected_lang")
    return {name: name for name in names}


def as_settings(
    chosen: dict[str, Any], changed: dict[str, Any], fields: Sequence[str] = ()
) -> dict[str, Any]:
    """All the flags that are left are named for their settings. `fields` are there by default.

    `-s BOILERSTRIP_FIELDS`, in `changed`, gets those fields too, unless it says otherwise.
    """
    added = {name: name for name in fields} | added_fields(chosen)
    chosen["fields"] = {"description": "description"} | added
    with suppress(KeyError, ValueError, TypeError, AttributeError):  # the settings refuse it later
        own = json.loads(changed[_FIELDS_SETTING])
        unnamed = {key: name for key, name in added.items() if name not in own.values()}
        changed[_FIELDS_SETTING] = json.dumps(unnamed | own)
    return {f"BOILERSTRIP_{name.upper()}": value for name, value in given(chosen).items()}


def changed_settings(changes: Sequence[str]) -> dict[str, str]:
    for change in changes:
        if "=" not in change:
            raise UsageError(f"-s takes NAME=VALUE, not {change!r}")
    return dict(change.split("=", 1) for change in changes)
