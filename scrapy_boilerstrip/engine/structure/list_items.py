"""Finds the paragraphs and the lists whose items may belong together, with each item's level."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..page import TASK, Node
from .content import Content, has_meaning
from .generators import is_indented, stated_level
from .markers import MAY_HAVE_MARKER, Kind, Marker, marker_of

LISTS = ("ul", "ol")
_LIST_OR_ITEM = (*LISTS, "li")
_LEVEL_ATTRIBUTES = ("aria-level", "data-aria-level", "data-indent", "data-level", "data-depth")
_UNORDERED = ("bullet", "checked", "unchecked")  # in an `<ol>`, by `data-list`
_MAY_BE_FLAT = frozenset({*_LEVEL_ATTRIBUTES, "data-list"})
_LEVEL_CLASS = re.compile(r"(?:^|[\s_-])(?:indent|level|depth)[_-]?(\d)(?:\s|$)", re.IGNORECASE)
_MARGIN = re.compile(
    r"(?:margin-left|margin-inline-start|padding-left|margin(?=:(?:\s*+[^\s;]++){4}))\s*:"
    r"(?:[^;]{0,60}\s)?(\d{0,4}\.?\d{1,4})(pt|px|in|cm|mm|em)\b"
)
_HANGS = re.compile(r"text-indent\s*:\s*-")
_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "em": 12}
_STEP = 36  # points by which word processors indent a level
_SMALLEST_STEP = 12  # points; margins that differ by less are of one level
MOST_DIGITS = 6  # of an item's number
_LONGEST_STYLE = 1000


@dataclass
class Item:
    parts: list[str | Node]
    source: Node
    is_ordered: bool = False
    number: int | None = None
    level: int | None = None
    marker: Marker | None = None
    is_declared: bool = False  # by its markup, so that it makes a list even alone


def find_items(content: Content) -> dict[Node, list[Item]]:
    """By the paragraph or the list that holds them."""
    named = {*content.named("item"), *content.named("numbered_item")}
    marked = [block for block in content.blocks if MAY_HAVE_MARKER.match(block.text)]
    marked += (node for node in content.notable if "list" in node.attrs.get("style", ""))
    found = {}
    for block in {*named, *marked}:
        is_paragraph = block.tag in ("p", "div") and not block.lies_in(("li",), 1)
        if is_paragraph and not block.dropped and (item := _as_item(block, block in named)):
            found[block] = [item]
    for listing in _flat_lists(content):
        if items := _items_of(listing):
            found[listing] = items
    return found


def _as_item(block: Node, is_named: bool) -> Item | None:
    style, marker = block.attrs.get("style", ""), marker_of(block)
    is_declared = is_named or stated_level(style) is not None
    if marker is None:
        is_ordered = has_meaning(block, "numbered_item")
        item = Item([block], block, is_ordered, level=_level(block), is_declared=True)
        return item if is_declared else None
    if marker.kind is Kind.BOX and TASK not in block.attrs:
        return None
    is_sure = marker.is_spaced and marker.kind not in (Kind.LETTER, Kind.STAND_IN)
    is_declared |= is_indented(block.classes) or (is_sure and _HANGS.search(style) is not None)
    is_marked = marker.is_spaced or marker.kind in (Kind.BULLET, Kind.BOX)
    if not is_declared and (block.boxes or not is_marked):
        return None
    is_ordered = marker.kind in (Kind.NUMBER, Kind.LETTER)
    return Item([block], block, is_ordered, None, _level(block), marker, is_declared)


def _flat_lists(content: Content) -> Iterator[Node]:
    """Those that state levels, and those of one item, which may belong with their neighbours."""
    lists: dict[Node, bool] = {}
    for item in content.list_items:
        listing = item.parent
        if listing is None or listing.tag not in LISTS or lists.get(listing):
            continue
        if listing not in lists:
            is_single = len(listing.boxes) == 1 and "id" not in item.attrs  # a footnote has an id
            lists[listing] = bool(listing.attrs) and (is_single or _level(listing) is not None)
            if listing.parent and listing.parent.tag in _LIST_OR_ITEM:
                yield from _around_sublist(listing)
        if item.attrs and (_level(item) is not None or not _MAY_BE_FLAT.isdisjoint(item.attrs)):
            lists[listing] = True
    yield from (n for n, is_flat in lists.items() if is_flat and _wrapper_of(n) is None)


def _around_sublist(listing: Node) -> Iterator[Node]:
    """LibreOffice ends a list before a sublist, and wraps that in an empty list of its own."""
    wrapper = _wrapper_of(listing)
    while wrapper is not None and (outer := _wrapper_of(wrapper)):
        wrapper = outer
    siblings = wrapper.parent.boxes if wrapper and wrapper.parent else []
    if wrapper is not None and siblings:
        place = bisect_left(siblings, wrapper.index, key=lambda box: box.index)
        beside = siblings[max(place - 1, 0) : place + 2]
        yield from (box for box in beside if box.tag in LISTS and not box.dropped)


def _wrapper_of(listing: Node) -> Node | None:
    outer = listing.parent
    if outer is not None and outer.tag == "li":
        outer = outer.parent
    return outer if outer and outer.tag in LISTS and _only_sublist(outer) is listing else None


def _only_sublist(listing: Node) -> Node | None:
    inner = _only_child(listing)
    if inner is not None and inner.tag == "li":
        inner = _only_child(inner)
    return inner if inner and inner.tag in LISTS else None


def _only_child(box: Node) -> Node | None:
    if not box.is_box or len(box.boxes) != 1 or box.own_size or box.boxes[0].dropped:
        return None
    return box.boxes[0] if all(p is box.boxes[0] or is_blank(p) for p in box.parts) else None


def _items_of(listing: Node) -> list[Item]:
    """Empty if the list has anything before its first item, or counts backwards."""
    depth = 0
    while inner := _only_sublist(listing):
        listing, depth = inner, depth + 1
    if "reversed" in listing.attrs:
        return []
    items: list[Item] = []
    start = listing.number("start", -1, MOST_DIGITS)
    for part in listing.parts:
        if isinstance(part, Node) and part.tag == "li" and not part.dropped:
            is_ordered = listing.tag == "ol" and part.attrs.get("data-list") not in _UNORDERED
            number = part.number("value", -1 if items else start, MOST_DIGITS)
            levels = (depth or None, _level(part), _level(listing))
            level = next((level for level in levels if level is not None), None)
            items.append(Item([part], part, is_ordered, number if number >= 0 else None, level))
        elif not is_blank(part):
            if not items:
                return []
            items[-1].parts.append(part)
    return items


def _level(node: Node) -> int | None:
    for name in _LEVEL_ATTRIBUTES:
        if name in node.attrs:
            return node.number(name, 0, 2)
    return _level_in(node.classes, node.attrs.get("style", "")[:_LONGEST_STYLE])


@lru_cache(maxsize=4096)
def _level_in(classes: str, style: str) -> int | None:
    if (level := stated_level(f"{classes} {style}")) is not None:
        return level
    if match := _LEVEL_CLASS.search(classes):
        return int(match[1])
    if match := _MARGIN.search(style):
        return round(float(match[1]) * _POINTS[match[2]] / _SMALLEST_STEP)
    return _STEP // _SMALLEST_STEP if style and is_indented(classes) else None


def is_blank(part: str | Node) -> bool:
    if isinstance(part, str):
        return not part.strip()
    is_empty = part.is_box and part.tag in ("p", "div") and not (part.boxes or part.own_size)
    return part.dropped is not None or (
        is_empty and not part.full_text() and not part.is_or_has("img")
    )
