"""`learn`: from pages to Removals."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from ..content.visibility import drop_hidden
from ..deadline import time_limit
from ..errors import BoilerstripError, TooFewPagesError
from ..options import LearnOptions, given_or_default
from ..page.page import Page
from ..page.source import PageOrPair, pairs
from ..removals import Removals
from .evidence import Evidence
from .furniture import furniture_selectors
from .naming import Namer
from .places import content_selectors
from .sample import distinct_pages, recurring_text
from .snippets import snippets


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
    recurring = recurring_text(pages)
    sample = [Evidence(page, recurring) for page in pages]
    namer = Namer(pages)
    places = content_selectors(sample, namer)
    selectors = furniture_selectors(sample, namer, options)
    layouts = frozenset(name for each in sample for name in each.layout)
    learned = frozenset(proof.fingerprint(selector) for selector, proof in selectors.items())
    return Removals(
        sorted(selectors), snippets(sample, options), places, recurring, layouts, learned
    )
