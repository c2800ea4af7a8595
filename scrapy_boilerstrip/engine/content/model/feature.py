"""A feature, and a list of them, from which both a network's input and the model card come."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...limits import check_deadline
from ..arrays import Array

Subject = TypeVar("Subject")


class Feature(NamedTuple, Generic[Subject]):
    name: str
    meaning: str
    # Gives one value for all rows or one for each row; with variants, a column for each variant.
    measure: Callable[[Subject], ArrayLike]
    variants: Collection[str] = ()

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}: {variant}" for variant in self.variants] or [self.name]


class Features(Generic[Subject]):
    def __init__(self, groups: Mapping[str, Sequence[Feature[Subject]]]) -> None:
        self.groups = groups
        self.columns = [column for feature in self for column in feature.columns]

    def __iter__(self) -> Iterator[Feature[Subject]]:
        return (feature for group in self.groups.values() for feature in group)

    def matrix(self, subject: Subject, rows: int) -> Array:
        # Stored column by column, as it is filled.
        matrix = np.empty((rows, len(self.columns)), dtype=np.float32, order="F")
        start = 0
        for group in self.groups.values():
            check_deadline()
            for _, _, measure, variants in group:
                if variants:
                    matrix[:, start : start + len(variants)] = measure(subject)
                else:
                    matrix[:, start] = measure(subject)
                start += len(variants) or 1
        return matrix
