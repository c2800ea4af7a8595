"""Drops what a reader never sees, but not what a click, a scroll or a script would reveal."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, filterfalse, islice
from typing import TypeAlias

from lxml import etree

from ..page import BLOCK_TAGS, HEADINGS, Node, Page, Verdict, element_text
from ..page.tree import siblings

HIDDEN = Verdict("hidden", "the page does not show it")
# In characters. A page with less than this outside its menus has not shown its content yet.
LITTLE_TEXT = 200

_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|(visibility)\s*:\s*hidden)", re.I)
# With the prefixes and suffixes that frameworks and CSS modules add, but not `md:sr-only`,
# nor `field--label-visually_hidden`, which speaks of a label inside the element.
_FOR_SCREEN_READERS = re.compile(
    r"(?:[\w-]{0,80}[_-]|(?:tw|x|nx):)?(?<!not-)(?<!has-)(?<!label-)(?<!labels-)"
    r"(?:sr[_-]?only|(?<=[_-])sr-text|visually[_-]?hidden|"
    r"screen[_-]?readers?[_-]?(?:text|only)|a11y[_-]?(?:only|text|visual-hide))(?:_[\w-]*)?|"
    r"screen-?reader|u-hidden|element-invisible|assistive-text|(?:a-)?offscreen|show-for-sr",
    re.IGNORECASE,
)
_TOOLTIP = re.compile(r"(?:tooltip|popover)[_-]*(?:text|content|body|inner|bubble)(?:\s|$)", re.I)
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:hidden|hide|d-none|w-condition-invisible)(?:\s|$)")
_SHOWN_LATER = re.compile(
    r"(?:sm|md|lg|xl|open|checked\]?)[:-](?:block|flex|grid|inline|table|contents)"
)
_REVEALED = re.compile(
    r"(?<![a-z])tab(?!le)|accordi|collaps|spoiler|toggle|answer|faq|panel|expand|more|disclosure|"
    r"slide(?!out)|carousel|details|transcript"
)
_ANIMATED = re.compile(r"anim|fade|wow|aos|reveal|gsap|opacity|transform|transition|scroll")
_CONTROLS = ("aria-controls", "data-target", "data-bs-target", "href")
_OPENERS = frozenset({"aria-expanded", "onclick", "data-toggle", "data-bs-toggle", "@click"})
_FRAME = ("header", "footer", "nav")
# Pages hide their whole body until a script has run; a duplicate is never most of the text.
_MOST_HIDDEN = 0.6
_NEARLY_ALL = 0.9
_OPENER_ELEMENTS = 8  # the most that a title to click on has
_OPENER_BLOCKS = 3
_OPENER_WITHIN = 2  # siblings
_SHOW_MORE = re.compile(r"\W*(?:(?:read |see |view )?more|show|spoiler|reveal)\b", re.IGNORECASE)
_FEWEST_PAGED = 5  # items of a list
# The few class attributes that may say how an element is shown, each with the nodes that have it.
Classes: TypeAlias = dict[str, list[Node]]

_OF_DISPLAY = re.compile(
    "hid|none|sr[-_o]|-sr|a11y|screen|visible|assistive|tooltip|popover|clone|duplicate|mobile|phone|tablet|"
    "show|only|ssr|dark|-star|through|strike|price|space-pre"
)


def drop_hidden(page: Page, classes: Classes, keep: Sequence[Node] = ()) -> None:
    hidden = [node for node in page.notable if _is_hidden(node)]
    for names, nodes in classes.items():
        if _hides(names):
            hidden += nodes
    hidden += (node for node in page.by_tag["dialog"] if "open" not in node.attrs)
    hidden += (node for node in page.by_tag["noscript"] if element_text(node.element).strip())
    kept = {outer for node in keep for outer in (node, *node.ancestors())}
    judge = _Judge(page)
    for node in hidden:
        if not (node.dropped or node in kept or judge.is_spared(node)):
            page.drop(node, HIDDEN)


@lru_cache(maxsize=8192)
def is_for_screen_readers(names: str) -> bool:
    return any(map(_names_screen_readers, names.split()))


@lru_cache(maxsize=8192)
def _names_screen_readers(name: str) -> bool:
    return _FOR_SCREEN_READERS.fullmatch(name) is not None


def main_text_size(page: Page, without: Sequence[str] = _FRAME) -> int:
    """Of the text outside links, headers and footers, counted only until it is no longer little."""
    size, stack = 0, [page.document]
    while stack and size < LITTLE_TEXT:
        box = stack.pop()
        if box.tag not in without:
            size += box.own_size - box.own_links
            stack += box.boxes
    return size


def _is_hidden(node: Node) -> bool:
    attrs = node.attrs
    if "hidden" in attrs:
        return attrs["hidden"].lower() != "until-found"
    if "style" in attrs and (hiding := _hiding_in(attrs["style"])):
        marks = f"{attrs.get('class')} {attrs['style']} {' '.join(attrs)}".lower()
        return not (hiding[1] and _ANIMATED.search(marks))
    if attrs.get("aria-hidden") == "true":
        # This hides nothing from the eye, but closed dialogs and menus carry it.
        names = f"{node.tag} {attrs.get('role')} {attrs.get('class')}".lower()
        return node.is_box and any(word in names for word in ("dialog", "modal", "menu", "drawer"))
    return attrs.get("role") == "tooltip"


@lru_cache(maxsize=4096)
def _hiding_in(style: str) -> re.Match[str] | None:
    return _HIDING_STYLE.search(style)


@lru_cache(maxsize=8192)
def _hides(names: str) -> bool:
    is_hidden = _HIDING_CLASS.search(names) is not None and not _SHOWN_LATER.search(names)
    return is_hidden or is_for_screen_readers(names) or _TOOLTIP.search(names) is not None


def _precedes_opener(node: Node) -> bool:
    """Whether the element after it is a script's control that offers to show more."""
    after = next(siblings(node.element), None)
    if after is None or is_for_screen_readers(node.classes):
        return False
    for part in islice(after.iter("*"), _OPENER_ELEMENTS):
        leads_away = part.get("href", "#")[:1] != "#" and "javascript:" not in part.get("href", "")
        if part.tag in ("a", "button", "input") and not leads_away:
            return _SHOW_MORE.match(part.get("value") or element_text(part)) is not None
    return False


