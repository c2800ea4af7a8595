"""Shows each site in the ways that the model will meet one: with various samples, and with none."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

from benchmarks.quality import corpus
from scrapy_boilerstrip import Removals
from scrapy_boilerstrip.engine.content.evidence import Evidence
from scrapy_boilerstrip.engine.content.knowledge import SiteKnowledge
from scrapy_boilerstrip.engine.page import Node, Verdict
from scrapy_boilerstrip.learning.sample import Sample

from .block_labels import Labelled, labelled

_LEFT_OUT = Verdict("training", "it is left out")
_LONG_SENTENCE = 80  # in characters
_FEW_LINKS = 0.15


class View(NamedTuple):
    pages: list[Labelled]
    removals: Removals
    weight: float
    has_parts: bool = False  # whether pictures and fields are trained on it too


def views_of(site: corpus.Site, pages: list[Labelled], rng: random.Random) -> Iterator[View]:
    """Each must be used before the next is asked for, as some drop nodes for a while."""

    def some(count: int) -> list[Labelled]:
        return rng.sample(pages, min(count, len(pages)))

    first_ten = evidence_of(pages[:10])
    yield View(pages, first_ten, 3)
    yield View(some(12), evidence_of(some(10)), 2, has_parts=True)
    yield View(some(6), evidence_of(some(rng.randint(2, 5))), 0.7)
    # The pages with the most links are indexes, and those with the fewest are articles.
    by_links = sorted(pages, key=_content_link_share, reverse=rng.random() < 0.7)
    yield View(some(8), evidence_of(by_links[: max(len(pages) // 4, 2)]), 0.7)
    yield View(some(12), Removals(), 2, has_parts=True)
    yield View(some(3), as_version_1(first_ten), 0.3, has_parts=True)
    skips = _skipper(pages[:10], first_ten, rng)
    with _without(some(14), skips) as read:
        yield View(read, first_ten, 2, has_parts=True)
    with _without(pages[-16:], lambda page: _cuts(page, rng, site.name)) as thin:
        yield View(thin, evidence_of(thin[:10]), 2)
    hidden = read_pages(corpus.disguised(replace(site, pages=site.pages[-12:])))
    yield View(hidden, evidence_of(hidden[:10]), 2, has_parts=True)
    versions = read_pages(corpus.versioned(site))
    yield View(versions[::2], evidence_of(versions), 1)


def read_pages(site: corpus.Site) -> list[Labelled]:
    return [found for page in site.pages if (found := labelled(page, site.kind))]


def evidence_of(sample: Sequence[Labelled]) -> Removals:
    return Sample([page.measures for page in sample]).removals


def as_version_1(removals: Removals) -> Removals:
    return Removals(recurring_text=removals.recurring_text)


def _content_link_share(page: Labelled) -> float:
    measures, is_content = page.measures, page.is_content
    return measures.own_links[is_content].sum() / (measures.own_length[is_content].sum() + 1)


@contextmanager
def _without(
    pages: list[Labelled], choose: Callable[[Labelled], list[Node]]
) -> Iterator[list[Labelled]]:
    boxes = [box for page in pages for box in choose(page)]
    for box in boxes:
        box.dropped = _LEFT_OUT
    left = [page.measured_again() for page in pages]
    yield [page for page in left if len(page.content)]
    for box in boxes:
        box.dropped = None


def _skipper(
    sample: list[Labelled], removals: Removals, rng: random.Random
) -> Callable[[Labelled], list[Node]]:
    """Chooses about the regions that `convert` would not read, once it has learned the site."""
    site, wanted = SiteKnowledge(removals), set()
    for page in sample:
        has_content = page.measures.totals(page.is_content) > 0
        wanted.update(Evidence(page.measures, site).slots[has_content].tolist())
    skipped = {key for key in sorted(site.slots.keys() - wanted) if rng.random() < 0.7}

    def choose(page: Labelled) -> list[Node]:
        measures = page.measures
        site.assign_slots(measures.nodes)
        is_worth = (measures.stop - measures.rows > 3) | (measures.link_share > 0.5)
        has_content = measures.totals(page.is_content) > 0
        is_widest = ~has_content & has_content[measures.parent]
        return [box for box in measures.nodes_where(is_worth & is_widest) if box.slot in skipped]

    return choose


def _cuts(page: Labelled, rng: random.Random, salt: str) -> list[Node]:
    """Leave a short text, and about half of the site's boilerplate regions."""
    measures, is_content = page.measures, page.is_content
    is_prose = is_content & (measures.own_length - measures.own_links > _LONG_SENTENCE)
    is_text = _content_link_share(page) < _FEW_LINKS
    is_cut = is_content & (is_prose.cumsum() > rng.randint(1, 3)) & is_text
    is_kept = measures.totals(is_content & ~is_cut) > 0
    is_widest = ~is_kept & is_kept[measures.parent]
    has_cut = measures.totals(is_cut) > 0
    others = measures.nodes_where(is_widest & ~has_cut)
    half = [box for box in others if crc32(f"{salt} {box.tag} {box.classes}".encode()) % 2]
    return measures.nodes_where(is_widest & has_cut) + half
