"""Runs jobs in this process, or in worker processes that can be killed one at a time.

The standard pools will not do: there, one crash fails every pending job, a job cannot be
stopped, and a script without a `__main__` guard runs again in each worker.
"""

import logging
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

import cloudpickle

from ..base import checks
from ..base.errors import BoilerstripError, ConversionError, OptionError
from ..base.options import ConvertOptions
from ..engine.content.scorer import Scorer
from ..engine.conversion import Conversion, convert_page
from ..engine.documents.conversion import conversion_of
from ..engine.documents.kinds import Document
from ..engine.limits import timeout_error
from ..engine.page.source import PageInput, detach
from ..engine.result import basis_of

logger = logging.getLogger(__name__)
_Result = TypeVar("_Result")

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from scrapy_boilerstrip.service.workers import serve; serve()"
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
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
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


class Runner:
    """Runs each job at once, in this process. A function given to `submit` calls `run`."""

    workers = 0

    def submit(self, function: Callable[[], _Result]) -> Future[_Result]:
        future: Future[_Result] = Future()
        try:
            future.set_result(function())
        except BoilerstripError as error:
            future.set_exception(error)
        return future

    def run(self, function: Callable[..., _Result], *args: Any, timeout: float | None) -> _Result:
        return function(*args)

    def convert(
        self,
        page: PageInput | Document,
        url: str | None,
        options: ConvertOptions,
        scorer: Scorer | None = None,
        audits: bool = False,
    ) -> Conversion:
        if isinstance(page, Document):
            job = partial(conversion_of, page, url, options)
        else:
            if self.workers:
                page, url = detach(page, url, options)
            job = partial(convert_page, page, url, options, scorer, audits)
        conversion = self.run(job, timeout=options.timeout)
        basis_of(conversion.result).renderer = options.renderer  # it is lost on the way back
        return conversion

    def close(self) -> None:
        pass


def runner_for(workers: int) -> Runner:
    checks.whole_number("workers", workers, 0)
    return _WorkerPool(workers) if workers else Runner()


class _WorkerPool(Runner):
    """Threads that each own a process."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="boilerstrip-worker")
        self._workers: dict[int, _Worker] = {}
        self._is_closed = False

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


def serve() -> None:
    """What a worker process runs: one job after another, from standard input."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a user's renderer prints must not end up among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    reply: object = "ready"
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        try:
            reply = (pickle.loads(jobs.get())(), None)
        except BoilerstripError as error:
            reply = (None, error)
        except Exception as error:
            reply = (None, ConversionError(f"a worker could not run its job: {error!r}"))


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and the worker ends with it, even in mid-job."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
