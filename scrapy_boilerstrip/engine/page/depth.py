"""Refuses a page whose elements nest too deeply."""

from functools import lru_cache

from lxml import etree

from ...base.errors import PageTooDeepError

_DESCENDANTS = etree.XPath("count(descendant::*)", regexp=False)


def has_more_elements(root: etree._Element, most: int) -> bool:
    """A page of few elements cannot be too deep, and one look is quicker than many."""
    return bool(_element_number(most + 1)(root))


@lru_cache(maxsize=8)
def _element_number(position: int) -> etree.XPath:
    """Given a literal position, libxml2 stops there and lists none of the elements before it."""
    return etree.XPath(f"/descendant::*[{position:d}]", regexp=False)


def check_depth(element: etree._Element, room: int, max_depth: int) -> None:
    """`room` is how many levels may lie below the element."""
    if len(element) and _DESCENDANTS(element) > room:
        for event, _ in etree.iterwalk(element, events=("start", "end")):
            room += 1 if event == "end" else -1
            if room < -1:
                raise too_deep(max_depth)


def too_deep(max_depth: int) -> PageTooDeepError:
    return PageTooDeepError(f"the page's elements nest deeper than max_depth ({max_depth})")
