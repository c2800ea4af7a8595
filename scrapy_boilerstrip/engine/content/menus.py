"""Long menus, headers and footers are read as one block each, as they have many elements.

The model still judges such a block. Only a menu that it keeps gets nodes for its entries.
"""

import re
from itertools import islice

from lxml import etree

from ..page import Node
from ..page.tree import opening_runs, text_bytes
from .vocabulary import bits_of, is_named_like_menu, name_bits

_LINKS = etree.XPath("count(descendant::a)", regexp=False)
_HAS_PROSE = etree.XPath(
    "boolean(descendant::text()[string-length() > $length][not(ancestor::a)]"
    "[not(parent::script or parent::style)][string-length(normalize-space()) > $length])",
    regexp=False,
)
_NO_SEPARATOR = re.compile(r"[^\s|·•/›»>,()\[\]–—-]")
_NO_PLAIN_TEXT = ("a", "svg", "script", "style")
_PLACE_IN_PAGE = re.compile(r"#\w")
_NOTE_MARK = re.compile(r"\[?[\d*†‡]{1,3}\]?")
_FIRST_LINKS = 4  # of a cell, among which an entry is looked for
_FIRST_ELEMENTS = 400  # of a list or a table, which show whether it holds data
_LONGEST_MOTTO = 80  # in characters
_NOTES = bits_of("note")
_FEWEST_LINKS = 5
# Bytes of text for each link. Prose with links in it has several times as many.
_LONGEST_ENTRY = 45
_SMALL_PRINT = 300  # bytes more for a header or a footer, which has a motto or an address
_NAMED_WITHIN = 3  # elements above a list
_ARTICLE_WITHIN = 6
_FRAMES = ("nav", "header", "footer")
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
    is_in_frame = node.tag in _FRAMES or node.lies_in(_FRAMES, _NAMED_WITHIN)
    return (is_in_frame and node.tag != "table") or not _holds_data(node)


def _holds_data(node: Node) -> bool:
    """A menu may have a few plain words, as headings. Data has some beside each link."""
    links = plain_texts = 0
    walk = etree.iterwalk(node.element, events=("start", "comment", "pi"))
    for event, element in islice(walk, _FIRST_ELEMENTS):
        links += element.tag == "a" and _is_entry(element)
        if element.tag in _NO_PLAIN_TEXT:
            walk.skip_subtree()
        elif element.tag == "td" and _holds_sign(element):
            plain_texts += 1
        elif event == "start":
            plain_texts += bool(_NO_SEPARATOR.search(element.text or ""))
        plain_texts += bool(_NO_SEPARATOR.search(element.tail or ""))
    return 2 * plain_texts > links


def _holds_sign(cell: etree._Element) -> bool:
    """In a cell that has no entry, even a dash is a value, and no separator."""
    if any(map(_is_entry, islice(cell.iter("a"), _FIRST_LINKS))):
        return False
    text = "".join(opening_runs(cell, _NO_PLAIN_TEXT)).strip()
    return bool(text) and not _NO_SEPARATOR.search(text)


def _is_entry(link: etree._Element) -> bool:
    """Not a thumbnail's link, nor one to a footnote."""
    return any(map(str.strip, link.itertext())) and not _leads_to_note(link)


def _leads_to_note(link: etree._Element) -> bool:
    parent = link.getparent()
    if parent is not None and parent.tag == "sup":
        return True
    if not link.text:
        return len(link) == 1 and link[0].tag == "sup"
    return bool(_NOTE_MARK.fullmatch(link.text) and _PLACE_IN_PAGE.match(link.get("href", "")))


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
