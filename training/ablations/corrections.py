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
from scrapy_boilerstrip.engine.content import (
    blending,
    choice,
    favor,
    flow,
    judging,
    lookup,
    parts,
    thresholds,
)
from scrapy_boilerstrip.learning import votes

from .. import data, figures


def _never_implausible(kept, available) -> np.ndarray:
    return np.zeros(np.shape(kept), dtype=bool)


def _in_each(modules: tuple, name: str, value: object) -> list:
    return [patch.object(module, name, value) for module in modules]


def _unchanged(_, chances: np.ndarray) -> np.ndarray:
    return chances


# For each correction, the patches that switch it off.
_ON_ANY_PAGE = {
    "nothing": [],
    "the lean toward keeping": [
        *_in_each((favor, flow, judging, lookup, parts, votes), "KEEP", 0.5),
        patch.dict(thresholds.THRESHOLDS, balanced=0.5),
    ],
    "smoothing by slot": [patch.object(blending, "_PAGE_SLOT_WEIGHT", 0)],
    "filling holes": _in_each((favor, votes), "without_holes", _unchanged),
    "the fallback": _in_each((judging, choice), "is_implausible", _never_implausible),
    "judging fields": [patch.object(choice, "drop_controls", lambda *_: None)],
}
_WITH_A_SAMPLE = {
    "the look-up": [patch.object(lookup, "_MOST_DOUBT", 0)],
    "doubting losses more": [patch.object(lookup, "_LOSS_WEIGHT", 1)],
    "blending with votes": [patch.object(blending, "_VOTE_WEIGHT", 0)],
    "doubting surprises": _in_each((blending, lookup), "is_surprise", lambda *_: False),
    "keeping unlisted sentences": [
        patch.object(votes.Votes, "keep_unlisted_sentences", lambda _: None)
    ],
}
_WITHOUT_A_SAMPLE = {
    "a threshold for each page": [
        patch.object(favor, "_best_for_page", lambda *_: thresholds.KEEP)
    ],
}
WITHOUT = {"sites": _ON_ANY_PAGE | _WITH_A_SAMPLE, "single": _ON_ANY_PAGE | _WITHOUT_A_SAMPLE}


def scores(folder: Path) -> dict[str, dict[str, dict[str, float]]]:
    """By set, and by what was left out."""
    found = {}
    for name, entries in (
        ("sites", data.site_paths(folder)),
        ("single", data.single_pages(folder)),
    ):
        with get_context("spawn").Pool(data.PROCESSES) as pool:
            sites = pool.starmap(_scores, [(name, *entry) for entry in entries], 2)
        found[name] = {
            left_out: figures.means([page for site in sites for page in site[left_out]])
            for left_out in WITHOUT[name]
        }
    return found


def _scores(name: str, fold: int, entry: Path | corpus.Site) -> dict[str, list[Score]]:
    pages = (data.read_site(entry) if isinstance(entry, Path) else entry).pages

    @cache  # most corrections leave most pages as they are
    def score_of(number: int, markdown: str) -> Score:
        return score(markdown, *pages[number].labelled_words[:2])

    found = defaultdict(list)
    for left_out, patches in WITHOUT[name].items():
        with ExitStack() as stack:
            for change in (figures.out_of(fold), *patches):
                stack.enter_context(change)
            outputs, _ = ours(pages)
        found[left_out] = [score_of(*numbered) for numbered in enumerate(outputs)]
    return found
