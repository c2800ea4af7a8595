"""Runs the learner on a lesson, in this process or in a worker."""

import logging
from time import perf_counter

from ..base.errors import BoilerstripError
from ..base.options import LearnOptions
from ..base.removals import Removals
from ..learning.learner import learn_skipping_bad_pages
from ..service.statistics import Counts
from ..service.workers import Runner
from .policy import Lesson
from .samples import unpacked

logger = logging.getLogger(__name__)


def run_lesson(lesson: Lesson, runner: Runner, counts: Counts) -> Removals:
    """A sample that cannot be learned from teaches nothing, and stops nothing."""
    start = perf_counter()
    timeout = lesson.options.timeout and lesson.options.timeout * len(lesson.pages)
    try:
        return runner.run(_learn, lesson.pages, lesson.options, timeout=timeout)
    except BoilerstripError as error:  # its worker has died, or was killed
        logger.warning("Cannot learn %s: %s", lesson.site.name, error)
        return Removals()
    finally:
        counts.add("learn_seconds", perf_counter() - start)


def _learn(pages: list[bytes], options: LearnOptions) -> Removals:
    try:
        return learn_skipping_bad_pages(unpacked(pages), options)
    except BoilerstripError:
        return Removals()
