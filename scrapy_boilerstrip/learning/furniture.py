"""Learns selectors for what stands on a site's pages but is not their content."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from ..page.tree import HEADINGS, Node
from .evidence import Evidence
from .naming import Namer

if TYPE_CHECKING:
    from ..options import LearnOptions

_STABLE = 0.6
_PARTS_OF_TEXT = HEADINGS | frozenset(
    "pre li dt dd dl tr th td tbody thead caption summary figcaption".split()
)


class FurnitureFinder:
    def __init__(
        self, sample: Sequence[Evidence], namer: Namer, counts: Counter[int], options: LearnOptions
    ) -> None:
        self._sample = sample
        self._namer = namer
        self._counts = counts
        self._options = options
        self._judged: dict[str, bool] = {}
        self.covered: set[Node] = set()

    def selectors(self) -> list[str]:
        found: list[str] = []
        for each in self._sample:
            skip_to = -1
            for box in each.boxes:
                if box.index <= skip_to or not box.size:
                    continue
                if box not in self.covered and self._is_furniture(box, each):
                    selector = next(filter(self._holds, self._namer.selectors(box)), None)
                    if selector is not None:
                        found.append(selector)
                        self.covered.update(n for e in self._sample for n in e.matches(selector))
                if box in self.covered:
                    skip_to = box.end
        return sorted(set(found))

    def _is_furniture(self, box: Node, each: Evidence) -> bool:
        if box.contains(each.root) or (each.headline and box.contains(each.headline)):
            return False
        is_stable = box.recurring >= _STABLE * box.size
        if not each.root.contains(box):
            return is_stable or box.score < 0
        if box.tag in _PARTS_OF_TEXT:
            return False
        return (
            is_stable
            and box.links * 3 > box.size
            or box.teasers > 0.6 * box.size
            and box.size < each.root.prose
        )

    def _holds(self, selector: str) -> bool:
        if selector not in self._judged:
            self._judged[selector] = self._judge(selector)
        return self._judged[selector]

    def _judge(self, selector: str) -> bool:
        options = self._options
        ratios = []
        for each in self._sample:
            matches = each.matches(selector)
            if not matches:
                continue
            if len(matches) > options.max_selector_matches_per_page:
                return False
            stable = 0
            for node in matches:
                if self._is_furniture(node, each):
                    stable += 1
                elif node.contains(each.root) or (each.headline and node.contains(each.headline)):
                    return False
                elif each.root.contains(node) and node.prose > 0.1 * each.root.prose:
                    return False
            ratios.append(stable / len(matches))
            if ratios[-1] < options.min_selector_per_page_stable_ratio:
                return False
        return len(ratios) > 1 and fmean(ratios) >= options.min_selector_average_stable_ratio
