"""Picks out the few class attributes that may say how an element is shown."""

import re
from functools import lru_cache
from typing import TypeAlias

from ..page.tree import Node

# Those attributes, each with the nodes that have it.
Classes: TypeAlias = dict[str, list[Node]]

_WORDS = re.compile(
    "hid|none|sr-|-sr|screen|visible|assistive|tooltip|popover|clone|duplicate|mobile|phone|tablet|"
    "show|only|ssr|dark|-star|through|strike|price|space-pre"
)


@lru_cache(maxsize=16384)
def may_affect_display(names: str) -> bool:
    return _WORDS.search(names.lower()) is not None
