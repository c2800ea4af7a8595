"""Every error that the package raises."""

from typing import Self


class BoilerstripError(Exception):
    """The base of all our errors."""

    def at(self, place: str) -> Self:
        """The same error, with the page or setting it concerns named first."""
        return type(self)(f"{place}: {self}")


class OptionError(BoilerstripError, ValueError):
    """The caller gave an option, argument or setting that cannot be used."""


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
    """The page is past `max_bytes`."""


class PageTooDeepError(LimitError):
    """The page is past `max_depth`."""


class PageTimeoutError(LimitError):
    """The page took longer than `timeout`."""
