"""Finds the page's headline, and keeps it once."""

import re
from collections.abc import Sequence, Set

from ..page.page import Page
from ..page.tree import HEADINGS, Node, Verdict

_NOT_A_WORD = re.compile(r"[\W_]+")
_LONGEST = 300
# A standfirst or a summary; what is shorter there is a byline, a date or a label.
_SHORTEST_LEAD = 70


def find_headline(page: Page, boxes: Sequence[Node], recurring: Set[int]) -> Node | None:
    """The heading that the title repeats, else the first `h1` that is the page's own."""
    title = _letters(page.title or "")
    best, best_rank = None, 0.0
    for box in boxes:
        is_heading = box.tag in HEADINGS
        if not (is_heading or title) or not 0 < box.size < _LONGEST:
            continue
        if not is_heading and (box.own_links or not 6 < box.own_size < 2 * len(title) + 40):
            continue
        if box.recurring == box.size:
            continue
        letters = _letters(box.text if box.own_size == box.size else box.full_text())
        share = len(letters) / len(title) if letters and letters in title else 0
        if is_heading:
            rank = share + (box.tag == "h1") * 0.45 + (share > 0.2) * 0.4 - 0.2 * (box.links > 0)
        else:
            rank = share * 0.6 if share > 0.4 else 0
        if rank > best_rank:
            best, best_rank = box, rank
    return best if best_rank > 0.2 else None


def with_headline(roots: list[Node], headline: Node | None, boxes: Sequence[Node]) -> list[Node]:
    """The roots, after the headline and its lead where those stand before them."""
    if headline is None or not roots:
        return roots
    first = roots[0]
    _drop_repeat(headline, first, boxes)
    if headline.end >= first.index:
        return roots
    lead = [headline]
    for box in boxes:
        if box.index >= first.index:
            break
        is_between = box.index > lead[-1].end and box.end < first.index
        if is_between and box.own_size >= _SHORTEST_LEAD and box.prose > 0.7 * box.size:
            lead.append(box)
    return lead + roots


def _drop_repeat(headline: Node, root: Node, boxes: Sequence[Node]) -> None:
    """Themes print the title above a body that opens with it too."""
    after = max(headline.end, root.index - 1)
    following = next((box for box in boxes if box.index > after and box.own_size), None)
    if following is None or following is root or following.tag not in ("h1", headline.tag):
        return
    if following.text == headline.text and not following.boxes:
        following.dropped = Verdict("headline", "it repeats the headline")


def _letters(text: str) -> str:
    return _NOT_A_WORD.sub("", text).casefold()
