"""Describes a region of the report: the grounds for its verdict, and a selector to copy."""

from collections import Counter

from lxml import etree

from ...engine.content.choice import Choice
from ...engine.content.knowledge import SiteKnowledge
from ...engine.page import Node, element_text
from ...engine.page.css import PLAIN_NAME, class_names
from ...engine.page.source import document_roots

# A share of links below this says nothing worth telling.
_SOME_LINKS = 0.2
_LONGEST_PATH = 12


def facts_about(node: Node, choice: Choice, site: SiteKnowledge) -> list[str]:
    """Such as "3% likely to be content", "on 9 of 10 pages" and "95% links"."""
    slot = site.slots.get(getattr(node, "slot", 0)) if node.is_box else None
    chance = _chance(node, choice)
    if chance is None and slot is not None and node.dropped and not node.parts:
        chance = slot.best_vote
    if chance is None:
        return []
    facts = [f"{chance:.0%} likely to be content"]
    if slot is not None:
        pages = site.profile.pages
        facts.append(f"on {round(slot.pages * pages)} of {pages} pages")
        if slot.is_fixed:
            facts.append("with the same text")
    elif site.slots:
        facts.append("in a part of the template that the sample did not have")
    size = len("".join(element_text(node.element).split()))
    links = sum(len("".join(element_text(link).split())) for link in node.element.iter("a"))
    if links > _SOME_LINKS * size:
        facts.append(f"{min(links / size, 1):.0%} links")
    return facts


def _chance(node: Node, choice: Choice) -> float | None:
    """The mean over its blocks, by their size; of a kept region, over those that were kept."""
    boxes, chances = choice.boxes, choice.chances
    if boxes is None or chances is None:
        return None
    first, stop = boxes.start[boxes.blocks].searchsorted((node.index, node.end + 1))
    weights = boxes.own_size[boxes.blocks[first:stop]]
    if not node.dropped and choice.is_kept is not None:
        weights = weights * choice.is_kept[first:stop]
    return float(chances[first:stop] @ weights / weights.sum()) if weights.any() else None


class Selectors:
    def __init__(self, root: etree._Element) -> None:
        elements = (element for top in document_roots(root) for element in top.iter("*"))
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
    ids = [f"#{name}" for name in [element.get("id", "")] if PLAIN_NAME.fullmatch(name)]
    classes = filter(PLAIN_NAME.fullmatch, class_names(element.get("class", "")))
    names = dict.fromkeys([*ids, *(f".{name}" for name in classes)])
    return [*(tag + name for name in names), tag]