def _is_spacer(element: etree._Element) -> bool:
    is_empty = not len(element) and not (element.text or "").strip()
    return is_empty and element.tag in ("div", "br") and _OPENERS.isdisjoint(element.attrib)


class _Judge:
    """Tells which hidden elements are content all the same."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def is_spared(self, node: Node) -> bool:
        first = node.parts[0] if node.parts else None
        if node.tag == "math" or (isinstance(first, Node) and first.tag == "math"):
            return True
        if not node.is_box:
            is_named = node.attrs.get("id") in ("more", "read-more")
            return node.tag == "span" and (is_named or _precedes_opener(node))
        return self._is_most_of_page(node) or self._can_be_revealed(node)

    def _is_in_unshown_list(self, node: Node) -> bool:
        """A script that pages through a list starts with all of its items hidden."""
        return node.tag == "li" and node.parent in self._unshown_lists

    @cached_property
    def _unshown_lists(self) -> set[Node]:
        lists = (*self._page.by_tag["ul"], *self._page.by_tag["ol"])
        long_lists = (node for node in lists if len(node.boxes) >= _FEWEST_PAGED)
        return {node for node in long_lists if all(map(_is_hidden, node.boxes))}

    def _is_most_of_page(self, node: Node) -> bool:
        if not node.boxes and node.own_size - node.own_links < LITTLE_TEXT and node.tag != "body":
            return False
        sizes = self._running_sizes
        size = sizes[node.end + 1] - sizes[node.index]
        # A sentence or two, such as "Please enable JavaScript", is not a page's whole body.
        if size < LITTLE_TEXT and node.tag not in ("html", "body"):
            return False
        if node.tag == "noscript":
            scripted_size = main_text_size(self._page, (*_FRAME, "noscript"))
            return scripted_size < LITTLE_TEXT or size > _NEARLY_ALL * sizes[-1]
        return size > _MOST_HIDDEN * sizes[-1] and size > _MOST_HIDDEN * (sizes[-1] + self._skipped)

    def _can_be_revealed(self, node: Node) -> bool:
        attrs = node.attrs
        if node.tag in ("noscript", "dialog", "nav") or is_for_screen_readers(node.classes):
            return False
        if node.tag == "dd" or attrs.get("role") in ("tabpanel", "region") or "x-show" in attrs:
            return True
        if attrs.get("id") in self._controlled or attrs.get("data-state") in ("closed", "inactive"):
            return True
        around = (node, *islice(node.ancestors(), 2))
        names = (f"{n.classes} {n.attrs.get('id', '')}" for n in around)
        own, outer = next(names), " ".join(names).lower()
        if _REVEALED.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "-", own).lower()):
            return True
        if "accordi" in outer or "faq" in outer or self._is_in_unshown_list(node):
            return True
        return self._follows_opener(node) or _precedes_opener(node)

    def _follows_opener(self, node: Node) -> bool:
        """Whether the element before it is a question, or a title to click on."""
        nearest = islice(siblings(node.element, preceding=True), _OPENER_WITHIN)
        before = next(filterfalse(_is_spacer, nearest), None)
        if before is None or before.tag in ("script", "style"):
            return False
        parts = list(islice(before.iter("*"), _OPENER_ELEMENTS + 1))
        blocks = sum(part.tag in BLOCK_TAGS for part in parts)
        if len(parts) > _OPENER_ELEMENTS or blocks > _OPENER_BLOCKS:
            return False
        if any(part.tag == "button" or not _OPENERS.isdisjoint(part.attrib) for part in parts):
            return True
        is_title = before.tag in HEADINGS or before.tag in ("dt", "label", "div", "p")
        return is_title and element_text(before).rstrip().endswith(("?", "？"))

    @cached_property
    def _running_sizes(self) -> list[int]:
        """Running totals of the text outside links, so that a subtree's is one subtraction."""
        nodes = self._page.nodes
        return [0, *accumulate(n.own_size - n.own_links if n.is_box else 0 for n in nodes)]

    @cached_property
    def _skipped(self) -> int:
        """The size of the regions that were dropped before their children were read."""
        skipped = (box for box in self._page.boxes if box.dropped and not box.parts)
        return sum(len("".join(element_text(box.element).split())) for box in skipped)

    @cached_property
    def _controlled(self) -> set[str]:
        controls = [*self._page.by_tag["button"], *self._page.notable]
        controls += (a for a in self._page.by_tag["a"] if not _OPENERS.isdisjoint(a.attrs))
        targets = (node.attrs.get(name, "") for node in controls for name in _CONTROLS)
        return {name.lstrip("#") for target in targets if target for name in target.split()}


@lru_cache(maxsize=16384)
def may_affect_display(names: str) -> bool:
    return _OF_DISPLAY.search(names.lower()) is not None
