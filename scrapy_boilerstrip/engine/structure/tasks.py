"""Finds the list items that have a box to tick, and notes on each whether it is ticked."""

from collections.abc import Iterator
from itertools import islice

from ..page import TASK, Node, Page, Verdict
from .content import Content, has_meaning
from .markers import BOXES, marker_of, take_off

_BOX = Verdict("hidden", "it is the box of a task")
_STATES = frozenset({"aria-checked", "data-checked", "data-list", "data-task-state"})
_IS_DONE = {"true": True, "checked": True, "done": True}
_IS_DONE |= {"false": False, "unchecked": False, "todo": False}
_BOX_REACH = 5  # elements from a box up to its item
_FIRST_NODES = 12  # of an item, among which its box is


def mark_tasks(page: Page, content: Content) -> None:
    for item in _declared_tasks(content):
        start = list(_before_text(item))
        is_done = any(_state(node) or has_meaning(node, "done") for node in (item, *start))
        _mark(item, is_done)
    for item in content.list_items:
        for node in (item, item.parent or item):
            if not _STATES.isdisjoint(node.attrs) and (state := _state(node)) is not None:
                _mark(item, state)
    boxes = [*page.by_tag["input"], *(n for n in content.notable if "aria-checked" in n.attrs)]
    for box in content.live(filter(_is_box, boxes)):
        outer = (node for node in islice(box.ancestors(), _BOX_REACH) if node.tag == "li")
        if (holding := next(outer, None)) and box in _before_text(holding):
            _mark(holding, bool(_state(box)))
    signed = [block for block in content.blocks if block.text[:1] in BOXES]
    if any(block.text[0] == "☐" for block in signed):  # else the signs may stand for yes and no
        for block in signed:
            _mark_by_sign(block)


def _declared_tasks(content: Content) -> Iterator[Node]:
    yield from (task for task in content.named("task") if task.tag in ("li", "div"))
    for listing in content.named("task_list"):
        if listing.tag not in ("ul", "ol") and listing.attrs.get("role") != "group":
            continue
        listing.tag = "ul"
        for item in listing.children():
            if item.tag in ("li", "div") and not has_meaning(item, "task_list"):
                item.tag = "li"
                yield item


def _mark_by_sign(block: Node) -> None:
    item = block.parent if block.parent and block.parent.boxes[:1] == [block] else block
    item = item if item.tag == "li" else block
    marker = marker_of(block)
    if marker:
        _mark(item, BOXES[block.text[0]])
        if item.tag == "li":
            take_off(block, marker.length)


def _mark(item: Node, is_done: bool) -> None:
    if TASK not in item.attrs:
        item.attrs = item.attrs | {TASK: "done" if is_done else "open"}
    for node in _before_text(item):
        if node.tag == "img" and node.attrs.get("aria-roledescription") == "checkbox":
            node.dropped = _BOX


def _is_box(node: Node) -> bool:
    return "checkbox" in (node.attrs.get("type", "").lower(), node.attrs.get("role"))


def _state(node: Node) -> bool | None:
    if node.tag == "input":
        return "checked" in node.attrs
    values = (node.attrs[name].lower() for name in node.attrs if name in _STATES)
    return next((_IS_DONE[value] for value in values if value in _IS_DONE), None)


def _before_text(item: Node) -> Iterator[Node]:
    for part in islice(item.walk(), 2 * _FIRST_NODES):
        if isinstance(part, Node):
            yield part
        elif part.strip():
            return
