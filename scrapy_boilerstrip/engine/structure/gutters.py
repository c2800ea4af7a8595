"""Drops the line numbers that stand in an element of their own beside a code block."""

from itertools import islice

from lxml import etree

from ..cleanhtml.code import code_text
from ..cleanhtml.line_numbers import counted_lines, is_set_apart
from ..page import Page, Verdict, element_text
from .content import Content

_GUTTER = Verdict("hidden", "it numbers the lines of the code beside it")
_MAY_BE_GUTTER = ("div", "span", "pre", "code", "ul", "ol")
_GUTTER_AND_CODE = 2  # boxes
_WRAPPERS = 2  # elements around a code block that its gutter may stand beside


def drop_gutters(page: Page, content: Content) -> None:
    for block in content.live(page.by_tag["pre"]):
        for inner in (block, *islice(block.ancestors(), _WRAPPERS)):
            boxes = len(inner.parent.boxes) if inner.parent else 0
            before, after = inner.element.getprevious(), inner.element.getnext()
            for element in (before, after):
                # Bare numbers elsewhere may be what the code prints, or the answers to a quiz.
                is_in_place = element is before and boxes <= _GUTTER_AND_CODE
                if element is not None and _is_gutter_of(element, block.element, is_in_place):
                    gutter = page.by_element.get(element)
                    if gutter is not None and content.may_drop(gutter):
                        gutter.dropped = _GUTTER
            if boxes != 1:
                break


def _is_gutter_of(element: etree._Element, code: etree._Element, is_in_place: bool) -> bool:
    count = counted_lines(element) if element.tag in _MAY_BE_GUTTER else 0
    if not count or (count == 1 and element_text(element).strip() != "1"):
        return False
    is_column = is_in_place and count > 1 and next(element.iter("pre"), None) is None
    if not (is_column or is_set_apart(dict(element.items()))):
        return False
    lines = code_text(code, frozenset()).count("\n") + 1
    return abs(count - lines) <= 1
