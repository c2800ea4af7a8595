"""Fits the networks, and gives their weights in the form that the package reads."""

import numpy as np
from sklearn.neural_network import MLPClassifier

from scrapy_boilerstrip.content.model import FURTHEST

from .examples import Table

NETWORKS = 3
UNITS = (64, 32)
EPOCHS = 4
PENALTY = 0.1
# Each row is shown with this share of its features at their means, so that none is relied on.
DROPOUT = 0.15
_CHUNK = 20_480


def fit(table: Table) -> dict[str, np.ndarray]:
    """The weights are the mean over the second half of training, which evens out its noise."""
    spaced = table.rows[::7].astype(np.float32)
    mean, spread = spaced.mean(axis=0), spaced.std(axis=0) + 0.1
    rng, snapshots = np.random.default_rng(0), []
    settings = {"alpha": PENALTY, "batch_size": 512, "learning_rate_init": 0.002, "shuffle": False}
    networks = [MLPClassifier(UNITS, random_state=n, **settings) for n in range(NETWORKS)]
    masks = ((rng.random((2 * _CHUNK, len(mean))) >= DROPOUT) / (1 - DROPOUT)).astype(np.float32)
    for _ in range(EPOCHS):
        order = rng.permutation(len(table.rows))
        for chunk in np.array_split(order, -(-len(order) // _CHUNK)):
            rows = (table.rows[chunk].astype(np.float32) - mean) / spread
            np.clip(rows, -FURTHEST, FURTHEST, rows)
            weights = table.weights[chunk].astype(np.float32)
            for network in networks:
                shown = rows * masks[rng.integers(_CHUNK) :][: len(chunk)]
                network.partial_fit(shown, table.classes[chunk], weights, classes=[0, 1, 2])
            layers = zip(*((*n.coefs_, *n.intercepts_) for n in networks), strict=True)
            snapshots.append([np.stack(layer) for layer in layers])
    later = zip(*snapshots[len(snapshots) // 2 :], strict=True)
    means = (np.mean(layer, axis=0).astype(np.float16) for layer in later)
    names = [f"{kind}{n}" for kind in ("layer", "bias") for n in range(len(UNITS) + 1)]
    return {"mean": mean, "spread": spread, **dict(zip(names, means, strict=True))}
