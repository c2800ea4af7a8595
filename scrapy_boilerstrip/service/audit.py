"""A record of what was dropped, refused or learned, and the sinks that keep it."""

import json
import logging
import os
import queue
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, runtime_checkable

from ..base import checks
from ..base.errors import Event, OptionError

logger = logging.getLogger(__name__)

Level: TypeAlias = Literal["info", "warning", "error"]
_LEVELS: dict[str, int] = {"info": logging.INFO, "warning": logging.WARNING, "error": logging.ERROR}


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    event: str
    level: Level = "info"
    message: str = ""
    url: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


@runtime_checkable
class AuditSink(Protocol):
    """`write` may be called from several threads at once."""

    def write(self, entry: AuditEntry) -> None: ...
    def close(self) -> None: ...


class LoggingSink:
    def __init__(self, logger: logging.Logger | None = None) -> None:
        self._logger = logger or logging.getLogger("scrapy_boilerstrip.audit")

    def write(self, entry: AuditEntry) -> None:
        self._logger.log(_LEVELS[entry.level], "%s: %s (%s)", entry.event, entry.message, entry.url)

    def close(self) -> None:
        pass


class JsonLinesSink:
    """Appends to a file, and flushes each entry."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        try:
            self._file = Path(path).open("a", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        except OSError as error:
            raise OptionError(f"cannot write the audit log {path}: {error.strerror}") from error
        self._lock = threading.Lock()

    def write(self, entry: AuditEntry) -> None:
        record = vars(entry) | {"time": entry.time.isoformat(), "details": dict(entry.details)}
        with self._lock:
            print(json.dumps(record, default=str), file=self._file, flush=True)

    def close(self) -> None:
        with self._lock:
            self._file.close()


class QueueSink:
    """Never blocks: an entry that finds `queue` full is counted in `dropped`."""

    def __init__(self, maxsize: int = 1000) -> None:
        checks.whole_number("maxsize", maxsize, 1)
        self.queue: queue.Queue[AuditEntry] = queue.Queue(maxsize)
        self.dropped = 0
        self._lock = threading.Lock()

    def write(self, entry: AuditEntry) -> None:
        try:
            self.queue.put_nowait(entry)
        except queue.Full:
            with self._lock:
                self.dropped += 1

    def close(self) -> None:
        pass


class FilterSink:
    """Passes on the entries of `min_level` and above, and of `events` if those are given."""

    def __init__(
        self, sink: AuditSink, *, min_level: Level = "info", events: Iterable[str] | None = None
    ) -> None:
        if min_level not in _LEVELS:
            raise checks.refusal("min_level", f"one of {', '.join(_LEVELS)}", min_level)
        self._events = None if events is None else frozenset(checks.strings("events", events))
        if unknown := set(self._events or ()).difference(Event):
            raise checks.refusal("events", f"some of {', '.join(Event)}", sorted(unknown))
        self._sink = sink
        self._lowest = _LEVELS[min_level]

    def write(self, entry: AuditEntry) -> None:
        is_wanted = self._events is None or entry.event in self._events
        if is_wanted and _LEVELS[entry.level] >= self._lowest:
            self._sink.write(entry)

    def close(self) -> None:
        self._sink.close()


class FanOutSink:
    """Writes to each sink. One that fails is logged once, and stops nothing."""

    def __init__(self, *sinks: AuditSink) -> None:
        for sink in sinks:
            checks.implements("an audit sink", sink, AuditSink)
        self._sinks = sinks
        self._failed: set[int] = set()

    def write(self, entry: AuditEntry) -> None:
        self._call("write", entry)

    def close(self) -> None:
        self._call("close")

    def _call(self, method: str, *args: AuditEntry) -> None:
        for position, sink in enumerate(self._sinks):
            try:
                getattr(sink, method)(*args)
            except Exception as error:
                if position not in self._failed:
                    self._failed.add(position)
                    logger.warning("The audit sink %s failed: %r", type(sink).__name__, error)
