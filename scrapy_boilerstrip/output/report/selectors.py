"""Gives an element a selector that should also find its like on the site's other pages."""

import re
from collections import Counter, defaultdict
from itertools import islice

from lxml import etree

from ...engine.content.knowledge import SiteKnowledge
from ...engine.page.css import PLAIN_NAME, class_names
from ...engine.page.source import document_roots
from ...learning.sample import is_unstable_name

_LONGEST_PATH = 12
_NUMBERED = re.compile(r"\d\d|^#.*\d|^\.(?:post|product|item|node|page|id)-\d")


class Selectors:
    def __init__(self, root: etree._Element, site: SiteKnowledge) -> None:
        self._site = site
        self._names: dict[etree._Element, list[str]] = {}
        self._matches: dict[str, list[etree._Element]] = defaultdict(list)
        self._positions: dict[etree._Element, dict[etree._Element, int]] = {}
        self._step_counts: dict[etree._Element, Counter[str]] = {}  # among its children
        self._places: dict[etree._Element | None, int] = {None: 0}  # the same for alike paths
        self._is_one_place: dict[str, bool] = {}
        for element in (element for top in document_roots(root) for element in top.iter("*")):
            self._names[element] = self._lasting_names(element)
            outer = self._places.get(element.getparent())
            self._places[element] = hash((outer, self._first_step(element)))
            for step in self._steps(element):
                self._matches[step].append(element)

    def by_name(self, element: etree._Element) -> str | None:
        """A name that only it has, or only it and its like in the page's other cards."""
        return next(filter(self._names_one_place, self._names.get(element, ())), None)

    def of(self, element: etree._Element, *, in_every_card: bool = False) -> str:
        """The path from the nearest element that a name or a tag singles out."""
        path = []
        for outer in islice((element, *element.iterancestors()), _LONGEST_PATH):
            tag = _tag(outer)
            if single := self.by_name(outer) or (tag if len(self._matches[tag]) == 1 else None):
                path.append(single)
                break
            is_any_card = in_every_card and outer is not element
            path.append(self._first_step(outer) if is_any_card else self._among_siblings(outer))
        return " > ".join(reversed(path))

    def _lasting_names(self, element: etree._Element) -> list[str]:
        """Not `#product-123`, which other pages lack."""
        names = [f"#{element.get('id', '')}"]
        names += (f".{name}" for name in class_names(element.get("class", "")))
        return [_tag(element) + name for name in dict.fromkeys(names) if self._lasts(name)]

    def _lasts(self, name: str) -> bool:
        if not PLAIN_NAME.fullmatch(name[1:]) or is_unstable_name(name):
            return False
        return self._site.has_name(name) or not _NUMBERED.search(name)

    def _names_one_place(self, step: str) -> bool:
        if step not in self._is_one_place:
            parents = [match.getparent() for match in self._matches[step]]
            has_siblings = len(set(parents)) < len(parents)
            places = set(map(self._places.get, parents))
            self._is_one_place[step] = not has_siblings and len(places) == 1
        return self._is_one_place[step]

    def _first_step(self, element: etree._Element) -> str:
        classes = (step for step in self._names.get(element, ()) if "#" not in step)
        return next(classes, _tag(element))

    def _among_siblings(self, element: etree._Element) -> str:
        """A position is the last resort, as it shifts from page to page."""
        parent = element.getparent()
        if parent is None:
            return _tag(element)
        if parent not in self._positions:
            children = list(parent.iterchildren("*"))
            self._positions[parent] = {child: n for n, child in enumerate(children, 1)}
            self._step_counts[parent] = Counter(s for c in children for s in self._steps(c))
        for step in self._steps(element):
            if self._step_counts[parent][step] == 1:
                return step
        return f"{self._first_step(element)}:nth-child({self._positions[parent][element]})"

    def _steps(self, element: etree._Element) -> tuple[str, ...]:
        return (*self._names.get(element, ()), _tag(element))


def _tag(element: etree._Element) -> str:
    return str(element.tag) if PLAIN_NAME.fullmatch(str(element.tag)) else "*"
