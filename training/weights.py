"""Trains the shipped weights, and those of each fold."""

from multiprocessing import get_context
from pathlib import Path

import numpy as np

from . import data, examples, figures, network
from .probe import feature_probe
from .tables import Tables, joined

MADE_SITES = 4000
# Each source's tables with its fold. Forked processes share this without copying it.
tables_by_fold: list[tuple[int | None, Tables]] = []


def _of_site(path: Path) -> Tables:
    return examples.of_site(data.read_site(path))


def make_tables(folder: Path) -> None:
    sources = (
        (examples.of_made_site, [(None, seed) for seed in range(MADE_SITES)]),
        (_of_site, data.site_paths(folder)),
        (examples.of_single_page, data.single_pages(folder) + data.passage_pages(folder)),
    )
    with get_context("spawn").Pool(data.PROCESSES) as pool:
        for make, entries in sources:
            made = pool.map(make, [entry for _, entry in entries], 2)
            tables_by_fold.extend(zip((fold for fold, _ in entries), made, strict=True))


def fit(left_out: int) -> dict[str, np.ndarray]:
    by_network = joined(tables for fold, tables in tables_by_fold if fold != left_out)
    weights = {}
    for name, tables in by_network.items():
        weights |= network.fit(name, tables, network.RECIPES[name])
    return weights


def train() -> None:
    with get_context("fork").Pool(data.PROCESSES) as pool:
        *by_fold, shipped = pool.map(fit, range(data.FOLDS + 1), 1)
    np.savez_compressed(figures.WEIGHTS, probe=feature_probe(), **shipped)
    figures.FOLD_WEIGHTS.mkdir(parents=True, exist_ok=True)
    for fold, weights in enumerate(by_fold):
        np.savez(figures.FOLD_WEIGHTS / f"{fold}.npz", **weights)
