"""The chosen content, with the look-ups that the steps of this package share."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..page import Node, Page
from .generators import TELLING_NAMES, Meaning, names_for

_ITEM_REACH = 3  # boxes from a block up to its list item


class Content:
    def __init__(
        self, page: Page, roots: Sequence[Node], blocks: Sequence[Node], protected: Sequence[Node]
    ) -> None:
        """`protected` is what the user's selectors ask to keep."""
        self.roots, self.blocks = roots, blocks
        self._page, self._protected = page, protected
        self._starts = [root.index for root in roots]

    def spans(self, node: Node) -> bool:
        """Whether it lies in a root, though it may have been dropped."""
        place = bisect(self._starts, node.index)
        return place > 0 and node.index <= self.roots[place - 1].end

    def live(self, nodes: Iterable[Node]) -> list[Node]:
        start, end = (self.roots[0].index, self.roots[-1].end) if self.roots else (0, -1)
        found = [node for node in nodes if start <= node.index <= end and not node.dropped]
        return found if len(self.roots) == 1 else list(filter(self.spans, found))

    def may_drop(self, node: Node) -> bool:
        is_protected = any(node.contains(kept) or kept.contains(node) for kept in self._protected)
        return not is_protected and node.parent is not None and self.spans(node.parent)

    def named(self, meaning: Meaning) -> list[Node]:
        """The nodes to which a generator gives this meaning, in document order."""
        return [node for node in self._named if has_meaning(node, meaning)]

    @cached_property
    def list_items(self) -> list[Node]:
        items: dict[Node, None] = {}
        for block in self.blocks if self._page.by_tag["li"] else ():
            box: Node | None = block
            for _ in range(_ITEM_REACH):
                if box is None or box.tag == "li":
                    break
                box = box.parent
            if box is not None and box.tag == "li":
                items[box] = None
        return list(items)

    @cached_property
    def notable(self) -> list[Node]:
        return self.live(self._page.notable)

    @cached_property
    def _named(self) -> list[Node]:
        is_unknown = TELLING_NAMES.isdisjoint
        found = {node for node in self.notable if not is_unknown(node.attrs)}
        by_class = self._page.by_class
        if not is_unknown(" ".join(by_class).split()):
            for names in (names for names in by_class if not is_unknown(names.split())):
                found.update(self.live(by_class[names]))
        return sorted(found, key=lambda node: node.index)


def has_meaning(node: Node, meaning: Meaning) -> bool:
    return not names_for(meaning).isdisjoint((*node.classes.split(), *node.attrs))
