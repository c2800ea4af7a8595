"""What waits for a worker. Small pages go to one together, as each exchange costs time."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from math import inf
from typing import Any, NamedTuple

from .processes import Reply, reply_to

# About 30 ms of work: an exchange adds little to that, and no worker is left long without any.
_BATCH_SIZE = 64 * 1024  # characters or bytes of HTML


class Job(NamedTuple):
    """It may be run again, if its batch fails as a whole."""

    function: Callable[[], Any]
    timeout: float | None
    size: float  # of its page


class Task(NamedTuple):
    function: Callable[[], Any]
    future: Future[Any]
    job: Job | None = None  # the one that the function runs, if that may be part of a batch

    @property
    def size(self) -> float:
        return self.job.size if self.job else inf


class TaskQueue:
    def __init__(self) -> None:
        self._urgent: deque[Task] = deque()
        self._waiting: deque[Task] = deque()
        self._lock = threading.Lock()

    def put(self, task: Task, *, is_urgent: bool) -> None:
        (self._urgent if is_urgent else self._waiting).append(task)

    def take_batch(self) -> list[Task]:
        """Empty if an earlier batch took them all, or they were cancelled."""
        taken: list[Task] = []
        size = 0.0
        with self._lock:
            queue = self._urgent or self._waiting
            while queue and (not taken or size + queue[0].size <= _BATCH_SIZE):
                size += queue[0].size
                taken.append(queue.popleft())
        return [task for task in taken if task.future.set_running_or_notify_cancel()]

    def cancel_all(self) -> None:
        for task in (*self._urgent, *self._waiting):
            task.future.cancel()


def replies_to(functions: list[Callable[[], Any]]) -> list[Reply]:
    return list(map(reply_to, functions))
