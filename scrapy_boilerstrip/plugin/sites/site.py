"""What a crawl knows about one site."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from time import monotonic

from ...removals import Removals
from ...store.record import Record
from ...store.sync import Answer


@dataclass(eq=False)
class Site:
    name: str
    record: Record | None = None
    is_ready: bool = False  # its items need not wait: it is learned, or has a stored record
    is_sampling: bool = False  # for its first whole sample
    sampled_at: float = field(default_factory=monotonic)
    learning: Future[Removals] | None = None
    relearns: int = 0
    explained: int = 0
    # With a store:
    exchange: Future[Answer] | None = None
    exchanged_at: float = float("-inf")
    is_unsaved: bool = False
    former: Record | None = None  # one that pages did not fit; it may be of another template
    checks_left: int = 0  # pages that may be read to find out whether it was redesigned
    generation: int = 0  # of the next record, which must outrank a stale one

    @property
    def removals(self) -> Removals | None:
        return None if self.record is None else self.record.removals

    def size(self) -> int:
        """In bytes, roughly: a number in a set takes about a hundred."""
        removals = self.removals or Removals()
        texts = (*removals.css_selectors_to_remove, *removals.html_to_remove)
        numbers = len(removals.recurring_text) + len(removals.layouts) + len(texts)
        numbers += len(removals.profile.slots) // 100 if removals.profile else 0
        return 2000 + 100 * numbers + sum(len(text) + 60 for text in texts)
