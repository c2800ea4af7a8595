"""Measures whether the selectors that `explain` offers for one page mend the site's others."""

from dataclasses import replace

import parsel

from benchmarks.quality import corpus
from benchmarks.quality.metric import Score, rendered_words, score, text_runs, words
from benchmarks.quality.tools import SAMPLE
from scrapy_boilerstrip import ConvertOptions, convert, learn
from scrapy_boilerstrip.engine.content.knowledge import knowledge_of
from scrapy_boilerstrip.engine.conversion import convert_page
from scrapy_boilerstrip.output.report.drawing import Drawing

_MOST_SELECTORS = 3  # that a person would copy
_MOST_TRIED = 12
_LEAST_GAIN = 0.005  # of F1


def before_and_after(pages: list[corpus.Page]) -> list[tuple[Score, Score]]:
    """For the other pages of its template, once a site's first unclean page has been mended."""
    options = ConvertOptions(removals=learn([page.html for page in pages[:SAMPLE]]))
    wrong = next((page for page in pages if not _score(page, options).clean), None)
    if wrong is None:
        return []
    mended = _mended(wrong, options)
    others = [page for page in pages if page is not wrong and page.template == wrong.template]
    return [(_score(page, options), _score(page, mended)) for page in others]


def _mended(page: corpus.Page, options: ConvertOptions) -> ConvertOptions:
    """The labels stand in for a person, who takes the selectors that help this page the most."""
    offers = _likeliest_offers(page, options)
    reached = _score(page, options)
    gains = {offer: _score(page, _with(options, *offer)).f1 - reached.f1 for offer in offers}
    helpful = sorted((o for o in offers if gains[o] >= _LEAST_GAIN), key=lambda o: -gains[o])
    taken = 0
    for offer in helpful:
        tried = _with(options, *offer)
        if (found := _score(page, tried)).f1 >= reached.f1 + _LEAST_GAIN:
            options, reached, taken = tried, found, taken + 1
        if reached.clean or taken == _MOST_SELECTORS:
            break
    return options


def _likeliest_offers(page: corpus.Page, options: ConvertOptions) -> list[tuple[str, bool]]:
    """Those whose text is mostly on the wrong side. To try all would take hours."""
    wanted, optional, _ = page.labelled_words
    found = rendered_words(convert(page.html, options, url=page.url).content)
    noise, lost = found - wanted - optional, wanted - found
    document = parsel.Selector(text=page.html, type="html")

    def promise(offer: tuple[str, bool]) -> float:
        selector, is_kept = offer
        runs = (run for match in document.css(selector) for _, run in text_runs(match.root, {}))
        own = words("".join(runs))
        wrong = (own & (noise if is_kept else lost)).total()
        return wrong * wrong / max(own.total(), 1)

    return sorted(_offers(page, options), key=promise, reverse=True)[:_MOST_TRIED]


def _offers(page: corpus.Page, options: ConvertOptions) -> list[tuple[str, bool]]:
    """Each selector of the report, with whether its text is kept now."""
    drawing = Drawing(knowledge_of(options.removals))
    convert_page(page.html, page.url, options, inspect=drawing.draw)
    offers = [(region.selector, region.is_kept) for region in drawing.regions]
    return offers + [(selector, part.is_kept) for selector, part in drawing.parts.items()]


def _with(options: ConvertOptions, selector: str, is_kept: bool) -> ConvertOptions:
    name = "css_selectors_to_remove" if is_kept else "css_selectors_to_keep"
    return replace(options, **{name: [*getattr(options, name), selector]})


def _score(page: corpus.Page, options: ConvertOptions) -> Score:
    return score(convert(page.html, options, url=page.url).content, *page.labelled_words[:2])
