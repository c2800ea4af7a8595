"""Measures the markup of each box: its tag, its names, and the links and elements in it."""

import re

from ..limits import check_deadline
from ..page import HEADINGS, Node, Page
from .arrays import Columns, one_of, unpacked
from .boxes import Boxes
from .phrases import Phrases
from .vocabulary import ADDRESS_KINDS, ELEMENTS, NAMES, PAGE_KINDS, TAGS, TARGETS, name_bits

_TAG_NUMBERS = {tag: number for number, tags in enumerate(TAGS.values()) for tag in tags.split()}
_NAMING_ATTRIBUTES = ("role", "itemprop", "data-testid")
_LONGEST_TARGET = 200
_JSON_LD_TYPE = re.compile(r'"@type"\s*:\s*"(?!Search)(\w+)')
_MOST_TYPES = 9  # later ones are of small parts of the page
_TARGETS = Phrases(TARGETS)
_PAGE_KINDS = Phrases(PAGE_KINDS)
_ADDRESS_KINDS = Phrases(ADDRESS_KINDS)
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]*")


class Markup:
    def __init__(self, boxes: Boxes) -> None:
        page = boxes.page
        self.tags = one_of([_TAG_NUMBERS.get(box.tag, -1) for box in boxes.nodes], TAGS)
        self.names = unpacked([names_of(box) for box in boxes.nodes], NAMES)
        rows, parents = boxes.blocks, boxes.parent[boxes.blocks]
        is_heading = self.tags["h1"] | self.tags["h2"] | self.tags["h3 to h6"]
        self.own_is_heading = is_heading[rows] | is_heading[parents]
        self.own_is_h1 = self.tags["h1"][rows] | self.tags["h1"][parents]
        check_deadline()
        links = [link for link in page.by_tag["a"] if "href" in link.attrs]
        self.links = Columns(TARGETS, boxes.counts(links, targets_of(links).table))
        self.elements = _element_counts(boxes)
        self.page_kinds = _PAGE_KINDS.occurrences([_self_description(page)])
        self.address_kinds = _ADDRESS_KINDS.occurrences([_own_path(page)])


def targets_of(links: list[Node]) -> Columns:
    """For each link, whether it is of each kind in `TARGETS`."""
    marked = [f"^{link.attrs.get('href', '')[:_LONGEST_TARGET]}$".lower() for link in links]
    return _TARGETS.occurrences(marked)


def names_of(node: Node) -> int:
    """One bit for each group of `NAMES` that its tag, classes, id or role have a word of."""
    attrs = node.attrs
    if node.tag in ("html", "body"):
        return 0
    bits = name_bits(node.tag)
    if "class" in attrs:
        bits |= name_bits(attrs["class"])
        if len(attrs) == 1:
            return bits
    elif not attrs:
        return bits
    for attribute in _NAMING_ATTRIBUTES:
        if attribute in attrs:
            bits |= name_bits(attrs[attribute])
    if attrs.get("aria-hidden") == "true":
        bits |= name_bits("hidden")
    if "id" in attrs and not _is_named_for_heading(node):
        bits |= name_bits(attrs["id"])
    return bits


def _is_named_for_heading(node: Node) -> bool:
    """Docs give a section its heading's words as an id, such as `cookie-settings`."""
    if node.tag in HEADINGS:
        return True
    if not node.is_box or not node.boxes or "class" in node.attrs:
        return False
    heading = node.boxes[0]
    return heading.tag in HEADINGS and _letters(node.attrs["id"]) == _letters(heading.text)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _element_counts(boxes: Boxes) -> Columns:
    nodes: list[Node] = []
    bits: list[int] = []
    for column, tags in enumerate(ELEMENTS.values()):
        for tag in tags.split():
            found = boxes.page.by_tag[tag]
            if tag == "input":
                found = [node for node in found if node.attrs.get("type") != "hidden"]
            nodes += found
            bits += [1 << column] * len(found)
    return Columns(ELEMENTS, boxes.counts(nodes, unpacked(bits, ELEMENTS).table))


def _self_description(page: Page) -> str:
    marks = [page.meta.get("og:type", ""), *(body.classes for body in page.by_tag["body"])]
    for script in page.json_ld_scripts:
        marks += _JSON_LD_TYPE.findall(script)[:_MOST_TYPES]
    return " ".join(marks).lower()


def _own_path(page: Page) -> str:
    """As the page states it, since `learn` is often given no URLs."""
    address = page.meta.get("og:url") or page.canonical_link
    return f"^{_ORIGIN.sub('', address[:_LONGEST_TARGET]) or '/'}$".lower() if address else ""
