"""Makes the tables that each source of labels gives, and says what each source weighs."""

import random
from dataclasses import replace
from zlib import crc32

import numpy as np

from benchmarks.quality import corpus
from scrapy_boilerstrip import Removals
from scrapy_boilerstrip.engine.content.knowledge import SiteKnowledge

from .block_rows import block_table
from .made.sites import made_site
from .part_rows import field_table, picture_shares, picture_table
from .tables import Tables, joined
from .views import View, as_version_1, evidence_of, read_pages, views_of

_MOST_PAGES = 26
_WEIGHT_OF_VIEW = 270  # a real site has about fifteen times this
_WEIGHT_OF_PAGE = {"single": 380, "passages": 300}
_WEIGHT_OF_MADE_SITE = 130


def of_site(site: corpus.Site) -> Tables:
    site = replace(site, pages=site.pages[:_MOST_PAGES])
    pages = read_pages(site)
    shares = picture_shares(pages)
    views = views_of(site, pages, random.Random(site.name))
    return joined(
        _tables(view._replace(weight=view.weight * _WEIGHT_OF_VIEW), "site", site.name, shares)
        for view in views
    )


def of_single_page(site: corpus.Site) -> Tables:
    source = "passages" if site.pages[0].passages else "single"
    view = View(read_pages(site), Removals(), _WEIGHT_OF_PAGE[source])
    return _tables(view, source, site.name, {})


def of_made_site(seed: int) -> Tables:
    is_learned = seed % 3 > 0
    pages = read_pages(made_site(seed, is_learned=is_learned))
    size = random.Random(seed).choice([2, 3, 4, 6, 6, 10, 10])
    removals = evidence_of(pages[:size]) if is_learned else Removals()
    if seed % 20 == 1:
        removals = as_version_1(removals)
    # The first are in the sample, and the last is not.
    view = View(pages[:4] + pages[-1:], removals, _WEIGHT_OF_MADE_SITE, has_parts=True)
    return _tables(view, "made", str(seed), picture_shares(pages))


def _tables(view: View, source: str, seed: str, shares: dict[int, float]) -> Tables:
    site = SiteKnowledge(view.removals)
    rng = np.random.default_rng(crc32(f"{seed} {len(view.pages)}".encode()))
    weight = view.weight / max(len(view.pages), 1)
    found = {"block": [block_table(page, site, weight, source, rng) for page in view.pages]}
    if view.has_parts:
        found["picture"] = [
            picture_table(page, site, shares, weight, source) for page in view.pages
        ]
        found["field"] = [field_table(page, weight, source) for page in view.pages]
    return {network: list(filter(None, tables)) for network, tables in found.items()}
