"""Gives plain tags to lists and headings that are made with ARIA roles, and to callouts."""

from ..page import HEADINGS, Node
from .content import Content, has_meaning

_MAY_BE_HEADING = HEADINGS | {"p", "strong", "b", "header"}
_LISTS = ("ul", "ol")
_ITEM_REACH = 3  # elements from an item up to its list


def apply_roles(content: Content) -> None:
    for node in content.notable:
        role = node.attrs.get("role")
        if role == "heading" and node.tag in _MAY_BE_HEADING:
            _make_heading(node)
        elif role == "listitem" and node.tag != "li":
            _make_item(node, content)
    for callout in content.named("callout"):
        _make_callout(callout)


def _make_heading(node: Node) -> None:
    heading = f"h{node.attrs.get('aria-level', '').strip()}"
    if heading in HEADINGS:
        node.tag = heading
    elif node.tag not in HEADINGS:
        node.tag = "h2"  # ARIA's default


def _make_item(item: Node, content: Content) -> None:
    for outer, _ in zip(item.ancestors(), range(_ITEM_REACH), strict=False):
        if outer.tag in _LISTS or outer.attrs.get("role") == "list":
            # Cards with headings are sections: inside a list, no chunk could start at them.
            if content.spans(outer) and (outer.tag in _LISTS or not outer.is_or_has(*HEADINGS)):
                _retag(outer, outer.tag if outer.tag in _LISTS else "ul")
                _retag(item, "li")
            return


def _make_callout(callout: Node) -> None:
    if not callout.is_box or (callout.parent and has_meaning(callout.parent, "callout")):
        return
    callout.tag = "blockquote"
    for title in callout.boxes[:1]:
        if has_meaning(title, "title") and not title.boxes:
            title.tag = "summary"


def _retag(node: Node, tag: str) -> None:
    """A link stays one, inside the new tag."""
    if node.tag == "a":
        node.parts = [node.inline("a", node.parts, **node.attrs)]
    node.tag = tag
