"""Tells the numbers of a code block's lines from numbers that are part of the code."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from lxml import etree

from ..page import element_text

_GUTTER_CLASS = re.compile(
    r"(?:^|[\s_-])(?:(?:source)?line[_-]?n(?:os?|odiv|rs?|um(?:ber)?s?)(?:[_-]+(?:rows|wrapper))?|"
    r"lnt?|gutters?|blob-num|hljs-ln-numbers|crayon-nums|pre-numbering|tag_listingline|select-none)"
    r"(?:\s|$|__)",
    re.IGNORECASE,
)
_UNSELECTABLE = re.compile(r"user-select\s*:\s*none", re.IGNORECASE)
# Highlighters' names for a number in the code.
_LITERAL_CLASS = re.compile(
    r"(?:^|[\s-])(?:m[ifho]?|dv|nu0|lit|token|hljs|number|numeric)(?:[\s-]|$)"
)
_NUMBER = re.compile(r"\s*(\d{1,6})[.:|]?\s*")
_AROUND_NUMBERS = "0123456789.:| \t\r\n\xa0"
_FIRST_TEXTS = 6  # in which a gutter's first number must be


def is_gutter(element: etree._Element) -> bool:
    """Prism puts `line-numbers` on the code itself, so the text must be numbers too."""
    if not is_set_apart(dict(element.items())):
        return False
    text = element_text(element)
    is_named = _GUTTER_CLASS.search(element.get("class", "")) is not None
    return not text.strip(_AROUND_NUMBERS) and (is_named or any(map(str.isdigit, text)))


def is_set_apart(attrs: Mapping[str, str]) -> bool:
    """Whether an element's name or style says that it is not to be copied with the code."""
    if attrs.get("aria-hidden") == "true" or "data-nosnippet" in attrs:
        return True
    is_unselectable = _UNSELECTABLE.search(attrs.get("style", "")) is not None
    return is_unselectable or _GUTTER_CLASS.search(attrs.get("class", "")) is not None


def counted_lines(element: etree._Element) -> int:
    """How many numbers it has, if it has nothing else and they count up. Else 0."""
    if not isinstance(element.tag, str):
        return 0
    texts = (str(text).strip() for text in islice(element.itertext(), _FIRST_TEXTS))
    if not next(filter(None, texts), "")[:1].isdecimal():
        return 0
    numbers = " ".join(map(str, element.itertext())).split()
    return len(numbers) if counts_up(numbers) else 0


def counts_up(texts: Sequence[str]) -> bool:
    numbers = [int(match[1]) for text in texts if (match := _NUMBER.fullmatch(text))]
    return bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(texts)))


def may_number_a_line(element: etree._Element) -> bool:
    """Asked of an element at the start of a line."""
    if len(element) > 1 or _LITERAL_CLASS.search(element.get("class", "")):
        return False
    return _NUMBER.fullmatch(element_text(element)) is not None


def are_line_numbers(numbers: Sequence[str], lines: Sequence[str]) -> bool:
    """`numbers` started the lines, each in an element of its own, and `lines` are the rest.

    In a column of data, one and the same sign follows each number.
    """
    followers = {line[:1] for line in lines if line.strip()}
    are_set_off = len(followers) > 1 or any(map(str.isalpha, followers))
    return len(numbers) == len(lines) > 1 and are_set_off and counts_up(numbers)
