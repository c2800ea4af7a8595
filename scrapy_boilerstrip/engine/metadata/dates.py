"""Reads a date out of a line of text, in any language, as ISO 8601."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d(?::?\d\d)?)?)?"
)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_MONTH = r"[^\W\d_]{3,12}\.?"
_WITH_MONTH_NAME = re.compile(
    rf"(?<!\w)(?:\d\d?(?:st|nd|rd|th|er|º|\.)?[ -](?:de |of )?{_MONTH},?[ -](?:del? )?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? )(?:19|20)\d\d(?!\d)"
)
_IN_URL = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?=[/-])")
# For pages that do not say what their language is.
COMMON_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "ru", "pl", "tr")
_YEARS = range(1900, 2100)
_EPOCH = "1970-01-01"  # what a template writes for a missing date


def read_date(text: str, language: str | None) -> str | None:
    """None also for `01/02/2024` where the language does not settle which is the month."""
    if match := _ISO.search(text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", match[0]))
            if moment.year in _YEARS and not match[0].startswith(_EPOCH):
                return moment.isoformat() if len(match[0]) > len(_EPOCH) else match[0]
        return None
    if match := _YEAR_FIRST.search(text):
        return _day(*match.groups())
    tag = (language or "").lower().replace("_", "-")
    for match in _WITH_MONTH_NAME.finditer(text):
        if found := _by_month_name(match[0], tag.partition("-")[0]):
            return found
    if match := _YEAR_LAST.search(text):
        one, separator, other, year = match.groups()
        readings = {_day(year, other, one), _day(year, one, other)} - {None}
        if len(readings) < 2:
            return next(iter(readings), None)
        if separator == "." or tag not in ("", "en", "en-us", "en-ca"):
            return _day(year, other, one)
        return _day(year, one, other) if tag == "en-us" else None
    return None


def date_in_url(url: str) -> str | None:
    match = _IN_URL.search(url)
    return _day(*match.groups()) if match else None


def _day(year: str, month: str, day: str) -> str | None:
    with suppress(ValueError):
        return date(int(year), int(month), int(day)).isoformat() if int(year) in _YEARS else None
    return None


@lru_cache(maxsize=4096)
def _by_month_name(text: str, language: str) -> str | None:
    with suppress(ValueError, OverflowError):  # dateparser does not know every language
        if found := _parser(language).get_date_data(text).date_obj:
            return str(found.date().isoformat())
    return _by_month_name(text, "en") if language not in ("en", "") else None


@lru_cache(maxsize=64)
def _parser(language: str) -> Any:
    # Imported here, as it takes longer to load than many pages take to convert.
    from dateparser.date import DateDataParser

    return DateDataParser(
        languages=[language] if language else list(COMMON_LANGUAGES),
        try_previous_locales=False,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
