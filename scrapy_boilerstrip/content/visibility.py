"""Drops what a reader never sees, but not what a click or a script would reveal."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from lxml import etree

from ..page.page import Page
from ..page.tree import Node, Verdict, element_text

HIDDEN = Verdict("hidden", "the page does not show it")

_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_FOR_SCREEN_READERS = re.compile(
    r"(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|u-hidden|element-invisible|"
    r"assistive-text|offscreen)(?:\s|$)",
    re.IGNORECASE,
)
_MAY_HIDE = re.compile("hid|sr-only|screen|invisible|assistive|d-none")  # far quicker than those
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:hidden|hide|d-none)(?:\s|$)")
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_REVEALED = re.compile(
    r"tab(?!le)|accordion|collaps|spoiler|toggle|answer|faq|panel|expand|more", re.IGNORECASE
)
_HEADING_THAT_OPENS = etree.XPath(
    "preceding-sibling::*[1][self::button or self::dt or self::h2 or self::h3 or self::h4]"
    "/descendant-or-self::*[@aria-expanded]"
)
_STREAMED_ID = re.compile(r"S:[0-9a-f]+")  # React sends content hidden, then moves it
# Pages hide their whole body until a script has run; a duplicate is never most of the text.
_MOST_HIDDEN = 0.6


def drop_hidden(page: Page, keep: Sequence[Node] = ()) -> None:
    hidden = [
        node
        for node in page.nodes
        if (attrs := node.attrs)
        and ("style" in attrs or "hidden" in attrs or "aria-hidden" in attrs)
        and _is_hidden(node)
    ]
    hidden += (node for names, nodes in page.by_class.items() if _hides(names) for node in nodes)
    hidden += (node for node in page.by_tag["dialog"] if "open" not in node.attrs)
    hidden += (node for node in page.by_tag["noscript"] if _text_size(node))
    if not hidden:
        return
    controlled = {
        name
        for tag in ("button", "a")
        for node in page.by_tag[tag]
        for name in node.attrs.get("aria-controls", "").split()
    }
    # Running totals, so that any subtree's size is one subtraction.
    plain = [node.own_size - node.own_links if node.is_box else 0 for node in page.nodes]
    sizes = [0, *accumulate(plain)]
    kept = {outer for node in keep for outer in (node, *node.ancestors())}
    for node in hidden:
        size = sizes[node.end + 1] - sizes[node.index]
        is_most = node.is_box and size > _MOST_HIDDEN * sizes[-1] and not _is_notice(node, size)
        is_most = is_most and size > _MOST_HIDDEN * (sizes[-1] + _unread_text(page))
        if not (is_most or node in kept or _can_be_revealed(node, controlled)):
            node.dropped = node.dropped or HIDDEN


def _unread_text(page: Page) -> int:
    """The size of the known regions that were dropped while the page was read."""
    unread = (box for box in page.boxes if box.dropped and not box.parts)
    return sum(map(_text_size, unread))


def _is_hidden(node: Node) -> bool:
    attrs = node.attrs
    if "hidden" in attrs:
        return attrs["hidden"] != "until-found"
    if "style" in attrs and _HIDING_STYLE.search(attrs["style"]):
        return True
    return attrs.get("aria-hidden") == "true" and node.tag != "img" and not _is_only_copy(node)


@lru_cache(maxsize=8192)
def _hides(names: str) -> bool:
    if not _MAY_HIDE.search(names.lower()):
        return False
    if _FOR_SCREEN_READERS.search(names):
        return True
    return _HIDING_CLASS.search(names) is not None and not _SHOWN_WHEN_WIDE.search(names)


def _is_only_copy(node: Node) -> bool:
    """Words hidden from screen readers because an `sr-only` twin speaks them."""
    if not node.parts:
        return False
    if node.attrs.get("class") == "katex-html":
        return node.element.getprevious() is None  # KaTeX was told to write no MathML
    twins = (node.element.getprevious(), node.element.getnext())
    return any(
        twin is not None and _FOR_SCREEN_READERS.search(str(twin.get("class"))) for twin in twins
    ) and any(map(str.isalnum, element_text(node.element)))


def _can_be_revealed(node: Node, controlled: set[str]) -> bool:
    attrs = node.attrs
    first = node.parts[0] if node.parts else None
    if node.tag == "math" or (isinstance(first, Node) and first.tag == "math"):
        return True
    if not node.is_box or node.tag in ("noscript", "dialog", "nav"):
        return False
    name = attrs.get("id", "")
    return (
        attrs.get("role") in ("tabpanel", "region")
        or name in controlled
        or _STREAMED_ID.fullmatch(name) is not None
        or _REVEALED.search(f"{attrs.get('class', '')} {name}") is not None
        or bool(_HEADING_THAT_OPENS(node.element))
    )


def _is_notice(node: Node, size: int) -> bool:
    """A sentence or two, such as "Please enable JavaScript", is not a page's whole body."""
    return size < 200 and node.tag not in ("html", "body")


def _text_size(node: Node) -> int:
    return len(" ".join(element_text(node.element).split()))
