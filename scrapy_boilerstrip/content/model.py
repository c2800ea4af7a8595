"""The trained model: a few small networks whose answers are averaged."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from .boxes import Array
from .evidence import Evidence
from .features import features

BOILERPLATE, CONTENT, COMMENT = range(3)
# Features are cut off at this many standard deviations, so that an odd page gets no wild answer.
FURTHEST = 6
# OpenBLAS spreads a product over threads from this many multiplications. Smaller ones stay on
# the calling thread, and so do not compete with the crawl or its workers.
_SINGLE_THREADED = 2**18


class Model:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}

    def probabilities(self, evidence: Evidence) -> Array:
        """For each block, those of `BOILERPLATE`, `CONTENT` and `COMMENT`."""
        if not len(evidence.page.blocks):
            return np.zeros((0, 3))
        return np.concatenate([self.predict(rows) for rows in features(evidence)])

    def predict(self, rows: Array) -> Array:
        weights = self._weights
        _, width, units = weights["layer0"].shape
        step = max((_SINGLE_THREADED - 1) // (width * units), 1)
        values = np.zeros((-(-len(rows) // step) * step, width), dtype=np.float32)
        scaled = (rows - weights["mean"]) / weights["spread"]
        np.clip(scaled, -FURTHEST, FURTHEST, values[: len(rows)])
        values = values.reshape(1, -1, step, width)  # by network, step, row and feature
        for layer in range(sum(name.startswith("layer") for name in weights)):
            inputs = np.maximum(values, 0) if layer else values
            values = inputs @ weights[f"layer{layer}"][:, None]
            values += weights[f"bias{layer}"][:, None, None]
        scores = values.mean(axis=0).reshape(-1, 3)[: len(rows)]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares: Array = odds / odds.sum(axis=1, keepdims=True)
        return shares


@cache
def shipped_model() -> Model:
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return Model(np.load(file, allow_pickle=False))


def probabilities(evidence: Evidence) -> Array:
    return shipped_model().probabilities(evidence)
