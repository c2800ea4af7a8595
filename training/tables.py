"""The rows that a network is trained on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scrapy_boilerstrip.engine.content.model import CLASSES
from scrapy_boilerstrip.engine.content.model.pools import Pools


class Table(NamedTuple):
    """The rows of one page. They are trained on together, as they are pooled."""

    rows: np.ndarray
    targets: np.ndarray  # a probability for each of the `CLASSES`
    weights: np.ndarray
    source: str  # "site", "single", "passages" or "made"
    pools: Pools | None = None


Tables = dict[str, list[Table]]  # by network


def targets_of(content: np.ndarray, is_comment: np.ndarray | float = 0.0) -> np.ndarray:
    columns = {"boilerplate": 1 - content - is_comment, "content": content, "comment": is_comment}
    stacked = np.broadcast_arrays(*(columns[name] for name in CLASSES))
    return np.column_stack(stacked).astype(np.float16)


def joined(parts: Iterable[Tables]) -> Tables:
    found: Tables = {}
    for part in parts:
        for network, tables in part.items():
            found.setdefault(network, []).extend(tables)
    return found
