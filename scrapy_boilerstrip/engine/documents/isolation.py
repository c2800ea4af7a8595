"""Reads each document in a process of its own, so that a hang or a crash costs only that one.

The readers are compiled code, which nothing else can stop. The process loads none of the engine,
so it starts in a small part of a worker's time.
"""

import gc
import math
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

from ...base.errors import BoilerstripError, ConversionError, PageError, PageTooLargeError
from ..limits import timeout_error
from .contents import Contents
from .kinds import Document, Kind

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import serve; serve()"
)
_NO_MEMORY = (b"memory allocation of", b"MemoryError", b"failed to map")  # Rust, Python, the loader
_MOST_THREADS = 4  # of the reader, whose CPU time is that of them all


class Limits(NamedTuple):
    max_bytes: int
    max_memory: int
    timeout: float | None


def read_apart(document: Document, limits: Limits) -> Contents:
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _START],
            input=pickle.dumps(sys.path) + pickle.dumps((document, limits)),
            capture_output=True,
            timeout=limits.timeout,
            start_new_session=True,  # so that Ctrl-C lets a crawl finish its document
            env=os.environ | {"RAYON_NUM_THREADS": str(_MOST_THREADS)},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise timeout_error(limits.timeout or 0, "document") from None
    except OSError as error:
        raise ConversionError(f"cannot start a process to read the document: {error}") from error
    if done.returncode and any(words in done.stderr for words in _NO_MEMORY):
        raise PageTooLargeError(f"the document needs more than max_memory ({limits.max_memory})")
    if done.returncode:
        raise PageError(f"the document crashed its reader (exit code {done.returncode})")
    outcome: Contents | BoilerstripError = pickle.loads(done.stdout)
    if isinstance(outcome, BoilerstripError):
        raise outcome
    return outcome


def serve() -> None:
    """What that process runs."""
    document, limits = pickle.load(sys.stdin.buffer)
    _restrict(limits)
    gc.disable()  # the process ends with its document
    outcome: Contents | BoilerstripError
    try:
        outcome = _read(document, limits)
    except BoilerstripError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


def _read(document: Document, limits: Limits) -> Contents:
    if document.kind is Kind.PDF:
        from .pdf.reading import read_pdf as read
    else:
        from .office import read_office as read
    contents = read(document.data)
    if sum(map(len, (contents.markdown, *contents.pages))) > limits.max_bytes:
        raise PageTooLargeError(f"the document unpacks to more than max_bytes ({limits.max_bytes})")
    return contents


def _restrict(limits: Limits) -> None:
    """Where the system allows it. The limit on CPU time ends a reader whose parent was killed."""
    with suppress(ImportError, OSError, ValueError, OverflowError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (limits.max_memory, limits.max_memory))
        if limits.timeout is not None:
            seconds = math.ceil(limits.timeout) * _MOST_THREADS
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
