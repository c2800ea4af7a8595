"""Reads emphasis out of CSS declarations."""

import re
from functools import lru_cache

from .tree import Node

_LONGEST_SCRIPT = 20  # characters
_LARGEST_SCRIPT = 6  # in elements
_EMPHASIS = {
    "del": re.compile("line-through"),
    "strong": re.compile(r"(?<![\w-])font-weight\s*:\s*(?:bold|[6-9]00)"),
    "em": re.compile(r"(?<![\w-])font-style\s*:\s*italic"),
    "sup": re.compile(r"vertical-align\s*:\s*super"),
    "sub": re.compile(r"vertical-align\s*:\s*sub"),
}


@lru_cache(maxsize=4096)
def emphasis_of(style: str) -> tuple[str, ...]:
    """The tags that say the same."""
    lower = style.lower()
    if not may_emphasise(lower):
        return ()
    return tuple(tag for tag, pattern in _EMPHASIS.items() if pattern.search(lower))


def may_emphasise(lower_css: str) -> bool:
    """Rules out most styles far quicker than a pattern can."""
    return "font-" in lower_css or "-through" in lower_css or "vertical-" in lower_css


def emphasise(node: Node, tag: str) -> None:
    if tag not in ("sub", "sup") or _is_script(node):
        node.parts = [node.inline(tag, node.parts)]


def _is_script(node: Node) -> bool:
    """Themes also raise or lower a span to align an icon, so only a short text counts."""
    if node.descendants > _LARGEST_SCRIPT or node.is_or_has("img", "svg", "sub", "sup"):
        return False
    return 0 < len(node.full_text()) <= _LONGEST_SCRIPT
