"""Finds the page's headline, and keeps it once."""

import re
from collections.abc import Sequence

from ..page.page import Page
from ..page.tree import HEADINGS, Node, Verdict
from .guards import PRICE
from .hints import hint_of

_NOT_A_WORD = re.compile(r"[\W_]+")
_ASIDE = ("navigation", "footer", "related", "overlay")
_LONGEST = 300
# An `h1` that is a link just passes it; a heading that shares a word with the title does not.
_LOWEST_RANK = 0.2
# A standfirst or a summary; what is shorter there is a byline, a date or a label.
_SHORTEST_LEAD = 70
# With only this much text between headline and body, a price or an author belongs to both.
_CLOSE = 600
_SHORTEST_FACT = 30


def find_headline(page: Page, boxes: Sequence[Node]) -> Node | None:
    """The heading that the title repeats, else the first `h1` that is the page's own."""
    spelled = page.title or ""
    title = _letters(spelled)
    best, best_rank = None, _LOWEST_RANK
    for box in boxes:
        is_heading = box.tag in HEADINGS
        if not (is_heading or title) or not 0 < box.size < _LONGEST:
            continue
        if not is_heading and (box.own_links or box.own_size < 7 or box.text[:4] not in spelled):
            continue
        if box.recurring == box.size:
            continue
        rank = _rank(box, title, spelled)
        if rank > best_rank and any(hint_of(outer) in _ASIDE for outer in box.ancestors()):
            rank /= 3
        if rank > best_rank:
            best, best_rank = box, rank
    return best


def _rank(box: Node, title: str, spelled: str) -> float:
    """The share of the title that the box repeats, and more for a heading, most for an `h1`."""
    text = box.text if box.own_size == box.size else box.full_text()
    letters = _letters(text)
    share = len(letters) / len(title) if letters and letters in title else 0
    if box.tag not in HEADINGS:
        return share * 0.6 if share > 0.4 else 0
    if title and not share and box.tag in ("h1", "h2"):
        share = _shared_words(text, spelled)
    return share + (box.tag == "h1") * 0.45 + (share > 0.2) * 0.4 - 0.2 * (box.links > 0)


def with_headline(roots: list[Node], headline: Node | None, boxes: Sequence[Node]) -> list[Node]:
    """The roots, after the headline and its lead where those stand before them."""
    if headline is None or not roots:
        return roots
    first = roots[0]
    has_twin = any(box.tag == "h1" and box.text == headline.text for box in boxes)
    if headline.tag == "div" and not (headline.boxes or has_twin or headline in roots):
        headline.tag = "h1"  # a heading in all but its tag
    if headline.index <= roots[-1].end:
        _drop_repeats(headline, first, boxes)
    if headline.end >= first.index:
        return roots
    lead = [_with_its_wrapper(headline, first)]
    between = [box for box in boxes if box.index > lead[0].end and box.end < first.index]
    is_close = sum(box.own_size for box in between) < _CLOSE
    for box in between:
        if box.index > lead[-1].end and _is_lead(box, is_close):
            lead.append(box)
    return lead + roots


def _with_its_wrapper(headline: Node, body: Node) -> Node:
    """A small box around the headline may also hold a price, a subtitle or a signature."""
    found = headline
    for outer in headline.ancestors():
        if outer.contains(body) or outer.size > _CLOSE or outer.score < found.score:
            break
        found = outer
    return found


def _is_lead(box: Node, is_close: bool) -> bool:
    is_own = box.score > 0.5 * box.size
    if not is_close:
        return is_own and box.own_size >= _SHORTEST_LEAD
    if not box.size:
        return next(box.element.iter("img"), None) is not None and box.tag == "figure"
    is_fact = box.tag in ("pre", "ul", "ol", "dl") or PRICE.search(box.text) is not None
    return (is_fact and box.score > 0) or (is_own and box.size > _SHORTEST_FACT)


def _drop_repeats(headline: Node, root: Node, boxes: Sequence[Node]) -> None:
    """Themes print the title above a body that opens with it too, or once for each screen size."""
    after = max(headline.end, root.index - 1)
    following = next((box for box in boxes if box.index > after and box.own_size), None)
    for box in boxes:
        is_rival = box.tag == "h1" or (box is following and box.tag == headline.tag)
        is_same = is_rival and box.own_size and box.text == headline.text and not box.boxes
        if is_same and box is not headline and box is not root:
            box.dropped = Verdict("headline", "it repeats the headline")


def _shared_words(heading: str, title: str) -> float:
    """For a title that rewords the headline: the share of its words that the heading has."""
    own, others = (set(_NOT_A_WORD.split(text.casefold())) - {""} for text in (heading, title))
    return len(own & others) / len(others) * 0.8 if 2 * len(own & others) > len(own) > 2 else 0


def _letters(text: str) -> str:
    return _NOT_A_WORD.sub("", text).casefold()
