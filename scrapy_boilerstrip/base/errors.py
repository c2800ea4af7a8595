"""What can go wrong: the errors that are raised, and the notices that a result carries."""

from enum import StrEnum
from typing import NamedTuple, Self


class BoilerstripError(Exception):
    """The base of all our errors."""

    def at(self, place: str) -> Self:
        """The same error, with the page or setting it concerns named first."""
        return type(self)(f"{place}: {self}")


class OptionError(BoilerstripError, ValueError):
    """The caller gave an option, argument or setting that cannot be used."""


class MissingExtraError(OptionError):
    """What was asked for needs an extra that is not installed."""


class UsageError(OptionError):
    """The command was called wrongly, so it ends with exit code 2."""


class RemovalsError(BoilerstripError, ValueError):
    """Stored removals are damaged, or come from a newer release."""


class TooFewPagesError(BoilerstripError, ValueError):
    """Learning needs at least two pages."""


class ClosedError(BoilerstripError, RuntimeError):
    """A Processor was used after it was closed."""


class ConversionError(BoilerstripError):
    """A renderer, a scorer or a worker process failed on a page."""


class PageError(BoilerstripError):
    """The input is at fault: it is missing, unreadable or not an HTML page."""


class EncodingError(PageError):
    """The page has bytes that its encoding does not allow, and `strict_encoding` is on."""


class LimitError(PageError):
    """The page is past one of the stated limits."""


class PageTooLargeError(LimitError):
    """The page is past `max_bytes` or `max_memory`."""


class PageTooDeepError(LimitError):
    """The page is past `max_depth`."""


class PageTimeoutError(LimitError):
    """The page took longer than `timeout`."""


class Event(StrEnum):
    SCRIPT = "script_dropped"
    HANDLER = "event_attribute_dropped"
    UNSAFE_URL = "unsafe_url_dropped"
    LIMIT = "limit_hit"
    TIMEOUT = "timeout"
    ENCODING = "encoding_problem"
    FALLBACK = "safety_fallback"
    NO_MATCH = "no_selector_matched"
    SHELL = "javascript_shell"
    EMPTY = "empty_page"
    UNREAD = "unread_pages"
    LEARNED = "site_learned"


class Notice(NamedTuple):
    """It becomes a warning, a stat and an audit entry."""

    event: Event
    message: str


def event_of(error: BoilerstripError) -> Event | None:
    """For an error by which a page is refused."""
    if isinstance(error, PageTimeoutError):
        return Event.TIMEOUT
    if isinstance(error, LimitError):
        return Event.LIMIT
    return Event.ENCODING if isinstance(error, EncodingError) else None
