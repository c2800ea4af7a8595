"""A worker process, from both of its ends. It imports little, so that one can start early."""

import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, TypeAlias

from ..base.errors import BoilerstripError, ConversionError
from ..engine.limits import gc_paused, timeout_error

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from scrapy_boilerstrip.service.processes import serve; serve()"
)
_NEEDED_BY_JOBS = ("..service.workers", "..learning.learner")
# A job watches its own time limit. It is killed this much later, if it could not.
_GRACE = 3.0
_WATCH_INTERVAL = 0.25

Reply: TypeAlias = tuple[Any, Exception | None]  # a job's result, or its failure


class Crash(Exception):
    pass


class WorkerProcess:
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
        self._is_ready = False
        with suppress(OSError):  # its first job finds out
            self._send(sys.path)

    def run(self, job: bytes, timeout: float | None) -> Reply:
        if not self._is_ready:  # its start does not count against the time limit
            self._exchange(None)
            self._is_ready = True
        if timeout is not None:
            self._due = time.monotonic() + timeout + _GRACE
        try:
            reply: Reply = self._exchange(job)
            return reply
        except Crash:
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
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def _exchange(self, job: bytes | None) -> Any:
        assert self._process.stdout
        try:
            if job is not None:
                self._send(job)
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.stop()
            raise Crash(f"exit code {self._process.returncode}") from None

    def _watch(self) -> None:
        """One thread for the worker's life, since a timer would start one for each page."""
        while not self.is_stopped:
            if time.monotonic() > self._due:
                self._is_overdue = True
                self._process.kill()
            time.sleep(_WATCH_INTERVAL)


@contextmanager
def loading_for_good() -> Iterator[None]:
    """For a process of our own: the garbage collector need never scan what its imports make."""
    with gc_paused():
        yield
        gc.freeze()


def serve() -> None:
    """What a worker process runs: one job after another, from standard input."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a user's renderer prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    with loading_for_good():
        for module in _NEEDED_BY_JOBS:
            import_module(module, __package__)
    reply: object = "ready"
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        reply = reply_to(lambda: pickle.loads(jobs.get())())


def reply_to(job: Callable[[], Any]) -> Reply:
    try:
        return job(), None
    except BoilerstripError as error:
        return None, error
    except Exception as error:
        return None, ConversionError(f"a worker could not run its job: {error!r}")


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and the worker ends with it, even in mid-job."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
