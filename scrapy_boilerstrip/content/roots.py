"""Finds the box that holds a page's content, from the weights alone."""

from collections.abc import Sequence

from ..page.tree import HEADINGS, Node

# Parts of a text, never the whole of it.
FLOW = HEADINGS | frozenset(
    "p pre ul ol li dl dd dt blockquote figure figcaption details tr tbody thead".split()
)
# A box is passed over for the one inside it that has this much of its score.
_NEARLY_ALL = 0.9
# More prose than a label or a date has.
_LINE = 40


def best_root(boxes: Sequence[Node]) -> Node:
    root = max(boxes, key=lambda box: box.score)
    if root.score <= 0:
        return boxes[0]
    enough = _NEARLY_ALL * root.score
    while inner := [box for box in root.boxes if box.dropped is None and box.score >= enough]:
        root = inner[0]
    return whole(root)


def whole(root: Node) -> Node:
    """Climb from a part of a text, or from one post of a thread, to the whole."""
    node = root
    while (parent := node.parent) is not None:
        if (node is root and root.tag in FLOW) or _continues_beside(node, parent):
            root = parent
        elif parent.size > node.size * 1.3 and node.tag not in FLOW:
            break
        node = parent
    return root


def with_its_text(place: Node) -> Node:
    """On a page unlike the sample, a learned place can be a mere part of a longer text."""
    while place.parent is not None and any(
        _is_paragraph(sibling) for sibling in place.parent.boxes if sibling is not place
    ):
        place = place.parent
    return place


def _is_paragraph(box: Node) -> bool:
    """Or another part of a text. Code and data count however short they are."""
    if box.dropped or box.score <= 0:
        return False
    if box.tag == "pre" or (box.tag == "table" and not box.links):
        return True
    return box.tag in ("p", "dl", "blockquote", "ul", "ol") and box.prose > _LINE


def _continues_beside(node: Node, parent: Node) -> bool:
    if parent.own_size - parent.own_links > 2 * _LINE:
        return True
    names = node.attrs.get("class", "").split()[:1]
    can_have_twins = bool(names) or node.tag in ("section", "article", "li")
    for sibling in parent.boxes:
        if sibling is node or sibling.dropped is not None or not sibling.prose:
            continue
        is_twin = sibling.tag == node.tag and sibling.attrs.get("class", "").split()[:1] == names
        if _is_paragraph(sibling) or (is_twin and can_have_twins and sibling.score > 0):
            return True
    return False
