"""Keeps one of each thing that a page has twice: for two screens, for two senses, or in a loop."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise

from ..page import Node, Page, Verdict, element_text
from ..page.urls import image_url
from .visibility import HIDDEN, Classes, is_for_screen_readers

TWIN = Verdict("hidden", "it repeats what the page shows in another form")
_CLONE = re.compile(r"(?:^|[\s_-])(?:clone|cloned|duplicate)(?:\s|$)")
_HIDDEN_ON_DESKTOPS = re.compile(
    r"(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|(?:desktop|large-up|medium-up)-+hid|"
    r"hid(?:den|e)-+(?:on-|for-)?(?:desktop|md|lg|large)|(?:mobile|phone|tablet)[_-]+only|"
    r"(?:visible|show|only)-+(?:on-|for-)?(?:xs|sm|mobile|small|phone)"
)
_FOR_OTHER_SCREENS = re.compile(
    r"(?:mobile|phone|tablet)(?:\s|$)|(?:^|\s)mobile[_-]|ssr-variant|dark:block|only-dark|"
    r"-dark(?:\s|$)"
)
_STARS = re.compile("[★☆⭐]")
_CURRENCY = re.compile("[$€£¥₹₽]")
_NEAR = 12  # elements between two forms of one thing, at most
_TOUCHING = 4
_SMALL = 60  # in elements
_LARGEST_TWIN = 1500
_CLONED, _UNSPOKEN, _FOR_PHONES = 1, 2, 3  # ranks


def drop_twins(page: Page, classes: Classes, keep: Sequence[Node]) -> None:
    unspoken = [n for n in page.notable if n.attrs.get("aria-hidden") == "true" and not n.dropped]
    marked = [(_rank(names), node) for names in filter(_rank, classes) for node in classes[names]]
    _choose_spoken(page, classes, [node for node in unspoken if node.parts and node not in keep])
    marked += ((_UNSPOKEN, node) for node in unspoken)
    variants = [node for _, node in sorted(marked, key=lambda pair: (pair[0], -pair[1].index))]
    _drop_repeated(page, [n for n in variants if n.parts and not n.dropped and n not in keep])
    _drop_second_images(page, set(variants))


@lru_cache(maxsize=4096)
def is_hidden_on_desktops(names: str) -> bool:
    return _HIDDEN_ON_DESKTOPS.search(names.lower()) is not None


@lru_cache(maxsize=8192)
def _rank(names: str) -> int:
    """Of several twins, those of the lowest rank go first. 0 for what is not marked as one."""
    lower = names.lower()
    if ("clone" in lower or "duplicate" in lower) and _CLONE.search(lower):
        return _CLONED
    return _FOR_PHONES if is_hidden_on_desktops(names) or _FOR_OTHER_SCREENS.search(lower) else 0


def _choose_spoken(page: Page, classes: Classes, unspoken: list[Node]) -> None:
    """What screen readers get is plain text, where the eye's form is often split or drawn."""
    for node in unspoken:
        if node.descendants > _SMALL and node.attrs.get("class") != "katex-html":
            continue
        text = element_text(node.element).strip()
        has_words = any(map(str.isalnum, text)) or _STARS.search(text) is not None
        if node.attrs.get("class") == "katex-html":
            if node.element.getprevious() is not None:  # else KaTeX was told to write no MathML
                page.drop(node, TWIN)
        elif not has_words:
            if text and text not in "✓✔✗✘✕" and not _joins_range(node, text):
                page.drop(node, HIDDEN)  # an ornament
        elif (spoken := _spoken_twin(page, node, text)) and not _is_told_price(node, text, spoken):
            page.drop(node, TWIN)
            page.restore(spoken)
    for names in filter(is_for_screen_readers, classes):
        for node in classes[names]:
            if "-" in names and node.dropped is HIDDEN and node.parts in (["/"], ["."], [","]):
                page.restore(node)  # it stands for a fraction's bar, or for raised cents


