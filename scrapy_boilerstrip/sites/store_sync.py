"""Exchanges records with a store, in a thread of its own, and through any outage."""

import logging
import os
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic
from typing import NamedTuple

from ..base.errors import RemovalsError
from ..service.statistics import Counts
from .policy import SitePolicy
from .site import Record, Site
from .stores import Store, open_store

logger = logging.getLogger(__name__)

# After a failure the store is left alone for this long, so that an outage costs little waiting.
_PAUSE_SECONDS = 2.0
_MOST_REPORTS = 20
_OUTAGE = "Cannot use the store of removals (%s); going on with what this process learns"


class Exchanged(NamedTuple):
    stored: Record | None  # what the store holds now
    is_settled: bool  # False if the store could not be reached or written


class StoreSync:
    def __init__(self, store: Store, options: str, counts: Counts) -> None:
        self._store = store
        self._options = options
        self._counts = counts
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="boilerstrip-store")
        self.is_failing = self._cannot_write = False
        self._retry_at = 0.0
        self._reported: set[str] = set()

    def exchange(self, site: Site) -> Future[Exchanged]:
        """Offers the site's record, if it has one."""
        return self._thread.submit(self._exchange, site.name, site.record, site.is_unsaved)

    def end_pause(self) -> None:
        self._retry_at = 0.0

    def close(self) -> Future[None]:
        closed = self._thread.submit(self._store.close)
        self._thread.shutdown(wait=False)
        return closed

    def _exchange(self, site: str, ours: Record | None, is_news: bool) -> Exchanged:
        stored: Record | None = None
        writes = False

        def update(data: bytes | None) -> bytes | None:
            nonlocal stored, writes
            stored = None if data is None else Record.from_json(data)
            if ours is None or stored is None:
                writes = ours is not None
            elif stored.serves(self._options):
                writes = ours.outranks(stored)
            else:
                writes = is_news
            return ours.to_json(site) if ours and writes else None

        if monotonic() < self._retry_at:
            return Exchanged(None, is_settled=False)
        try:
            self._store.update(site, update)
        except RemovalsError as error:
            self._report_damage(site, error)
            return Exchanged(None, is_settled=True)
        except Exception as error:  # whatever a store does, it must not cost an item
            self._report_outage(error, writes)
            return Exchanged(None, is_settled=False)
        # That a read-only folder can be read is no sign that it is well again.
        if self.is_failing and (writes or not self._cannot_write):
            self.is_failing = self._cannot_write = False
            logger.info("The store of removals works again")
        if writes:
            self._counts.add("store/writes")
            stored = ours
        return Exchanged(stored, is_settled=True)

    def _report_outage(self, error: Exception, was_writing: bool) -> None:
        self._counts.add("store/errors")
        self._cannot_write |= was_writing
        if not was_writing:
            self._retry_at = monotonic() + _PAUSE_SECONDS
        if not self.is_failing:
            self.is_failing = True
            # The message of any other error might quote a password.
            cause = error if isinstance(error, OSError) else type(error).__name__
            logger.warning(_OUTAGE, cause)

    def _report_damage(self, site: str, error: RemovalsError) -> None:
        if site not in self._reported and len(self._reported) < _MOST_REPORTS:
            self._reported.add(site)
            self._counts.add("store/damaged")
            place = self._store.place(site)
            logger.warning("Left %s as it is, and will not use it: %s", place, error)


def sync_for(location: str | os.PathLike[str] | None, policy: SitePolicy) -> StoreSync | None:
    if not location or policy.given is not None:
        return None
    return StoreSync(open_store(str(location)), policy.digest, policy.counts)
