"""Puts into text what a page says with icons and attributes: ticks, ratings, labels, formulas."""

import re
from functools import lru_cache

from ..page import Node, Page, element_text
from .visibility import HIDDEN, Classes

_TICK = re.compile(r"(?:^|[\s_#-])(?:check|checkmark|tick|yes)(?:[\s_-]|$)", re.IGNORECASE)
_CROSS = re.compile(r"[_#-](?:xmark|times|cross|close|x|no|minus)(?:[\s_-]|$)", re.IGNORECASE)
_LIGATURES = {"check": "✓", "done": "✓", "check_circle": "✓", "close": "✗", "cancel": "✗"}
_RATING = re.compile(
    r"\d\s?(?:out of|of|/|von|sur|de|из)\s?(?:5|10)\b|\d\s?(?:stars?|étoiles?)\b", re.I
)
_STAR = re.compile(r"(?:^|\s)(?:fa|bi|icon)-star(-half[\w-]*|-o|-empty|-fill)?(?:\s|$)")
_LABELS = ("summary", "label", "heading", "header")
_SPOKEN = frozenset({*_LABELS, "aria-label", "data-formula", "data-math", "data-tex"})
_LARGEST_ICON = 6  # in nodes
_LARGEST_DRAWING = 20  # in elements, as those inside an <svg> have no nodes
_LARGEST_RATING = 40
_LONGEST_LIGATURE = max(map(len, _LIGATURES))
_LONGEST_LABEL = 40


def spell_out_symbols(page: Page, classes: Classes) -> None:
    for node in page.notable:
        attrs = node.attrs
        if _SPOKEN.isdisjoint(attrs) or node.dropped or node.tag in ("img", "a", "button", "input"):
            continue
        if tex := attrs.get("data-formula") or attrs.get("data-math") or attrs.get("data-tex"):
            if not node.full_text():
                node.parts = [node.inline("span", [], **{"class": "math", "data-tex": tex})]
        elif "aria-label" in attrs:
            _read_label(node, attrs["aria-label"].strip())
        # A web component draws its title from an attribute.
        is_component = "-" in str(node.element.tag) and node.tag == "div" and node.parts
        if is_component and (labels := [attrs[name] for name in _LABELS if attrs.get(name)]):
            node.parts.insert(0, node.inline("summary", [labels[0]]))
    for names, nodes in classes.items():
        if "-star" in names and (star := _star(names)):
            for node in nodes:
                node.parts = node.parts or [star]
                node.attrs = {}
    for cell in (*page.by_tag["td"], *page.by_tag["th"]):
        is_small = 0 < cell.descendants < _LARGEST_ICON and cell.own_size <= _LONGEST_LIGATURE
        if is_small and (label := _label_of_cell(page, cell)):
            cell.parts = [label]


def _read_label(node: Node, label: str) -> None:
    if len(label) >= 2 * _LONGEST_LABEL or not _RATING.search(label):
        return
    is_named = re.search("star|rat", f"{label} {node.classes}".lower())
    is_rating = (is_named or node.attrs.get("role") == "img") and node.descendants < _LARGEST_RATING
    if is_rating and not any(map(str.isalnum, node.full_text())):
        node.parts = [f" {label} "]


@lru_cache(maxsize=256)
def _star(names: str) -> str | None:
    match = _STAR.search(names)
    if match is None:
        return None
    if "half" in (match[1] or ""):
        return "½"
    is_empty = match[1] in ("-o", "-empty") or re.search(r"\bfar\b|fa-regular|bi-star(?!-)", names)
    return "☆" if is_empty else "★"


def _label_of_cell(page: Page, cell: Node) -> str | None:
    """What a cell says that shows only an icon, such as a tick in a table of features."""
    inner, shown = page.nodes[cell.index + 1 : cell.end + 1], cell.full_text()
    if shown:
        is_icon = any("material" in node.classes for node in inner)
        return _LIGATURES.get(shown) if is_icon else None
    if any(node.tag in ("img", "a") or node.dropped not in (None, HIDDEN) for node in inner):
        return None
    elements = list(cell.element.iterdescendants("*"))[:_LARGEST_DRAWING]
    labels = [element_text(node.element) for node in inner if node.dropped or node.tag == "svg"]
    labels += (element.get(name, "") for name in ("aria-label", "title") for element in elements)
    for element in elements:
        names = " ".join(element.get(name, "") for name in ("class", "data-icon", "href", "name"))
        if element.tag == "input":
            is_box = element.get("type", "").lower() == "checkbox"
            if is_box and ("checked" in element.attrib or "disabled" in element.attrib):
                labels.append("✓" if "checked" in element.attrib else "✗")
        elif element.tag != "div" or not len(element):
            labels += (mark for mark, icon in (("✓", _TICK), ("✗", _CROSS)) if icon.search(names))
    return next((text for text in labels if 0 < len(text.strip()) < _LONGEST_LABEL), None)
