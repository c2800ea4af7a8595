"""`learn`: from pages to Removals."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from ..base.errors import BoilerstripError, PageError, TooFewPagesError
from ..base.options import LearnOptions, given_or_default
from ..base.profile import Profile
from ..base.removals import Removals, learned_mark
from ..engine.content.measures import Measures
from ..engine.content.menus import is_long_menu
from ..engine.display import open_page, show
from ..engine.limits import gc_paused, time_limit
from ..engine.page import Page
from ..engine.page.source import PageInput, PageOrPair, pairs, read
from .constants import with_constants
from .sample import Sample
from .selectors import SelectorFinder
from .snippets import snippets
from .votes import Votes


def learn(pages: Iterable[PageOrPair], options: LearnOptions | None = None) -> Removals:
    """Find a site's boilerplate, and the place of its content, from two or more of its pages."""
    return learn_skipping_bad_pages(pages, given_or_default(options, LearnOptions), _refuse)


def learn_skipping_bad_pages(
    pages: Iterable[PageOrPair],
    options: LearnOptions,
    on_bad_page: Callable[[int, BoilerstripError], None] | None = None,
) -> Removals:
    """Learn from the pages that can be read."""
    with ExitStack() as stack:
        parsed = []
        for position, (page, url) in enumerate(pairs(pages)):
            try:
                with gc_paused(), time_limit(options.timeout):
                    readable = stack.enter_context(closing(open_sample_page(page, url, options)))
                parsed.append(readable)
            except PageError as error:
                if on_bad_page is not None:
                    on_bad_page(position, error)
        if len(parsed) < 2:
            raise TooFewPagesError(f"learning needs at least two pages, and got {len(parsed)}")
        with gc_paused(), time_limit(options.timeout and options.timeout * len(parsed)):
            return _learn(parsed, options)


def open_sample_page(page: PageInput, url: str | None, options: LearnOptions) -> Page:
    parsed = open_page(read(page, url, options), options.max_depth, None, is_long_menu)
    show(parsed)
    return parsed


def _refuse(position: int, error: BoilerstripError) -> None:
    raise error.at(f"page {position}") from error


def _learn(pages: Sequence[Page], options: LearnOptions) -> Removals:
    sample = Sample([measures for measures in map(Measures, pages) if len(measures.blocks)])
    if sample.size < 2:
        return Removals()  # copies of one page say nothing about what recurs
    votes = Votes(sample)
    pages = [measures.page for measures in sample.pages]
    finder = SelectorFinder(votes, pages, options)
    to_remove, of_content = finder.to_remove(), finder.of_content()
    votes.keep_unlisted_sentences()
    profile = replace(sample.removals.profile or Profile(), slots=votes.records.tobytes())
    return replace(
        sample.removals,
        profile=with_constants(profile, pages, votes),
        css_selectors_to_remove=to_remove,
        html_to_remove=snippets(votes, options),
        content_selectors=of_content,
        learned_selectors=frozenset(map(learned_mark, (*to_remove, *of_content))),
    )
