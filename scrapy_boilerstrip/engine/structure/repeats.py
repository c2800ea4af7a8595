"""Drops the second form of a text that a page has for two screens, two views, or a lightbox."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Prefix

from ..display.twins import TWIN, is_hidden_on_desktops
from ..display.visibility import may_affect_display
from ..limits import check_deadline
from ..page import HEADINGS, Node, Page
from ..page.tree import siblings
from .content import Content

_OVERLAY = re.compile("overlay|modal|popup|fullscreen|enlarged|lightbox")
# Such a name may as well say how a thing looks on a phone, so it is only a hint.
_OF_PHONES = re.compile(r"(?:(?<![A-Za-z])(?:mobile|tablet)|Mobile|Tablet)(?![a-z])")
_STATE = re.compile("odd|even|active|first|last|current|selected|open|closed")
_ELLIPSIS = " .…[]"
_MAY_BE_TWINS = ("div", "section", "p", "article", "header", "aside", "ul")
_CELLS = ("td", "th")
_NEVER_TWINS = (*_CELLS, "tr", "a")
# In characters. Shorter texts repeat by chance, or as labels.
_SHORTEST_CAPTION = 10
_SHORTEST_PARAGRAPH = 40
_SHORTEST_SECTION = 80
_MOSTLY = 0.7
_MOST_PAIRS = 300


def drop_repeats(page: Page, content: Content) -> None:
    for node in filter(content.may_drop, _excerpts(content.blocks)):
        node.dropped = TWIN
    for one, other in _branches_that_share_text(content.blocks):
        check_deadline()
        spare = _spare_parts(page, one, other)
        if spare and not any(node.dropped for node in (*one, *other, *one[0].ancestors())):
            for node in filter(content.may_drop, spare):
                node.dropped = TWIN


def _excerpts(blocks: Sequence[Node]) -> Iterator[Node]:
    """Of two neighbours that are one text at two lengths, the shorter."""
    paragraphs = [block for block in blocks if block.own_size >= _SHORTEST_PARAGRAPH]
    for one, other in pairwise(paragraphs):
        if one.text.startswith(other.text[:_SHORTEST_PARAGRAPH]) and _are_two_forms(one, other):
            shorter, longer = sorted((other, one), key=lambda block: len(block.text))
            rest = shorter.text[Prefix.similarity(one.text, other.text) :].strip(_ELLIPSIS)
            # Both may end in one link, such as "more".
            is_link = len(rest) <= shorter.own_links and longer.text.strip(_ELLIPSIS).endswith(rest)
            is_cut_off = shorter.own_links or shorter.text.rstrip("] ").endswith(("…", "..."))
            is_plain = not shorter.boxes and _is_within(shorter, _targets(longer))
            if is_link and is_cut_off and is_plain and not longer.dropped:
                yield shorter


def _branches_that_share_text(blocks: Sequence[Node]) -> Iterator[tuple[list[Node], list[Node]]]:
    """For two blocks of one text, the elements down to each from below their common ancestor."""
    blocks = [b for b in blocks if b.own_size >= _SHORTEST_CAPTION and b.tag not in _CELLS]
    first_with: dict[int, Node] = {}
    seen: set[tuple[Node, Node]] = set()
    for block in blocks:
        first = first_with.setdefault(block.fingerprint, block)
        if not first.contains(block) and len(seen) < _MOST_PAIRS:
            check_deadline()
            one, other = _path_to(first, apart_from=block), _path_to(block, apart_from=first)
            if one and other and (one[0], other[0]) not in seen:
                seen.add((one[0], other[0]))
                yield one, other


def _path_to(node: Node | None, *, apart_from: Node) -> list[Node]:
    path = []
    while node is not None and not node.contains(apart_from):
        path.append(node)
        node = node.parent
    return path[::-1]


def _spare_parts(page: Page, one: list[Node], other: list[Node]) -> list[Node]:
    marked_one, marked_other = _marked_in(one), _marked_in(other)
    are_neighbours = _is_next(one[0], other[0])
    if marked_other and not marked_one:
        return _repeated_parts(page, marked_other, one[0], are_neighbours)
    if marked_one and not marked_other:
        return _repeated_parts(page, marked_one, other[0], are_neighbours)
    if not _are_two_forms(one[0], other[0]) or not _is_within(other[0], _targets(one[0])):
        return []
    text = one[0].full_text()
    return other[:1] if len(text) >= _SHORTEST_SECTION and text == other[0].full_text() else []


def _repeated_parts(page: Page, variant: Node, original: Node, are_neighbours: bool) -> list[Node]:
    """All of the variant if it says nothing else; its repeated paragraphs if it says little."""
    said = " ".join(["", *(box.text for box in page.live_boxes(original) if box.own_size), ""])
    blocks = [box for box in page.live_boxes(variant) if box.own_size]
    repeated: list[Node] = []
    own: list[Node] = []
    for block in blocks:
        check_deadline()
        (repeated if f" {block.text} " in said else own).append(block)
    if _is_dialog(variant) or _OVERLAY.search(variant.classes.lower()):
        return [variant] if _is_lightbox(variant, original, own) else []
    is_sure = is_hidden_on_desktops(variant.classes)
    if not (is_sure or are_neighbours or len(repeated) > 1):
        return []
    if _size(repeated) < max(_SHORTEST_PARAGRAPH, _MOSTLY * _size(blocks)):
        return []
    has_more_pictures = len(_pictures(variant)) > len(_pictures(original))
    if not own and not has_more_pictures and _links(variant) <= _links(original):
        return [] if variant.is_or_has("pre") and not is_sure else [variant]
    targets = _targets(original)
    leaves = [b for b in repeated if is_sure and not b.boxes and _is_within(b, targets)]
    titles = [block for block in leaves if are_neighbours and block.tag in HEADINGS]
    paragraphs = [block for block in leaves if block.tag in ("p", "li", "div")]
    return titles + [block for block in paragraphs if block.own_size >= _SHORTEST_PARAGRAPH]


def _is_lightbox(overlay: Node, original: Node, own_blocks: list[Node]) -> bool:
    """Its own text is at most a button's, and its picture is the original's at another size."""
    has_text = any(b.own_size > _SHORTEST_CAPTION or not b.is_or_has("button") for b in own_blocks)
    if has_text or overlay.is_or_has(*HEADINGS):
        return False
    is_of_figure = overlay.lies_in(("figure",), 1) and original.tag != "figure"
    return _is_dialog(overlay) or is_of_figure or _pictures(overlay) <= _pictures(original)


def _marked_in(path: list[Node]) -> Node | None:
    for node in path:
        is_marked = node.attrs and (_name_second_form(node.classes) or _is_dialog(node))
        if is_marked and node.is_box and node.tag not in _NEVER_TWINS:
            return node
    return None


@lru_cache(maxsize=8192)
def _name_second_form(names: str) -> bool:
    lower = names.lower()
    if may_affect_display(names) and is_hidden_on_desktops(names):
        return True
    return bool(_OF_PHONES.search(names) or _OVERLAY.search(lower))


def _is_dialog(node: Node) -> bool:
    return "aria-modal" in node.attrs or node.attrs.get("role") == "dialog"


def _are_two_forms(one: Node, other: Node) -> bool:
    """Entries of one kind, such as tabs, cards or cells, may say the same and still both count."""
    if not _is_next(one, other) or one.tag not in _MAY_BE_TWINS or other.tag not in _MAY_BE_TWINS:
        return False
    if "role" in one.attrs or any(part.tag == "summary" for part in one.children()[:1]):
        return False
    names, other_names = (
        {name for name in node.classes.split() if not _STATE.search(name)} for node in (one, other)
    )
    return bool(names - other_names and other_names - names)


def _is_next(one: Node, other: Node) -> bool:
    return next(siblings(one.element), None) is other.element


def _is_within(repeat: Node, targets: set[str]) -> bool:
    """Whether it has nothing beyond its words: no other links or pictures, and no code."""
    return _targets(repeat) <= targets and not repeat.is_or_has("pre")


def _targets(node: Node) -> set[str]:
    return _links(node) | _pictures(node)


def _links(node: Node) -> set[str]:
    targets = (link.get("href", "#") for link in node.element.iter("a"))
    return {target for target in targets if not target.startswith("#")}


def _pictures(node: Node) -> set[str]:
    return {source for image in node.element.iter("img") if (source := image.get("src"))}


def _size(blocks: Sequence[Node]) -> int:
    return sum(block.own_size for block in blocks)
