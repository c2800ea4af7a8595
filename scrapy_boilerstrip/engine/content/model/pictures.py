"""What the network for pictures sees of each. Retrain after any change."""

from typing import TypeAlias

import numpy as np
from numpy import log1p

from ..arrays import Array, is_repeat, repeats
from ..boxes import DOCUMENT
from ..markup import targets_of
from ..phrases import Phrases
from ..pictures import Pictures, file_in, picture_key
from ..vocabulary import FILES
from .feature import Feature, Features

_F: TypeAlias = Feature[Pictures]

_NAMES = (
    "menu header emblem footer sidebar widget overlay share advert related byline author "
    "profile comment article summary product card slider figure"
).split()
_TARGETS = ("any", "absolute", "home", "script", "fragment", "social", "person", "picture")
_SIDES = ("before", "after")
_FILES = Phrases(FILES)
_LONGEST_NUMBER = 4  # digits of a width
_TITLE_START = 12  # in characters


def _gaps(p: Pictures) -> Array:
    """The dropped text between it and the kept block on either side, or the page's edge."""
    is_kept, count = p.own_is_kept, len(p.own_is_kept)
    bounds = np.concatenate(([-1], is_kept.nonzero()[0], [count]))
    after = bounds.searchsorted(p.next_block)
    running = np.concatenate(([0], p.measures.own_length.cumsum()))
    here = running[p.next_block]
    return log1p([here - running[bounds[after - 1] + 1], running[bounds[after]] - here]).T


def _kept_before(p: Pictures) -> Array:
    running = np.concatenate(([0], (p.measures.own_length * p.own_is_kept).cumsum()))
    share = running[p.next_block] / running[-1]
    return np.transpose((share, share == 0, share == 1))


def _steps_above_content(p: Pictures) -> Array:
    around_all = (p.kept == p.kept[DOCUMENT]).nonzero()[0]
    steps: Array = len(around_all) - around_all.searchsorted(p.holder, "right")
    return log1p(steps)


def _pictures_in_branch(p: Pictures) -> Array:
    return log1p(repeats(np.array([(w.branch or p.nodes[0]).index for w in p.wrappings])))


def _targets(p: Pictures) -> Array:
    links = [wrapping.link for wrapping in p.wrappings]
    is_linked = np.array([link is not None for link in links])
    targets = targets_of([link or node for link, node in zip(links, p.nodes, strict=True)])
    found: Array = targets.of(_TARGETS) * is_linked[:, None]
    return found


def _is_for_sharing(p: Pictures) -> Array:
    address = p.measures.page.meta.get("og:image", "")
    found: Array = p.keys == picture_key(file_in(address))
    return found


def _names_title(p: Pictures) -> list[bool]:
    title = (p.measures.page.title or "").lower()
    starts = (node.attrs.get("alt", "")[:_TITLE_START].lower() for node in p.nodes)
    return [bool(start) and title.startswith(start) for start in starts]


# fmt: off
PICTURE_FEATURES = Features({
    "The picture": [
        _F("width", "Its declared width, or 0",
          lambda p: log1p([node.number("width", 0, _LONGEST_NUMBER) for node in p.nodes])),
        _F("alt", "The length of its alternative text",
          lambda p: log1p([len(node.attrs.get("alt", "")) for node in p.nodes])),
        _F("alt is title", "That text begins as the page's title does", _names_title),
        _F("file", "Words in its file's name", lambda p: _FILES.occurrences(p.files).table, FILES),
        _F("for sharing", "It is the page's Open Graph image", _is_for_sharing),
        _F("copies", "How often the page shows it", lambda p: log1p(repeats(p.keys))),
        _F("shown before", "The page has shown it already", lambda p: is_repeat(p.keys)),
        _F("learned", "There is a sample of the site", lambda p: p.site.has_evidence),
        _F("recurs", "The share of the sample that shows it", lambda p: p.site.shares_of(p.keys)),
    ],
    "Its wrapping": [
        _F("named", "Words in its names, and in those around it up to its holder: the nearest box "
          "with kept text", lambda p: p.names.of(_NAMES), _NAMES),
        _F("links to", "Where a link around it leads", _targets, _TARGETS),
        _F("depth", "The steps up to its holder", lambda p: log1p([w.depth for w in p.wrappings])),
        _F("pictures beside", "The pictures that hang from its holder by the same child",
          _pictures_in_branch),
        _F("dropped text", "The text of a dropped box around it",
          lambda p: log1p(p.measures.size[p.text_box]) * (p.text_box != p.holder)),
        _F("dropped links", "That box's share of links",
          lambda p: p.measures.link_share[p.text_box] * (p.text_box != p.holder)),
    ],
    "Its place": [
        _F("holder's content", "Its holder's share of the kept text",
          lambda p: p.kept[p.holder] / p.kept[DOCUMENT]),
        _F("holder kept", "The share of its holder's text that is kept",
          lambda p: p.kept[p.holder] / p.measures.size[p.holder]),
        _F("holder's blocks", "The blocks in its holder",
          lambda p: log1p(p.measures.block_count[p.holder])),
        _F("holder is page", "Its holder has all of the page's text",
          lambda p: p.measures.size[p.holder] == p.measures.size[DOCUMENT]),
        _F("steps above content", "How far its holder is above the box around all kept text",
          _steps_above_content),
        _F("kept before", "The kept text before it: its share, and whether it is none or all",
          _kept_before, ("share", "none", "all")),
        _F("gap", "The dropped text between it and the nearest kept block", _gaps, _SIDES),
    ],
})
# fmt: on
