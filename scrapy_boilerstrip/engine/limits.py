"""Bounds the time that a page takes. Every loop that grows with the page checks the deadline."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from ..base.errors import PageTimeoutError

# The moment at which time is up, and the timeout that it came from.
_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(inf, inf))


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    timeout = timeout or inf
    token = _deadline.set((monotonic() + timeout, timeout))
    try:
        yield
        check_deadline()
    finally:
        _deadline.reset(token)


def check_deadline() -> None:
    moment, timeout = _deadline.get()
    if monotonic() > moment:
        raise timeout_error(timeout)


def timeout_error(timeout: float, subject: str = "page") -> PageTimeoutError:
    return PageTimeoutError(f"the {subject} took longer than timeout ({timeout:g} s)")


@contextmanager
def gc_paused() -> Iterator[None]:
    """A page's thousands of nodes are freed together at its end, without the collector.

    Left on, it would take them for long-lived and scan the program's whole heap again and again:
    a fifth of the time. Of several threads, the one that paused it resumes it.
    """
    was_on = gc.isenabled()
    if was_on:
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
