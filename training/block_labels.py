"""Turns a page's labels into a class for each of its blocks."""

import random
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from benchmarks.quality import corpus
from benchmarks.quality.metric import WORD
from scrapy_boilerstrip.base.options import DEEPEST
from scrapy_boilerstrip.engine.content.measures import Measures
from scrapy_boilerstrip.engine.content.menus import is_long_menu
from scrapy_boilerstrip.engine.content.model import BOILERPLATE, COMMENT, CONTENT
from scrapy_boilerstrip.engine.content.vocabulary import NAMES
from scrapy_boilerstrip.engine.display import open_page, show
from scrapy_boilerstrip.engine.page import BLOCK_TAGS, Page, Verdict
from scrapy_boilerstrip.engine.page.source import Source

# Bylines, captions and the like count neither way in a score. They still get a class, though a
# weak one, so that the verdict on them does not flip from one sample to the next.
OPTIONAL_WEIGHT = 0.15
_KINDS_WITH_BYLINES = ("news", "blog", "docs", "wiki", "company", "marketing", "gov")
_ABOUT = [list(NAMES).index(name) for name in ("tags", "byline", "author")]
_FIGURE, _PRICE = (list(NAMES).index(name) for name in ("figure", "price"))


@dataclass
class Labelled:
    page: Page
    measures: Measures
    classes: np.ndarray
    certainty: np.ndarray  # how much each block's class should count in training


def labelled(page: corpus.Page, kind: str) -> Labelled | None:
    """None for a page without text, or one whose labelled text cannot be found in it."""
    root, labels = page.labelled_tree()
    comments = set(page.comment_elements(root))
    by_name = set() if kind in ("forum", "made") else _named_as_comments(root)
    if page.disguise:
        corpus.hide_names(root, page.disguise)
    parsed = open_page(Source(root, page.url, 0), DEEPEST, None, is_long_menu)
    show(parsed)
    measures = Measures(parsed)
    if not len(measures.blocks):
        return None
    if page.template is None:
        found = _by_text(measures, page.text)
    else:
        found = _by_selectors(parsed, measures, labels)
    if found is None:
        return None
    is_content, certainty = found
    if kind in _KINDS_WITH_BYLINES:  # in a thread, a shop or a record, such lines are content
        is_content &= (certainty != OPTIONAL_WEIGHT) | ~_is_about_page(measures)
    marked = (node for node in parsed.nodes if node.element in comments or node.element in by_name)
    is_comment = measures.blocks_in(marked) & ((certainty < 1) | ~is_content)
    is_comment &= ~measures.blocks_in(
        parsed.by_tag["form"] if kind != "forum" else parsed.nodes[:1]
    )
    classes = np.where(is_comment, COMMENT, np.where(is_content, CONTENT, BOILERPLATE))
    return Labelled(parsed, measures, classes, np.where(is_comment, 1, certainty))


def _is_about_page(measures: Measures) -> np.ndarray:
    """Bylines, tags and short labels, as against headings, captions and prices."""
    is_small = measures.totals(measures.own_length) < 500
    names = measures.inherited(measures.names * is_small[:, None])[measures.blocks]
    is_label = (measures.own_length < 60) & ~measures.own_is_heading
    return names[:, _ABOUT].any(axis=1) | (is_label & ~names[:, [_FIGURE, _PRICE]].any(axis=1))


def _named_as_comments(root) -> set:
    """Few labels mark comments, so a list of them that is not content is also known by name."""
    names = "comment-list commentlist comment-body comment-content comments-list comment".split()
    return {
        element
        for element in root.xpath("//*[contains(@class, 'comment')]")
        if element.tag in ("div", "li", "ol", "ul", "article")
        and not set(element.get("class").split()).isdisjoint(names)
    }


