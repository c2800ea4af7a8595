"""Checks CSS selectors and matches them, with parsel."""

import re
from functools import lru_cache

from cssselect import SelectorError
from lxml import etree
from parsel import Selector
from parsel.csstranslator import HTMLTranslator

from .errors import OptionError


def check_selector(selector: str) -> None:
    _translate(selector)


def select_elements(root: etree._Element, selector: str) -> list[etree._Element]:
    try:
        matches = Selector(root=root, type="html").xpath(_translate(selector))
    except ValueError as error:
        raise OptionError(f"cannot match the CSS selector {selector!r}: {error}") from None
    return [match.root for match in matches]


@lru_cache(maxsize=1024)
def _translate(selector: str) -> str:
    try:
        xpath = HTMLTranslator().css_to_xpath(selector)
        Selector(text="<p>", type="html").xpath(xpath)
    except (SelectorError, ValueError, RecursionError) as error:
        raise OptionError(
            f"{selector!r:.200} is not a valid or supported CSS selector ({error})"
        ) from None
    if re.search(r"/(?:text\(\)|@[\w:-]+)(?: \||$)", xpath):
        raise OptionError(f"the CSS selector {selector!r} must select elements, not their text")
    return xpath
