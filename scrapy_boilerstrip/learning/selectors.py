"""Names the regions that the pages voted on with CSS selectors, for people to read and edit."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ..base.options import LearnOptions
from ..base.removals import fingerprint
from ..engine.content.arrays import Array
from ..engine.content.flow import FLOW
from ..engine.content.thresholds import KEEP
from ..engine.limits import check_deadline
from ..engine.page import Node, Page
from .naming import Namer
from .votes import Ballot, Votes

# The share of a match's text that must recur for it to be stable: a footer may hold a date.
_STABLE = 0.6
_MOST_BOXES = 0.8


class _Verdicts:
    """What the vote means for each box of one sample page."""

    def __init__(self, page: Page, ballot: Ballot) -> None:
        evidence, boxes = ballot.evidence, ballot.evidence.measures
        self.page, self.ballot, self.boxes = page, ballot, boxes
        self.row_of = {box: row for row, box in enumerate(boxes.nodes)}
        self.kept = boxes.totals(ballot.chances >= KEEP)
        self.is_stable = (evidence.recurring_share >= _STABLE) | (boxes.markup.links["any"] > 0)

    def slot_rows(self) -> Array:
        """An inline element around blocks has its parent's slot, and does not count."""
        rows = self.ballot.rows
        return rows.compress(rows != rows[self.boxes.parent])

    def matches(self, selector: str) -> list[int]:
        return [self.row_of[node] for node in self.page.select(selector) if node in self.row_of]


class SelectorFinder:
    def __init__(self, votes: Votes, pages: Sequence[Page], options: LearnOptions) -> None:
        self._records, self._options = votes.records, options
        self._sample = list(map(_Verdicts, pages, votes.ballots))
        self._namer = Namer([each.boxes.nodes for each in self._sample])
        self._covered: dict[str, Counter[int]] = {}
        self._boxes = Counter(row for each in self._sample for row in each.slot_rows().tolist())

    def to_remove(self) -> list[str]:
        """Each is also noted in the record of its slot."""
        records, found, done = self._records, set(), set()
        for each in self._sample:
            rows = each.ballot.rows
            is_dropped = (rows >= 0) & (records["kept"][rows] == 0)
            for row in (is_dropped & ~is_dropped[each.boxes.parent]).nonzero()[0].tolist():
                if rows[row] not in done:
                    done.add(rows[row])
                    if selector := self._selector_for(each.boxes.nodes[row], int(rows[row])):
                        records["selector"][rows[row]] = fingerprint(selector)
                        found.add(selector)
        return sorted(found)

    def of_content(self) -> list[str]:
        """The boxes around all content of two pages or more, the most common first."""
        counts: Counter[str] = Counter()
        for each in self._sample:
            around = (
                each.boxes.nodes[row] for row in (each.kept == each.kept[0]).nonzero()[0][::-1]
            )
            named = (s for box in around if box.tag not in FLOW for s in self._namer.selectors(box))
            if each.kept[0] and (
                css := next((s for s in named if len(each.matches(s)) == 1), None)
            ):
                counts[css] += 1
        return sorted((css for css in counts if counts[css] > 1), key=lambda s: (-counts[s], s))

    def _selector_for(self, box: Node, slot_row: int) -> str | None:
        """The first that matches most boxes of the slot, and no content."""
        for selector in self._namer.selectors(box):
            if selector not in self._covered:
                check_deadline()
                self._covered[selector] = self._slots_matched(selector)
            if self._covered[selector][slot_row] >= _MOST_BOXES * self._boxes[slot_row]:
                return selector
        return None

    def _slots_matched(self, selector: str) -> Counter[int]:
        """Empty if the selector takes content, or is outside the limits of the options."""
        options, ratios = self._options, []
        found: Counter[int] = Counter()
        for each in self._sample:
            rows = each.matches(selector)
            takes_content = each.kept[rows].any() or each.ballot.pictures[rows].any()
            if takes_content or len(rows) > options.max_selector_matches_per_page:
                return Counter()
            if rows:
                ratios.append(float(each.is_stable[rows].mean()))
                found.update(each.ballot.rows[rows].tolist())
        is_stable = (
            len(ratios) > 1
            and min(ratios) >= options.min_selector_per_page_stable_ratio
            and fmean(ratios) >= options.min_selector_average_stable_ratio
        )
        return found if is_stable else Counter()
