"""Makes the table of a page's blocks."""

import numpy as np

from scrapy_boilerstrip.engine.content.evidence import Evidence
from scrapy_boilerstrip.engine.content.knowledge import SiteKnowledge
from scrapy_boilerstrip.engine.content.measures import Measures
from scrapy_boilerstrip.engine.content.model.blocks import BLOCK_FEATURES
from scrapy_boilerstrip.engine.content.model.outline import Outline
from scrapy_boilerstrip.engine.content.model.pools import Pools, pools_of

from .block_labels import MARGINAL, OPTIONAL_WEIGHT, Labelled
from .tables import Table, targets_of

_SHORTEST_CONTENT = 150  # in characters; added so that no page's blocks weigh without bound
_SHORTEST_MADE = 60
_HEAVIEST = 0.25  # a block's share of the content beyond which it weighs no more
_DAMPING = 0.7
_USUAL_SUM = 4  # of a page's damped weights
_MOST_TWINS = 8
# Of content, and of teasers. A wrong vote loses the one, or lets in the other, on every page.
_WEIGHT_ON_LEARNED_SITES = 1.9
_WEIGHT_OF_CAPTIONS = 3  # or the kept text around them would draw them far above their target
_WEIGHT_OF_COMMENTS = 3  # few sites have them


def block_table(
    page: Labelled, site: SiteKnowledge, weight: float, source: str, rng: np.random.Generator
) -> Table:
    evidence = Evidence(page.measures, site)
    outline = Outline(evidence)
    rows = BLOCK_FEATURES.matrix(outline, len(page.content))
    # An optional line that recurs is one of the site's labels, unless it is a poster's name.
    markup = page.measures.markup
    is_name = (markup.links["person"][page.measures.blocks] > 0) & page.measures.own_is_link
    is_label = (page.certainty == OPTIONAL_WEIGHT) & evidence.own_recurs & (source == "site")
    is_label &= ~(markup.own_is_heading | is_name)
    targets = targets_of(page.content * ~is_label, page.is_comment)
    shares = _equal_weights(page) if source == "passages" else _weights_by_size(page, source)
    if source == "site" and site.has_evidence:
        is_costly = (page.content == 1) | page.measures.cards.own_in_teaser
        shares = shares * np.where(is_costly, _WEIGHT_ON_LEARNED_SITES, 1)
    shares = shares * np.where(page.is_comment, _WEIGHT_OF_COMMENTS, 1)
    if source == "made":
        shares = shares * np.where(page.content == MARGINAL, _WEIGHT_OF_CAPTIONS, 1)
    stands_for = _spaced(page.measures, rng)
    if source == "passages":  # few of their blocks have a label, so none of those is left out
        stands_for[page.certainty == 1] = 1
    taken = stands_for.nonzero()[0]
    pools = _of_taken(pools_of(outline), stands_for)
    weights = (weight * shares * stands_for)[taken].astype(np.float32)
    return Table(rows[taken].astype(np.float16), targets[taken], weights, source, pools)


def _weights_by_size(page: Labelled, source: str) -> np.ndarray:
    """A block weighs by its size beside its page's content, as it does in a score."""
    sizes = page.measures.own_length
    content = sizes[page.is_content & (page.certainty == 1)].sum() + _SHORTEST_CONTENT
    if source == "made":  # the short parts of their texts are what they are made for
        is_marked = np.array([page.labels[block] for block in page.measures.block_nodes]) > 0
        is_stray = is_marked & ~page.is_content & ~page.is_comment & ~page.measures.own_is_link
        sizes = np.maximum(sizes, _SHORTEST_MADE * (page.is_content + 2 * is_stray))
    weights = np.minimum(sizes / content, _HEAVIEST) ** _DAMPING * page.certainty
    # A page with a huge menu must not outweigh the others.
    return weights / max(weights.sum(), 1) ** _DAMPING / _USUAL_SUM ** (1 - _DAMPING)


def _equal_weights(page: Labelled) -> np.ndarray:
    weights = np.where(
        page.certainty == 1, 1.0, page.certainty / max((page.certainty % 1).sum(), 1)
    )
    return weights / weights.sum()


def _spaced(measures: Measures, rng: np.random.Generator) -> np.ndarray:
    """Of many twins only a few are trained on. For each block, how many it stands for, or 0."""
    chances = np.minimum(_MOST_TWINS / measures.cards.twins, 1)
    is_first = measures.rows <= measures.parent + 1
    is_last = measures.stop == measures.stop[measures.parent]
    chances[is_first | is_last] = 1
    stands_for = (rng.random(len(chances)) < chances) / chances
    return measures.inherited(stands_for, np.multiply)[measures.blocks]


def _of_taken(pools: Pools, stands_for: np.ndarray) -> Pools:
    taken = stands_for.nonzero()[0]
    starts, stops = taken.searchsorted(pools.starts[taken]), taken.searchsorted(pools.stops[taken])
    # Where all of a run's blocks are left out, the next twin stands in.
    is_emptied = (starts == stops) & (pools.starts < pools.stops)[taken]
    stops = np.minimum(stops + is_emptied, len(taken))
    slots = np.unique(pools.slots[taken], return_inverse=True)[1]
    weights = (pools.weights * stands_for)[taken]
    return Pools(*(a.astype(np.int16) for a in (starts, stops, slots)), weights.astype(np.float32))
