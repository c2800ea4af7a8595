"""Fits the network, and gives its weights in the form that the package reads."""

import numpy as np
from sklearn.neural_network import MLPClassifier

from scrapy_boilerstrip.engine.content.model import FURTHEST

from .examples import Table

UNITS = (160, 48)
EPOCHS = 16
PENALTY = 1.0
# Each row is shown with this share of its features at their means, so that none is relied on.
# That also makes the verdicts depend less on which pages a sample happens to have.
DROPOUT = 0.5
_CHUNK = 20_480


def fit(table: Table) -> dict[str, np.ndarray]:
    """The weights are the mean over the second half of training, which evens out its noise."""
    spaced = table.rows[::7].astype(np.float32)
    mean, spread = spaced.mean(axis=0), spaced.std(axis=0) + 0.1
    scaled = table.rows  # in place, as the table is large
    for rows in np.array_split(scaled, len(scaled) // _CHUNK + 1):
        rows[:] = np.clip((rows.astype(np.float32) - mean) / spread, -FURTHEST, FURTHEST)
    rng, snapshots = np.random.default_rng(0), []
    settings = {"alpha": PENALTY, "batch_size": 1024, "learning_rate_init": 0.003, "shuffle": False}
    network = MLPClassifier(UNITS, random_state=0, **settings)
    masks = ((rng.random((2 * _CHUNK, len(mean))) >= DROPOUT) / (1 - DROPOUT)).astype(np.float32)
    for _ in range(EPOCHS):
        for chunk in np.array_split(rng.permutation(len(scaled)), len(scaled) // _CHUNK + 1):
            shown = scaled[chunk] * masks[rng.integers(_CHUNK) :][: len(chunk)]
            # Made-up pages teach by a single cue, such as a name, so most are shown whole.
            is_whole = table.is_made[chunk] & (rng.random(len(chunk)) < 0.7)
            shown[is_whole] = scaled[chunk[is_whole]]
            weights = table.weights[chunk].astype(np.float32)
            network.partial_fit(shown, table.classes[chunk], weights, classes=[0, 1, 2])
            snapshots.append([array.copy() for array in (*network.coefs_, *network.intercepts_)])
    later = zip(*snapshots[len(snapshots) // 2 :], strict=True)
    means = (np.mean(layer, axis=0).astype(np.float16) for layer in later)
    names = [f"{kind}{n}" for kind in ("layer", "bias") for n in range(len(UNITS) + 1)]
    return {"mean": mean, "spread": spread, **dict(zip(names, means, strict=True))}
