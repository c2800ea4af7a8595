"""Runs a network. `training/network.py` has the same steps in a form that can be trained.

A network may have several *members* of one shape, which were trained apart. Arrays have a first
axis for them, and their answers are averaged.
"""

from collections.abc import Mapping

import numpy as np

from ...limits import check_deadline
from ..arrays import Array
from .pools import Pools

# Features are cut off at this many standard deviations, so that an odd page gets no wild answer.
FURTHEST = 6
# OpenBLAS spreads a larger product than this over threads, which would compete with the crawl.
_MOST_MULTIPLICATIONS = 2**18
_BATCH = 1000  # blocks that are pooled at once, so that a huge page needs no huge array


class Layer:
    def __init__(self, weights: Mapping[str, Array], name: str, members: int | None) -> None:
        self._matrix = weights[f"{name}.matrix"][:members].astype(np.float32)
        self._bias = weights[f"{name}.bias"][:members].astype(np.float32)[:, None]
        self._members, inputs, self._units = self._matrix.shape
        self._rows = _MOST_MULTIPLICATIONS // (inputs * self._units)

    def __call__(self, inputs: Array) -> Array:
        count = inputs.shape[-2]
        outputs = np.empty((self._members, count, self._units), dtype=np.float32)
        for start in range(0, count, self._rows):
            rows = slice(start, start + self._rows)
            np.matmul(inputs[..., rows, :], self._matrix, out=outputs[:, rows])
        outputs += self._bias
        return outputs


class Network:
    def __init__(self, weights: Mapping[str, Array], name: str, members: int | None = None) -> None:
        """Only so many of its `members` are asked, if a number is given."""
        self.mean = weights[f"{name}.mean"]
        self._scale = 1 / weights[f"{name}.spread"]
        self._first = Layer(weights, f"{name}.first", members)
        self._second = Layer(weights, f"{name}.second", members)
        self._last = Layer(weights, f"{name}.last", members)
        has_pools = f"{name}.shared.matrix" in weights
        self._shared = Layer(weights, f"{name}.shared", members) if has_pools else None

    def probabilities(self, matrix: Array, pools: Pools | None = None) -> Array:
        """This overwrites the matrix, which on a huge page is too large to copy."""
        matrix -= self.mean
        matrix *= self._scale
        hidden = _rectified(self._first(matrix.clip(-FURTHEST, FURTHEST, out=matrix)))
        if not (self._shared and pools):
            return self._answers(hidden)
        context = _Context(_rectified(self._shared(hidden)), pools)
        answers = []
        for start in range(0, len(matrix), _BATCH):
            check_deadline()
            rows = slice(start, start + _BATCH)
            answers.append(self._answers(np.concatenate((hidden[:, rows], context.of(rows)), -1)))
        return np.concatenate(answers)

    def _answers(self, hidden: Array) -> Array:
        scores = self._last(_rectified(self._second(hidden)))
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares: Array = (odds / odds.sum(axis=-1, keepdims=True)).mean(axis=0)
        return shares


class _Context:
    """The weighted means of the blocks' shared values over each of their pools."""

    def __init__(self, shared: Array, pools: Pools) -> None:
        count = len(pools.weights)
        # The blocks come twice: in the page's order, and then sorted, so that a slot is a run too.
        by_slot = pools.slots.argsort()
        order = np.concatenate((np.arange(count), by_slot))
        slots = pools.slots[by_slot]
        self._starts = np.column_stack((pools.starts, count + slots.searchsorted(pools.slots)))
        ends = count + slots.searchsorted(pools.slots, "right")
        self._stops = np.column_stack((pools.stops, ends))
        weights = pools.weights[order]
        self._weights = np.concatenate(([0], weights.cumsum()))
        members, _, units = shared.shape
        self._sums = np.zeros((members, 2 * count + 1, units))
        np.cumsum(shared.take(order, axis=1) * weights[:, None], axis=1, out=self._sums[:, 1:])

    def of(self, rows: slice) -> Array:
        starts, stops = self._starts[rows], self._stops[rows]
        sums = self._sums.take(stops, axis=1)
        sums -= self._sums.take(starts, axis=1)
        means = sums.astype(np.float32)
        weights = np.maximum(self._weights[stops] - self._weights[starts], 1)
        means /= weights.astype(np.float32)[..., None]
        return means.reshape(len(means), len(starts), -1)


def _rectified(values: Array) -> Array:
    return np.maximum(values, 0, out=values)
