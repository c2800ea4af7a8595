"""Learns where each of a site's templates keeps its content."""

from collections.abc import Sequence
from statistics import fmean

from ..content.roots import FLOW
from ..page.tree import Node
from .evidence import Evidence
from .naming import Namer

# A wider place wins only if it holds this much more of the pages' content.
_GAIN = 0.03
# No template puts more wrappers than this between its content and a name.
_REACH = 12


def content_selectors(sample: Sequence[Evidence], namer: Namer) -> list[str]:
    """Each page votes for the place around its content that serves the whole sample best.

    The pages' roots move to the places that they voted for.
    """
    merits: dict[str, float | None] = {}
    tops = [max(max(box.score for box in each.boxes), 1) for each in sample]

    def merit(selector: str) -> float | None:
        if selector not in merits:
            found = [(each.matches(selector), top) for each, top in zip(sample, tops, strict=True)]
            # One page on which it is all links must not outvote the rest.
            shares = [max(nodes[0].score / top, -0.5) for nodes, top in found if nodes]
            is_place = len(shares) > 1 and all(len(nodes) < 2 for nodes, _ in found)
            merits[selector] = fmean(shares) if is_place else None
        return merits[selector]

    votes: dict[str, list[Node]] = {}
    for each in sample:
        choice: tuple[float, str, Node] | None = None
        for node in (each.root, *each.root.ancestors())[:_REACH]:
            if node.tag in FLOW:
                continue
            for selector in namer.selectors(node):
                if (value := merit(selector)) is not None:
                    if choice is None or value > choice[0] + _GAIN:
                        choice = (value, selector, node)
                    break
        if choice is not None:
            _, each.place, each.root = choice
            votes.setdefault(choice[1], []).append(choice[2])

    def rank(selector: str) -> tuple[float, str]:
        """A place must come before any that holds it."""
        return -fmean(len(list(node.ancestors())) for node in votes[selector]), selector

    return sorted(votes, key=rank)