def _by_selectors(page: Page, measures: Measures, labels: dict):
    row_of = {block: row for row, block in enumerate(measures.block_nodes)}
    sizes = np.zeros((len(row_of) + 1, 4))
    folded, inherited = set(page.folded), {None: (0, -1)}
    for node in page.nodes:
        label, row = inherited.get(node.parent, (0, -1))
        label = max(label, labels.get(node.element, 0))
        if node in folded:  # its labels may be on the elements inside it
            inner = [labels.get(element, 0) for element in node.element.iter()]
            label = max(label, corpus.CONTENT if corpus.CONTENT in inner else 0)
        row = row_of.get(node, -1) if node.tag in BLOCK_TAGS else row
        inherited[node] = label, row
        sizes[row, label] += sum(len(part.strip()) for part in node.parts if isinstance(part, str))
    outside, content, optional, dropped = sizes[:-1].T
    # A block cannot be split, so one with a fair part of content is content.
    is_optional = (content == 0) & (optional > 2 * (outside + dropped))
    is_content = 3 * content > outside + dropped
    return is_content | is_optional, np.where(is_optional, OPTIONAL_WEIGHT, 1.0)


def _by_text(measures: Measures, text: str):
    wanted = WORD.findall(text.lower())
    triples, spaced = (
        set(zip(wanted, wanted[1:], wanted[2:], strict=False)),
        f" {' '.join(wanted)} ",
    )
    found, is_long, seen = [], [], set()
    for block in measures.block_nodes:
        words = WORD.findall(block.text.lower())
        own = set(zip(words, words[1:], words[2:], strict=False))
        is_long.append(len(words) > 5)
        found.append(2 * len(own & triples) > len(own) if own else f" {' '.join(words)} " in spaced)
        seen |= own & triples
    found, is_long = np.array(found), np.array(is_long)
    anchors = (found & is_long).nonzero()[0]
    if len(seen) < 0.5 * len(triples) or not len(anchors):
        return None
    # A few words also occur in menus by chance, so they count only beside longer matches.
    order, long_blocks = np.arange(len(found)), is_long.nonzero()[0]
    after = np.minimum(long_blocks.searchsorted(order), len(long_blocks) - 1)
    beside = found[long_blocks[after]] * 1 + found[long_blocks[np.maximum(after - 1, 0)]]
    is_plain = measures.own_links == 0
    is_near = (order > anchors[0] - 4) & (order < anchors[-1] + 4)
    is_content = found & (is_long | (beside == 2) | ((beside > 0) & is_plain & is_near))
    is_h1 = (measures.tag[measures.blocks] == 2) & (order <= anchors[0]) & is_plain
    # These labels often leave out a heading, a table or a reply that a reader would want.
    is_gap = ~is_content & is_plain & (order > anchors[0]) & (order < anchors[-1])
    return is_content | is_h1, np.where(is_gap | (found & ~is_content), 0.4, 1.0)


def thinned(whole: Labelled, rng: random.Random, salt: str) -> Labelled | None:
    """The page with a short text, and without about half of the site's boilerplate regions.

    This changes the page's nodes, but not the measures that were taken of them.
    """
    measures, is_content = whole.measures, whole.classes == CONTENT
    is_prose = is_content & (measures.own_length - measures.own_links > 80)
    is_text = measures.own_links[is_content].sum() < 0.15 * measures.own_length[is_content].sum()
    is_cut = is_content & (is_prose.cumsum() > rng.randint(1, 3)) & is_text
    is_kept = measures.totals(is_content & ~is_cut) > 0
    has_cut = measures.totals(is_cut) > 0
    for row in (~is_kept & is_kept[measures.parent]).nonzero()[0].tolist():
        box = measures.nodes[row]
        if has_cut[row] or crc32(f"{salt} {box.tag} {box.attrs.get('class')}".encode()) % 2:
            box.dropped = Verdict("training", "it is left out")
    left = Measures(whole.page)
    rows = measures.start[measures.blocks].searchsorted(left.start[left.blocks])
    return (
        Labelled(whole.page, left, whole.classes[rows], whole.certainty[rows])
        if len(rows)
        else None
    )
