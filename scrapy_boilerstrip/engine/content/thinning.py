"""Picks the boxes that are judged on a page with very many tiny ones, such as a huge table.

The model takes about 2 kB for each box, far more than a cell's dozen bytes of HTML warrant. So of
many siblings of one shape only every few are judged, and the others share their verdict.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..limits import check_deadline
from ..page import Node, Page
from ..page.memory import check_room_for_judging

# A page is thinned if it has more boxes than the first, and than one for each so many bytes.
_MANY_BOXES, _BYTES_FOR_A_BOX = 10_000, 100
_ALWAYS_TOO_MANY = 100_000
_JUDGED_SHARE = 1 / 5  # of the boxes that it could have had without thinning
_FEWEST_ALIKE = 12
_LARGEST_PASSED = 100  # elements in a box that is passed over
_LONGEST_PASSED = 100  # characters in it, on average for each of its boxes


class Alike(NamedTuple):
    """Siblings of one shape."""

    judged: list[Node]
    passed: list[Node]


def thinned(page: Page, live: list[Node]) -> tuple[list[Node], list[Alike]]:
    """Of the live boxes those to judge, in document order, and the groups that were thinned."""
    most = min(max(page.source.size // _BYTES_FOR_A_BOX, _MANY_BOXES), _ALWAYS_TOO_MANY)
    if len(live) <= most:
        return live, []
    stride = int(len(live) / (_JUDGED_SHARE * most)) | 1  # odd, as two kinds of row may alternate
    judged: list[Node] = []
    groups: list[Alike] = []
    passed: set[Node] = set()
    passed_until = -1
    for box in live:
        if box in passed:
            passed_until = box.end
        elif box.index > passed_until:
            judged.append(box)
            for group in _groups_in(page, box, stride):
                groups.append(group)
                passed.update(group.passed)
    check_room_for_judging(len(page.nodes), len(judged), page.source.max_memory)
    return judged, groups


def _groups_in(page: Page, holder: Node, stride: int) -> Iterator[Alike]:
    if len(holder.boxes) < _FEWEST_ALIKE:
        return
    check_deadline()
    by_shape: dict[tuple[str, int, bool], list[Node]] = {}
    for box in holder.boxes:
        if box.dropped is not None or box.descendants > _LARGEST_PASSED:
            continue
        inner = [node for node in page.nodes[box.index : box.end + 1] if node.is_box]
        size = sum(node.own_size for node in inner)
        if 0 < size < _LONGEST_PASSED * len(inner):
            is_mostly_links = 2 * sum(node.own_links for node in inner) > size
            by_shape.setdefault((box.tag, box.descendants, is_mostly_links), []).append(box)
    for *boxes, last in by_shape.values():
        if len(boxes) >= _FEWEST_ALIKE:
            passed = [box for place, box in enumerate(boxes) if place % stride]
            yield Alike([*boxes[::stride], last], passed)
