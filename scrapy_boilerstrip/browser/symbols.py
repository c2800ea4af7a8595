"""Puts into text what a page says with icons and attributes: ticks, ratings, labels, formulas."""

import re
from functools import lru_cache

from ..page.page import Page
from ..page.tree import Node, element_text
from .classes import Classes
from .visibility import HIDDEN

_TICK = re.compile(r"(?:^|[\s_#-])(?:check|checkmark|tick|yes)(?:[\s_-]|$)", re.IGNORECASE)
_CROSS = re.compile(r"[_#-](?:xmark|times|cross|close|x|no|minus)(?:[\s_-]|$)", re.IGNORECASE)
_LIGATURES = {"check": "✓", "done": "✓", "check_circle": "✓", "close": "✗", "cancel": "✗"}
_RATING = re.compile(
    r"\d\s?(?:out of|of|/|von|sur|de|из)\s?(?:5|10)\b|\d\s?(?:stars?|étoiles?)\b", re.I
)
_STAR = re.compile(r"(?:^|\s)(?:fa|bi|icon)-star(-half[\w-]*|-o|-empty|-fill)?(?:\s|$)")
_LABELS = ("summary", "label", "heading", "header")
_LARGEST_ICON = 6  # in elements
_LONGEST_LABEL = 40


def spell_out_symbols(page: Page, classes: Classes) -> None:
    for node in page.notable:
        attrs = node.attrs
        if node.dropped or node.tag in ("img", "a", "button", "input"):
            continue
        if tex := attrs.get("data-formula") or attrs.get("data-math") or attrs.get("data-tex"):
            if not node.full_text():
                node.parts = [node.inline("span", [], {"class": "math", "data-tex": tex})]
        elif "aria-label" in attrs:
            _read_label(node, attrs["aria-label"].strip())
        if "-" in str(node.element.tag) and node.tag == "div" and node.parts:
            # A web component draws its title from an attribute.
            label = next((attrs[name] for name in _LABELS if attrs.get(name)), None)
            node.parts[:0] = [node.inline("summary", [label])] if label else []
    for names, nodes in classes.items():
        if "-star" in names and (star := _star(names)):
            for node in nodes:
                node.parts = node.parts or [star]
                node.attrs = {}
    for cell in (*page.by_tag["td"], *page.by_tag["th"]):
        is_small = 0 < cell.end - cell.index < _LARGEST_ICON and cell.own_size < 13
        if is_small and (label := _label_of_cell(page, cell)):
            cell.parts = [label]


def _read_label(node: Node, label: str) -> None:
    is_rating = len(label) < 2 * _LONGEST_LABEL and _RATING.search(label) is not None
    is_rating = is_rating and (
        node.attrs.get("role") == "img"
        or re.search("star|rat", f"{label} {node.attrs.get('class')}".lower()) is not None
    )
    if is_rating and node.end - node.index < 40 and not any(map(str.isalnum, node.full_text())):
        node.parts = [f" {label} "]


@lru_cache(maxsize=256)
def _star(names: str) -> str | None:
    match = _STAR.search(names)
    if match is None:
        return None
    is_empty = match[1] in ("-o", "-empty") or re.search(r"\bfar\b|fa-regular|bi-star(?!-)", names)
    return "½" if "half" in (match[1] or "") else "☆" if is_empty else "★"


def _label_of_cell(page: Page, cell: Node) -> str | None:
    """What a cell says that shows only an icon, such as a tick in a table of features."""
    inner, shown = page.nodes[cell.index + 1 : cell.end + 1], cell.full_text()
    if shown:
        is_icon = any("material" in node.attrs.get("class", "") for node in inner)
        return _LIGATURES.get(shown) if is_icon else None
    if any(node.tag in ("img", "a") or node.dropped not in (None, HIDDEN) for node in inner):
        return None
    elements = list(cell.element.iterdescendants("*"))[:20]
    labels = [element_text(node.element) for node in inner if node.dropped or node.tag == "svg"]
    labels += (element.get(name, "") for name in ("aria-label", "title") for element in elements)
    for element in elements:
        names = " ".join(element.get(name, "") for name in ("class", "data-icon", "href", "name"))
        if element.tag == "input":
            is_box = element.get("type", "").lower() == "checkbox"
            is_answer = is_box and ("checked" in element.attrib or "disabled" in element.attrib)
            labels += ["✓" if "checked" in element.attrib else "✗"] * is_answer
        elif element.tag != "div" or not len(element):
            labels += ["✓"] * bool(_TICK.search(names)) + ["✗"] * bool(_CROSS.search(names))
    return next((text for text in labels if 0 < len(text.strip()) < _LONGEST_LABEL), None)
