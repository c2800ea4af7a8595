"""Collects the raw text that metadata is read from, while the page's tree is at hand.

Reading it takes longer, and is left until someone asks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from lxml import etree

from ..page import Node, Page, element_text, one_line

_BYLINE = re.compile(
    r"author|byline|by-line|writer|creator|username|user-?name|poster|\bby\b|\bfn\b"
)
_DATE = re.compile(r"(?<!up)(?<!candi)(?<!vali)date|updated|publish|posted|time|meta|created")
_ELSEWHERE = re.compile(r"comment|related|sidebar|widget-area|footer|recent|popular|card|teaser")
_PROPERTIES = etree.XPath(
    "//@itemprop[contains(., 'author') or contains(., 'date') or . = 'headline']/.."
)
_UNREAD = frozenset({"script", "style", "svg", "path", "g", "use", "option", "br"})
_SKIPPED = ("script", "style", "svg", "nav", "aside")
# In elements: how far from the headline its byline may stand.
_BEFORE = 15
_RIGHT_AFTER = 40
_AFTER = 70
_LEVELS_BEFORE, _LEVELS_AFTER = 3, 12
_LARGEST_HEADING = 200  # in elements
_LARGEST_CLUE = 30
_NAME_WITHIN = 20  # elements of an author's card
_LONGEST = 200  # characters
_MOST_HEADINGS = 3
_MOST_CLUES = 8
_MOST_PROPERTIES = 30


@dataclass
class Clues:
    json_ld: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # of the content, the likeliest first
    has_h1: bool = False
    microdata: dict[str, str] = field(default_factory=dict)
    bylines: list[str] = field(default_factory=list)  # of elements named for an author
    dates: list[str] = field(default_factory=list)  # of `<time>`, and of elements named for one
    lines: list[str] = field(default_factory=list)  # the short texts around the headline
    learned_site_name: str = ""
    constants: frozenset[int] = frozenset()  # fingerprints of dates that every page has


def collect(page: Page, content: Sequence[Node]) -> Clues:
    """`content` is the first of the kept blocks."""
    clues = Clues(json_ld=page.json_ld_scripts)
    headings = [h for block in content if (h := _heading_of(block))]
    headings.sort(key=lambda node: node.tag != "h1")
    headings = headings or page.by_tag["h1"][:1]
    clues.headings = [text for node in headings[:_MOST_HEADINGS] if (text := _shown_text(node))]
    clues.has_h1 = any(node.tag == "h1" for node in headings)
    if page.source.may_have(b"itemprop"):
        _read_microdata(page, clues)
    if start := next(iter((*headings, *content[:1])), None):
        _read_surroundings(start.element, clues)
    return clues


def _heading_of(block: Node) -> Node | None:
    around = (block, *islice(block.ancestors(), 2))
    return next((node for node in around if node.tag in ("h1", "h2", "h3")), None)


def _shown_text(heading: Node) -> str:
    is_small = heading.descendants < _LARGEST_HEADING
    return heading.full_text().strip("¶#§🔗\u200b ") if is_small else ""


def _read_microdata(page: Page, clues: Clues) -> None:
    for element in _PROPERTIES(page.source.root)[:_MOST_PROPERTIES]:
        scope = next((outer for outer in element.iterancestors() if outer.get("itemtype")), None)
        if scope is None or not re.search("Review|/Comment|UserComments", scope.get("itemtype")):
            inner = islice(element.iter("*"), _NAME_WITHIN)
            name = next((e for e in inner if e.get("itemprop") == "name"), element)
            if value := name.get("content") or name.get("datetime") or _text(name):
                for key in element.get("itemprop").split():
                    clues.microdata.setdefault(key, value)


def _read_surroundings(headline: etree._Element, clues: Clues) -> None:
    after = islice(_beside(headline, _LEVELS_AFTER, preceding=False), _AFTER)
    before = islice(_beside(headline, _LEVELS_BEFORE, preceding=True), _BEFORE)
    for number, element in enumerate((*islice(after, _RIGHT_AFTER), *before, *after)):
        tag = element.tag
        names = element.get("class", "")
        names_byline, names_date = _kinds(names)
        if tag == "time" or tag == "relative-time":
            moment = element.get("datetime") or element.get("title") or _text(element)
            is_update = "updated" in names and "publish" not in names
            clues.dates.append(f"updated {moment}" if is_update else moment)
        elif names_date and len(clues.dates) < _MOST_CLUES and (own := _text(element)):
            clues.dates.append(f"{own} {element.get('title', '')}".strip())
        if tag == "a":
            names_byline |= element.get("rel") == "author" or "/author" in element.get("href", "")
        if names_byline and len(clues.bylines) < _MOST_CLUES:
            clues.bylines.append(_text(element))
        text = element.text if number < _RIGHT_AFTER + _BEFORE else None
        if text and len(text) < _LONGEST and not text.isspace():
            is_lead_in = len(element) or text.rstrip().lower().endswith(("by", ":"))
            parent = element.getparent() if is_lead_in and not len(element) else element
            clues.lines.append(_text(parent) if is_lead_in and parent is not None else text.strip())


@lru_cache(maxsize=8192)
def _kinds(names: str) -> tuple[bool, bool]:
    """Whether these classes name a byline, and whether they name a date."""
    lower = names.lower()
    if _ELSEWHERE.search(lower):
        return False, False
    return bool(_BYLINE.search(lower)), bool(_DATE.search(lower))


def _beside(start: etree._Element, levels: int, *, preceding: bool) -> Iterator[etree._Element]:
    skipped = (*_SKIPPED, "header" if preceding else "footer")
    for outer in (start, *islice(start.iterancestors(), levels)):
        for sibling in outer.itersiblings("*", preceding=preceding):
            if sibling.tag not in skipped and not (preceding and outer.tag == "body"):
                yield from (e for e in sibling.iter("*") if e.tag not in _UNREAD)


def _text(element: etree._Element) -> str:
    """Its pieces between bars, as they are often separate facts. Empty for a large element."""
    if not len(element):
        return one_line(element_text(element)[: 5 * _LONGEST])[:_LONGEST]
    inner = list(islice(element.iter("*"), _LARGEST_CLUE))
    if len(inner) == _LARGEST_CLUE or any(e.tag in ("script", "style") for e in inner):
        return ""
    pieces = (one_line(str(text)) for text in element.itertext())
    return " | ".join(filter(None, pieces))[:_LONGEST]
