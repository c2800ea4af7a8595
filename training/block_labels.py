"""Turns a page's labels into a target for each of its blocks."""

from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks.quality import corpus
from benchmarks.quality.metric import WORD
from scrapy_boilerstrip.base.options import DEEPEST
from scrapy_boilerstrip.engine.content.measures import Measures
from scrapy_boilerstrip.engine.content.menus import is_long_menu
from scrapy_boilerstrip.engine.display import open_page, show
from scrapy_boilerstrip.engine.page import BLOCK_TAGS, Node, Page
from scrapy_boilerstrip.engine.page.source import Source

# Bylines, captions and the like count neither way in a score. They still get a target, though a
# weak one, so that the verdict on them does not flip from one sample to the next.
OPTIONAL_WEIGHT = 0.15
# The target of a caption: it is kept, but not by one who favours precision.
MARGINAL = 0.65
_UNWANTED_CAPTION = 0.45  # the single pages' labels count most captions as boilerplate
_KINDS_WITH_BYLINES = ("news", "blog", "docs", "wiki", "company", "marketing", "gov")
_KINDS_WITH_REVIEWS = ("shop", "product")  # these are readers' comments too
_LONGEST_RATING = 40  # in characters; a product's rating is no review
_COMMENT_CLASSES = "comment-list commentlist comment-body comment-content comments-list comment"
_SMALL_BOX, _LONGEST_LABEL, _LONGEST_CREDIT = 500, 60, 50  # in characters
_FEW_WORDS = 5
_NEAR = 4  # in blocks
_DOUBTFUL = 0.4  # the weight of a label that is often wrong
_IMPLIED = 0.3  # the weight of a block that only lies between labelled ones


@dataclass
class Labelled:
    measures: Measures
    content: np.ndarray  # the chance that the model should give each block
    certainty: np.ndarray  # how much that should count in training
    is_comment: np.ndarray
    labels: dict[Node, int] = field(default_factory=dict)  # of each node, if selectors gave them

    @property
    def is_content(self) -> np.ndarray:
        return self.content > 0.5

    def measured_again(self) -> "Labelled":
        """Without the boxes that have been dropped since."""
        old, new = self.measures, Measures(self.measures.page)
        left = old.start[old.blocks].searchsorted(new.start[new.blocks])
        arrays = {
            name: getattr(self, name)[left] for name in ("content", "certainty", "is_comment")
        }
        return replace(self, measures=new, **arrays)


def labelled(page: corpus.Page, kind: str) -> Labelled | None:
    """None for a page without text, or one whose labelled text cannot be found in it."""
    root, labels = page.labelled_tree()
    comments = set(page.comment_elements(root))
    if kind not in ("forum", "made"):
        comments |= _named_as_comments(root)
    if page.disguise:
        corpus.hide_names(root, page.disguise)
    parsed = open_page(Source(root, page.url, 0), DEEPEST, None, is_long_menu)
    show(parsed)
    measures = Measures(parsed)
    if not len(measures.blocks):
        return None
    in_comments = measures.blocks_in(node for node in parsed.nodes if node.element in comments)
    if kind in _KINDS_WITH_REVIEWS:
        names = measures.markup.names.of(("review", "comment")).any(axis=1)
        is_named = measures.inherited(names)[measures.blocks]
        in_comments |= is_named & (measures.own_length > _LONGEST_RATING)
    in_comments &= ~measures.blocks_in(parsed.by_tag["form"]) & (kind != "forum")
    if page.passages:
        found = _by_passages(measures, page.passages)
    elif page.template is None:
        found = _by_text(measures, page.text)
    else:
        found = _by_selectors(measures, _node_labels(parsed, labels), kind)
    if found is not None:
        is_caption = _is_figure_caption(measures)
        found.content[is_caption] = np.minimum(found.content[is_caption], MARGINAL)
        found.content[_is_credit(measures) & (found.content < 1)] = 0
        found.is_comment = in_comments & ((found.certainty < 1) | ~found.is_content)
        found.content[found.is_comment] = 0
        found.certainty[found.is_comment] = _IMPLIED if page.passages else 1
    return found


def _named_as_comments(root) -> set:
    """Few labels mark comments, so a list of them that is not content is also known by name."""
    names = set(_COMMENT_CLASSES.split())
    return {
        element
        for element in root.xpath("//*[contains(@class, 'comment')]")
        if element.tag in ("div", "li", "ol", "ul", "article")
        and not names.isdisjoint(element.get("class").split())
    }


def _node_labels(page: Page, of_elements: dict) -> dict[Node, int]:
    folded, labels = set(page.folded), {}
    for node in page.nodes:
        label = max(labels.get(node.parent, 0), of_elements.get(node.element, 0))
        # The labels of a folded menu may be on the elements inside it.
        if node in folded and corpus.CONTENT in map(of_elements.get, node.element.iter()):
            label = max(label, corpus.CONTENT)
        labels[node] = label
    return labels


def _by_selectors(measures: Measures, labels: dict[Node, int], kind: str) -> Labelled:
    outside, content, optional, dropped = sizes_by_label(measures, labels).T
    # A block cannot be split, so one with a fair part of content is content.
    is_optional = (content == 0) & (optional > 2 * (outside + dropped))
    target = np.where(
        is_optional, _optional_target(measures, kind), 3 * content > outside + dropped
    )
    certainty = np.where(is_optional, OPTIONAL_WEIGHT, 1.0)
    return Labelled(measures, target, certainty, np.zeros(len(target), bool), labels)


