"""Collects the raw text that metadata is read from, while the page's tree is at hand.

Reading it takes longer, and is left until someone asks.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from lxml import etree

from ..page import Node, Page
from .surroundings import Surroundings, pieces_of

# Names of `<meta>` elements, the most telling first.
AUTHOR_TAGS = (
    "citation_author parsely-author sailthru.author dc.creator dcterms.creator author "
    "article:author article:author_name og:author byl cxenseparse:author"
).split()
# What a template writes when it has no name.
PLACEHOLDER = re.compile(
    r"admin(?:istrator)?|author|unknown|anonymous|user|null|none|undefined|guest|super user|"
    r"webmaster|publisher|[\W\d]*|.*[{}<>].*|\S+@\S+\.\w+",
    re.IGNORECASE,
)
_JSON_NAME = re.compile(r'"(?:name|author)"\s*:\s*"([^"]{0,20})"')
_PROPERTIES = etree.XPath(
    "/descendant::*/@itemprop[contains(., 'author') or contains(., 'date') or . = 'headline']/..",
    regexp=False,
)
_YEAR = re.compile(r"\d{4}")
_OF_READERS = re.compile("Review|/Comment|UserComments")
_LARGEST_HEADING = 200  # in elements
_NAME_WITHIN = 20  # elements of an author's card
_FIRST_BLOCKS, _LAST_BLOCKS = 12, 3
_MOST_HEADINGS = 3
_MOST_PROPERTIES = 30


@dataclass
class Clues:
    """Histories and pickles hold these, so a new field needs a default on the class."""

    json_ld: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # of the content, the likeliest first
    has_h1: bool = False
    microdata: dict[str, str] = field(default_factory=dict)
    bylines: list[str] = field(default_factory=list)  # of elements named for an author
    dates: list[str] = field(default_factory=list)  # of `<time>`, and of elements named for one
    lines: list[str] = field(default_factory=list)  # the short texts around the headline
    learned_site_name: str = ""
    constants: frozenset[int] = frozenset()  # fingerprints of dates that every page has
    microdata_authors: Sequence[str] = ()  # those marked up as a name, and not as a byline
    author_tags: Sequence[Sequence[str]] = ()  # the name and the content of each `<meta>`
    profiles: Sequence[str] = ()  # the texts of links to authors
    # As above, but from amid the content and around its end.
    closing_bylines: Sequence[str] = ()
    closing_dates: Sequence[str] = ()
    closing_lines: Sequence[str] = ()
    closing_profiles: Sequence[str] = ()


def collect(page: Page, blocks: Sequence[Node]) -> Clues:
    """`blocks` are those of the content."""
    first, last = blocks[:_FIRST_BLOCKS], blocks[-_LAST_BLOCKS:]
    clues = Clues(json_ld=page.json_ld_scripts, author_tags=_author_tags(page))
    headings = [h for block in first if (h := _heading_of(block))]
    headings.sort(key=lambda node: node.tag != "h1")
    headings = headings or page.by_tag["h1"][:1]
    clues.headings = [text for node in headings[:_MOST_HEADINGS] if (text := _shown_text(node))]
    clues.has_h1 = any(node.tag == "h1" for node in headings)
    start = next(iter((*headings, *first)), None)
    if start is None:
        return clues
    content = (start.element, max(first or [start], key=_size).element)
    holders = {outer for element in content for outer in (element, *element.iterancestors())}
    opening = Surroundings(holders)
    _read_microdata(page, clues, opening)
    is_stated = any(map(_states_author_and_date, clues.json_ld))
    opening.read_around_headline(start.element, is_brief=is_stated)
    clues.bylines, clues.dates, clues.lines = opening.bylines, opening.dates, opening.lines
    clues.profiles = opening.profiles
    is_shown = opening.profiles and any(map(_YEAR.search, opening.dates))
    if not (is_stated or is_shown):
        closing = Surroundings(holders)
        closing.read_marked(page, start, (last or [start])[-1])
        if own := [node.element for node in last if not closing.lies_elsewhere(node.element)]:
            closing.read_end(own)
        clues.closing_bylines, clues.closing_dates = closing.bylines, closing.dates
        clues.closing_lines = closing.lines
        clues.closing_profiles = closing.profiles
    return clues


def _states_author_and_date(json_ld: str) -> bool:
    """A quick look at the text, as parsing it is left until someone asks."""
    has_both = '"author"' in json_ld and '"datePublished"' in json_ld
    return has_both and not any(map(PLACEHOLDER.fullmatch, _JSON_NAME.findall(json_ld)))


def _size(block: Node) -> int:
    return block.own_size


def _heading_of(block: Node) -> Node | None:
    around = (block, *islice(block.ancestors(), 2))
    return next((node for node in around if node.tag in ("h1", "h2", "h3")), None)


def _shown_text(heading: Node) -> str:
    is_small = heading.descendants < _LARGEST_HEADING
    return heading.full_text().strip("¶#§🔗\u200b ") if is_small else ""


def _author_tags(page: Page) -> list[list[str]]:
    tags = []
    for meta in page.by_tag["meta"]:
        name = (meta.attrs.get("name") or meta.attrs.get("property", "")).strip().lower()
        if name in AUTHOR_TAGS:
            tags.append([name, meta.attrs.get("content", "")])
    return tags


def _read_microdata(page: Page, clues: Clues, surroundings: Surroundings) -> None:
    authors: dict[etree._Element | None, list[str]] = {}  # by the item that they wrote
    for element in _PROPERTIES(page.source.root)[:_MOST_PROPERTIES]:
        scope = next((outer for outer in element.iterancestors() if outer.get("itemtype")), None)
        if scope is not None and _OF_READERS.search(scope.get("itemtype")):
            continue
        if surroundings.lies_elsewhere(element):
            continue
        inner = islice(element.iter("*"), _NAME_WITHIN)
        name = next((e for e in inner if "name" in e.get("itemprop", "").split()), element)
        value = name.get("content") or name.get("datetime") or pieces_of(name)
        keys = element.get("itemprop").split() if value else []
        for key in keys:
            clues.microdata.setdefault(key, value)
        is_bare_name = "content" in name.attrib or (name is not element and "|" not in value)
        if "author" in keys and is_bare_name:
            # Items that are not marked as such may be the posts of a thread.
            authors.setdefault(element if scope is None else scope, []).append(value)
    clues.microdata_authors = next(iter(authors.values()), [])
