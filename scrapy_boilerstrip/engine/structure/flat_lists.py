"""Nests the lists that editors write flat: as paragraphs, or with each item's level in a mark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..cleanhtml.roles import role_of_class
from ..limits import check_deadline
from ..page import TASK, Node
from .content import Content, has_meaning
from .generators import is_indented, stated_level
from .markers import MAY_HAVE_MARKER, Marker, marker_of, take_off

_LISTS = ("ul", "ol")
_LEVEL_ATTRIBUTES = ("aria-level", "data-aria-level", "data-indent", "data-level", "data-depth")
_UNORDERED = ("bullet", "checked", "unchecked")  # in an `<ol>`, by `data-list`
_MAY_BE_FLAT = frozenset({*_LEVEL_ATTRIBUTES, "data-list"})
_LEVEL_CLASS = re.compile(r"(?:^|[\s_-])(?:indent|level|depth)[_-]?(\d)(?:\s|$)", re.IGNORECASE)
_MARGIN = re.compile(
    r"(?:margin-left|margin-inline-start|padding-left|margin(?=:(?:\s*[^\s;]+){4}))\s*:"
    r"(?:[^;]*\s)?(\d{0,4}\.?\d{1,4})(pt|px|in|cm|mm|em)\b"
)
_HANGS = re.compile(r"text-indent\s*:\s*-")
_POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "em": 12}
_STEP = 36  # points by which word processors indent a level
_SMALLEST_STEP = 12  # points; margins that differ by less are of one level
_DIGITS = 6


@dataclass
class _Item:
    parts: list[str | Node]
    source: Node
    is_ordered: bool = False
    number: int | None = None
    level: int | None = None
    marker: Marker | None = None
    is_declared: bool = False  # by its markup, so that it makes a list even alone


def nest_lists(content: Content) -> None:
    """Neighbouring paragraphs and lists are taken apart into items, and built anew."""
    found = {block: [item] for block, item in _paragraph_items(content)}
    found |= {listing: _items_of(listing) for listing in _flat_lists(content)}
    pieces = {_with_wrappers(node, content): items for node, items in found.items() if items}
    # Inner ones first, as an item takes its parts as they are then.
    parents = {node.parent for node in pieces if node.parent and content.spans(node.parent)}
    for parent in sorted(parents, key=lambda node: -node.index):
        check_deadline()
        parent.parts[:] = _with_lists(parent, pieces)
    for root in content.roots:
        if root in pieces and root.tag in _LISTS and _is_flat(pieces[root]):
            root.tag, root.parts = "div", _nested(root, pieces[root])


def _paragraph_items(content: Content) -> Iterator[tuple[Node, _Item]]:
    named = {*content.named("item"), *content.named("numbered_item")}
    marked = [block for block in content.blocks if MAY_HAVE_MARKER.match(block.text)]
    marked += (node for node in content.notable if "list" in node.attrs.get("style", ""))
    for block in {*named, *marked}:
        if block.tag not in ("p", "div") or block.dropped or block.lies_in(("li",), 1):
            continue
        marker = marker_of(block)
        style = block.attrs.get("style", "")
        is_declared = block in named or stated_level(style) is not None
        if marker:
            is_declared |= is_indented(block.classes) or (
                marker.is_spaced and bool(_HANGS.search(style))
            )
        if is_declared or (marker and not block.boxes and (marker.is_bullet or marker.is_spaced)):
            is_ordered = marker.is_ordered if marker else has_meaning(block, "numbered_item")
            number = marker.number if marker else None
            yield (
                block,
                _Item([block], block, is_ordered, number, _level(block), marker, is_declared),
            )


def _flat_lists(content: Content) -> Iterator[Node]:
    """Those that state levels, and those of one item, which may belong with their neighbours."""
    lists: dict[Node, bool] = {}
    for item in content.list_items:
        listing = item.parent
        if listing is None or listing.tag not in _LISTS or lists.get(listing):
            continue
        if listing not in lists:
            is_single = len(listing.boxes) == 1 and "id" not in item.attrs  # a footnote has an id
            lists[listing] = bool(listing.attrs) and (is_single or _level(listing) is not None)
        if item.attrs and (_level(item) is not None or not _MAY_BE_FLAT.isdisjoint(item.attrs)):
            lists[listing] = True
    return (listing for listing, is_flat in lists.items() if is_flat)


def _items_of(listing: Node) -> list[_Item]:
    """Empty if the list has anything before its first item, or counts in its own way."""
    items: list[_Item] = []
    start = listing.number("start", -1, _DIGITS)
    for part in listing.parts:
        if isinstance(part, Node) and part.tag == "li" and not part.dropped:
            is_ordered = listing.tag == "ol" and part.attrs.get("data-list") not in _UNORDERED
            number = part.number("value", -1 if items else start, _DIGITS)
            level = _level(part)
            level = _level(listing) if level is None else level
            items.append(_Item([part], part, is_ordered, number if number >= 0 else None, level))
        elif _is_blank(part):
            continue
        elif items and "reversed" not in listing.attrs:
            items[-1].parts.append(part)
        else:
            return []
    return [] if "reversed" in listing.attrs else items


def _level(node: Node) -> int | None:
    for name in _LEVEL_ATTRIBUTES:
        if name in node.attrs:
            return node.number(name, 0, 2)
    return _level_in(node.classes, node.attrs.get("style", ""))


@lru_cache(maxsize=4096)
def _level_in(classes: str, style: str) -> int | None:
    if (level := stated_level(f"{classes} {style}")) is not None:
        return level
    if match := _LEVEL_CLASS.search(classes):
        return int(match[1])
    if match := _MARGIN.search(style):
        return round(float(match[1]) * _POINTS[match[2]] / _SMALLEST_STEP)
    return _STEP // _SMALLEST_STEP if style and is_indented(classes) else None


def _with_wrappers(node: Node, content: Content) -> Node:
    while (outer := node.parent) and outer.tag == "div" and outer not in content.roots:
        is_wrapper = len(outer.boxes) == 1 and all(p is node or _is_blank(p) for p in outer.parts)
        if not is_wrapper or not content.spans(outer) or _is_aside(outer):
            break
        node = outer
    return node


def _is_aside(box: Node) -> bool:
    return "role" in box.attrs or role_of_class(box.classes) is not None


def _is_blank(part: str | Node) -> bool:
    if isinstance(part, str):
        return not part.strip()
    is_empty = part.is_box and part.tag in ("p", "div") and not (part.boxes or part.own_size)
    return part.dropped is not None or (
        is_empty and not part.full_text() and not part.is_or_has("img")
    )


def _with_lists(parent: Node, pieces: dict[Node, list[_Item]]) -> list[str | Node]:
    parts: list[str | Node] = []
    run: list[str | Node] = []
    for part in (*parent.parts, None):
        if part is not None and (part in pieces or (run and _is_blank(part))):
            run.append(part)
            continue
        items = [item for piece in run if isinstance(piece, Node) for item in pieces.get(piece, ())]
        parts += _nested(parent, items) if items and _is_flat(items) else run
        run = []
        if part is not None:
            parts.append(part)
    return parts


def _is_flat(items: Sequence[_Item]) -> bool:
    """Whether the tags fail to say how these items belong together."""
    if any(item.is_declared or "data-list" in item.source.attrs for item in items):
        return True
    holders = {item.source.parent if item.source.tag == "li" else item.source for item in items}
    return len(holders) > 1 or len({item.level for item in items}) > 1


def _nested(parent: Node, items: Sequence[_Item]) -> list[str | Node]:
    top: list[str | Node] = []
    # The open lists, outermost first: each with its level, and the parts that it stands among.
    stack: list[tuple[int, Node, list[str | Node]]] = []
    last = parent
    for item, level in zip(items, _levels(items), strict=True):
        tag = "ol" if item.is_ordered else "ul"
        while len(stack) > 1 and level <= stack[-2][0]:
            stack.pop()
        is_deeper = bool(stack) and level > stack[-1][0]
        if is_deeper or not stack:
            listing, beside = None, last.parts if stack else top
        else:
            _, listing, beside = stack.pop()
        if listing is None or listing.tag != tag:
            listing = parent.inline(tag, [])
            beside.append(listing)
        stack.append((level, listing, beside))
        last = _as_node(item)
        listing.parts.append(last)
    return top


def _levels(items: Sequence[_Item]) -> list[int]:
    if any(item.level is not None for item in items):
        return [item.level or 0 for item in items]
    return [item.marker.depth if item.marker else 0 for item in items]


def _as_node(item: _Item) -> Node:
    source = item.source
    if item.marker:
        take_off(source, item.marker.length)
    node = source.inline("li", item.parts)
    node.attrs = {TASK: source.attrs[TASK]} if TASK in source.attrs else {}
    if item.number is not None:
        node.attrs["value"] = str(item.number)
    source.tag = "div"
    return node
