"""Knows the words and figures of a date, which alone make no page new."""

import re
from contextlib import suppress
from functools import lru_cache

_NAMES = (
    "january february march april may june july august september october november december"
    " monday tuesday wednesday thursday friday saturday sunday week"
).split()
LETTERS = re.compile(r"[^\W\d_]+")
YEAR = re.compile(r"(?:1[89]|2[01])\d\d")
_NAME = "\0"  # stands for the name of a month or of a day
_DAY = r"\d\d?(?:st|nd|rd|th|er)?"
_BETWEEN = r"[ ,./-]{0,3}(?:(?:of|del?|the) )?"
_FORMS = (
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}",
    r"\d{4}[-/]w?\d\d?",
    r"\d\d?[-/]\d{4}",
    r"\d{1,4} ?[年月日년월일]",
)
_WITH_NAME = rf"(?:{_DAY}{_BETWEEN})?{_NAME}(?:{_BETWEEN}{_DAY}(?![\d:]))?(?:{_BETWEEN}\d{{4}})?"
_TIME_STAMP = r"[ ,t]{1,3}(?:at )?\d\d?:\d\d:\d\d\S*"
_DATE = re.compile(rf"(?:(?<![\d.:])(?:{'|'.join(_FORMS)})|{_WITH_NAME})(?:{_TIME_STAMP})?(?!\d)")


@lru_cache(maxsize=64)
def date_words(*languages: str | None) -> frozenset[str]:
    """The names of the months and the days, short and long, in English and in these languages."""
    # Imported here, as it takes longer to load than many pages take to convert.
    from dateparser.languages.loader import default_loader

    words: set[str] = set()
    tags = (tag.lower().replace("_", "-") for tag in ("en", *languages) if tag)
    for code in {tag.partition("-")[0] for tag in tags}:
        with suppress(ValueError):  # it does not know every language
            names = default_loader.get_locale(code).info
            words.update(form.lower() for name in _NAMES for form in names.get(name, ()))
    return frozenset(words)


def without_dates(text: str, names: frozenset[str]) -> str:
    """`text` is in lower case."""
    marked = LETTERS.sub(lambda word: _NAME if word[0] in names else word[0], text)
    return _DATE.sub(" ", marked)
