"""Counts and logs what could not be written, instead of raising."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..errors import BoilerstripError

logger = logging.getLogger(__name__)


class WriteErrors:
    """An exporter must not raise, as Scrapy would then skip the item in the other feeds."""

    def __init__(self, count: Callable[[str], None]) -> None:
        self._count = count
        self._causes: set[str] = set()

    @contextmanager
    def caught(self, place: object) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, BoilerstripError) as error:
            self._count("feed/errors")
            cause = getattr(error, "strerror", None) or type(error).__name__
            if cause not in self._causes:
                self._causes.add(cause)
                logger.error("Cannot write to %s: %s", place, error)
