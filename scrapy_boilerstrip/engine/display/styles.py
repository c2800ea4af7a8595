"""Applies the styles that carry meaning: emphasis, struck text, line breaks and gaps."""

import re
from functools import lru_cache

from ..page import Node, Page
from ..page.styles import emphasis_of, emphasise
from .visibility import Classes

_STRUCK_CLASS = re.compile(
    r"(?:^|[\s_-])(?:line-through|strike(?:d|through)?|strike-through|(?:old|was)[_-]*price|"
    r"price[_-]+(?:old|was))(?:\s|$)"
)
_KEEPS_LINES = re.compile(r"white-?space\s*[:-]\s*(?:pre(?![\w-])|pre-wrap|pre-line|break-spaces)")
_NOT_BOLD = re.compile(r"(?<![\w-])font-weight\s*:\s*(?:normal|[1-4]00)")
_ROW_OR_COLUMN = re.compile(
    r"(?:^|\s)(?:d-|inline-)?(?:flex|grid)(?:\s|$)|display\s*:\s*(?:inline-)?(?:flex|grid)"
)
_SEPARABLE = frozenset("span a time label small strong b em i".split())
_CODE = ("code", "kbd", "samp", "tt", "dt")
_MAY_BE_STRUCK = ("p", "div", "td", "li", "a")
_NEARBY = 4  # ancestors that are looked at
_FEW = 6  # parts that are looked at


def apply_styles(page: Page, classes: Classes) -> None:
    for node in page.notable:
        if "style" in node.attrs and node.parts and not node.dropped:
            _apply(node, _effects_of_style(node.attrs["style"]))
    for names, nodes in classes.items():
        for node in nodes:
            _apply(node, _effects_of_class(names))


@lru_cache(maxsize=4096)
def _effects_of_style(style: str) -> tuple[str, ...]:
    style = style.lower()
    found = {"plain": _NOT_BOLD.search(style), "lines": _KEEPS_LINES.search(style)}
    return (*emphasis_of(style), *(effect for effect, is_set in found.items() if is_set))


@lru_cache(maxsize=8192)
def _effects_of_class(names: str) -> tuple[str, ...]:
    lower = names.lower()
    found = {"del": _STRUCK_CLASS.search(lower), "lines": _KEEPS_LINES.search(lower)}
    return tuple(effect for effect, is_set in found.items() if is_set)


def _apply(node: Node, effects: tuple[str, ...]) -> None:
    for effect in effects:
        takes_effect = node.tag == "span" or (effect == "del" and node.tag in _MAY_BE_STRUCK)
        if effect == "lines":
            _keep_lines(node)
        elif effect == "plain":
            node.tag = "span" if node.tag in ("b", "strong") else node.tag
        elif takes_effect and not (node.is_box and node.boxes):
            emphasise(node, effect)


def _keep_lines(top: Node) -> None:
    if top.tag in ("pre", "code"):
        return
    holders = [top]
    for node in holders:
        parts: list[str | Node] = []
        for part in node.parts:
            if isinstance(part, Node):
                parts.append(part)
                # One with a style of its own is handled for that, so no part is read twice.
                is_own = "pre" in f"{part.attrs.get('style')} {part.attrs.get('class')}"
                if not is_own and part.tag not in ("pre", "code", "math"):
                    holders.append(part)
                continue
            for number, line in enumerate(part.split("\n")):
                parts += [node.inline("br", []), line] if number else [line]
        node.parts = parts


def separate_words(page: Page) -> None:
    """Elements with no space between them often stand apart all the same, through a stylesheet."""
    for before, node in page.touching:
        is_candidate = node.tag in _SEPARABLE and before.tag in _SEPARABLE and node.parts
        if is_candidate and not node.dropped and _stand_apart(before, node):
            node.parts.insert(0, " ")


def _stand_apart(before: Node, node: Node) -> bool:
    left, right, parent = _edge(before, -1), _edge(node, 0), node.parent
    if not left or not right or left[-1].isspace() or right[0].isspace() or parent is None:
        return False
    if node.lies_in(_CODE, _NEARBY):
        return False
    if node.attrs.get("role", "").endswith(("cell", "header")):
        return True
    if len(left) == len(right) == 1 or (not right[0].isalnum() and right[0] not in "$£€¥"):
        return False  # a word that is split into letters, or punctuation
    if _lays_out(f"{parent.classes} {parent.attrs.get('style', '')}"):
        return left[-1] not in "$£€¥(#@"
    if before.tag == node.tag == "a":
        return left[-1].isalnum() and before.attrs.get("href") != node.attrs.get("href")
    # In running text, editors split words into spans at random.
    is_running = any(isinstance(part, str) and not part.isspace() for part in parent.parts[:_FEW])
    if is_running or ("class" not in node.attrs and "style" in node.attrs) or len(right) < 2:
        return False
    last, first = left[-1], right[0]
    if last.isdigit():
        return first.isalpha() or first in "$£€¥" or (len(left) > 1 and before.attrs != node.attrs)
    if last.islower() and len(left) > 1:
        are_named = "class" in node.attrs and "class" in before.attrs
        is_named_apart = are_named and before.attrs != node.attrs
        return not first.islower() or (is_named_apart and " " in left + right)
    return last in ":%+!?" or (last == "." and first.isupper() and " " in left)


@lru_cache(maxsize=4096)
def _lays_out(marks: str) -> bool:
    return _ROW_OR_COLUMN.search(marks) is not None


def _edge(node: Node, end: int) -> str:
    """The first or the last run of text in the node."""
    for _ in range(_FEW):
        if not node.parts or node.dropped:
            break
        part = node.parts[end]
        if isinstance(part, str):
            return part
        node = part
    return ""
