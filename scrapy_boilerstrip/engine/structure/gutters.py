"""Drops the line numbers that stand in an element of their own beside a code block."""

from itertools import islice

from lxml import etree

from ..cleanhtml.line_numbers import counted_lines, is_set_apart
from ..page import Page, Verdict, element_text
from .content import Content

_GUTTER = Verdict("hidden", "it numbers the lines of the code beside it")
_WRAPPERS = 2  # elements around a code block that its gutter may stand beside


def drop_gutters(page: Page, content: Content) -> None:
    for block in content.live(page.by_tag["pre"]):
        for inner in (block, *islice(block.ancestors(), _WRAPPERS)):
            for element in (inner.element.getprevious(), inner.element.getnext()):
                if element is not None and _is_gutter_of(element, block.element):
                    gutter = page.by_element.get(element)
                    if gutter is not None and content.may_drop(gutter):
                        gutter.dropped = _GUTTER
            if inner.parent is None or len(inner.parent.boxes) > 1:
                break


def _is_gutter_of(element: etree._Element, code: etree._Element) -> bool:
    count = 0 if element.tag in ("p", "td") else counted_lines(element)
    if not count:
        return False
    if is_set_apart(dict(element.items())):
        return True
    # A code block of bare numbers may be what its neighbour prints.
    is_code = next(element.iter("pre"), None) is not None
    lines = element_text(code).strip("\n").count("\n") + 1
    return not is_code and count > 1 and abs(count - lines) <= 1
