"""What runs in a worker process: one job after another, from standard input."""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue

from ..errors import BoilerstripError, ConversionError


def main() -> None:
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
