"""Turns the verdicts on blocks into whole regions that are kept or dropped."""

from bisect import bisect
from collections.abc import Callable

import numpy as np

from ..page import Node, Page, Verdict
from .boxes import Array, Boxes
from .chances import FLOW
from .vocabulary import is_named_like_boilerplate

_APART = Verdict("outside", "it has no text, and stands apart from the content")
_WHOLE_PAGE = ("document", "html", "body")
_IN_TABLE_OR_LIST = FLOW - {"table", "ul", "ol", "dl", "td"}


def drop_regions(boxes: Boxes, is_kept: Array, verdict: Callable[[Node], Verdict]) -> None:
    """Drop the widest boxes that hold no kept block, and the own text of those that hold some."""
    has_kept = boxes.totals(is_kept) > 0
    for row in (~has_kept & has_kept[boxes.parent]).nonzero()[0].tolist():
        boxes.nodes[row].dropped = verdict(boxes.nodes[row])
    for row in boxes.blocks[~is_kept & has_kept[boxes.blocks]].tolist():
        _drop_own_text(boxes.nodes[row], verdict(boxes.nodes[row]))
    for judged, passed in boxes.thinned_groups:
        if all(box.dropped for box in judged):
            for box in passed:
                box.dropped = judged[0].dropped


def content_roots(page: Page, boxes: Boxes, is_kept: Array) -> list[Node]:
    """The box around all kept blocks, with the pictures that stand right beside it."""
    if not is_kept.any():
        return [] if len(is_kept) else [page.document]
    kept = boxes.totals(is_kept)
    root = boxes.nodes[int((kept == kept[0]).nonzero()[0][-1])]
    while root.parent is not None and root.tag in _IN_TABLE_OR_LIST:
        root = root.parent
    rows = boxes.blocks[is_kept]
    start, end = int(boxes.start[rows[0]]), int(boxes.end[rows].max())
    holders = [boxes.nodes[row] for row in (kept > 0).nonzero()[0].tolist()]
    with_text = {*boxes.nodes, *(box for group in boxes.thinned_groups for box in group.passed)}
    for holder in holders:
        if holder.boxes and root.contains(holder):
            for box in holder.boxes:
                if box.dropped is None and box not in with_text:
                    is_inside = start < box.index <= end or holder.tag not in _WHOLE_PAGE
                    if is_named_like_boilerplate(box) or not (
                        is_inside or _touches(box, with_text)
                    ):
                        box.dropped = _APART
    return _with_pictures(root, with_text)


def _touches(box: Node, with_text: set[Node]) -> bool:
    """Whether it is a figure or a paragraph, or the next box to a kept one."""
    siblings = box.parent.boxes if box.parent else []
    place = bisect(siblings, box.index, key=lambda sibling: sibling.index)
    beside = siblings[max(place - 2, 0) : place + 1]
    return box.tag in FLOW or (
        box.tag != "header" and any(b in with_text and not b.dropped for b in beside)
    )


def _with_pictures(root: Node, with_text: set[Node]) -> list[Node]:
    outer = root
    while outer.parent is not None and len(outer.parent.boxes) == 1 and not outer.parent.own_size:
        outer = outer.parent
    if outer.parent is None or outer.parent.tag in _WHOLE_PAGE:
        return [root]
    pictures = [
        box
        for box in outer.parent.boxes
        if box not in with_text and not box.dropped and not is_named_like_boilerplate(box)
        if _touches(box, with_text) and next(box.element.iter("img"), None) is not None
    ]
    return sorted((root, *pictures), key=lambda node: node.index)


def _drop_own_text(box: Node, verdict: Verdict) -> None:
    for position, part in enumerate(box.parts):
        if isinstance(part, str):
            box.parts[position] = holder = box.inline("span", [part])
            holder.dropped = verdict
        elif not part.is_box and part.tag not in ("img", "summary"):
            part.dropped = part.dropped or verdict


def mark_headline(page: Page, boxes: Boxes, is_kept: Array) -> None:
    """Themes print the headline twice, or as a plain `div`."""
    kept = [boxes.block_nodes[block] for block in np.flatnonzero(is_kept)[:60].tolist()]
    headings = [block for block in kept if block.tag == "h1" and not block.boxes]
    for heading in headings[1:]:
        if heading.text == headings[0].text:
            heading.dropped = Verdict("headline", "it repeats the headline")
    title = page.title or ""
    for block in () if headings else kept[:2]:
        is_title = block.text in title and 2 * len(block.text) > len(title) > 6
        if is_title and block.tag == "div" and not block.boxes and len(kept) > 2:
            block.tag = "h1"
            break
