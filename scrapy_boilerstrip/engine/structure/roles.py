"""Gives plain tags to lists and headings that are made with ARIA roles, and to callouts."""

from itertools import islice

from ..page import HEADINGS, Node
from .content import Content, has_meaning
from .list_items import LISTS, is_blank

_BOLD = ("strong", "b")
_MAY_BE_CALLOUT = ("div", "aside", "section", "figure")
_MAY_BE_ITEM = ("div", "span", "p", "a")
_ITEM_REACH = 3  # elements from an item up to its list


def apply_roles(content: Content) -> None:
    for node in content.notable:
        role = node.attrs.get("role")
        if role == "heading":
            _make_heading(node)
        elif role == "listitem" and node.tag in _MAY_BE_ITEM:
            _make_item(node, content)
    for callout in content.named("callout"):
        _make_callout(callout)


def _make_heading(node: Node) -> None:
    level = f"h{node.attrs.get('aria-level', '').strip()}"
    heading = level if level in HEADINGS else "h2"  # ARIA's default
    if node.tag == "p":
        node.tag = heading
    elif node.tag in _BOLD and node.parent is not None and _is_paragraph_of(node.parent, node):
        node.parent.tag = heading


def _is_paragraph_of(block: Node, inline: Node) -> bool:
    return block.tag in ("p", "div") and all(p is inline or is_blank(p) for p in block.parts)


def _make_item(item: Node, content: Content) -> None:
    around = islice(item.ancestors(), _ITEM_REACH)
    listing = next((n for n in around if n.tag in LISTS or n.attrs.get("role") == "list"), None)
    if listing is None or not content.spans(listing):
        return
    if listing.tag not in LISTS:
        # Cards are sections of the page: inside a list, no chunk could start at their headings.
        if listing.tag not in _MAY_BE_ITEM or listing.is_or_has("img", *HEADINGS):
            return
        listing.tag = "ul"
    if item.tag == "a":
        item.parts = [item.inline("a", item.parts, href=item.attrs.get("href", ""))]
    item.tag = "li"


def _make_callout(callout: Node) -> None:
    if callout.tag not in _MAY_BE_CALLOUT or (
        callout.parent and has_meaning(callout.parent, "callout")
    ):
        return
    callout.tag = "blockquote"
    for title in callout.boxes[:1]:
        if has_meaning(title, "title") and not title.boxes:
            title.tag = "summary"
