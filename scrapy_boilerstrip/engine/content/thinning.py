"""Picks the boxes that are judged on a page with very many tiny ones, such as a huge table.

The model takes about 2 kB for each box, far more than a cell's dozen bytes of HTML warrant. So of
a long row of siblings only every few are judged, and the others follow their neighbours.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..page import Node, Page

# A page is thinned if it has more boxes than the first, and than one for each so many bytes.
_MANY_BOXES, _BYTES_FOR_A_BOX = 10_000, 100
_ALWAYS_TOO_MANY = 100_000
_JUDGED_SHARE = 1 / 5  # of the boxes that it could have had without thinning
_LARGEST_PASSED = 100  # elements in a box that is passed over
_LONGEST_PASSED = 100  # characters in it, beside those of its cells
_CELL = 30  # characters


class Gap(NamedTuple):
    """Siblings that are passed over, between two that are judged."""

    before: Node
    boxes: list[Node]
    after: Node


def thinned(page: Page, live: list[Node]) -> tuple[list[Node], list[Gap]]:
    """Of the live boxes those to judge, in document order, and the gaps between them."""
    most = min(max(page.source.size // _BYTES_FOR_A_BOX, _MANY_BOXES), _ALWAYS_TOO_MANY)
    if len(live) <= most:
        return live, []
    stride = int(len(live) / (_JUDGED_SHARE * most))
    judged: list[Node] = []
    gaps: list[Gap] = []
    passed: set[Node] = set()
    passed_until = -1
    for box in live:
        if box in passed:
            passed_until = box.end
        elif box.index > passed_until:
            judged.append(box)
            for gap in _gaps_in(page, box, stride):
                gaps.append(gap)
                passed.update(gap.boxes)
    return judged, gaps


def _gaps_in(page: Page, holder: Node, stride: int) -> Iterator[Gap]:
    siblings = [box for box in holder.boxes if box.dropped is None]
    if len(siblings) < 3 or (holder.tag == "tr" and holder.descendants <= _LARGEST_PASSED):
        return
    seen = Counter([siblings[0].tag])
    before, boxes = siblings[0], list[Node]()
    for box in siblings[1:]:
        is_due = not seen[box.tag] % stride or box is siblings[-1]
        seen[box.tag] += 1
        if not is_due and _is_tiny(page, box):
            boxes.append(box)
            continue
        if boxes:
            yield Gap(before, boxes, box)
        before, boxes = box, []


def _is_tiny(page: Page, box: Node) -> bool:
    if box.descendants > _LARGEST_PASSED:
        return False
    inner = [node for node in page.nodes[box.index : box.end + 1] if node.is_box]
    return sum(node.own_size for node in inner) < _LONGEST_PASSED + _CELL * len(inner)