def _spoken_twin(page: Page, node: Node, text: str) -> Node | None:
    beside = (node.element.getprevious(), node.element.getnext())
    before = page.nodes[max(node.index - _NEAR, 0) : node.index]
    for other in (*reversed(before), *page.nodes[node.end + 1 : node.end + _NEAR]):
        if other.dropped is HIDDEN and is_for_screen_readers(other.classes):
            spoken = element_text(other.element).strip()
            is_alike = _digits(spoken) == _digits(text) != "" or spoken.lower() == text.lower()
            is_pair = is_alike or _STARS.search(text) or text[:3].lower() in spoken.lower()
            if spoken and (spoken == text or (is_pair and other.element in beside)):
                return other
    return None


def _joins_range(node: Node, text: str) -> bool:
    before, after = node.element.getprevious(), node.element.getnext()
    if text not in "-–—" or before is None or after is None:
        return False
    return all(_CURRENCY.search(element_text(price)) for price in (before, after))


def _is_told_price(node: Node, text: str, spoken: Node) -> bool:
    """A shop reads a plain price out in a sentence, such as "Original price was: $20."."""
    is_price = node.is_or_has("del", "ins", "s") or _CURRENCY.search(text) is not None
    sentence = element_text(spoken.element).strip()
    return is_price and text != sentence and "".join(text.split()) in "".join(sentence.split())


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _drop_repeated(page: Page, variants: list[Node]) -> None:
    counts: Counter[int] | None = None
    for node in variants:
        if not node.is_box:
            if _repeats_neighbour(node):
                page.drop(node, TWIN)
            continue
        if node.tag in ("td", "th", "tr") or not (blocks := _blocks(page, node)):
            continue
        if counts is None:
            counts = Counter([box.fingerprint for box in page.live_boxes() if box.own_size])
        own = Counter(blocks)
        is_repeat = all(counts[key] > count for key, count in own.items())
        if is_repeat and not any(outer.dropped for outer in node.ancestors()):
            counts.subtract(own)
            page.drop(node, TWIN)


def _blocks(page: Page, node: Node) -> list[int]:
    is_small = node.descendants < _LARGEST_TWIN
    return [box.fingerprint for box in page.live_boxes(node) if box.own_size] if is_small else []


def _repeats_neighbour(node: Node) -> bool:
    text = element_text(node.element).split() if node.descendants < _SMALL else []
    if len("".join(text)) < 3 or node.parent is None or len(node.parent.parts) > _SMALL:
        return False
    beside = (node.element.getprevious(), node.element.getnext())
    others = (n for n in node.parent.children() if n.element in beside and n.descendants < _SMALL)
    return any(element_text(n.element).split() == text for n in others if not n.dropped)


def _drop_second_images(page: Page, variants: set[Node]) -> None:
    for first, second in pairwise(page.by_tag["img"]):
        if second.index - first.index > _NEAR or first.dropped or second.parent is None:
            continue
        alt, second_alt = first.attrs.get("alt"), second.attrs.get("alt")
        is_fallback = second.parent.tag == "noscript" and second.parent is not first.parent
        if not is_fallback and not (alt and alt == second_alt):
            continue
        one, other = ({image, *islice(image.ancestors(), 2)} for image in (first, second))
        if any(node.dropped for node in one | other):
            continue
        if is_fallback:
            # It stands in for the lazy image before it, unless that is another picture.
            url = image_url(first, page.resolver)
            is_lazy = any(name.startswith("data-") for name in first.attrs)
            is_same = alt == second_alt or url == image_url(second, page.resolver)
            if is_same or (is_lazy and second.index - first.index < _TOUCHING):
                spare = second if url and (alt or not second_alt) else first
                spare.dropped = TWIN
        elif (other - one) & variants:
            second.dropped = TWIN
        elif (one - other) & variants:
            first.dropped = TWIN
