"""Reads the dates out of a line of text, in any language, as ISO 8601."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any, NamedTuple

_YEAR = r"(?:19|20)\d\d"
# With the vowel signs of Indian scripts and Thai, which are no letters to `\w`.
_MONTH = r"(?:[^\W\d_]|[\u0900-\u0dff\u0e31-\u0e4e]){3,12}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|º|\.)?"
_DATE = re.compile(
    rf"""(?<!\d)(?:
    (?P<iso>\d{{4}}-\d\d-\d\d)
      (?:[T\ ](?P<time>\d\d:\d\d(?::\d\d(?:\.\d+)?)?)
        (?:\ ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)\b)?)?
    |(?P<year_first>\d{{4}}\ ?[-/.年년]\ ?\d\d?\ ?[-/.月월]\ ?\d\d?)(?!\d)
    |(?P<day_first>\d\d?\ (?:tháng\ \d\d?,?\ (?:năm\ )?|\|\ \d\d\ \|\ )\d{{4}}
      |(?<![.])\d\d\.\d\d\.\d\d(?![.]\d))(?!\d)
    |(?P<month_first>\d\d?[月월]\ \d\d?,\ \d{{4}})(?!\d)
    |(?<![.])(?P<either>\d\d?(?P<separator>[-/.])\ ?\d\d?(?P=separator)\ ?\d{{4}})(?!\d)
    |(?<!\w)(?P<named>
      {_DAY}(?:\ \|\ |[\ -]|(?<=\.))(?:de\ |of\ )?{_MONTH},?(?:\ \|\ |[\ -])(?:del?\ )?{_YEAR}
      |{_MONTH}(?:\ \|\ |\ ){_DAY},?(?:\ \|\ |\ |(?<=,)){_YEAR}
      |{_YEAR}\.?\ {_MONTH}\ \d\d?(?![:\d]|,?\ {_YEAR}))(?!\d)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_COMPACT = re.compile(rf"({_YEAR})(\d\d)(\d\d)(?:T?\d{{4,6}}Z?)?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_IN_URL = re.compile(rf"/({_YEAR})(?:[/-](\d\d?)[/-](\d\d?)|(\d\d)(\d\d))(?=[/-]|$)")
_VERSION = re.compile(r"(?:version|release|build|\bv)\W*$", re.IGNORECASE)
_LOOK_BACK = 30  # characters
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})[a-z]*\W*$", re.IGNORECASE)
# For pages that do not say what their language is, or say it wrongly.
COMMON_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "ru", "pl", "tr")
_YEARS = range(1900, 2100)
_LAST_SHORT_YEAR = 39  # "01.02.40" is likelier a version or a number than a date
_EPOCH = "1970-01-01"  # what a template writes for a missing date


class Dated(NamedTuple):
    lead_in: str  # the text since the date before it
    moment: str
    rest: str


def dates_in(text: str, language: str | None) -> Iterator[Dated]:
    """`01/02/2024` is left out where neither the language nor a weekday says which is the month."""
    tag = (language or "").lower().replace("_", "-")
    start = 0
    for match in _DATE.finditer(text):
        lead_in = text[start : match.start()]
        moment = _moment(match, lead_in, tag)
        if moment and not moment.startswith(_EPOCH):
            yield Dated(lead_in, moment, text[match.end() :])
            start = match.end()


def stated_date(value: str, language: str | None) -> str | None:
    """From a value that is known to be a date, and so may be written without separators."""
    if match := _COMPACT.fullmatch(value.strip()):
        return _day(*map(int, match.groups()))
    if match := _UNIX_TIME.fullmatch(value.strip()):
        return datetime.fromtimestamp(int(match[1]), UTC).isoformat()
    return next((found.moment for found in dates_in(value, language)), None)


def date_in_url(url: str) -> str | None:
    match = _IN_URL.search(url)
    return _day(*map(int, filter(None, match.groups()))) if match else None


def _moment(match: re.Match[str], lead_in: str, language: str) -> str | None:
    if match["named"]:
        return _by_month_name(match["named"].replace(" | ", " "), language.partition("-")[0])
    first, second, third = map(int, re.findall(r"\d+", match[0])[:3])
    if match["iso"] or match["year_first"]:
        day = _day(first, second, third)
        return _with_time(day, match) if day and match["time"] else day
    if match["month_first"]:
        return _day(third, first, second)
    if match["day_first"]:
        if _VERSION.search(lead_in[-_LOOK_BACK:]):
            return None
        return _day(third + 2000 if third <= _LAST_SHORT_YEAR else third, second, first)
    day_first, month_first = _day(third, second, first), _day(third, first, second)
    if day_first is None or month_first is None or day_first == month_first:
        return day_first or month_first
    if weekday := _WEEKDAY.search(lead_in[-_LOOK_BACK:]):
        fitting = [day for day in (day_first, month_first) if _weekday(day) == weekday[1].lower()]
        if len(fitting) == 1:
            return fitting[0]
    if match["separator"] == "." or language not in ("", "en", "en-us", "en-ca"):
        return day_first
    return month_first if language == "en-us" else None


def _with_time(day: str, match: re.Match[str]) -> str:
    zone = re.sub("UTC|GMT", "Z", (match["zone"] or "").upper())
    try:
        return datetime.fromisoformat(f"{day}T{match['time']}{zone}").isoformat()
    except ValueError:
        return day


def _weekday(day: str) -> str:
    return _WEEKDAYS[date.fromisoformat(day).weekday()]


def _day(year: int, month: int, day: int) -> str | None:
    with suppress(ValueError):
        return date(year, month, day).isoformat() if year in _YEARS else None
    return None


@lru_cache(maxsize=4096)
def _by_month_name(text: str, language: str) -> str | None:
    with suppress(ValueError, OverflowError):  # dateparser does not know every language
        if found := _parser(language).get_date_data(text).date_obj:
            return str(found.date().isoformat())
    return _by_month_name(text, "") if language else None


@lru_cache(maxsize=64)
def _parser(language: str) -> Any:
    # Imported here, as it takes longer to load than many pages take to convert.
    from dateparser.date import DateDataParser

    return DateDataParser(
        languages=[language] if language else list(COMMON_LANGUAGES),
        try_previous_locales=False,
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
