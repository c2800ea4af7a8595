"""Says which plain tag an element acts as, going by its role, its style and its place."""

import re

from ..page import HEADINGS, Node

_BY_ROLE = {
    **dict.fromkeys(("table", "grid", "treegrid"), "table"),
    **dict.fromkeys(("cell", "gridcell"), "td"),
    **dict.fromkeys(("columnheader", "rowheader"), "th"),
    "rowgroup": "tbody",
    "row": "tr",
    "paragraph": "p",
    "blockquote": "blockquote",
}
_INLINE_STYLE = re.compile(r"display\s*:\s*inline", re.IGNORECASE)
_HOLDS_LINES = HEADINGS | {"p", "dt", "summary", "figcaption", "caption"}
_ALWAYS_INLINE = ("mjx-", "amp-img", "font-", "relative-time", "time-", "g-emoji")
_TABLE_REACH = 5  # in elements, from a cell up to its table


def shown_tag(node: Node, block: Node, follows_text: bool) -> str:
    """Asked of custom elements, text areas, and elements with a role or a style."""
    tag, attrs = node.tag, node.attrs
    if tag == "textarea":
        is_shown = "readonly" in attrs or "code" in attrs.get("class", "").lower()
        return "pre" if is_shown and (node.element.text or "").strip() else tag
    if tag not in ("div", "span") and "-" not in tag:
        return tag
    role = attrs.get("role")
    if role in _BY_ROLE:
        shown = _BY_ROLE[role]
        is_stray = shown in ("tr", "td", "th") and not node.lies_in(("table",), _TABLE_REACH)
        return tag if is_stray else shown
    if role == "heading":
        heading = f"h{attrs.get('aria-level')}"
        return heading if heading in HEADINGS else "h2"
    if tag == "div":
        is_in_line = follows_text or block.tag in _HOLDS_LINES
        return "span" if is_in_line and _INLINE_STYLE.search(attrs.get("style", "")) else tag
    # Only a stylesheet could tell how a custom element is laid out. Amid text, it is inline.
    is_amid_text = follows_text or node.parent is not block or (node.element.tail or "").strip()
    is_block = not is_amid_text and tag != "span" and block.tag not in _HOLDS_LINES
    return "div" if is_block and not tag.startswith(_ALWAYS_INLINE) else tag
