"""Checks on values that users give. Each names the option, its value and what is allowed."""

import math
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from cssselect import SelectorError
from parsel import Selector
from parsel.csstranslator import HTMLTranslator

from .errors import MissingExtraError, OptionError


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
            xpath_of(selector)
        except OptionError as error:
            raise error.at(name) from None
    return values


def flags(options: Any) -> None:
    """Checks each field of a dataclass whose default is True or False."""
    for field in fields(options):
        value = getattr(options, field.name)
        if isinstance(field.default, bool) and not isinstance(value, bool):
            raise refusal(field.name, "True or False", value)


def freeze(options: object, check: Callable[[str, object], object], *names: str) -> None:
    """Replaces these fields of a frozen dataclass with their checked, immutable form."""
    for name in names:
        object.__setattr__(options, name, check(name, getattr(options, name)))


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


def imported(name: str, path: object) -> Any:
    """What an import path names. Anything but a string stands for itself."""
    if not isinstance(path, str):
        return path
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise OptionError(f"{name}: cannot import {path!r}: {error}") from error


@lru_cache(maxsize=1024)
def xpath_of(selector: str) -> str:
    """As parsel translates it, so that a selector acts as it does in `scrapy shell`."""
    try:
        xpath = HTMLTranslator().css_to_xpath(selector)
        Selector(text="<p>", type="html").xpath(xpath)
    except (SelectorError, ValueError, RecursionError) as error:
        message = f"{selector!r:.200} is not a valid or supported CSS selector ({error})"
        raise OptionError(message) from None
    if re.search(r"/(?:text\(\)|@[\w:-]+)(?: \||$)", xpath):
        raise OptionError(f"the CSS selector {selector!r} must select elements, not their text")
    return xpath


def extra(name: str, package: str, needed_by: str) -> None:
    if find_spec(package) is None:
        command = f'pip install "scrapy-boilerstrip[{name}]"'
        raise MissingExtraError(f'{needed_by} needs the "{name}" extra: {command}')
