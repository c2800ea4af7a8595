"""Gives each region of the report a CSS selector that matches it, for the user to copy."""

from collections import Counter

from lxml import etree

from ..page.css import PLAIN_NAME, class_names

_LONGEST_PATH = 12


class Selectors:
    def __init__(self, root: etree._Element) -> None:
        elements = (element for top in (root, *root.itersiblings("*")) for element in top.iter("*"))
        self._uses = Counter(step for element in elements for step in _steps(element))
        self._positions: dict[etree._Element, dict[etree._Element, int]] = {}

    def of(self, element: etree._Element) -> str:
        """The path from the nearest element that a tag, an id or a class singles out."""
        path = []
        for outer in (element, *element.iterancestors())[:_LONGEST_PATH]:
            steps = _steps(outer)
            if unique := next((step for step in steps if self._uses[step] == 1), None):
                path.append(unique)
                break
            path.append(f"{steps[0]}:nth-child({self._position(outer)})")
        return " > ".join(reversed(path))

    def _position(self, element: etree._Element) -> int:
        parent = element.getparent()
        if parent is None:
            return 1
        if parent not in self._positions:
            self._positions[parent] = {e: n for n, e in enumerate(parent.iterchildren("*"), 1)}
        return self._positions[parent][element]


def _steps(element: etree._Element) -> list[str]:
    tag = str(element.tag) if PLAIN_NAME.fullmatch(str(element.tag)) else "*"
    names = [
        ("#", element.get("id", "")),
        *((".", n) for n in class_names(element.get("class", ""))),
    ]
    return [
        *dict.fromkeys(f"{tag}{sign}{name}" for sign, name in names if PLAIN_NAME.fullmatch(name)),
        tag,
    ]
