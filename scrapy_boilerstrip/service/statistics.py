"""Counts of the work done, kept under the keys that Scrapy's stats show."""

import threading
from collections import Counter
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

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


class _OwnCollector(Counter[str]):
    def inc_value(self, key: str, count: Any = 1) -> None:
        self[key] += count

    def get_value(self, key: str, default: Any = None) -> Any:
        return self.get(key, default)

    def set_value(self, key: str, value: Any) -> None:
        self[key] = value


class Counts:
    """A thread-safe front for a collector."""

    def __init__(self, collector: StatsCollector | None) -> None:
        self._collector: StatsCollector = _OwnCollector() if collector is None else collector
        self._keys: set[str] = set()
        self._lock = threading.Lock()

    def add(self, *keys: str, **amounts: float) -> None:
        with self._lock:
            for key, amount in (dict.fromkeys(keys, 1) | amounts).items():
                self._keys.add(key)
                self._collector.inc_value(PREFIX + key, amount)

    def reset(self) -> None:
        with self._lock:
            for key in self._keys:
                self._collector.set_value(PREFIX + key, 0)

    def statistics(self) -> Statistics:
        keys = ("pages_converted", "cache/hits", "cache/misses", "errors", "convert_seconds")
        with self._lock:
            pages, hits, misses, errors, seconds = (
                self._collector.get_value(PREFIX + key, 0) for key in keys
            )
        return Statistics(pages, hits, misses, errors, seconds / pages if pages else 0.0)
