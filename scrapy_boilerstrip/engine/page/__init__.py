"""From a page's HTML to a read-only tree, and facts read straight off it."""

from .page import Page
from .tree import BLOCK_TAGS, HEADINGS, Node, Verdict, element_text, one_line

__all__ = ["BLOCK_TAGS", "HEADINGS", "Node", "Page", "Verdict", "element_text", "one_line"]
