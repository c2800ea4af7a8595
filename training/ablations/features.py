"""Trains each network without each group of its features, and measures its loss on unseen sites.

The loss is that of training. It is far steadier than F1, which one site's verdict can move.
"""

from collections import Counter
from multiprocessing import get_context

import numpy as np

from scrapy_boilerstrip.engine.content.model import FEATURES
from scrapy_boilerstrip.engine.content.model.network import Network

from .. import data, network
from ..tables import Table
from ..weights import tables_by_fold

NOTHING, OTHER_SEED = "nothing", "nothing, with another seed"
POOLS, MADE_SITES = "the pools", "the made-up sites"
_HALVES = (0, 1)  # of the folds, by their parity
_MEMBERS = 3  # with one, a new seed moves the loss more than most groups do
_LEAST_CHANCE = 0.01  # so that a wrong label costs no more than this allows


def losses() -> dict[str, dict[str, dict[str, float]]]:
    """By network, by what was left out, and by the source of the labels."""
    found: dict[str, dict[str, dict[str, float]]] = {name: {} for name in FEATURES}
    with get_context("fork").Pool(data.PROCESSES) as pool:
        for name, features in FEATURES.items():
            others = (POOLS, MADE_SITES) if name == "block" else ()
            for left_out in (NOTHING, OTHER_SEED, *features.groups, *others):
                halves = pool.starmap(_losses, [(name, left_out, half) for half in _HALVES])
                sums = sum(halves, Counter())
                found[name][left_out] = {source: round(sums[source], 1) for source in sorted(sums)}
                print(name, left_out, found[name][left_out], flush=True)
    return found


def _losses(name: str, left_out: str, half: int) -> Counter[str]:
    seen, unseen = [], []
    for fold, tables in tables_by_fold:
        if fold is not None or left_out != MADE_SITES:
            is_unseen = fold is not None and fold % len(_HALVES) == half
            (unseen if is_unseen else seen).extend(tables.get(name, ()))
    seed = _MEMBERS if left_out == OTHER_SEED else 0
    recipe = network.RECIPES[name]._replace(members=_MEMBERS, seed=seed)
    if left_out == POOLS:
        recipe = recipe._replace(shared=0)
    trained = Network(network.fit(name, _without(name, left_out, seen), recipe), name)
    sums: Counter[str] = Counter()
    for table in _without(name, left_out, unseen):
        chances = trained.probabilities(table.rows.astype(np.float32), table.pools)
        errors = -(table.targets * np.log(np.maximum(chances, _LEAST_CHANCE))).sum(axis=1)
        sums[table.source] += float(errors @ table.weights)
    return sums


def _without(name: str, left_out: str, tables: list[Table]) -> list[Table]:
    if left_out == POOLS:
        return [table._replace(pools=None) for table in tables]
    features = FEATURES[name]
    blank = [column for feature in features.groups.get(left_out, ()) for column in feature.columns]
    is_shown = ~np.isin(features.columns, blank)
    return [table._replace(rows=table.rows * is_shown) for table in tables] if blank else tables
