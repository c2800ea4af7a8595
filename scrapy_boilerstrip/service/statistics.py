"""Counts of the work done, kept under the keys that Scrapy's stats show."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

logger = logging.getLogger(__name__)

PREFIX = "boilerstrip/"


@dataclass(frozen=True)
class Statistics:
    """`total_processed` counts the pages that gave a result; times are in seconds."""

    total_processed: int = 0
    cache_hits: int = 0
    cache_misses: int = 0
    error_count: int = 0
    average_process_time: float = 0.0


@runtime_checkable
class StatsCollector(Protocol):
    """The part of Scrapy's stats collector that is used."""

    def inc_value(self, key: str, count: Any = 1) -> None: ...
    def get_value(self, key: str, default: Any = None) -> Any: ...
    def set_value(self, key: str, value: Any) -> None: ...


class Counts:
    """Thread-safe counts. They are passed on to a collector, whose failures reach no caller."""

    def __init__(self, collector: StatsCollector | None = None) -> None:
        self._collector = collector
        self._own: dict[str, float] = {}
        self._takes_floats = True
        self._has_failed = False
        self._lock = threading.Lock()

    def add(self, key: str, amount: float = 1) -> None:
        with self._lock:
            before = self.own(key)
            self._own[key] = before + amount
            if self._collector is None:
                return
            if isinstance(amount, float) and self._takes_floats:
                try:
                    self._collector.inc_value(PREFIX + key, amount)
                    return
                except Exception:  # Redis counts in integers, so it gets whole seconds
                    self._takes_floats = False
            with self._guarded():
                self._collector.inc_value(PREFIX + key, int(before + amount) - int(before))

    def own(self, key: str) -> float:
        """What this process has added, whatever the collector made of it."""
        return self._own.get(key, 0)

    def reset(self) -> None:
        with self._lock:
            for key in self._own:
                self._own[key] = 0
                if self._collector is not None:
                    with self._guarded():
                        self._collector.set_value(PREFIX + key, 0)

    def statistics(self) -> Statistics:
        keys = ("pages_converted", "cache/hits", "cache/misses", "errors", "convert_seconds")
        with self._lock:
            values: list[Any] = [self.own(key) for key in keys]
            if self._collector is not None and self._takes_floats and not self._has_failed:
                with self._guarded():
                    values = [self._collector.get_value(PREFIX + key, 0) for key in keys]
        pages, hits, misses, errors, seconds = values
        return Statistics(pages, hits, misses, errors, seconds / max(pages, 1))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._has_failed:
                self._has_failed = True
                logger.warning("The stats collector failed, so some counts are missing: %r", error)
