"""Keeps one of each thing that a page has twice: for two screens, for two senses, or in a loop."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise

from ..page.images import image_url
from ..page.page import Page
from ..page.tree import Node, Verdict, element_text
from .classes import Classes
from .visibility import HIDDEN, is_for_screen_readers

_TWIN = Verdict("hidden", "it repeats what the page shows in another form")
_CLONE = re.compile(r"(?:^|[\s_-])(?:clone|cloned|duplicate)(?:\s|$)")
_NOT_ON_DESKTOP = re.compile(
    r"(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|hid(?:den|e)-+(?:on-|for-)?(?:desktop|md|lg|large)|"
    r"(?:desktop|large-up|medium-up)-+hid|(?:visible|show|only)-+(?:on-|for-)?(?:xs|sm|mobile|small|phone)|"
    r"(?:mobile|phone|tablet)(?:[_-]+only)?(?:\s|$)|(?:^|\s)mobile[_-]|ssr-variant|dark:block|"
    r"only-dark|-dark(?:\s|$)"
)
_STARS = re.compile("[★☆⭐]")
# In elements: how far apart two forms of one thing stand at most, and how large a small one is.
_NEAR = 12


def drop_twins(page: Page, classes: Classes, keep: Sequence[Node]) -> None:
    unspoken = [n for n in page.notable if n.attrs.get("aria-hidden") == "true" and not n.dropped]
    marked = [
        (rank, node) for names, nodes in classes.items() if (rank := _rank(names)) for node in nodes
    ]
    _choose_spoken(page, classes, [node for node in unspoken if node.parts and node not in keep])
    marked += ((2, node) for node in unspoken)
    variants = [node for _, node in sorted(marked, key=lambda pair: (pair[0], -pair[1].index))]
    _drop_repeated(page, [n for n in variants if n.parts and not n.dropped and n not in keep])
    _drop_second_images(page, set(variants))


@lru_cache(maxsize=8192)
def _rank(names: str) -> int:
    """Of several twins, those of the lowest rank go first. 0 for what is not marked as one."""
    lower = names.lower()
    return 1 if _CLONE.search(lower) else 3 if _NOT_ON_DESKTOP.search(lower) else 0


def _choose_spoken(page: Page, classes: Classes, unspoken: list[Node]) -> None:
    """What screen readers get is plain text, where the eye's form is often split or drawn."""
    for node in unspoken:
        if node.end - node.index > 5 * _NEAR and node.attrs.get("class") != "katex-html":
            continue
        text = element_text(node.element).strip()
        has_words = any(map(str.isalnum, text)) or _STARS.search(text) is not None
        if node.attrs.get("class") == "katex-html":
            if node.element.getprevious() is not None:  # else KaTeX was told to write no MathML
                page.drop(node, _TWIN)
        elif not has_words:
            if text and text not in "✓✔✗✘✕":
                page.drop(node, HIDDEN)  # an ornament
        elif spoken := _spoken_twin(page, node, text):
            page.drop(node, _TWIN)
            page.restore(spoken)
    for names, nodes in classes.items():
        for node in nodes if "-" in names and is_for_screen_readers(names) else ():
            if node.dropped is HIDDEN and node.parts in (["/"], ["."], [","]):
                page.restore(node)  # it stands for a fraction's bar, or for raised cents


def _spoken_twin(page: Page, node: Node, text: str) -> Node | None:
    beside = (node.element.getprevious(), node.element.getnext())
    before = page.nodes[max(node.index - _NEAR, 0) : node.index]
    for other in (*reversed(before), *page.nodes[node.end + 1 : node.end + _NEAR]):
        if other.dropped is HIDDEN and is_for_screen_readers(other.attrs.get("class", "")):
            spoken = element_text(other.element).strip()
            is_alike = _digits(spoken) == _digits(text) != "" or spoken.lower() == text.lower()
            is_pair = is_alike or _STARS.search(text) or text[:3].lower() in spoken.lower()
            if spoken and (spoken == text or (is_pair and other.element in beside)):
                return other
    return None


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _drop_repeated(page: Page, variants: list[Node]) -> None:
    counts: Counter[int] | None = None
    for node in variants:
        if not node.is_box:
            if _repeats_neighbour(node):
                page.drop(node, _TWIN)
            continue
        if node.tag in ("td", "th", "tr") or not (blocks := _blocks(page, node)):
            continue
        if counts is None:
            counts = Counter([box.fingerprint for box in page.live_boxes()])
        own = Counter(blocks)
        is_repeat = all(counts[key] > count for key, count in own.items())
        if is_repeat and not any(outer.dropped for outer in node.ancestors()):
            counts.subtract(own)
            page.drop(node, _TWIN)


def _blocks(page: Page, node: Node) -> list[int]:
    is_small = node.end - node.index < 1500
    return [box.fingerprint for box in page.live_boxes(node) if box.own_size] if is_small else []


def _repeats_neighbour(node: Node) -> bool:
    text = element_text(node.element).split() if node.end - node.index < 5 * _NEAR else []
    if len("".join(text)) < 3 or node.parent is None or len(node.parent.parts) > 5 * _NEAR:
        return False
    beside = (node.element.getprevious(), node.element.getnext())
    others = (
        n for n in node.parent.children() if n.element in beside and n.end - n.index < 5 * _NEAR
    )
    return any(
        not other.dropped and element_text(other.element).split() == text for other in others
    )


def _drop_second_images(page: Page, variants: set[Node]) -> None:
    for first, second in pairwise(page.by_tag["img"]):
        if second.index - first.index > _NEAR or first.dropped or second.parent is None:
            continue
        if second.parent.tag != "noscript" and first.attrs.get("alt", "") != second.attrs.get(
            "alt"
        ):
            continue
        around = [(image, *islice(image.ancestors(), 2)) for image in (first, second)]
        if any(node.dropped for nodes in around for node in nodes):
            continue
        if around[1][1].tag == "noscript" and around[1][1] is not first.parent:
            # It stands in for the lazy image before it, unless that is another picture.
            alts = first.attrs.get("alt"), second.attrs.get("alt")
            is_lazy = any(name.startswith("data-") for name in first.attrs)
            same_url = image_url(first, page.resolver) == image_url(second, page.resolver)
            if same_url or (is_lazy and second.index - first.index < 4) or alts[0] == alts[1]:
                is_usable = image_url(first, page.resolver) and (alts[0] or not alts[1])
                (second if is_usable else first).dropped = _TWIN
        elif first.attrs.get("alt") and first.attrs["alt"] == second.attrs.get("alt"):
            marks = [{*nodes} - {*other} for nodes, other in (around, around[::-1])]
            if marks[1] & variants:
                second.dropped = _TWIN
            elif marks[0] & variants:
                first.dropped = _TWIN
