"""Collects the raw text that metadata is read from, while the page's tree is at hand.

Reading it takes longer, and is left until someone asks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from lxml import etree

from ..page.page import Page
from ..page.tree import Node, element_text

_BYLINE = re.compile(
    r"author|byline|by-line|writer|creator|username|user-?name|poster|\bby\b|\bfn\b"
)
_DATE = re.compile(r"(?<!up)(?<!candi)(?<!vali)date|updated|publish|posted|time|meta|created")
_ELSEWHERE = re.compile(r"comment|related|sidebar|widget-area|footer|recent|popular|card|teaser")
_PROPERTIES = etree.XPath(
    "//@itemprop[contains(., 'author') or contains(., 'date') or . = 'headline']/.."
)
_BYLINE_CLASS, _DATE_CLASS = 1, 2
# In elements: how far from the headline its byline may stand.
_BEFORE, _AFTER = 15, 70
_LONGEST = 200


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
    """`content` is the kept blocks, or at least the first of them."""
    clues = Clues(json_ld=page.json_ld_scripts)
    headings = [h for block in content[:12] if (h := _heading_of(block))]
    headings.sort(key=lambda node: node.tag != "h1")
    headings += (node for node in page.by_tag["h1"][:3] if node not in headings and not headings)
    clues.headings = [text for node in headings[:3] if (text := _shown_text(node))]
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
    return heading.full_text().strip("¶#§🔗\u200b ") if heading.end - heading.index < 200 else ""


def _read_microdata(page: Page, clues: Clues) -> None:
    for element in _PROPERTIES(page.source.root)[:30]:
        scope = next((outer for outer in element.iterancestors() if outer.get("itemtype")), None)
        if scope is None or not re.search("Review|/Comment|UserComments", scope.get("itemtype")):
            name = next(
                (e for e in islice(element.iter("*"), 20) if e.get("itemprop") == "name"), element
            )
            value = name.get("content") or name.get("datetime") or _text(name)
            for key in element.get("itemprop").split() if value else ():
                clues.microdata.setdefault(key, value)


def _read_surroundings(headline: etree._Element, clues: Clues) -> None:
    after, before = islice(_following(headline), _AFTER), islice(_preceding(headline), _BEFORE)
    for number, element in enumerate((*islice(after, 40), *before, *after)):
        tag = element.tag
        kind = _kind(names) if (names := element.get("class")) else 0
        if tag == "time" or tag == "relative-time":
            label = "updated " * ("updated" in (names or "") and "publish" not in (names or ""))
            clues.dates.append(
                label + (element.get("datetime") or element.get("title") or _text(element))
            )
        elif kind & _DATE_CLASS and len(clues.dates) < 8 and (own := _text(element)):
            clues.dates.append(f"{own} {element.get('title', '')}".strip())
        is_author_link = tag == "a" and (
            element.get("rel") == "author" or "/author" in element.get("href", "")
        )
        if (is_author_link or kind & _BYLINE_CLASS) and len(clues.bylines) < 8:
            clues.bylines.append(_text(element))
        if number < 55 and (text := element.text) and len(text) < _LONGEST and not text.isspace():
            is_lead_in = len(element) or text.rstrip().lower().endswith(("by", ":"))
            parent = element.getparent() if is_lead_in and not len(element) else element
            clues.lines.append(_text(parent) if is_lead_in and parent is not None else text.strip())


@lru_cache(maxsize=8192)
def _kind(names: str) -> int:
    lower = names.lower()
    if _ELSEWHERE.search(lower):
        return 0
    return _BYLINE_CLASS * bool(_BYLINE.search(lower)) | _DATE_CLASS * bool(_DATE.search(lower))


def _following(start: etree._Element) -> Iterator[etree._Element]:
    for outer in (start, *islice(start.iterancestors(), 12)):
        for sibling in outer.itersiblings("*"):
            if sibling.tag not in ("script", "style", "svg", "nav", "aside", "footer"):
                yield from (e for e in sibling.iter("*") if e.tag not in _UNREAD)


def _preceding(start: etree._Element) -> Iterator[etree._Element]:
    for outer in (start, *islice(start.iterancestors(), 3)):
        for sibling in outer.itersiblings("*", preceding=True) if outer.tag != "body" else ():
            if sibling.tag not in ("script", "style", "svg", "nav", "aside", "header"):
                yield from (e for e in sibling.iter("*") if e.tag not in _UNREAD)


_UNREAD = frozenset({"script", "style", "svg", "path", "g", "use", "option", "br"})


def _text(element: etree._Element) -> str:
    """Its pieces between bars, as they are often separate facts. Empty for a large element."""
    if not len(element):
        return " ".join(element_text(element)[: 5 * _LONGEST].split())[:_LONGEST]
    inner = list(islice(element.iter("*"), 30))
    if len(inner) == 30 or any(e.tag in ("script", "style") for e in inner):
        return ""
    pieces = (" ".join(str(text).split()) for text in element.itertext())
    return " | ".join(filter(None, pieces))[:_LONGEST]
