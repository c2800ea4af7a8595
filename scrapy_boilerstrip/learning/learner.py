"""`learn`: from pages to Removals."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack

from ..collector import paused_collector
from ..content.visibility import drop_hidden
from ..deadline import time_limit
from ..errors import BoilerstripError, PageError, TooFewPagesError
from ..options import LearnOptions, given_or_default
from ..page.page import Page
from ..page.source import PageOrPair, pairs, read
from ..removals import Removals
from .evidence import Evidence
from .furniture import furniture_selectors
from .naming import Namer
from .places import content_selectors
from .sample import distinct_pages, recurring_regions, recurring_text
from .snippets import snippets


def learn(pages: Iterable[PageOrPair], options: LearnOptions | None = None) -> Removals:
    """Find a site's boilerplate, and the place of its content, from two or more of its pages."""
    return learn_around(pages, given_or_default(options, LearnOptions), _refuse)


def learn_around(
    pages: Iterable[PageOrPair],
    options: LearnOptions,
    on_bad_page: Callable[[int, BoilerstripError], None] | None = None,
) -> Removals:
    """Learn from the pages that can be read."""
    with ExitStack() as stack:
        parsed = []
        for position, (page, url) in enumerate(pairs(pages)):
            try:
                with paused_collector(), time_limit(options.timeout):
                    readable = stack.enter_context(
                        Page(read(page, url, options), options.max_depth)
                    )
                    drop_hidden(readable)
                parsed.append(readable)
            except PageError as error:
                if on_bad_page is not None:
                    on_bad_page(position, error)
        if len(parsed) < 2:
            raise TooFewPagesError(f"learning needs at least two pages, and got {len(parsed)}")
        with paused_collector(), time_limit(options.timeout and options.timeout * len(parsed)):
            return _learn(distinct_pages(parsed), options)


def _refuse(position: int, error: BoilerstripError) -> None:
    raise error.at(f"page {position}") from error


def _learn(pages: Sequence[Page], options: LearnOptions) -> Removals:
    if len(pages) < 2:
        return Removals()  # copies of one page say nothing about what recurs
    recurring = recurring_text(pages)
    sample = [Evidence(page, recurring) for page in pages]
    namer = Namer(pages)
    places = content_selectors(sample, namer)
    selectors = furniture_selectors(sample, namer, options)
    return Removals(
        css_selectors_to_remove=sorted(selectors),
        html_to_remove=snippets(sample, options),
        content_selectors=places,
        recurring_text=recurring | recurring_regions(sample),
        layouts=frozenset(name for each in sample for name in each.layout),
        learned_selectors=frozenset(proof.fingerprint(css) for css, proof in selectors.items()),
    )
