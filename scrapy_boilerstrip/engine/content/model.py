"""The trained model: a small neural network."""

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
# OpenBLAS spreads a product over threads from 2**18 multiplications. Products of this many rows
# and columns stay on the calling thread, and so do not compete with the crawl or its workers.
_ROWS, _COLUMNS = 12, 32


class Model:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._mean, self._scale = weights["mean"], 1 / weights["spread"]
        self._layers = [
            (_in_strips(weights[f"layer{n}"]), weights[f"bias{n}"].astype(np.float32))
            for n in range(sum(name.startswith("layer") for name in weights))
        ]

    def probabilities(self, evidence: Evidence) -> Array:
        """For each block, those of `BOILERPLATE`, `CONTENT` and `COMMENT`."""
        if not len(evidence.page.blocks):
            return np.zeros((0, 3))
        return np.concatenate([self.predict(rows) for rows in features(evidence)])

    def predict(self, rows: Array) -> Array:
        values = np.empty((-(-len(rows) // _ROWS) * _ROWS, rows.shape[1]), dtype=np.float32)
        values[len(rows) :] = 0
        np.subtract(rows, self._mean, values[: len(rows)])
        values *= self._scale
        np.clip(values, -FURTHEST, FURTHEST, values)
        for number, (strips, bias) in enumerate(self._layers):
            inputs = np.maximum(values, 0) if number else values
            products = inputs.reshape(1, -1, _ROWS, inputs.shape[1]) @ strips[:, None]
            values = products.transpose(1, 2, 0, 3).reshape(len(inputs), -1) + bias
        odds = np.exp(values - values.max(axis=1, keepdims=True))[: len(rows)]
        shares: Array = odds / odds.sum(axis=1, keepdims=True)
        return shares


def _in_strips(matrix: Array) -> Array:
    return np.stack(np.hsplit(matrix.astype(np.float32), -(-matrix.shape[1] // _COLUMNS)))


@cache
def shipped_model() -> Model:
    with files(__package__).joinpath("weights.npz").open("rb") as file:
        return Model(np.load(file, allow_pickle=False))


def probabilities(evidence: Evidence) -> Array:
    return shipped_model().probabilities(evidence)
