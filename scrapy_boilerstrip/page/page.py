"""A parsed page."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING, Self

from lxml import etree

from . import tree
from .css import SimpleSelector, select_elements
from .source import PageInput, document_roots, read
from .tree import Node
from .urls import Resolver

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..options import PageOptions


class Page:
    def __init__(self, page: PageInput, url: str | None, options: PageOptions) -> None:
        self.source = read(page, url, options)
        self.nodes = tree.build(self.source.root, options.max_depth)
        self.document = self.nodes[0]
        self.boxes = [node for node in self.nodes if node.is_box]
        # What the user's selectors removed. Code blocks and maths have no nodes inside.
        self.removed_elements: set[etree._Element] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Without cycles the tree is freed now, not whenever the garbage collector runs.
        for node in self.nodes:
            node.parent = None

    @cached_property
    def by_tag(self) -> defaultdict[str, list[Node]]:
        index = defaultdict(list)
        for node in self.nodes:
            index[node.tag].append(node)
        return index

    @cached_property
    def by_id(self) -> dict[str, Node]:
        return {node.attrs["id"]: node for node in reversed(self.nodes) if "id" in node.attrs}

    @cached_property
    def title(self) -> str | None:
        titles = self.by_tag["title"]
        return " ".join(tree.element_text(titles[0].element).split()) if titles else None

    @cached_property
    def resolver(self) -> Resolver:
        bases = (node.attrs["href"] for node in self.by_tag["base"] if "href" in node.attrs)
        return Resolver(self.source.url, next(bases, None))

    def elements(self, selector: str) -> list[etree._Element]:
        roots = document_roots(self.source.root)
        return [element for root in roots for element in select_elements(root, selector)]

    def select(self, selector: str) -> list[Node]:
        """The matches that have a node, in document order."""
        simple = SimpleSelector.parse(selector)
        if simple is not None:
            return [node for node in self._by_name.get(simple.name, ()) if simple.matches(node)]
        return [node for node in map(self.by_element.get, self.elements(selector)) if node]

    def live_boxes(self, root: Node | None = None) -> Iterator[Node]:
        """The boxes from `root` down that are not dropped; the caller may drop as it goes."""
        stack = [root or self.document]
        while stack:
            box = stack.pop()
            if box.dropped is None:
                yield box
                if box.dropped is None:
                    stack += reversed(box.boxes)

    @cached_property
    def by_element(self) -> dict[etree._Element, Node]:
        return {node.element: node for node in self.nodes}

    @cached_property
    def _by_name(self) -> dict[str, list[Node]]:
        """Nodes by tag, `#id` and `.class`: one pass serves all the learned selectors."""
        index = defaultdict(list, self.by_tag)
        for node in self.nodes:
            if attrs := node.attrs:
                if "id" in attrs:
                    index["#" + attrs["id"]].append(node)
                if "class" in attrs:
                    for name in set(attrs["class"].split()):
                        index["." + name].append(node)
        return index
