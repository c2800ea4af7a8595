"""Makes the training table: each site is shown with several kinds of sample, and with none."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from benchmarks.quality import corpus
from scrapy_boilerstrip import Removals
from scrapy_boilerstrip.engine.content.evidence import Evidence
from scrapy_boilerstrip.engine.content.features import features
from scrapy_boilerstrip.engine.content.knowledge import SiteKnowledge
from scrapy_boilerstrip.engine.content.model import BOILERPLATE, CONTENT
from scrapy_boilerstrip.learning.sample import Sample

from .block_labels import OPTIONAL_WEIGHT, Labelled, labelled, thinned
from .made_sites import made_site

_MOST_PAGES = 26
# What one site weighs, in rows of the table; a single page and a made-up site weigh less.
_ROWS_PER_SITE = 4000
_ROWS_PER_SINGLE_PAGE = 170
_ROWS_PER_MADE_SITE = 150


class Table(NamedTuple):
    rows: np.ndarray
    classes: np.ndarray
    weights: np.ndarray
    is_made: np.ndarray


def joined(tables: Sequence[Table]) -> Table | None:
    present = [table for table in tables if table]
    return Table(*map(np.concatenate, zip(*present, strict=True))) if present else None


def of_site(site: corpus.Site) -> Table | None:
    views = list(_views(site, random.Random(site.name)))
    total = sum(weight for *_, weight in views)
    return joined(
        [
            _rows(pages, removals, _ROWS_PER_SITE * weight / total, f"{site.name} {number}")
            for number, (pages, removals, weight) in enumerate(views)
        ]
    )


def of_single_page(site: corpus.Site) -> Table | None:
    return _rows(_read(site), Removals(), _ROWS_PER_SINGLE_PAGE, site.name)


def of_made_site(seed: int) -> Table | None:
    is_learned = seed % 3 > 0
    pages = _read(made_site(seed, is_learned=is_learned))
    size = random.Random(seed).choice([2, 3, 4, 6, 6, 10, 10])
    removals = _evidence(pages[:size]) if is_learned else Removals()
    if seed % 20 == 1:
        removals = _as_version_1(removals)
    table = _rows(pages, removals, _ROWS_PER_MADE_SITE, str(seed))
    return table and table._replace(is_made=~table.is_made)


def _views(
    site: corpus.Site, rng: random.Random
) -> Iterator[tuple[list[Labelled], Removals, float]]:
    """Pages, the evidence to show them with, and the weight of that view."""
    site = replace(site, pages=site.pages[:_MOST_PAGES])
    pages = _read(site)

    def some(count: int) -> list[Labelled]:
        return rng.sample(pages, min(count, len(pages)))

    yield pages, _evidence(pages[:10]), 3
    yield some(12), _evidence(some(10)), 2
    yield some(6), _evidence(some(rng.randint(2, 5))), 0.7
    # The pages with the most links are indexes, and those with the fewest are articles.
    by_links = sorted(pages, key=_content_link_share, reverse=rng.random() < 0.7)
    yield some(8), _evidence(by_links[: max(len(pages) // 4, 2)]), 0.7
    yield some(8), Removals(), 1.2
    yield some(3), _as_version_1(_evidence(some(10))), 0.3
    thin = [found for page in pages[-16:] if (found := thinned(page, rng, site.name))]
    yield thin, _evidence(thin[:10]), 2
    hidden = _read(corpus.disguised(replace(site, pages=site.pages[-12:])))
    yield hidden, _evidence(hidden[:10]), 2
    versions = _read(corpus.versioned(site))
    yield versions[::2], _evidence(versions), 1


def _read(site: corpus.Site) -> list[Labelled]:
    return [found for page in site.pages if (found := labelled(page, site.kind))]


def _evidence(sample: Sequence[Labelled]) -> Removals:
    return Sample([page.measures for page in sample]).removals


def _as_version_1(removals: Removals) -> Removals:
    return Removals(recurring_text=removals.recurring_text)


def _content_link_share(page: Labelled) -> float:
    is_content, measures = page.classes == CONTENT, page.measures
    return measures.own_links[is_content].sum() / (measures.own_length[is_content].sum() + 1)


def _rows(pages: Sequence[Labelled], removals: Removals, budget: float, seed: str) -> Table | None:
    """A block weighs by its size beside its page's content, as it does in a score."""
    rng, site, tables = np.random.default_rng(crc32(seed.encode())), SiteKnowledge(removals), []
    for page in pages:
        sizes = page.measures.own_length
        content = sizes[(page.classes == CONTENT) & (page.certainty == 1)].sum() + 150
        weights = np.minimum(sizes / content, 0.25) ** 0.7 * page.certainty
        # A page with a huge menu must not outweigh the others.
        weights *= budget / len(pages) / max(weights.sum(), 1) ** 0.7 / 4**0.3
        chances = np.minimum(weights, 1)
        taken = rng.random(len(weights)) < chances
        evidence = Evidence(page.measures, site)
        rows = np.concatenate(list(features(evidence)))[taken]
        is_label = (page.certainty == OPTIONAL_WEIGHT) & evidence.own_recurs
        classes = np.where(is_label & ~page.measures.own_is_heading, BOILERPLATE, page.classes)
        weights = np.minimum(weights[taken] / chances[taken], 6)
        tables.append(
            Table(rows.astype(np.float16), classes[taken], weights, np.zeros(len(rows), bool))
        )
    return joined(tables)
