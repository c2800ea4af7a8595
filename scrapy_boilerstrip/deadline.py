"""The time limit of the page at hand. Every loop that grows with the page checks it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from .errors import PageTimeoutError

# The moment at which time is up, and the timeout that it came from.
_deadline: ContextVar[tuple[float, float] | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    token = _deadline.set(None if timeout is None else (monotonic() + timeout, timeout))
    try:
        yield
        check_deadline()
    finally:
        _deadline.reset(token)


def check_deadline() -> None:
    deadline = _deadline.get()
    if deadline is not None and monotonic() > deadline[0]:
        raise timeout_error(deadline[1])


def timeout_error(timeout: float) -> PageTimeoutError:
    return PageTimeoutError(f"the page took longer than timeout ({timeout:g} s)")
