"""Refuses a page whose elements nest too deeply."""

from lxml import etree

from ...base.errors import PageTooDeepError

_DESCENDANTS = etree.XPath("count(descendant::*)")


def check_depth(element: etree._Element, room: int, max_depth: int) -> None:
    """`room` is how many levels may lie below the element."""
    if len(element) and _DESCENDANTS(element) > room:
        for event, _ in etree.iterwalk(element, events=("start", "end")):
            room += 1 if event == "end" else -1
            if room < -1:
                raise too_deep(max_depth)


def too_deep(max_depth: int) -> PageTooDeepError:
    return PageTooDeepError(f"the page's elements nest deeper than max_depth ({max_depth})")
