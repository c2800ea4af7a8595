"""Refuses a page that would take too much memory, before it is parsed."""

import re

from parsel import Selector

from ...base.errors import PageTooLargeError
from ...base.options import PageOptions
from ..limits import check_deadline
from .depth import check_depth

# Bytes of memory at the peak of a conversion, as `benchmarks/scaling.py` measures them.
_FOR_A_TAG = 900
_FOR_AN_ATTRIBUTE = 300
_FOR_A_JUDGED_BOX = 2000
_FOR_A_BYTE = 36
_SHORTEST_ATTRIBUTE, _SHORTEST_TAG = 2, 3  # in bytes
_START = 100_000  # bytes
_TAG_WITH_ATTRIBUTES = re.compile(rb"<[a-zA-Z][^\s<>]*+(\s[^<>]*+)")
_ATTRIBUTE = re.compile(rb"""[^\s=]++(?:=(?:"[^"]*+"?|'[^']*+'?|\S*+))?""")


def check_memory(body: bytes, options: PageOptions) -> None:
    max_memory = options.max_memory
    densest = max(_FOR_A_TAG // _SHORTEST_TAG, _FOR_AN_ATTRIBUTE // _SHORTEST_ATTRIBUTE)
    if len(body) * (_FOR_A_BYTE + densest) <= max_memory:
        return
    tags = body.count(b"<") - body.count(b"</")
    needed = len(body) * _FOR_A_BYTE + tags * _FOR_A_TAG
    for tag in _TAG_WITH_ATTRIBUTES.finditer(body):
        if needed > max_memory:
            break
        check_deadline()
        needed += _FOR_AN_ATTRIBUTE * len(_ATTRIBUTE.findall(tag[1]))
    if needed > max_memory:
        # The parser reads little of a page that is too deep, so no more memory would help it.
        start = Selector(body=body[:_START], type="html").root
        check_depth(start, options.max_depth, options.max_depth)
        raise _too_large(tags, needed, max_memory)


def check_room_for_judging(elements: int, judged: int, max_memory: float) -> None:
    """For a page whose boxes are too unlike for a few of them to stand for the rest."""
    needed = elements * _FOR_A_TAG + judged * _FOR_A_JUDGED_BOX
    if needed > max_memory:
        raise _too_large(elements, needed, max_memory)


def _too_large(tags: int, needed: int, max_memory: float) -> PageTooLargeError:
    return PageTooLargeError(
        f"the page, with its {tags:,} tags, would take at least {needed:,} bytes, "
        f"which is more than max_memory ({max_memory:,})"
    )
