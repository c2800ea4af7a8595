"""The trained model: one small network for blocks, one for pictures and one for fields."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from ..arrays import Array, Columns
from ..evidence import Evidence
from ..fields import Fields
from ..pictures import Pictures
from .blocks import BLOCK_FEATURES
from .fields import FIELD_FEATURES
from .network import Network
from .outline import Outline
from .pictures import PICTURE_FEATURES
from .pools import pools_of

WEIGHTS = files(__package__) / "weights.npz"
CLASSES = ("boilerplate", "content", "comment")
FEATURES = {"block": BLOCK_FEATURES, "picture": PICTURE_FEATURES, "field": FIELD_FEATURES}
# Of the network for blocks. A sample gets all, as its verdicts hold for the whole site.
_QUICK_MEMBERS = 3


def networks_in(weights: Mapping[str, Array]) -> dict[str, Network]:
    whole = {name: Network(weights, name) for name in FEATURES}
    return whole | {"quick block": Network(weights, "block", _QUICK_MEMBERS)}


@cache
def shipped_networks() -> dict[str, Network]:
    with WEIGHTS.open("rb") as file:
        return networks_in(np.load(file, allow_pickle=False))


def judge_blocks(evidence: Evidence, *, is_sample: bool = False) -> Columns:
    """For each block, the probability of each of the `CLASSES`."""
    count = len(evidence.measures.blocks)
    if not count:
        return Columns(CLASSES, np.zeros((0, len(CLASSES))))
    outline = Outline(evidence)
    matrix = BLOCK_FEATURES.matrix(outline, count)
    network = shipped_networks()["block" if is_sample else "quick block"]
    return Columns(CLASSES, network.probabilities(matrix, pools_of(outline)))


def picture_chances(pictures: Pictures) -> Array:
    if not pictures.nodes:
        return np.zeros(0)
    return _chances("picture", PICTURE_FEATURES.matrix(pictures, len(pictures.nodes)))


def field_chances(fields: Fields) -> Array:
    if not fields.groups:
        return np.zeros(0)
    return _chances("field", FIELD_FEATURES.matrix(fields, len(fields.groups)))


def _chances(network: str, matrix: Array) -> Array:
    return Columns(CLASSES, shipped_networks()[network].probabilities(matrix))["content"]
