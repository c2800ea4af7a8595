"""A sample page with what is known about it."""

from dataclasses import dataclass
from functools import cached_property

from ..page.page import Page
from ..page.tree import Node


@dataclass
class Evidence:
    page: Page
    boxes: list[Node]  # weighed, in document order
    headline: Node | None
    root: Node

    @cached_property
    def live(self) -> set[Node]:
        return set(self.boxes)

    def matches(self, selector: str) -> list[Node]:
        """Those that are shown and have text."""
        return [node for node in self.page.select(selector) if node in self.live and node.size]
