"""Scores `learn` and `convert`, out of fold, without each thing that is done around the model."""

from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.quality import corpus
from benchmarks.quality.metric import Score, score
from benchmarks.quality.tools import ours
from scrapy_boilerstrip.engine.content import chances, choice, judging, lookup
from scrapy_boilerstrip.learning import votes

from .. import data, figures


def _no_block(evidence) -> np.ndarray:
    return np.zeros(len(evidence.page.blocks), dtype=bool)


def _never_implausible(kept, available) -> np.ndarray:
    return np.zeros(np.shape(kept), dtype=bool)


def _in_each(modules: tuple, name: str, value: object) -> list:
    return [patch.object(module, name, value) for module in modules]


# For each correction, the patches that switch it off.
WITHOUT = {
    "nothing": [],
    "the lean toward keeping": _in_each((chances, judging, lookup, votes), "KEEP", 0.5),
    "smoothing by slot": [patch.object(chances, "_PAGE_SLOT_WEIGHT", 0)],
    "filling holes": _in_each((chances, votes), "without_holes", lambda _, found: found),
    "a threshold for each page": [patch.object(chances, "_best_for_page", lambda *_: chances.KEEP)],
    "the fallback": _in_each((judging, choice), "is_implausible", _never_implausible),
    "judging fields": [patch.object(choice, "drop_repeated_fields", lambda *_: None)],
    "the look-up": [patch.object(lookup, "_MOST_DOUBT", 0)],
    "blending with votes": [patch.object(chances, "_VOTE_WEIGHT", 0)],
    "doubting surprises": [patch.object(chances, "_is_surprise", _no_block)],
    "sparing recurring sentences": [patch.object(chances, "_is_recurring_sentence", _no_block)],
    "keeping unlisted sentences": [
        patch.object(votes.Votes, "keep_unlisted_sentences", lambda _: None)
    ],
}


def scores(folder: Path) -> dict[str, dict[str, dict[str, float]]]:
    """By set, and by what was left out."""
    found = {}
    for name, entries in (
        ("sites", data.site_paths(folder)),
        ("single", data.single_pages(folder)),
    ):
        with get_context("spawn").Pool(data.PROCESSES) as pool:
            sites = pool.starmap(_scores, entries, 2)
        found[name] = {
            left_out: figures.means([page for site in sites for page in site[left_out]])
            for left_out in WITHOUT
        }
    return found


def _scores(fold: int, entry: Path | corpus.Site) -> dict[str, list[Score]]:
    pages = (data.read_site(entry) if isinstance(entry, Path) else entry).pages

    @cache  # most corrections leave most pages as they are
    def score_of(number: int, markdown: str) -> Score:
        return score(markdown, *pages[number].labelled_words[:2])

    found = defaultdict(list)
    for left_out, patches in WITHOUT.items():
        with ExitStack() as stack:
            for change in (figures.out_of(fold), *patches):
                stack.enter_context(change)
            outputs, _ = ours(pages)
        found[left_out] = [score_of(*numbered) for numbered in enumerate(outputs)]
    return found
