"""From a page's HTML to a read-only tree, and facts read straight off it."""

from .page import Page
from .tree import BLOCK_TAGS, HEADINGS, SIDENOTE, TASK, Node, Verdict, element_text, one_line

__all__ = [
    "BLOCK_TAGS",
    "HEADINGS",
    "SIDENOTE",
    "TASK",
    "Node",
    "Page",
    "Verdict",
    "element_text",
    "one_line",
]
