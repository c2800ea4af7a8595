"""Matches CSS selectors: any with parsel, and far quicker the simple ones that `learn` writes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree
from parsel import Selector

from ...base.checks import xpath_of
from ...base.errors import OptionError
from .tree import Node

# Names that need no escaping in CSS.
PLAIN_NAME = re.compile(r"-?[^\W\d][\w-]*")
PLAIN_VALUE = re.compile(r"[\w%#:./-]+")
_STEP = re.compile(
    rf"([a-z][a-z0-9-]*)?(?:([#.])({PLAIN_NAME.pattern})"
    rf'|\[([a-z-]+)="({PLAIN_VALUE.pattern})"\]|(:not\(\[class\]\)))?'
    r"(?::(first|last)-of-type)?"
)


def select_elements(root: etree._Element, selector: str) -> list[etree._Element]:
    try:
        matches = Selector(root=root, type="html").xpath(xpath_of(selector))
    except ValueError as error:
        raise OptionError(f"cannot match the CSS selector {selector!r}: {error}") from None
    return [match.root for match in matches]


@dataclass(frozen=True, slots=True)
class _Step:
    tag: str | None
    sign: str | None
    name: str | None
    attribute: str | None
    value: str | None
    classless: str | None
    edge: str | None

    def matches(self, node: Node) -> bool:
        if self.tag and self.tag != node.element.tag:
            return False
        if self.sign == "#":
            named = node.attrs.get("id") == self.name
        elif self.sign == ".":
            named = self.name in class_names(node.classes)
        elif self.attribute:
            named = node.attrs.get(self.attribute) == self.value
        else:
            named = not self.classless or "class" not in node.attrs
        return named and (not self.edge or is_edge_of_type(node, self.edge))


def class_names(attribute: str) -> list[str]:
    """Only ASCII whitespace divides them, where `str.split` would take any."""
    return attribute.split() if attribute.isascii() else re.findall(r"[^ \t\r\n]+", attribute)


def is_edge_of_type(node: Node, edge: str) -> bool:
    """Whether the node is the "first" or the "last" of its tag among its siblings."""
    beyond = node.element.itersiblings(str(node.element.tag), preceding=edge == "first")
    return next(beyond, None) is None


@dataclass(frozen=True, slots=True)
class SimpleSelector:
    """Steps such as `div`, `div.menu` or `td[width="20%"]`, joined by ` > `."""

    name: str  # the tag, `#id` or `.class` that every match has
    steps: tuple[_Step, ...]  # innermost first

    @staticmethod
    @lru_cache(maxsize=8192)
    def parse(selector: str) -> SimpleSelector | None:
        steps = []
        for text in reversed(selector.split(" > ")):
            match = _STEP.fullmatch(text)
            step = match and _Step(*match.groups())
            if step is None or not (step.tag or (step.sign and not step.edge)):
                return None
            steps.append(step)
        last = steps[0]
        return SimpleSelector(f"{last.sign}{last.name}" if last.sign else f"{last.tag}", (*steps,))

    def matches(self, start: Node) -> bool:
        node: Node | None = start
        for step in self.steps:
            if node is None or not step.matches(node):
                return False
            node = node.parent
        return True
