"""Converts each page as soon as it comes, and learns its site from those so far."""

from dataclasses import replace
from threading import Lock

from ..base.identity import site_of
from ..base.options import ConvertOptions, LearnOptions
from ..engine.documents.kinds import Document
from ..engine.result import ConvertResult
from ..service.statistics import Counts
from ..service.workers import Runner
from .lessons import run_lesson
from .policy import Lesson, SitePolicy
from .site import SiteOptions


class OneByOne:
    """No page can wait for a whole sample, so until there is one, each page makes a new lesson."""

    def __init__(self, options: ConvertOptions, learning: LearnOptions) -> None:
        self._options = options
        self._policy = SitePolicy(SiteOptions(), learning, options.removals, Counts())
        self._runner = Runner()
        self._lock = Lock()

    def convert(self, page: str | bytes | Document, url: str) -> ConvertResult:
        if isinstance(page, Document):
            return self._runner.convert(page, url, self._options).result
        with self._lock:
            site = self._policy.site(site_of(url))
            self._policy.observe(site, (page, url))
            self._learn(self._policy.lesson_so_far(site))
            options = replace(self._options, removals=site.removals)
            conversion = self._runner.convert(page, url, options)
            self._learn(self._policy.note_fit(site, (page, url), fits=conversion.fits))
        return conversion.result

    def _learn(self, lesson: Lesson | None) -> None:
        if lesson is not None:
            self._policy.finish(lesson, run_lesson(lesson, self._runner, self._policy.counts))
            self._policy.mark_ready(lesson.site)
