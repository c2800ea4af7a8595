"""Long menus, headers and footers are read as one block each, as they have many elements.

The model still judges such a block. Only a menu that it keeps gets nodes for its entries.
"""

from itertools import islice

from lxml import etree

from ..page import Node
from ..page.tree import text_bytes
from .vocabulary import bits_of, is_named_like_menu, name_bits

_LINKS = etree.XPath("count(descendant::a)", regexp=False)
_PLAIN_CELLS = etree.XPath("count(descendant::td[not(.//a)][normalize-space()])", regexp=False)
_HAS_PROSE = etree.XPath(
    "boolean(descendant::text()[string-length() > $length][not(ancestor::a)]"
    "[not(parent::script or parent::style)][string-length(normalize-space()) > $length])",
    regexp=False,
)
_LONGEST_MOTTO = 80  # in characters
_NOTES = bits_of("note")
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
        return _is_frame_of_links(node)
    is_named = any(map(is_named_like_menu, (node, *islice(node.ancestors(), _NAMED_WITHIN))))
    if not is_named or node.attrs.get("role") == "tablist":
        return False
    if not _is_all_links(node, other_bytes=0) or node.is_or_has(*_NOT_IN_A_MENU):
        return False
    return not (node.tag == "table" and _holds_data(node))


def _holds_data(table: Node) -> bool:
    """A menu may have a few plain cells, as headings. Data has about one beside each link."""
    return bool(2 * _PLAIN_CELLS(table.element) > _LINKS(table.element))


def _is_frame_of_links(node: Node) -> bool:
    """Not the header or footer of a text, which may hold its summary or its notes."""
    if node.lies_in(("article", "main"), _ARTICLE_WITHIN) or name_bits(node.classes) & _NOTES:
        return False
    telling = _NOT_IN_A_HEADER if node.tag == "header" else _NOT_IN_A_MENU
    if not _is_all_links(node, _SMALL_PRINT) or node.is_or_has(*telling):
        return False
    return not _HAS_PROSE(node.element, length=_LONGEST_MOTTO)


def _is_all_links(node: Node, other_bytes: int) -> bool:
    links = int(_LINKS(node.element))
    most_bytes = _LONGEST_ENTRY * links + other_bytes
    return links >= _FEWEST_LINKS and links < text_bytes(node) <= most_bytes
