"""Fits a network, and gives its weights in the form that the package reads."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from scrapy_boilerstrip.engine.content.model import CLASSES
from scrapy_boilerstrip.engine.content.model.network import FURTHEST
from scrapy_boilerstrip.engine.content.model.pools import RUNS, Pools

from .tables import Table


class Recipe(NamedTuple):
    members: int  # each is trained apart, and their answers are averaged
    first: int  # the units of each layer
    shared: int
    second: int
    steps: int
    rows: int  # in a batch
    content_weight: float  # over 1, as losing content is worse than keeping boilerplate
    lasso: float  # a penalty on each feature's weights together, so that few features are used
    seed: int = 0


_FOR_PARTS = Recipe(
    members=2, first=32, shared=0, second=16, steps=1500, rows=1024, content_weight=6, lasso=4e-4
)
RECIPES = {
    "block": Recipe(
        members=6,
        first=96,
        shared=16,
        second=64,
        steps=4000,
        rows=2048,
        content_weight=1.05,
        lasso=3e-4,
    ),
    "picture": _FOR_PARTS,
    "field": _FOR_PARTS._replace(steps=800, rows=512, content_weight=3),
}
_LEARNING_RATE = 0.004
_WARM_UP = 100  # steps
_WEIGHT_DECAY = 0.1
# Each page is shown with this share of its features at their means, so that none is relied on.
# Made-up pages teach by a single cue, such as a name, so they lose fewer.
_DROPOUT, _MADE_DROPOUT = 0.3, 0.05
_AVERAGING = 0.998  # the weights are a moving average, which evens out the noise of training
_LEAST_SPREAD = 0.1
_ROWS_FOR_A_PAGE = 50  # added to its rows, for the cost of showing a page


class Batch(NamedTuple):
    rows: np.ndarray
    page: np.ndarray  # of each row, as a row of `masks`
    masks: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    pools: Pools | None


def fit(name: str, tables: Sequence[Table], recipe: Recipe) -> dict[str, np.ndarray]:
    tables = [t for t in tables if len(t.rows) <= recipe.rows // 2 and t.weights.any()]
    spaced = np.concatenate([table.rows[::5] for table in tables[::3]]).astype(np.float32)
    mean, spread = spaced.mean(axis=0), spaced.std(axis=0) + _LEAST_SPREAD
    optimiser = _optimiser(recipe)
    step = jax.jit(partial(_step, optimiser, recipe, mean, spread))
    members = []
    for member in range(recipe.members):
        rng = np.random.default_rng(recipe.seed + member)
        layers = average = _random_layers(recipe, len(mean), rng)
        state = optimiser.init(layers)
        for number, batch in enumerate(_batches(tables, recipe, rng)):
            inertia = min(_AVERAGING, number / (number + 9))
            layers, state, average = step(layers, state, average, inertia, batch)
        members.append(average)
    stacked = {key: np.stack([member[key] for member in members]) for key in members[0]}
    found = {key: array.astype(np.float16) for key, array in stacked.items()}
    return {f"{name}.{k}": array for k, array in (found | {"mean": mean, "spread": spread}).items()}


def _optimiser(recipe: Recipe) -> optax.GradientTransformation:
    rate = optax.warmup_cosine_decay_schedule(
        0, _LEARNING_RATE, _WARM_UP, recipe.steps, _LEARNING_RATE / 10
    )
    return optax.chain(optax.clip_by_global_norm(1), optax.adamw(rate, weight_decay=_WEIGHT_DECAY))


def _random_layers(recipe: Recipe, features: int, rng: np.random.Generator) -> dict:
    context = recipe.shared * (len(RUNS) + 1)
    shapes = {
        "first": (features, recipe.first),
        "second": (recipe.first + context, recipe.second),
        "last": (recipe.second, len(CLASSES)),
    }
    if recipe.shared:
        shapes["shared"] = (recipe.first, recipe.shared)
    layers = {}
    for name, (inputs, outputs) in shapes.items():
        layers[f"{name}.matrix"] = jnp.array(rng.normal(0, inputs**-0.5, (inputs, outputs)))
        layers[f"{name}.bias"] = jnp.zeros(outputs)
    return layers


def _step(optimiser, recipe: Recipe, mean, spread, layers, state, average, inertia, batch: Batch):
    inputs = jnp.clip((batch.rows - mean) / spread, -FURTHEST, FURTHEST) * batch.masks[batch.page]
    by_class = jnp.array([recipe.content_weight if c == "content" else 1 for c in CLASSES])

    def loss(layers: dict):
        logs = jax.nn.log_softmax(_scores(layers, inputs, batch.pools))
        errors = -(logs * batch.targets * by_class).sum(axis=1)
        norms = jnp.sqrt((layers["first.matrix"] ** 2).sum(axis=1) + 1e-8)
        return errors @ batch.weights + recipe.lasso * norms.sum()

    updates, state = optimiser.update(jax.grad(loss)(layers), state, layers)
    layers = optax.apply_updates(layers, updates)
    return layers, state, optax.incremental_update(layers, average, 1 - inertia)


def _scores(layers: dict, inputs, pools: Pools | None):
    def layer(name: str, values):
        return values @ layers[f"{name}.matrix"] + layers[f"{name}.bias"]

    hidden = jax.nn.relu(layer("first", inputs))
    if pools is not None:
        hidden = jnp.hstack((hidden, _context(jax.nn.relu(layer("shared", hidden)), pools)))
    return layer("last", jax.nn.relu(layer("second", hidden)))


def _context(shared, pools: Pools):
    def pooled(values):
        running = jnp.pad(jnp.cumsum(values, axis=0), ((1, 0), (0, 0)))
        of_slot = jax.ops.segment_sum(values, pools.slots, len(values))[pools.slots]
        return jnp.hstack((running[pools.stops] - running[pools.starts], of_slot[:, None]))

    weights = pools.weights[:, None]
    means = pooled(shared * weights) / jnp.maximum(pooled(weights), 1)
    return means.reshape(len(shared), -1)


def _batches(tables: Sequence[Table], recipe: Recipe, rng: np.random.Generator) -> Iterator[Batch]:
    """Heavy pages and short ones are drawn more often, and then weigh less."""
    sizes = np.array([len(table.rows) for table in tables])
    weights = np.array([table.weights.sum() for table in tables])
    chances = weights / np.sqrt(sizes + _ROWS_FOR_A_PAGE)
    chances /= chances.sum()
    pages_in_batch = recipe.rows / (chances @ sizes)
    factors = 1 / (chances * weights.sum() * pages_in_batch)
    most_pages = round(2 * pages_in_batch)
    for drawn in rng.choice(len(tables), (recipe.steps, most_pages), p=chances):
        taken = drawn[sizes[drawn].cumsum() < recipe.rows]
        yield _batch([tables[n] for n in taken], factors[taken], recipe.rows, most_pages, rng)


def _batch(
    tables: list[Table], factors: np.ndarray, rows: int, pages: int, rng: np.random.Generator
) -> Batch:
    """All batches have one shape, as JAX compiles a step for each shape."""
    sizes = [len(table.rows) for table in tables]
    page = np.repeat(np.arange(len(tables)), sizes)

    def padded(array: np.ndarray) -> np.ndarray:
        return np.concatenate((array, np.zeros((rows - len(array), *array.shape[1:]), array.dtype)))

    dropout = np.zeros((pages, 1), np.float32)
    dropout[: len(tables), 0] = [_MADE_DROPOUT if t.source == "made" else _DROPOUT for t in tables]
    masks = (rng.random((pages, tables[0].rows.shape[1]), np.float32) >= dropout) / (1 - dropout)
    pools = None
    if tables[0].pools is not None:
        offsets = (np.cumsum(sizes) - sizes)[page]
        starts, stops, slots, weights = map(
            np.concatenate, zip(*(t.pools for t in tables), strict=True)
        )
        moved = (starts + offsets[:, None], stops + offsets[:, None], slots + offsets, weights)
        pools = Pools(*map(padded, moved))
    return Batch(
        rows=padded(np.concatenate([table.rows for table in tables])),
        page=padded(page),
        masks=masks,
        targets=padded(np.concatenate([table.targets for table in tables])),
        weights=padded(np.concatenate([table.weights for table in tables]) * factors[page]),
        pools=pools,
    )
