"""Runs jobs in this process, or in worker processes that can be killed one at a time.

The standard pools will not do: there, one crash fails every pending job, a job cannot be
stopped, and a script without a `__main__` guard runs again in each worker.
"""

import logging
import pickle
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, lru_cache, partial
from itertools import zip_longest
from typing import Any, Generic, TypeVar

import cloudpickle

from ..base import checks
from ..base.errors import BoilerstripError, ConversionError, OptionError
from ..base.options import ConvertOptions
from ..engine.content.scorer import Scorer
from ..engine.conversion import Conversion, convert_page
from ..engine.documents.conversion import conversion_of
from ..engine.documents.kinds import Document
from ..engine.page.source import PageInput, detach
from ..engine.result import basis_of
from .processes import Crash, Reply, WorkerProcess
from .tasks import Job, Task, TaskQueue, replies_to

logger = logging.getLogger(__name__)
_Result = TypeVar("_Result")

PARCELS_KEPT = 64


class Parcel(Generic[_Result]):
    """A value that many jobs share. It is pickled once, and a worker unpickles it once."""

    def __init__(self, value: _Result) -> None:
        self.value = value

    @cached_property
    def _pickled(self) -> bytes:
        return bytes(cloudpickle.dumps(self.value))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_parcel, (self._pickled,)


@lru_cache(maxsize=PARCELS_KEPT)
def _unpickled_parcel(pickled: bytes) -> Parcel[Any]:
    return Parcel(pickle.loads(pickled))


class Runner:
    """Runs each job at once, in this process. A function given to `submit` calls `run`."""

    workers = 0

    def submit(
        self, function: Callable[[], _Result], *, is_urgent: bool = False
    ) -> Future[_Result]:
        """An urgent function goes before those that wait already."""
        future: Future[_Result] = Future()
        try:
            future.set_result(function())
        except BoilerstripError as error:
            future.set_exception(error)
        return future

    def submit_job(self, job: Job, *, is_urgent: bool = False) -> Future[Any]:
        return self.submit(job.function)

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


def runner_for(workers: int, started: Iterable[WorkerProcess] = ()) -> Runner:
    """It takes over any processes that were `started` for it."""
    checks.whole_number("workers", workers, 0)
    return _WorkerPool(workers, started) if workers else Runner()


class _WorkerPool(Runner):
    """Threads that each own a process."""

    def __init__(self, workers: int, started: Iterable[WorkerProcess]) -> None:
        self.workers = workers
        self._unused = list(started)
        self._tasks = TaskQueue()
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="boilerstrip-worker")
        self._workers: dict[int, WorkerProcess] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(
        self, function: Callable[[], _Result], *, is_urgent: bool = False
    ) -> Future[_Result]:
        return self._enqueue(Task(function, Future()), is_urgent)

    def submit_job(self, job: Job, *, is_urgent: bool = False) -> Future[Any]:
        alone = partial(self.run, job.function, timeout=job.timeout)
        return self._enqueue(Task(alone, Future(), job), is_urgent)

    def _enqueue(self, task: Task, is_urgent: bool) -> Future[Any]:
        self._tasks.put(task, is_urgent=is_urgent)
        self._threads.submit(self._call_next)
        return task.future

    def _call_next(self) -> None:
        tasks = self._tasks.take_batch()
        try:
            replies = self._run_together([task.job for task in tasks if task.job])
        except Exception as error:  # each job's own run finds out whose fault it was
            logger.debug("A batch of jobs failed, so each is run on its own: %r", error)
            replies = []
        for task, reply in zip_longest(tasks, replies):
            try:
                task.future.set_result(task.function() if reply is None else _result_in(reply))
            except BaseException as error:  # whoever waits for the future gets it
                task.future.set_exception(error)

    def _run_together(self, jobs: list[Job]) -> list[Reply]:
        """Empty for a single job."""
        if len(jobs) < 2:
            return []
        batch = cloudpickle.dumps(partial(replies_to, [job.function for job in jobs]))
        timeout = min((job.timeout for job in jobs if job.timeout), default=None)
        replies: list[Reply] = _result_in(self._worker().run(batch, timeout))
        return replies

    def run(self, function: Callable[..., _Result], *args: Any, timeout: float | None) -> _Result:
        try:
            job = cloudpickle.dumps(partial(function, *args))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise OptionError(f"the renderer or scorer cannot go to a worker: {error}") from error
        try:
            reply = self._worker().run(job, timeout)
        except Crash as crash:
            # Once more, since the page may not be what killed it.
            try:
                reply = self._worker().run(job, timeout)
            except Crash:
                raise ConversionError(f"a worker process died on this page ({crash})") from None
            logger.warning("A worker process died (%s); a new one has done its page", crash)
        result: _Result = _result_in(reply)
        return result

    def close(self) -> None:
        """Jobs that are running are finished; those that wait are cancelled."""
        try:
            self._threads.shutdown(cancel_futures=True)
        finally:
            self._is_closed = True
            self._tasks.cancel_all()
            for worker in (*self._workers.values(), *self._unused):
                worker.stop()

    def _worker(self) -> WorkerProcess:
        if self._is_closed:
            raise ConversionError("the worker processes were stopped")
        worker = self._workers.get(threading.get_ident())
        if worker is None or worker.is_stopped:
            try:
                worker = self._workers[threading.get_ident()] = self._new_worker()
            except OSError as error:
                raise ConversionError(f"cannot start a worker process: {error}") from error
        return worker

    def _new_worker(self) -> WorkerProcess:
        with self._lock:
            return self._unused.pop() if self._unused else WorkerProcess()


def _result_in(reply: Reply) -> Any:
    result, failure = reply
    if failure is not None:
        raise failure
    return result
