"""Drops kept text that only repeats other kept text, or that is not meant for the eye."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from os.path import commonprefix

from ..display.twins import TWIN, is_variant
from ..display.visibility import HIDDEN
from ..limits import check_deadline
from ..page import Node, Page
from .content import Content

_OVERLAY = re.compile(
    r"overlay|modal|popup|fullscreen|enlarged|lightbox(?![\w-]*(?:container|item))|pswp"
)
_FOR_PHONES = re.compile(r"mobile|(?<![a-z])(?:mob|phone|tablet|sp)(?![a-z])")
_NEW_TAB = re.compile(
    r"\W*(?:(?:(?:this |external )?link,? )?(?:will )?opens? (?:in )?(?:an? )?(?:new|external) "
    r"(?:browser )?(?:tab|window|site)(?: or (?:tab|window))?|new (?:tab|window)|link is external|"
    r"external link|(?:link )?(?:öffnet|wird)[\w ]* neue[mns] (?:tab|fenster)[\w ]*|"
    r"(?:s.ouvre dans une? )?nouvel(?:le)? (?:onglet|fenêtre)|(?:se )?abre en una (?:nueva )?"
    r"(?:pestaña|ventana)(?: nueva)?)\W*",
    re.IGNORECASE,
)
_ELLIPSIS = " .…[]"
_MAY_BE_TWINS = ("div", "section", "p", "article", "header", "aside", "ul")
# In characters:
_SHORTEST_CAPTION = 10
_SHORTEST_EXCERPT = 40
_SHORTEST_SECTION = 80
_LONGEST_NOTICE = 60
_MOSTLY = 0.7
_MOST_PAIRS = 300


def drop_repeats(page: Page, content: Content) -> None:
    spare = [*_second_dates(page, content), *_excerpts(content.blocks)]
    for node in filter(content.may_drop, spare):
        node.dropped = TWIN
    for node in filter(content.may_drop, _new_tab_notices(page, content)):
        node.dropped = HIDDEN
    _drop_second_sections(page, content)


def _second_dates(page: Page, content: Content) -> Iterator[Node]:
    """Themes write a date in two forms, or that of the last edit too, and show only one."""
    for first, second in pairwise(content.live(page.by_tag["time"])):
        if first.element.getnext() is not second.element or (first.element.tail or "").strip():
            continue
        moment = first.attrs.get("datetime")
        is_same = first.full_text() == second.full_text()
        is_same |= (
            bool(moment)
            and moment == second.attrs.get("datetime")
            and first.classes != second.classes
            and _has_day(second)
        )
        if is_same or (
            "published" in first.classes and second.classes == "updated" and _is_bare(second)
        ):
            yield second


def _has_day(time: Node) -> bool:
    return ":" not in time.full_text()


def _is_bare(time: Node) -> bool:
    """Whether nothing sets it off from the date before it, as it would if both were shown."""
    before = time.element.getprevious()
    return (
        before is not None and not before.tail and not re.search("(?i)updat|edit", time.full_text())
    )


def _new_tab_notices(page: Page, content: Content) -> Iterator[Node]:
    for link in page.by_tag["a"]:
        if (
            link.end > link.index
            and len(link.parts) > 1
            and not link.dropped
            and content.spans(link)
        ):
            for part in link.children()[-2:]:
                text = part.parts[0] if len(part.parts) == 1 else part
                is_short = isinstance(text, str) and len(text) < _LONGEST_NOTICE
                if (
                    is_short
                    and _NEW_TAB.fullmatch(str(text).strip())
                    and link.full_text() != part.full_text()
                ):
                    yield part


def _excerpts(blocks: Sequence[Node]) -> Iterator[Node]:
    """Of two neighbours that are one text at two lengths, the shorter."""
    long_blocks = [block for block in blocks if block.own_size >= _SHORTEST_EXCERPT]
    for one, other in pairwise(long_blocks):
        if one.parent is not other.parent or not one.text.startswith(
            other.text[:_SHORTEST_CAPTION]
        ):
            continue
        shorter, longer = sorted((other, one), key=lambda block: len(block.text))
        shared = len(commonprefix((one.text, other.text)))
        rest = shorter.text[shared:].strip(_ELLIPSIS)
        is_only_a_link = len(rest) <= shorter.own_links and longer.text.strip(_ELLIPSIS).endswith(
            rest
        )
        is_next = one.element.getnext() is other.element
        is_plain = not shorter.boxes and not shorter.is_or_has("img")
        if (
            is_next
            and is_plain
            and is_only_a_link
            and shared >= _SHORTEST_EXCERPT
            and _are_two_forms(one, other)
        ):
            yield shorter


def _drop_second_sections(page: Page, content: Content) -> None:
    first_with: dict[str, Node] = {}
    judged: set[tuple[Node, Node]] = set()
    for block in content.blocks:
        if block.own_size < _SHORTEST_CAPTION or block.tag in ("td", "th", "pre"):
            continue
        first = first_with.setdefault(block.text, block)
        if first is block or len(judged) >= _MOST_PAIRS:
            continue
        one, other = _branches(first, block)
        if not (one and other) or (one[0], other[0]) in judged:
            continue
        judged.add((one[0], other[0]))
        check_deadline()
        if not any(node.dropped for node in (*one, *other)):
            for node in filter(content.may_drop, _spare_parts(page, one, other)):
                node.dropped = TWIN


def _branches(first: Node, second: Node) -> tuple[list[Node], list[Node]]:
    """The elements down to each, from below their common ancestor."""

    def down_to(node: Node | None, other: Node) -> list[Node]:
        path = []
        while node is not None and not node.contains(other):
            path.append(node)
            node = node.parent
        return path[::-1]

    return down_to(first, second), down_to(second, first)


def _spare_parts(page: Page, one: list[Node], other: list[Node]) -> list[Node]:
    """Of two branches that share a text."""
    marked_one, marked_other = (next(filter(_is_second_form, path), None) for path in (one, other))
    if marked_other and not marked_one:
        return _repeated_parts(page, marked_other, one[0])
    if marked_one and not marked_other:
        return _repeated_parts(page, marked_one, other[0])
    if not _are_two_forms(one[0], other[0]) or _pictures(one[0]) != _pictures(other[0]):
        return []
    text = one[0].full_text()
    return other[:1] if len(text) >= _SHORTEST_SECTION and text == other[0].full_text() else []


def _repeated_parts(page: Page, variant: Node, original: Node) -> list[Node]:
    """All of the variant if it says nothing else. If it says little else, its repeated paragraphs."""
    said = _squeezed(original.full_text())
    blocks = [box for box in page.live_boxes(variant) if box.own_size]
    repeated = [block for block in blocks if _squeezed(block.text) in said]
    if len(repeated) == len(blocks):
        return (
            [variant]
            if len(_pictures(variant)) <= len(_pictures(original))
            or not _pictures(variant)
            or _is_overlay(variant)
            else []
        )
    if _size(repeated) < _MOSTLY * _size(blocks):
        return []
    leaves = (block for block in repeated if not block.boxes and block.tag not in ("td", "th"))
    return [block for block in leaves if block.own_size >= _SHORTEST_EXCERPT]


def _is_second_form(node: Node) -> bool:
    return node.tag not in ("td", "th", "tr", "a") and (
        _is_overlay(node) or _is_for_phones(node.classes)
    )


def _is_overlay(node: Node) -> bool:
    is_dialog = "aria-modal" in node.attrs or node.attrs.get("role") == "dialog"
    return is_dialog or _OVERLAY.search(node.classes.lower()) is not None


@lru_cache(maxsize=4096)
def _is_for_phones(names: str) -> bool:
    lower = names.lower()
    is_hidden_there = re.search(r"hid|none|(?<![a-z])not?[_-]", lower) is not None
    return is_variant(names) or (_FOR_PHONES.search(lower) is not None and not is_hidden_there)


def _are_two_forms(one: Node, other: Node) -> bool:
    """Entries of one kind, such as tabs or cards, may say the same and still both count."""
    if not (one.tag in _MAY_BE_TWINS and other.tag in _MAY_BE_TWINS) or "role" in one.attrs:
        return False
    names, other_names = set(one.classes.split()), set(other.classes.split())
    return bool(names - other_names and other_names - names)


def _pictures(node: Node) -> set[str]:
    return {source for image in node.element.iter("img") if (source := image.get("src"))}


def _squeezed(text: str) -> str:
    return text.replace(" ", "")


def _size(blocks: Sequence[Node]) -> int:
    return sum(block.own_size for block in blocks)
