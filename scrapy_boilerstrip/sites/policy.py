"""Decides what to sample, when to learn, when to learn again, and which sites to forget.

It never waits, and does no I/O. Its caller shows it each page, runs each `Lesson` that it gives,
and passes on the store's answers. A crawl does that in `plugin/cache.py`, the rest in `stream.py`.
"""

import logging
from collections.abc import Iterable
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from cachetools import LRUCache

from ..base.errors import PageError
from ..base.options import LearnOptions
from ..base.removals import Removals
from ..engine.page.source import ResponseLike, detach
from ..learning.merging import merged
from ..learning.redesign import is_redesigned
from ..service.statistics import Counts
from .samples import Samples
from .site import Record, Site, SiteOptions, options_digest

logger = logging.getLogger(__name__)

Fetched: TypeAlias = tuple[str | bytes | ResponseLike, str]  # a successful page, and its URL

# Enough pages of a new template to learn from. Each later round waits for twice as many.
_FIRST_RELEARN_PAGES = 4
# Pages that may be read to find out whether a stored record is of an earlier design.
_DESIGN_CHECKS = 3


class Lesson(NamedTuple):
    site: Site
    pages: list[bytes]  # packed; see `samples.py`
    options: LearnOptions
    is_addition: bool  # its pages did not fit what was learned before


