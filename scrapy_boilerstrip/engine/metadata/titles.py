"""Tells a headline from its site's name."""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape

from ..page import one_line

_DIVIDER = re.compile(r"\s+(?:[-|–—·•»«/]|::)\s+|\s*[|｜]\s*")
_MOST_TITLES = 0.6
_MOST_DIVIDERS = 10  # from each end of a title, at which its site's name may begin or end


def tidied(text: str) -> str:
    return one_line(unescape(text))


def title_parts(title: str) -> list[str]:
    return [part for part in _DIVIDER.split(title) if part]


def without_site_name(title: str, names: Sequence[str]) -> str:
    """Also takes off a last part that is short, as that is the name more often than not."""
    known = {letters(name) for name in names if name}
    dividers = list(_DIVIDER.finditer(title))
    if not dividers:
        return "" if letters(title) in known else title
    for divider in (*dividers[:_MOST_DIVIDERS], *dividers[_MOST_DIVIDERS:][-_MOST_DIVIDERS:]):
        if letters(title[divider.end() :]) in known:
            return title[: divider.start()]
        if letters(title[: divider.start()]) in known:
            return title[divider.end() :]
    start, end = title[: dividers[-1].start()], title[dividers[-1].end() :]
    return start if len(end) < len(start) or "|" in dividers[-1][0] else title


def constant_part(titles: Sequence[str]) -> str:
    """The first or last part that most of a site's titles have."""
    divided = map(title_parts, set(titles))
    ends = Counter(end for parts in divided for end in {*parts[:1], *parts[-1:]})
    name, count = max(sorted(ends.items()), key=lambda entry: entry[1], default=("", 0))
    return name if count > max(1, _MOST_TITLES * len(set(titles))) else ""


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
