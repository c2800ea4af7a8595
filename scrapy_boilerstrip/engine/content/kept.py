"""Brings back nodes from dropped regions, and leaves the rest of those regions as they were."""

from itertools import pairwise

from ..limits import check_deadline
from ..page import Node, Verdict
from .requested import outermost

# Verdicts that stand even inside what is kept.
_FINAL = frozenset(
    "hidden tabs css_selectors_to_remove link_text_content_to_remove link_hrefs_to_remove".split()
)


def with_kept(roots: list[Node], kept: list[Node]) -> list[Node]:
    added = []
    for node in kept:
        check_deadline()
        is_inside = any(root.contains(node) for root in roots)
        if node.is_in_dropped:
            path = [*reversed(list(node.ancestors())), node]
            if any(step.dropped and step.dropped.rule in _FINAL for step in path):
                continue
            if is_inside:
                _open_path(path)
        if not is_inside:
            added.append(node)
        _restore(node)
    return outermost([*roots, *added]) if added else roots


def _open_path(path: list[Node]) -> None:
    """A dropped ancestor is kept after all, and its other parts are dropped in its place."""
    verdict: Verdict | None = None
    for outer, inner in pairwise(path):
        verdict, outer.dropped = outer.dropped or verdict, None
        for position, part in enumerate(outer.parts) if verdict else ():
            if isinstance(part, str):
                outer.parts[position] = part = outer.inline("span", [part])
            if part is not inner:
                part.dropped = part.dropped or verdict


def _restore(top: Node) -> None:
    nodes = [top]
    for node in nodes:
        if node.dropped is None or node.dropped.rule not in _FINAL:
            node.dropped = None
            nodes += node.children()
