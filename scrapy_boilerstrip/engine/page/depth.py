"""Refuses a page whose elements nest too deeply."""

from functools import lru_cache

from lxml import etree

from ...base.errors import PageTooDeepError


def may_nest_deeper(element: etree._Element, room: int) -> bool:
    """False if it has too few descendants to fill `room` levels, which is quick to find out."""
    return bool(_descendant_number(room + 1)(element))


@lru_cache(maxsize=128)
def _descendant_number(position: int) -> etree.XPath:
    """Given a literal position, libxml2 stops there, and lists none of the elements before it."""
    return etree.XPath(f"descendant::*[{position:d}]", regexp=False)


def check_depth(element: etree._Element, room: int, max_depth: int) -> None:
    """`room` is how many levels may lie below the element."""
    if len(element) and may_nest_deeper(element, room):
        for event, _ in etree.iterwalk(element, events=("start", "end")):
            room += 1 if event == "end" else -1
            if room < -1:
                raise too_deep(max_depth)


def too_deep(max_depth: int) -> PageTooDeepError:
    return PageTooDeepError(f"the page's elements nest deeper than max_depth ({max_depth})")
