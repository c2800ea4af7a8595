"""`learn`: from pages to Removals."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from ..content.choice import from_evidence
from ..content.headline import find_headline
from ..content.roots import best_root
from ..content.hints import drop_hinted
from ..content.visibility import drop_hidden
from ..content.weights import weigh
from ..deadline import time_limit
from ..errors import BoilerstripError, TooFewPagesError
from ..options import LearnOptions, given_or_default
from ..page.page import Page
from ..page.source import PageOrPair, pairs
from ..removals import Removals
from .evidence import Evidence
from .furniture import FurnitureFinder
from .naming import Namer
from .places import content_selectors
from .sample import count_text, distinct_pages, recurring_text


def learn(pages: Iterable[PageOrPair], options: LearnOptions | None = None) -> Removals:
    """Find a site's boilerplate, and the place of its content, from two or more of its pages."""
    options = given_or_default(options, LearnOptions)
    with ExitStack() as stack:
        parsed = []
        for position, (page, url) in enumerate(pairs(pages)):
            try:
                with time_limit(options.timeout):
                    parsed.append(stack.enter_context(Page(page, url, options)))
                    drop_hidden(parsed[-1])
            except BoilerstripError as error:
                raise error.at(f"page {position}") from error
        if len(parsed) < 2:
            raise TooFewPagesError(f"learning needs at least two pages, and got {len(parsed)}")
        return _learn(distinct_pages(parsed), options)


def _learn(pages: Sequence[Page], options: LearnOptions) -> Removals:
    if len(pages) < 2:
        return Removals()
    counts = count_text(pages)
    recurring = recurring_text(pages, counts)
    sample = []
    for page in pages:
        boxes = weigh(page, recurring)
        document = page.document
        if document.prose < 0.25 * (document.size - document.recurring):
            boxes = weigh(page, recurring, is_listing=True)
        sample.append(
            Evidence(page, boxes, find_headline(page, boxes, recurring), best_root(boxes))
        )
    namer = Namer(pages)
    places = content_selectors(sample, namer)
    selectors = FurnitureFinder(sample, namer, counts, options).selectors()
    return Removals(selectors, (), places, recurring)
