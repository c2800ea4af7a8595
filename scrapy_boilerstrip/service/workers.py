"""Worker processes that can be killed one at a time.

The standard pools will not do: there, one crash fails every pending job, a job cannot be
stopped, and a script without a `__main__` guard runs again in each worker.
"""

import logging
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Self, TypeVar

import cloudpickle

from ..deadline import timeout_error
from ..errors import ConversionError, OptionError

logger = logging.getLogger(__name__)
_Result = TypeVar("_Result")

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from scrapy_boilerstrip.service.worker_main import main; main()"
)
# A job watches its own time limit. It is killed this much later, if it could not.
_GRACE = 3.0
_WATCH_INTERVAL = 0.25


class _Crash(Exception):
    pass


class _Worker:
    def __init__(self) -> None:
        # In a session of its own, Ctrl-C does not reach it, so it finishes its page.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],  # -P keeps the current folder out of sys.path
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            # Each worker has one core, so numpy's library must not start a thread for every core.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self._due = math.inf
        self._is_overdue = False
        threading.Thread(target=self._watch, daemon=True).start()
        self._exchange(sys.path)

    def run(self, job: bytes, timeout: float | None) -> tuple[Any, Exception | None]:
        if timeout is not None:
            self._due = time.monotonic() + timeout + _GRACE
        try:
            outcome: tuple[Any, Exception | None] = self._exchange(job)
            return outcome
        except _Crash:
            if self._is_overdue and timeout is not None:
                raise timeout_error(timeout) from None
            raise
        finally:
            self._due = math.inf

    @property
    def is_stopped(self) -> bool:
        return self._process.returncode is not None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                if pipe:
                    pipe.close()

    def _exchange(self, message: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.stop()
            raise _Crash(f"exit code {self._process.returncode}") from None

    def _watch(self) -> None:
        """One thread for the worker's life, since a timer would start one for each page."""
        while not self.is_stopped:
            if time.monotonic() > self._due:
                self._is_overdue = True
                self._process.kill()
            time.sleep(_WATCH_INTERVAL)


class WorkerPool:
    """Threads that each own a process. A function given to `submit` calls `run` to use it."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="boilerstrip-worker")
        self._workers: dict[int, _Worker] = {}
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, function: Callable[[], _Result]) -> Future[_Result]:
        return self._threads.submit(function)

    def run(self, function: Callable[..., _Result], *args: Any, timeout: float | None) -> _Result:
        try:
            job = cloudpickle.dumps(partial(function, *args))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise OptionError(f"the renderer or scorer cannot go to a worker: {error}") from error
        try:
            result, failure = self._worker().run(job, timeout)
        except _Crash as crash:
            # Once more, since the page may not be what killed it.
            try:
                result, failure = self._worker().run(job, timeout)
            except _Crash:
                raise ConversionError(f"a worker process died on this page ({crash})") from None
            logger.warning("A worker process died (%s); a new one has done its page", crash)
        if failure is not None:
            raise failure
        outcome: _Result = result
        return outcome

    def close(self) -> None:
        """Jobs that are running are finished; those that wait are cancelled."""
        try:
            self._threads.shutdown(cancel_futures=True)
        finally:
            self._is_closed = True
            for worker in list(self._workers.values()):
                worker.stop()

    def _worker(self) -> _Worker:
        if self._is_closed:
            raise ConversionError("the worker processes were stopped")
        worker = self._workers.get(threading.get_ident())
        if worker is None or worker.is_stopped:
            try:
                worker = self._workers[threading.get_ident()] = _Worker()
            except OSError as error:
                raise ConversionError(f"cannot start a worker process: {error}") from error
        return worker
