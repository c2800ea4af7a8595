"""Reads emphasis out of CSS declarations."""

import re
from functools import lru_cache

from .tree import Node

_LONGEST_SCRIPT = 20  # characters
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
    if not ("font-" in lower or "-through" in lower or "vertical-" in lower):
        return ()
    return tuple(tag for tag, pattern in _EMPHASIS.items() if pattern.search(lower))


def emphasise(node: Node, tag: str) -> None:
    """Themes also raise or lower a span to align an icon, so only a short text counts as that."""
    if tag in ("sub", "sup"):
        text = node.parts[0] if len(node.parts) == 1 else None
        if not isinstance(text, str) or len(text) > _LONGEST_SCRIPT:
            return
    node.parts = [node.inline(tag, node.parts)]