class SitePolicy:
    def __init__(
        self, options: SiteOptions, learning: LearnOptions, given: Removals | None, counts: Counts
    ) -> None:
        """With `given` removals, every site has those, and none is learned."""
        self.options = options
        self.digest = options_digest(learning)
        self.given = given
        self.counts = counts
        self.samples = Samples(options.sample_bytes)
        self._learning = learning
        limit = options.cache_bytes
        self._recent: LRUCache[str, Site] = LRUCache(limit, lambda site: min(site.size(), limit))
        # Those, and the sites that are still in use elsewhere, as while their pages wait.
        self.sites: WeakValueDictionary[str, Site] = WeakValueDictionary()
        self._relearned: set[str] = set()

    def site(self, name: str) -> Site:
        site = self.sites.get(name) or Site(name)
        if site.record is None and self.given is not None:
            site.record = Record(self.given, pages=0, options="", pinned=True)
            site.is_ready = True
        if self._recent.get(name) is None:
            self.keep(site)
        return site

    def keep(self, site: Site) -> None:
        """Past the budget, the site that was seen longest ago is forgotten."""
        self._recent[site.name] = self.sites[site.name] = site

    def forget_all(self) -> None:
        self._recent.clear()
        self.sites.clear()

    def observe(self, site: Site, page: Fetched) -> bool:
        """Takes a page as it arrives. True if the site's sample is now whole."""
        if site.checks_left and site.record is not None:
            self._check_design(site, site.record, page)
        if self._is_learned(site) or not self._sample(site, page):
            return False
        site.is_sampling = True
        site.sampled_at = monotonic()
        return len(self.samples.of(site.name)) >= self.options.sample_size

    def lesson_so_far(self, site: Site, held: Iterable[Fetched] = ()) -> Lesson | None:
        """From the pages there are. With less than a whole sample, sampling goes on afterwards.

        The `held` pages are sampled again, as their sample may have been forgotten.
        """
        if site.is_learning or self._is_learned(site):
            return None
        for page in held:
            self._sample(site, page)
        to_beat = 1  # one page cannot show what recurs
        if site.record is not None and site.record is not site.former:
            to_beat = max(to_beat, site.record.pages)
        if len(self.samples.of(site.name)) <= to_beat:
            return None
        return self._lesson(site, is_addition=False)

    def note_fit(self, site: Site, page: Fetched, *, fits: bool) -> Lesson | None:
        """Takes a page once it is converted. Those that did not fit make a new sample."""
        record = site.record
        if record is None or record.pinned or (fits and record.removals.recurring_text):
            return None
        if not self._is_learned(site):
            if site.is_ready and site.former is None:  # a short sample of an earlier run
                site.former = record
            return None
        self.counts.add("pages_misfit")
        may_relearn = site.relearns < self.options.max_relearns and not site.is_learning
        if not (may_relearn and self._sample(site, page)):
            return None
        enough = min(_FIRST_RELEARN_PAGES * 2**site.relearns, self.options.sample_size)
        if len(self.samples.of(site.name)) < enough:
            return None
        site.relearns += 1
        self.counts.add("sites_relearned")
        return self._lesson(site, is_addition=True)

    def finish(self, lesson: Lesson, removals: Removals) -> Record | None:
        """Gives the site's new record, if it has one. Offer that to the store, and `mark_ready`."""
        site = lesson.site
        site.is_learning = False
        if lesson.is_addition:
            record = _with_addition(site.record, removals)
        else:
            record = self._first_record(site, removals, len(lesson.pages))
        if record is not None:
            site.is_unsaved = True
            self._set_record(site, record)
            if self._is_learned(site):
                self._end_sampling(site)
            logger.debug("Learned %s from %d pages", site.name, record.pages)
        return record

    def mark_ready(self, site: Site) -> None:
        """Pages wait for the store's answer, as it may have a better record from another crawl."""
        site.is_ready |= self._is_learned(site)

    def adopt(self, site: Site, stored: Record | None) -> None:
        """Takes the record that the store holds after it was offered the site's own."""
        if stored is None or stored == site.record:
            return
        if stored.generation < site.generation and not stored.pinned:
            return  # it is the one that was found stale
        is_unwanted = self.options.relearn and not (stored.pinned or site.name in self._relearned)
        if is_unwanted:
            self._relearned.add(site.name)
        if is_unwanted or not stored.serves(self.digest):
            if site.record is None:
                self._forget_stale(site, stored)
            return
        self.counts.add("store/loads")
        needs_check = site.record is None and not stored.pinned
        site.checks_left = _DESIGN_CHECKS if needs_check else 0
        site.is_ready = True
        self._set_record(site, stored)
        if site.is_sampling and self._is_learned(site):
            self._end_sampling(site)

    def _is_learned(self, site: Site) -> bool:
        """True if its record is from a whole sample, is pinned, or was written by hand."""
        record = site.record
        if record is None:
            return False
        return record.pinned or not record.options or record.pages >= self.options.sample_size

    def _sample(self, site: Site, page: Fetched) -> bool:
        if len(self.samples.of(site.name)) >= self.options.sample_size:
            return False
        source, url = page
        try:
            html, _ = detach(source, url, self._learning)
        except PageError:
            return False
        if not (html and self.samples.add(site.name, html, url)):
            return False
        self.counts.add("pages_sampled")
        return True

    def _end_sampling(self, site: Site) -> None:
        site.is_sampling = False
        site.former = None
        self.samples.forget(site.name)

    def _lesson(self, site: Site, *, is_addition: bool) -> Lesson:
        site.is_learning = True
        return Lesson(site, self.samples.of(site.name), self._learning, is_addition)

    def _first_record(self, site: Site, removals: Removals, pages: int) -> Record | None:
        known, generation = site.record, site.generation
        if self._is_learned(site):  # by another crawl, meanwhile
            return None
        if known is None:
            self.counts.add("sites_learned")
        elif known is site.former:
            generation += 1
        if site.former is not None:
            removals = merged(site.former.removals, removals, is_outdated=True)
        elif known is not None and known.generation:  # it has other templates in it
            removals = merged(known.removals, removals)
        return Record(removals, pages, self.digest, generation)

    def _set_record(self, site: Site, record: Record) -> None:
        site.record = record
        site.generation = record.generation
        self.keep(site)

    def _check_design(self, site: Site, record: Record, page: Fetched) -> None:
        source, _ = page
        verdict: bool | None = False
        if record.removals.recurring_text:
            verdict = is_redesigned(source, record.removals, self._learning)
        site.checks_left = site.checks_left - 1 if verdict is None else 0
        if verdict:
            site.former = record
            self._forget_stale(site, record)

    def _forget_stale(self, site: Site, stale: Record) -> None:
        logger.debug("The stored removals of %s are stale", site.name)
        self.counts.add("store/stale")
        self.counts.add("sites_relearned")
        site.record = None
        site.is_ready = False
        site.generation = stale.generation + 1


def _with_addition(record: Record | None, addition: Removals) -> Record | None:
    if record is None or record.pinned:
        return None
    removals = merged(record.removals, addition)
    return replace(record, removals=removals, generation=record.generation + 1)
