"""Tells which features moved the verdict on some blocks, for `explain`."""

import numpy as np

from ..arrays import Array
from ..evidence import Evidence
from . import CLASSES, shipped_networks
from .blocks import BLOCK_FEATURES
from .outline import Outline
from .pools import pools_of

# The network runs once for each feature, which would take too long on a larger page.
MOST_BLOCKS = 1000
_LEAST_PUSH = 0.25  # in log-odds
_MOST_CITED = 3
_TINY = 1e-6


class Influence:
    """A feature's push is how far the answer falls when the feature is set to its usual value."""

    def __init__(self, evidence: Evidence) -> None:
        outline, self._network = Outline(evidence), shipped_networks()["quick block"]
        self._pools, self._lengths = pools_of(outline), evidence.measures.own_length
        matrix = BLOCK_FEATURES.matrix(outline, len(self._lengths))
        self._excess = matrix - self._network.mean
        self._pushes = np.empty_like(matrix)
        scores = self._scores(matrix.copy())
        for column, mean in enumerate(self._network.mean):
            without = matrix.copy()
            without[:, column] = mean
            self._pushes[:, column] = scores - self._scores(without)

    def cited(self, blocks: slice, *, is_kept: bool) -> list[str]:
        """The features that spoke most for the verdict, such as `high "named: footer"`."""
        weights = self._lengths[blocks] / self._lengths[blocks].sum()
        pushes = weights @ self._pushes[blocks] * (1 if is_kept else -1)
        is_high = weights @ self._excess[blocks] > 0
        return [
            f'{"high" if is_high[column] else "low"} "{BLOCK_FEATURES.columns[column]}"'
            for column in np.argsort(-pushes)[:_MOST_CITED].tolist()
            if pushes[column] >= _LEAST_PUSH
        ]

    def _scores(self, matrix: Array) -> Array:
        chances = self._network.probabilities(matrix, self._pools)[:, CLASSES.index("content")]
        scores: Array = np.log((chances + _TINY) / (1 - chances + _TINY))
        return scores
