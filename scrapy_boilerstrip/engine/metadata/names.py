"""Tells an author's name from the words around it, and a headline from its site's name."""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape

from ..page import one_line

_LEAD_IN = re.compile(
    r"(?:^|\| |[·•,] |(?<=\d) )"
    r"(?:(?:written|posted|published|authored|words|story|article|text|recipe) )?"
    r"(?:by|von|par|por|door|authors?|autor|auteur|автор|作者)(?![^\W\d_])[\s:：|]*",
    re.IGNORECASE,
)
_END_OF_NAME = re.compile(
    r"\s*[|·•/(—–»]|\s-\s|,? (?:on|in|at|le|am|el|updated|published|posted|last)\b|\s\d",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"https?:|www\.|@\w+\.|[{}<>=?!]|^(?:admin\w*|authors?|unknown|anonymous|user|null|none|guest|by|"
    r"written|posted|share|follow|home)$|\b(?:about|view|read|more|reviewed|posts|click|min|our|your|"
    r"comments?|profile|avatar|updated|published)\b|"
    # What is left of a date once its numbers are cut off.
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:\w*day)?,? ?)?(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|"
    r"apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sep|sept|oct|nov|dec)(?:ember|ober)?)?\.?$",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"\s+(?:[-|–—·•»«/]|::)\s+|\s*[|｜]\s*")
_NAME_LENGTHS = range(2, 100)
_MOST_WORDS = 12
_MOST_PARTICLES = 2  # words in lower case, such as "van der"
_MOST_TITLES = 0.6


def tidied(text: str) -> str:
    return one_line(unescape(text))


def author_in(text: str, *, needs_lead_in: bool = False) -> str | None:
    text = tidied(text)
    if lead_in := _LEAD_IN.search(text):
        text = text[lead_in.end() :]
    elif needs_lead_in:
        return None
    text = re.sub(r" \| (,|and|&) \| ", lambda m: ", " if m[1] == "," else f" {m[1]} ", text)
    name = _END_OF_NAME.split(text, maxsplit=1)[0].strip(" ,:;")
    is_name = len(name) in _NAME_LENGTHS and any(map(str.isalpha, name))
    words = name.split()
    is_sentence = len(words) > _MOST_WORDS or sum(map(str.islower, words)) > _MOST_PARTICLES
    is_sentence |= needs_lead_in and name[:1].islower()
    return name if is_name and not (is_sentence or _NO_NAME.search(name)) else None


def title_parts(title: str) -> list[str]:
    return [part for part in _DIVIDER.split(title) if part]


def without_site_name(title: str, names: Sequence[str]) -> str:
    """Also takes off a last part that is short, as that is the name more often than not."""
    known = {letters(name) for name in names if name}
    dividers = list(_DIVIDER.finditer(title))
    if not dividers:
        return "" if letters(title) in known else title
    for divider in dividers:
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
