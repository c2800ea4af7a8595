"""Long menus are read as one block each. They hold about half of a page's elements.

The model still judges such a block. Only a menu that it keeps gets nodes for its entries.
"""

from itertools import islice

from lxml import etree

from ..page import Node
from ..page.tree import text_bytes
from .vocabulary import is_named_like_menu

_LINKS = etree.XPath("count(descendant::a)", regexp=False)
_FEWEST_LINKS = 5
# Bytes of text for each link. Prose with links in it has several times as many.
_LONGEST_ENTRY = 45


def is_long_menu(node: Node) -> bool:
    """Asked of a list or a `nav` before its children are read."""
    if not any(map(is_named_like_menu, (node, *islice(node.ancestors(), 3)))):
        return False
    element = node.element
    links = int(_LINKS(element))
    if links < _FEWEST_LINKS or not links < text_bytes(node) <= _LONGEST_ENTRY * links:
        return False
    return (
        node.attrs.get("role") != "tablist"
        and next(element.iter("h1", "main", "pre"), None) is None
    )
