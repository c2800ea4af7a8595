"""A parsed page."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import islice
from typing import Any, Self

from lxml import etree

from ..css import select_elements
from . import tree
from .building import EarlyVerdict, Folds, ShownTag, build, is_navigation, set_text
from .css import SimpleSelector, class_names
from .json_ld import json_ld_scripts, parse_json_ld
from .source import Source, document_roots
from .tree import BLOCK_TAGS, Node, Verdict
from .urls import Resolver


class Page:
    def __init__(
        self,
        source: Source,
        max_depth: int,
        early: EarlyVerdict | None = None,
        shown_tag: ShownTag | None = None,
        folds: Folds | None = None,
    ) -> None:
        self.source = source
        built = build(source.root, max_depth, early, shown_tag, folds)
        self.nodes, self.by_tag, self.by_class, self.by_id = built[:4]
        self.folded, self.notable, self.touching = built[4:]
        self._outdated: set[Node] = set()
        self.document = self.nodes[0]
        # What the user's selectors removed. Code blocks and maths have no nodes inside.
        self.removed_elements: set[etree._Element] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Breaks the cycles between nodes, so that they are freed without the garbage collector."""
        for node in self.nodes:
            node.parent = None

    def drop(self, node: Node, verdict: Verdict) -> None:
        node.dropped = verdict
        self._note_change(node)

    def restore(self, node: Node) -> None:
        node.dropped = None
        self._note_change(node)

    def update_texts(self) -> None:
        """Takes what was dropped inside blocks out of their text, which the model judges."""
        for block in self._outdated:
            runs: list[str] = []
            block.own_links = 0
            is_in_link = any(outer.tag == "a" for outer in islice(block.ancestors(), 6))
            stack = [(part, is_in_link) for part in reversed(block.parts)]
            while stack:
                part, is_link = stack.pop()
                if isinstance(part, str):
                    runs.append(part)
                    block.own_links += len(part.strip()) + 1 if is_link and part.strip() else 0
                elif part.dropped is None and part.tag not in BLOCK_TAGS:
                    is_link = is_link or is_navigation(part, block)
                    stack += ((inner, is_link) for inner in reversed(part.parts))
            set_text(block, runs)
        self._outdated.clear()

    def _note_change(self, node: Node) -> None:
        if node.parts and node.tag not in BLOCK_TAGS:
            block = next((outer for outer in node.ancestors() if outer.tag in BLOCK_TAGS), None)
            self._outdated.add(block or self.document)

    @cached_property
    def json_ld_scripts(self) -> list[str]:
        return json_ld_scripts(self.source.root) if self.source.may_have(b"ld+json") else []

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        return parse_json_ld(self.json_ld_scripts)

    @cached_property
    def boxes(self) -> list[Node]:
        return [node for node in self.nodes if node.is_box]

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
            return [node for node in self._named(simple.name) if simple.matches(node)]
        return [node for node in map(self.by_element.get, self.elements(selector)) if node]

    def live_boxes(self, root: Node | None = None) -> list[Node]:
        """The boxes from `root` down that are not dropped, in document order."""
        found, stack = [], [root or self.document]
        while stack:
            box = stack.pop()
            if box.dropped is None:
                found.append(box)
                if box.boxes:
                    stack += box.boxes[::-1]
        return found

    @cached_property
    def by_element(self) -> dict[etree._Element, Node]:
        return {node.element: node for node in self.nodes}

    def _named(self, name: str) -> list[Node]:
        """The nodes with this tag, `#id` or `.class`."""
        if name[0] == "#":
            return self._by_ids.get(name[1:], [])
        if name[0] != ".":
            return self.by_tag.get(name, [])
        groups = self._class_groups.get(name[1:], [])
        if len(groups) == 1:
            return groups[0]
        return sorted((node for group in groups for node in group), key=lambda node: node.index)

    @cached_property
    def _by_ids(self) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node in [node for node in self.nodes if "id" in node.attrs]:
            index[node.attrs["id"]].append(node)
        return index

    @cached_property
    def _class_groups(self) -> dict[str, list[list[Node]]]:
        index = defaultdict(list)
        for names, nodes in self.by_class.items():
            for name in set(class_names(names)):
                index[name].append(nodes)
        return index
