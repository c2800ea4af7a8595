"""Nests the lists that editors write flat: as paragraphs, or with each item's level in a mark."""

from collections.abc import Sequence

from ..cleanhtml.roles import role_of_class
from ..limits import check_deadline
from ..page import TASK, Node
from .content import Content
from .list_items import LISTS, MOST_DIGITS, Item, find_items, is_blank
from .markers import Kind, Marker, number_of, take_off

_SUB_BULLET = "◦"  # tells a level, and nothing else


def nest_lists(content: Content) -> None:
    """Neighbouring paragraphs and lists are taken apart into items, and built anew."""
    pieces = {_with_wrappers(node, content): items for node, items in find_items(content).items()}
    # Inner ones first, as an item takes its parts as they are then.
    parents = {node.parent for node in pieces if node.parent and content.spans(node.parent)}
    for parent in sorted(parents, key=lambda node: -node.index):
        check_deadline()
        parent.parts[:] = _with_lists(parent, pieces)
    for root in content.roots:
        if root in pieces and root.tag in LISTS and _is_flat(pieces[root]):
            root.tag, root.parts = "div", _nested(root, pieces[root])


def _with_wrappers(node: Node, content: Content) -> Node:
    while (outer := node.parent) and outer.tag == "div" and outer not in content.roots:
        is_wrapper = len(outer.boxes) == 1 and all(p is node or is_blank(p) for p in outer.parts)
        if not is_wrapper or not content.spans(outer) or _is_aside(outer):
            break
        node = outer
    return node


def _is_aside(box: Node) -> bool:
    return "role" in box.attrs or role_of_class(box.classes) is not None


def _with_lists(parent: Node, pieces: dict[Node, list[Item]]) -> list[str | Node]:
    parts: list[str | Node] = []
    run: list[str | Node] = []
    for part in (*parent.parts, None):
        if part is not None and (part in pieces or (run and is_blank(part))):
            run.append(part)
            continue
        items = [item for piece in run if isinstance(piece, Node) for item in pieces.get(piece, ())]
        parts += _nested(parent, items) if items and _is_flat(items) else run
        run = []
        if part is not None:
            parts.append(part)
    return parts


def _is_flat(items: Sequence[Item]) -> bool:
    """Whether the tags fail to say how these items belong together."""
    if any(item.is_declared or "data-list" in item.source.attrs for item in items):
        return True
    markers = [item.marker for item in items if item.marker]
    if markers and markers[0].kind in (Kind.LETTER, Kind.STAND_IN):
        return False
    if _is_legend(markers):
        return False
    holders = {item.source.parent if item.source.tag == "li" else item.source for item in items}
    return len(holders) > 1 or len({item.level for item in items}) > 1


def _is_legend(markers: Sequence[Marker]) -> bool:
    """In a legend each sign has its meaning, which one common bullet would lose."""
    typed = (marker for marker in markers if marker.kind is Kind.BULLET and not marker.is_spaced)
    signs = {marker.text for marker in typed if marker.text != _SUB_BULLET}
    return len(signs) > 1


def _nested(parent: Node, items: Sequence[Item]) -> list[str | Node]:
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
        last = _as_node(item, listing)
        listing.parts.append(last)
    return top


def _levels(items: Sequence[Item]) -> list[int]:
    if any(item.level is not None for item in items):
        return [item.level or 0 for item in items]
    return [item.marker.depth if item.marker else 0 for item in items]


def _as_node(item: Item, listing: Node) -> Node:
    source = item.source
    if item.marker:
        take_off(source, item.marker.length)
    if item.marker and item.is_ordered:
        before = listing.parts[-1] if listing.parts else None
        last_number = before.number("value", 0, MOST_DIGITS) if isinstance(before, Node) else 0
        item.number = number_of(item.marker.text, expected=last_number + 1)
    node = source.inline("li", item.parts)
    node.attrs = {TASK: source.attrs[TASK]} if TASK in source.attrs else {}
    if item.number is not None:
        node.attrs["value"] = str(item.number)
    source.tag = "div"
    return node
