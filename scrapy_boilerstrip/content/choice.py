"""Chooses a page's content: by the user's selectors, by a scorer, or from the evidence."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..notices import Notice
from ..page.page import Page
from ..page.tree import Node, Verdict
from ..removals import Removals
from .headline import find_headline, with_headline
from .hints import drop_hinted
from .learned import drop_learned, learned_root
from .requested import drop_requested, requested_content
from .roots import best_root
from .visibility import drop_hidden
from .weights import weigh

if TYPE_CHECKING:
    from ..options import ConvertOptions

_NOTHING_LEARNED = Removals()


@dataclass
class Choice:
    roots: list[Node]
    verdict: Verdict
    notices: list[Notice] = field(default_factory=list)
    fits: bool = True


def choose(page: Page, options: ConvertOptions, scorer=None) -> Choice:
    drop_requested(page, options)
    drop_hidden(page)
    return from_evidence(page, options.removals or _NOTHING_LEARNED)


def from_evidence(page: Page, removals: Removals) -> Choice:
    recurring = removals.recurring_text
    boxes = weigh(page, recurring)
    headline = find_headline(page, boxes, recurring)
    best = best_root(boxes)
    found = learned_root(page, removals, boxes, best)
    drop_learned(page, removals, boxes, best)
    drop_hinted(page, boxes, headline, found[1][0] if found else None)
    boxes = weigh(page, recurring)
    if found:
        roots, verdict = found[1], Verdict("learned content", f"it matches {found[0]}")
    else:
        document = page.document
        if document.prose < 0.25 * (document.size - document.recurring):
            boxes = weigh(page, recurring, is_listing=True)
        roots, verdict = [best_root(boxes)], Verdict("best score", "it holds the page's own prose")
    if headline not in boxes:
        headline = None
    return Choice(with_headline(roots, headline, boxes), verdict)
