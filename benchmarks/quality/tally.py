"""Means over pages, as rows of a table."""

from dataclasses import dataclass, field
from statistics import fmean

from .metric import Score


@dataclass
class Tally:
    scores: list[Score] = field(default_factory=list)
    seconds: float = 0.0

    def mean(self, figure: str) -> float:
        return fmean(getattr(page, figure) for page in self.scores)

    def row(self, label: str) -> str:
        return (
            f"{label:<34}{len(self.scores):>6}{self.mean('f1'):>7.3f}"
            f"{self.mean('precision'):>7.3f}{self.mean('recall'):>7.3f}"
            f"{self.mean('clean'):>8.1%}{self.mean('whole'):>8.1%}{self.mean('damaged'):>9.1%}"
            f"{self.seconds / len(self.scores) * 1000:>9.1f}"
        )


HEADER = f"{'':<34} pages     F1      P      R   clean   whole  damaged  ms/page"
