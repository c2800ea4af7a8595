"""The read-only view of a page that a Scorer gets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Literal, Protocol, runtime_checkable

from ..page import Node, Page


@runtime_checkable
class ContentNode(Protocol):
    """An element or a run of text. A neighbour that does not exist is `None`."""

    @property
    def type(self) -> Literal["element", "text"]: ...
    @property
    def data(self) -> str:
        """An element's tag name, or the text."""

    @property
    def attrs(self) -> Mapping[str, str]: ...
    @property
    def first_child(self) -> ContentNode | None: ...
    @property
    def next_sibling(self) -> ContentNode | None: ...
    @property
    def parent(self) -> ContentNode | None: ...
    def attr_value(self, name: str) -> str | None: ...


class Tree:
    """What all the views of one page share."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def view(self, node: Node) -> NodeView:
        return NodeView(self, node.parent or node, self._positions[node])

    @cached_property
    def _positions(self) -> dict[Node, int]:
        return {
            part: position
            for node in self._page.nodes
            for position, part in enumerate(node.parts)
            if isinstance(part, Node)
        }

    @cached_property
    def totals(self) -> dict[Node, tuple[int, int, int]]:
        """Characters of text, those of them in links, and elements, in each subtree."""
        totals: dict[Node, tuple[int, int, int]] = {}
        for node in reversed(self._page.nodes):
            text, links, elements = 0, 0, 1
            for part in node.parts:
                if isinstance(part, str):
                    text += len(part.strip())
                elif part.dropped is None:
                    inner = totals[part]
                    text, links, elements = text + inner[0], links + inner[1], elements + inner[2]
            totals[node] = (text, text if node.tag == "a" else links, elements)
        return totals


@dataclass(frozen=True, slots=True)
class NodeView:
    _tree: Tree
    _holder: Node
    _position: int

    @property
    def type(self) -> Literal["element", "text"]:
        return "text" if isinstance(self._part, str) else "element"

    @property
    def data(self) -> str:
        return self._part if isinstance(self._part, str) else self._tag_of(self._part)

    @property
    def attrs(self) -> Mapping[str, str]:
        return MappingProxyType({} if isinstance(self._part, str) else self._part.attrs)

    @property
    def first_child(self) -> NodeView | None:
        return None if isinstance(self._part, str) else self._first_left(self._part, 0)

    @property
    def next_sibling(self) -> NodeView | None:
        return self._first_left(self._holder, self._position + 1)

    @property
    def parent(self) -> NodeView | None:
        return None if self._holder.parent is None else self._tree.view(self._holder)

    def attr_value(self, name: str) -> str | None:
        return self.attrs.get(name.lower())

    def totals(self) -> tuple[int, int, int]:
        part = self._part
        return (len(part.strip()), 0, 0) if isinstance(part, str) else self._tree.totals[part]

    def _tag_of(self, node: Node) -> str:
        return node.tag if node.parent is None else str(node.element.tag)

    @property
    def _part(self) -> str | Node:
        return self._holder.parts[self._position]

    def _first_left(self, holder: Node, start: int) -> NodeView | None:
        for position in range(start, len(holder.parts)):
            part = holder.parts[position]
            if isinstance(part, str) or part.dropped is None:
                return NodeView(self._tree, holder, position)
        return None
