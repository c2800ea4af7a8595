"""Keeps Python's cycle collector out of a conversion."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
