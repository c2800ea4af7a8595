"""Small helpers for the arrays that describe a page."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


class Columns:
    """A table whose columns go by name."""

    def __init__(self, names: Iterable[str], table: Array) -> None:
        self.names = list(names)
        self.table = table

    def __getitem__(self, name: str) -> Array:
        return self.table[:, self.names.index(name)]

    def of(self, names: Iterable[str]) -> Array:
        return self.table.take(list(map(self.names.index, names)), axis=1)


def unpacked(bits: Sequence[int], names: Iterable[str]) -> Columns:
    """From numbers whose lowest bit stands for the first name."""
    names = list(names)
    octets = np.array(bits, dtype="<u8").view(np.uint8).reshape(-1, 8)
    return Columns(names, np.unpackbits(octets, axis=1, count=len(names), bitorder="little"))


def one_of(numbers: Sequence[int], names: Collection[str]) -> Columns:
    """From the number of one name for each row, or -1 for none."""
    return Columns(names, np.array(numbers, dtype=int)[:, None] == np.arange(len(names)))


def range_sums(values: Array, starts: Array, stops: Array) -> Array:
    running = np.zeros((len(values) + 1, *values.shape[1:]))
    values.cumsum(axis=0, out=running[1:])
    # On a table, `take` is several times quicker than an index.
    sums: Array = running.take(stops, axis=0) - running.take(starts, axis=0)
    return sums


def groups_of(keys: Array) -> Array:
    """Equal keys get one number, which is less than the number of keys."""
    return np.sort(keys).searchsorted(keys)


def repeats(keys: Array) -> Array:
    """How often each key occurs."""
    groups = groups_of(keys)
    return np.bincount(groups)[groups]


def is_repeat(keys: Array) -> Array:
    """Whether each key has occurred before."""
    order = keys.argsort(kind="stable")
    firsts = order[keys[order].searchsorted(keys)]
    found: Array = firsts != np.arange(len(keys))
    return found


def paired(first: Array, second: Array) -> Array:
    """One key from two numbers of up to 32 bits."""
    keys: Array = (first.astype(np.int64) << 32) + second
    return keys


def signed_log(values: Array) -> Array:
    scaled: Array = np.copysign(np.log1p(np.abs(values)), values)
    return scaled
