"""Makes the tables of a page's pictures and fields. Labels stand in for the blocks' verdicts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from benchmarks.quality.corpus import CONTENT, DROP, OPTIONAL
from scrapy_boilerstrip.engine.content.arrays import Columns, is_repeat
from scrapy_boilerstrip.engine.content.fields import Fields
from scrapy_boilerstrip.engine.content.knowledge import SiteKnowledge
from scrapy_boilerstrip.engine.content.model.fields import FIELD_FEATURES
from scrapy_boilerstrip.engine.content.model.pictures import PICTURE_FEATURES
from scrapy_boilerstrip.engine.content.pictures import Pictures, picture_keys

from .block_labels import Labelled
from .tables import Table, targets_of

_USUAL = 0.4  # a picture on this share of a site's pages is the site's
_MOST = 0.6  # on this share it is an icon or a placeholder, unless kept text leads to it
_RARE = 0.15
_GUESSED = 0.4  # the weight of a target that the labels do not give
_WEIGHT_OF_USUAL = 3  # one such mistake is on every page
_SMALLEST_WIDTH = 100
_NEAR = 6  # in blocks


def picture_shares(pages: Sequence[Labelled]) -> dict[int, float]:
    """For each picture of a site, the share of the other pages that show it."""
    keys = (set(picture_keys(page.measures.page).tolist()) for page in pages)
    counts = Counter(key for own in keys for key in own)
    return {key: (count - 1) / max(len(pages) - 1, 1) for key, count in counts.items()}


def picture_table(
    page: Labelled, site: SiteKnowledge, shares: dict[int, float], weight: float, source: str
) -> Table | None:
    pictures = Pictures(page.measures, site, page.is_content)
    if not pictures.nodes:
        return None
    rows = PICTURE_FEATURES.matrix(pictures, len(pictures.nodes))
    labels = np.array([page.labels[node] for node in pictures.nodes])
    share = np.array([shares.get(key, 0) for key in pictures.keys.tolist()])
    is_main = (share < _RARE) & _may_be_main(pictures, rows) & (source == "site")
    is_wanted = (labels == CONTENT) & ((share < _MOST) | _follows_kept_text(rows))
    is_wanted |= ((labels == OPTIONAL) & (share < _USUAL)) | is_main
    is_guessed = (is_wanted != (labels == CONTENT)) | (labels == OPTIONAL)
    weights = np.where(is_guessed, _GUESSED, 1.0)
    weights[~is_wanted & (share >= _USUAL)] *= _WEIGHT_OF_USUAL
    # A score is a mean over pages, so each of a page's many pictures counts less.
    weights /= np.sqrt(np.where(is_wanted, is_wanted.sum(), (~is_wanted).sum()))
    return Table(rows.astype(np.float16), targets_of(1.0 * is_wanted), weight * weights, source)


def _follows_kept_text(rows: np.ndarray) -> np.ndarray:
    columns = Columns(PICTURE_FEATURES.columns, rows > 0)
    return ~(columns["kept before: none"] | columns["gap: before"])


def _may_be_main(pictures: Pictures, rows: np.ndarray) -> np.ndarray:
    """The labels were made for text, and often leave out a gallery or a lead picture.

    Such a picture is large, stands before the content's end, and leads to no other page.
    """
    columns = Columns(PICTURE_FEATURES.columns, rows > 0)
    stays_here = columns["links to: picture"] | columns["links to: script"]
    stays_here |= columns["links to: fragment"] | ~columns["links to: any"]
    widths = np.array([node.number("width", _SMALLEST_WIDTH, 4) for node in pictures.nodes])
    kept = pictures.own_is_kept.nonzero()[0]
    is_near = (pictures.next_block > kept[0] - _NEAR) & (pictures.next_block <= kept[-1])
    is_person = columns["file: portrait"] | columns["named: author"] | columns["named: profile"]
    is_plain = (widths >= _SMALLEST_WIDTH) & ~(is_person | columns["file: drawing"])
    return stays_here & is_plain & (is_near | columns["for sharing"]) & ~is_repeat(pictures.keys)


def field_table(page: Labelled, weight: float, source: str) -> Table | None:
    """Blocks that are wrongly kept have controls too, so those inside the content are shown."""
    is_inside = [page.labels[block] == DROP for block in page.measures.block_nodes]
    fields = Fields(page.measures, page.is_content | is_inside)
    if not fields.groups:
        return None
    labels = np.array([page.labels[node] for node in fields.first])
    weights = np.where(labels == OPTIONAL, 0.0, np.sqrt(fields.count))
    rows = FIELD_FEATURES.matrix(fields, len(labels)).astype(np.float16)
    weights /= np.sqrt(max(weights.sum(), 1))
    return Table(rows, targets_of(1.0 * (labels == CONTENT)), weight * weights, source)
