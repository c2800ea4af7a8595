"""Turns the verdicts on blocks into whole regions that are kept or dropped."""

from bisect import bisect

from ..page import Node, Verdict
from .arrays import Array
from .boxes import DOCUMENT, Boxes
from .flow import FLOW
from .judging import Judgement
from .knowledge import SiteKnowledge
from .lookup import verdict_of
from .vocabulary import is_named_like_boilerplate

_BY_MODEL = Verdict("model", "it looks like boilerplate")
_COMMENTS = Verdict("comments", "it looks like readers' comments")
_APART = Verdict("outside", "it has no text, and stands apart from the content")
_SECOND_HEADLINE = Verdict("headline", "it repeats the headline")
_WHOLE_PAGE = ("document", "html", "body")
_IN_TABLE_OR_LIST = FLOW - {"table", "ul", "ol", "dl", "td"}
_HEADLINE_REACH = 60  # in kept blocks
_SHORTEST_TITLE = 7


def drop_regions(judgement: Judgement, site: SiteKnowledge, is_kept: Array) -> None:
    """Drops the widest boxes that hold no kept block, and the own text of those that hold some."""
    boxes, is_comment = judgement.measures, judgement.is_comment
    comments = set() if is_comment is None else set(boxes.nodes_where(boxes.totals(is_comment)))

    def verdict(box: Node) -> Verdict:
        if box in comments:
            return _COMMENTS
        slot = site.slots.get(box.slot)
        return verdict_of(slot) if slot else _BY_MODEL

    has_kept = boxes.totals(is_kept) > 0
    for box in boxes.nodes_where(~has_kept & has_kept[boxes.parent]):
        box.dropped = box.dropped or verdict(box)
    for row in boxes.blocks[~is_kept & has_kept[boxes.blocks]].tolist():
        _drop_own_text(boxes.nodes[row], verdict(boxes.nodes[row]))
    for judged, passed in boxes.thinned_groups:
        if all(box.dropped for box in judged):
            for box in passed:
                box.dropped = judged[0].dropped


def content_roots(boxes: Boxes, is_kept: Array) -> list[Node]:
    """The box around all kept blocks."""
    if not is_kept.any():
        return [] if len(is_kept) else [boxes.page.document]
    kept = boxes.totals(is_kept)
    root = boxes.nodes_where(kept == kept[DOCUMENT])[-1]
    while root.parent is not None and root.tag in _IN_TABLE_OR_LIST:
        root = root.parent
    rows = boxes.blocks[is_kept]
    first, last = int(boxes.start[rows[0]]), int(boxes.end[rows].max())
    span = range(first + 1, last + 1)
    with_text = {*boxes.nodes, *(box for group in boxes.thinned_groups for box in group.passed)}
    for holder in boxes.nodes_where(kept > 0):
        if holder.boxes and root.contains(holder):
            _drop_textless_apart(holder, span, with_text)
    return [root]


def _drop_textless_apart(holder: Node, span: range, with_text: set[Node]) -> None:
    """The model does not judge a box that holds only a video, a frame or a rule."""
    for box in holder.boxes:
        if box.dropped is None and box not in with_text:
            is_inside = box.index in span or holder.tag not in _WHOLE_PAGE
            is_attached = is_inside or _touches(box, with_text)
            if not is_attached or (box.tag != "figure" and is_named_like_boilerplate(box)):
                box.dropped = _APART


def _touches(box: Node, with_text: set[Node]) -> bool:
    """Whether it is a figure or a paragraph, or the next box to a kept one."""
    if box.tag in FLOW:
        return True
    siblings = box.parent.boxes if box.parent else []
    after = bisect(siblings, box.index, key=lambda sibling: sibling.index)
    beside = siblings[max(after - 2, 0) : after + 1]
    return box.tag != "header" and any(other in with_text and not other.dropped for other in beside)


def _drop_own_text(box: Node, verdict: Verdict) -> None:
    for position, part in enumerate(box.parts):
        if isinstance(part, str):
            box.parts[position] = holder = box.inline("span", [part])
            holder.dropped = verdict
        elif not part.is_box and part.tag != "summary":
            part.dropped = part.dropped or verdict


def mark_headline(boxes: Boxes, is_kept: Array) -> None:
    """Themes print the headline twice, or as a plain `div`."""
    numbers = is_kept.nonzero()[0][:_HEADLINE_REACH].tolist()
    kept = [boxes.block_nodes[number] for number in numbers]
    headings = [block for block in kept if block.tag == "h1" and not block.boxes]
    for heading in headings[1:]:
        if heading.text == headings[0].text:
            heading.dropped = _SECOND_HEADLINE
    title = boxes.page.title or ""
    if headings or len(kept) <= 2 or len(title) < _SHORTEST_TITLE:
        return
    for block in kept[:2]:
        is_most_of_title = block.text in title and 2 * len(block.text) > len(title)
        if is_most_of_title and block.tag == "div" and not block.boxes:
            block.tag = "h1"
            return