def sizes_by_label(measures: Measures, labels: dict[Node, int], size=len) -> np.ndarray:
    """For each block, the size of its text under no label, and under each of the three."""
    number_of = {block: number for number, block in enumerate(measures.block_nodes)}
    nowhere = len(number_of)
    sizes, numbers = np.zeros((nowhere + 1, corpus.DROP + 1)), {}
    for node in measures.page.nodes:
        if node.dropped:
            number = nowhere
        elif node.tag in BLOCK_TAGS:
            number = number_of.get(node, nowhere)
        else:
            number = numbers.get(node.parent, nowhere)
        numbers[node] = number
        texts = (part.strip() for part in node.parts if isinstance(part, str))
        sizes[number, labels[node]] += sum(map(size, texts))
    return sizes[:nowhere]


def _optional_target(measures: Measures, kind: str) -> np.ndarray:
    """Bylines, tags and short labels go, except in a thread, a shop or a record."""
    is_caption = _is_caption(measures)
    if kind not in _KINDS_WITH_BYLINES:
        return np.where(is_caption, MARGINAL, 1.0)
    is_heading = measures.markup.own_is_heading
    is_label = (measures.own_length < _LONGEST_LABEL) & ~is_heading
    is_label &= ~(is_caption | _is_named(measures, "price"))
    is_about_page = is_label | _is_named(measures, "tags", "byline", "author")
    return np.where(is_about_page, 0.0, np.where(is_heading, 1.0, MARGINAL))


def _is_named(measures: Measures, *groups: str) -> np.ndarray:
    is_named = measures.markup.names.of(groups).any(axis=1) & (measures.size < _SMALL_BOX)
    return measures.inherited(is_named)[measures.blocks]


def _is_caption(measures: Measures) -> np.ndarray:
    return _is_named(measures, "caption")


def _is_credit(measures: Measures) -> np.ndarray:
    """A caption that only says who made the picture."""
    has_phrase = measures.wording.phrases.of(("credit", "legal")).any(axis=1)
    return has_phrase & _is_caption(measures) & (measures.own_length < _LONGEST_CREDIT)


def _is_figure_caption(measures: Measures) -> np.ndarray:
    """Not that of a teaser, which is its title."""
    is_tagged = np.array([block.tag == "figcaption" for block in measures.block_nodes])
    return is_tagged & ~measures.cards.own_in_teaser


def _by_passages(measures: Measures, passages: dict[str, bool]) -> Labelled | None:
    """Only the blocks that hold a passage are labelled, and those like them in between."""
    texts = ["".join(block.text.split()) for block in measures.block_nodes]
    is_wanted, is_unwanted = np.zeros((2, len(texts)), bool)
    for passage, must_stay in passages.items():
        squeezed = "".join(passage.split())
        holders = [number for number, text in enumerate(texts) if squeezed in text]
        # A wanted passage may be in a teaser or a trail as well.
        if must_stay and holders:
            is_wanted[max(holders, key=lambda number: len(texts[number]))] = True
        elif not must_stay:
            is_unwanted[holders] = True
    if not is_wanted.any():
        return None
    wanted, paths = is_wanted.nonzero()[0], measures.cards.path[measures.blocks]
    is_between = np.isin(paths, paths[wanted]) & ~is_unwanted
    is_between[: wanted[0]] = is_between[wanted[-1] :] = False
    target = np.where(is_wanted | is_between, 1.0, _is_caption(measures) * _UNWANTED_CAPTION)
    # A small box with an unwanted passage, and no wanted one, is unwanted as a whole.
    is_apart = (measures.totals(is_unwanted) > 0) & (measures.totals(is_wanted | is_between) == 0)
    is_apart &= measures.size < _SMALL_BOX
    is_implied = is_between | measures.inherited(is_apart)[measures.blocks]
    certainty = np.where(is_wanted | is_unwanted, 1.0, _IMPLIED * is_implied)
    return Labelled(measures, target, certainty, np.zeros(len(texts), bool))


def _by_text(measures: Measures, text: str) -> Labelled | None:
    wanted = WORD.findall(text.lower())
    triples, spaced = _triples(wanted), f" {' '.join(wanted)} "
    found, is_long, seen = [], [], set()
    for block in measures.block_nodes:
        words = WORD.findall(block.text.lower())
        own = _triples(words)
        is_long.append(len(words) > _FEW_WORDS)
        found.append(2 * len(own & triples) > len(own) if own else f" {' '.join(words)} " in spaced)
        seen |= own & triples
    found, is_long = np.array(found), np.array(is_long)
    anchors = (found & is_long).nonzero()[0]
    if 2 * len(seen) < len(triples) or not len(anchors):
        return None
    # A few words also occur in menus by chance, so they count only beside longer matches.
    order, long_blocks = np.arange(len(found)), is_long.nonzero()[0]
    after = np.minimum(long_blocks.searchsorted(order), len(long_blocks) - 1)
    next_is_found, last_is_found = found[long_blocks[[after, np.maximum(after - 1, 0)]]]
    is_plain = measures.own_links == 0
    is_near = is_plain & (order > anchors[0] - _NEAR) & (order < anchors[-1] + _NEAR)
    is_beside = (next_is_found & last_is_found) | ((next_is_found | last_is_found) & is_near)
    is_content = found & (is_long | is_beside)
    is_h1 = measures.markup.tags["h1"][measures.blocks] & (order <= anchors[0]) & is_plain
    # These labels often leave out a heading, a table or a reply that a reader would want.
    is_gap = ~is_content & is_plain & (order > anchors[0]) & (order < anchors[-1])
    certainty = np.where(is_gap | (found & ~is_content), _DOUBTFUL, 1.0)
    is_caption = _is_figure_caption(measures) & is_near
    target = np.maximum(is_content | is_h1, is_caption * _UNWANTED_CAPTION)
    return Labelled(measures, target, certainty, np.zeros(len(found), bool))


def _triples(words: list[str]) -> set[tuple[str, str, str]]:
    return set(zip(words, words[1:], words[2:], strict=False))
