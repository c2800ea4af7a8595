"""Builds the BeautifulSoup tree that markdownify works on, straight from clean HTML.

BeautifulSoup's own builder takes longer than all the rest of a conversion. Clean HTML is
well-formed and canonical, so it needs no parser, and its elements can share their defaults.
"""

import re
from html import unescape
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from ..deadline import check_deadline

_MARKUP = re.compile(r"<(/?)(\w+)([^>]*)>")
_ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')
_VOID = frozenset({"br", "hr", "img", "input"})
_TAG_DEFAULTS = vars(BeautifulSoup("", "html.parser").new_tag("p"))
_Text: Any = type("NavigableString", (NavigableString,), dict(vars(NavigableString(""))))
_Tag: Any = type("Tag", (Tag,), _TAG_DEFAULTS | {"interesting_string_types": {_Text}})


def soup_of(html: str) -> Tag:
    """The `body` element."""
    body = parent = last = _Tag.__new__(_Tag)
    body.name, body.attrs, body.contents = "body", {}, []

    def add(element: Any) -> None:
        nonlocal last
        element.parent, element.previous_element, last.next_element = parent, last, element
        if siblings := parent.contents:
            element.previous_sibling, siblings[-1].next_sibling = siblings[-1], element
        siblings.append(element)
        last = element

    pieces = iter(["", "", "", *_MARKUP.split(html)])
    for count, (slash, name, attributes, text) in enumerate(zip(*[pieces] * 4, strict=True)):
        if slash:
            parent = parent.parent or body
        elif name:
            tag = _Tag.__new__(_Tag)
            tag.name, tag.contents = name, []
            tag.attrs = _attributes(attributes) if attributes else {}
            add(tag)
            if name not in _VOID:
                parent = tag
        if text:
            add(str.__new__(_Text, _unescape(text) if "&" in text else text))
        if not count & 1023:
            check_deadline()
    root: Tag = body
    return root


def _attributes(markup: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(markup)}


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
