"""Trains the shipped weights, and those of each fold."""

from multiprocessing import get_context
from pathlib import Path

import numpy as np

from . import data, examples, figures, network
from .probe import feature_probe

MADE_SITES = 1800
WEIGHTS = Path(__file__).parent.parent / "scrapy_boilerstrip/engine/content" / "weights.npz"
# Each table with its fold. Forked processes share this without copying it.
_tables: list[tuple[int | None, examples.Table | None]] = []


def _of_site(path: Path) -> examples.Table | None:
    return examples.of_site(data.read_site(path))


def _fit(left_out: int) -> dict[str, np.ndarray]:
    return network.fit(examples.joined([table for fold, table in _tables if fold != left_out]))


def train(folder: Path) -> None:
    sources = (
        (examples.of_made_site, [(None, seed) for seed in range(MADE_SITES)]),
        (_of_site, data.site_paths(folder)),
        (examples.of_single_page, data.single_pages(folder)),
    )
    with get_context("spawn").Pool(data.PROCESSES) as pool:
        for make, entries in sources:
            tables = pool.map(make, [entry for _, entry in entries], 2)
            _tables.extend(zip((fold for fold, _ in entries), tables, strict=True))
    print(f"{sum(len(table.rows) for _, table in _tables if table):,} blocks", flush=True)
    with get_context("fork").Pool(data.PROCESSES) as pool:
        *by_fold, shipped = pool.map(_fit, range(data.FOLDS + 1), 1)
    _tables.clear()
    np.savez_compressed(WEIGHTS, probe=feature_probe(), **shipped)
    figures.FOLD_WEIGHTS.mkdir(parents=True, exist_ok=True)
    for fold, weights in enumerate(by_fold):
        np.savez(figures.FOLD_WEIGHTS / f"{fold}.npz", **weights)
