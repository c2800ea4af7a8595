"""Checks on values that users give. Each names the option, its value and what is allowed."""

import math
import pkgutil
from collections.abc import Iterable, Mapping
from typing import Any

from .css import check_selector
from .errors import OptionError


def refusal(name: str, allowed: str, value: object) -> OptionError:
    return OptionError(f"{name} must be {allowed}, not {value!r:.200}")


def strings(name: str, value: object) -> tuple[str, ...]:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        values = tuple(value)
        if all(isinstance(entry, str) and entry.strip() for entry in values):
            return values
    raise refusal(name, "a list of non-empty strings", value)


def selectors(name: str, value: object) -> tuple[str, ...]:
    values = strings(name, value)
    for selector in values:
        try:
            check_selector(selector)
        except OptionError as error:
            raise error.at(name) from None
    return values


def flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise refusal(name, "True or False", value)


def whole_number(name: str, value: object, low: int, high: float = math.inf) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        span = f"of {low} or more" if high == math.inf else f"from {low} to {high}"
        raise refusal(name, f"a whole number {span}", value)


def ratio(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise refusal(name, "a number from 0 to 1", value)


def seconds(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise refusal(name, "a number of seconds above 0", value)


def implements(name: str, value: object, protocol: Any) -> None:
    if isinstance(value, type) or not isinstance(value, protocol):
        methods = " and ".join(method for method in vars(protocol) if not method.startswith("_"))
        raise refusal(name, f"an object with the methods {methods}", value)


def imported(name: str, path: str) -> Any:
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise OptionError(f"{name}: cannot import {path!r}: {error}") from error
