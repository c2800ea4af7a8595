"""Keeps a running text whole."""

from collections.abc import Sequence

from ..page import HEADINGS, Node
from .arrays import Array
from .boxes import Boxes
from .thresholds import HOPELESS, KEEP

# The parts of a running text, which any page may nest in new ways.
FLOW = HEADINGS | frozenset(
    "p pre ul ol li dl dd dt blockquote figure figcaption details summary table tr td th tbody "
    "thead caption".split()
)
_DEEPEST_FLOW = 8  # lists and tables within each other


def without_holes(boxes: Boxes, chances: Array) -> Array:
    """A part of a text between two kept parts stays, unless it is hopeless."""
    kept = (chances >= KEEP).nonzero()[0]
    doubtful = ((chances < KEEP) & (chances >= HOPELESS)).nonzero()[0]
    if len(kept) < 2 or not len(doubtful):
        return chances
    doubtful = doubtful[(doubtful > kept[0]) & (doubtful < kept[-1])]
    following = kept.searchsorted(doubtful)
    filled, nodes = chances.copy(), boxes.block_nodes
    for block, after in zip(doubtful.tolist(), following.tolist(), strict=True):
        if _is_in_text(nodes[block], (nodes[kept[after - 1]], nodes[kept[after]])):
            filled[block] = KEEP
    return filled


def _is_in_text(block: Node, neighbours: Sequence[Node]) -> bool:
    """Whether only lists, tables and the like lie between it and the box of its neighbours."""
    node = block
    for _ in range(_DEEPEST_FLOW):
        is_layout = node.tag == "td" and any(box.tag != "p" for box in node.boxes)
        if node.tag not in FLOW or node.parent is None or is_layout:
            break
        node = node.parent
        held = sum(map(node.contains, neighbours))
        if held == len(neighbours) or (held and node.tag in FLOW):
            return True
    return False
