"""Long menus, headers and footers are read as one block each, as they have many elements.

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
_SMALL_PRINT = 300  # bytes more for a header or a footer, which has a motto or an address
_NAMED_WITHIN = 3  # elements above a list
_ARTICLE_WITHIN = 6
_NOT_IN_A_MENU = ("h1", "main", "pre")
_NOT_IN_A_HEADER = (*_NOT_IN_A_MENU, "h2", "article")


def is_long_menu(node: Node) -> bool:
    """Asked of a list, a table, a `nav`, a header or a footer, before its children are read."""
    if node.tag in ("header", "footer"):
        is_sites = not node.lies_in(("article",), _ARTICLE_WITHIN)
        telling = _NOT_IN_A_HEADER if node.tag == "header" else _NOT_IN_A_MENU
        return is_sites and _is_all_links(node, _SMALL_PRINT) and not node.is_or_has(*telling)
    is_named = any(map(is_named_like_menu, (node, *islice(node.ancestors(), _NAMED_WITHIN))))
    if not is_named or node.attrs.get("role") == "tablist":
        return False
    return _is_all_links(node, other_bytes=0) and not node.is_or_has(*_NOT_IN_A_MENU)


def _is_all_links(node: Node, other_bytes: int) -> bool:
    links = int(_LINKS(node.element))
    most_bytes = _LONGEST_ENTRY * links + other_bytes
    return links >= _FEWEST_LINKS and links < text_bytes(node) <= most_bytes
