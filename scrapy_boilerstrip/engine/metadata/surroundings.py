"""Gathers the short texts at each end of the content, where a byline or a date may stand."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import islice, takewhile

from lxml import etree

from ..page import BLOCK_TAGS, HEADINGS, Node, Page, one_line

# What stands between the runs of one element's text, which are often separate facts.
BAR = " | "
LONGEST = 200  # characters of a clue

_BYLINE = re.compile(
    r"auth?or(?!i[tsz])|auteur|byline|by-line|writer|creator|contributor|user-?name|poster|"
    r"verfasser|submitted|\bby\b|\bfn\b"
)
_DATE = re.compile(
    r"(?<!up)(?<!candi)(?<!vali)date|datum|fecha|updated|modified|publish|posted|time|meta|created"
)
_UPDATE = re.compile(r"(?!.*publish).*(?:updated|modified)", re.IGNORECASE)
_ELSEWHERE = re.compile(
    r"comment(?!ary)|kommentar|related|sidebar|widget-area|recent|popular|recommend|trending|"
    r"(?:site|page|main|global)[_-]*footer|(?:post|next|prev)[_-]*nav|more-(?:posts|stor)"
)
_STATE = re.compile(r"\S*(?:(?:\b|_)(?:has|with|no|tag|category)[_-]|[:\[])\S*")
_PROFILE = re.compile(
    r"/(?:authors?|autor(?:e[ns]?|in|i)?|auteurs?|contributors?|journalists?|redakteure?|by)/[^/]|"
    r"[?&]author="
)
_LABEL = re.compile(r"(?:[:：]|\b(?:by|von|par|por|updated|modified|on|am))$", re.I)
_UNREAD = frozenset("script style svg nav select button noscript template pre".split())
_ENDS_LINE = BLOCK_TAGS | {"script", "style"}
_LEAD_IN_LENGTH = 40
_PROSE = 150  # characters; a longer block is the text itself
_FIRST_PARAGRAPHS = 3  # a byline may follow a summary or a caption, but not more text than this
# In elements, and in levels above the place where the reading starts.
_BEFORE, _LEVELS_BEFORE = 25, 4
_RIGHT_AFTER = 40
_AFTER, _LEVELS_AFTER = 80, 12
_AFTER_END, _LEVELS_AFTER_END = 40, 6
_LARGEST_CLUE = 30
_MOST_CLUES = 8


class Surroundings:
    def __init__(self, holders: Set[etree._Element]) -> None:
        """`holders` are the elements around the content, which are read whatever their names."""
        self.bylines: list[str] = []
        self.dates: list[str] = []
        self.lines: list[str] = []
        self.profiles: list[str] = []
        self._holders = holders
        self._paragraphs = 0
        self._in_last_line: Set[etree._Element] = set()

    def read_around_headline(self, headline: etree._Element) -> None:
        following = self._within(_beside(headline, _LEVELS_AFTER, preceding=False))
        if headline.tag not in HEADINGS:
            self._read(headline)
        self._read_until_prose(islice(following, _RIGHT_AFTER))
        preceding = self._within(_beside(headline, _LEVELS_BEFORE, preceding=True))
        for element in islice(preceding, _BEFORE):
            self._read(element)
        self._read_until_prose(islice(following, _AFTER - _RIGHT_AFTER))

    def read_marked(self, page: Page, first: Node, last: Node) -> None:
        """Amid the content, only elements whose names say that they are a byline or a date."""
        marked = [*page.by_tag["time"]]
        for names in filter(_is_marked, page.by_class):
            marked += page.by_class[names]
        amid = sorted(
            (n for n in marked if first.index < n.index < last.index), key=lambda n: n.index
        )
        for node in amid[:_MOST_CLUES]:
            if not self.lies_elsewhere(node.element):
                self._read(node.element)

    def lies_elsewhere(self, element: etree._Element) -> bool:
        around = takewhile(lambda outer: outer not in self._holders, element.iterancestors())
        return any(map(is_elsewhere, around))

    def read_end(self, last_blocks: Sequence[etree._Element]) -> None:
        for element in islice(self._within(last_blocks), _AFTER_END):
            self._read(element)
        following = self._within(_beside(last_blocks[-1], _LEVELS_AFTER_END, preceding=False))
        for element in islice(following, _AFTER_END):
            if element.tag in HEADINGS and not _names_byline_near(element):
                break  # another part of the page begins
            self._read(element)

    def _read_until_prose(self, elements: Iterable[etree._Element]) -> None:
        for element in elements:
            if self._paragraphs >= _FIRST_PARAGRAPHS:
                break
            self._read(element)

    def _within(self, tops: Iterable[etree._Element]) -> Iterator[etree._Element]:
        """These elements and those in them, without the parts that are about other pages."""
        stack = [iter(tops)]
        while stack:
            for element in stack[-1]:
                if element.tag in _UNREAD or (
                    is_elsewhere(element) and element not in self._holders
                ):
                    continue
                yield element
                if len(element) and len(element.text or "") < _PROSE:
                    stack.append(element.iterchildren("*"))
                    break
            else:
                stack.pop()

    def _read(self, element: etree._Element) -> None:
        tag = element.tag
        names_byline, names_date, _ = _kinds(element.get("class") or element.get("id"))
        if tag == "a" and _is_profile(element) and (name := pieces_of(element)):
            self.profiles.append(name)
            names_byline = True
        if names_byline and len(self.bylines) < _MOST_CLUES and (byline := pieces_of(element)):
            self.bylines.append(byline)
        if names_date or tag in ("time", "relative-time"):
            self._read_date(element)
        if element not in self._in_last_line and _starts_with_text(element):
            self._read_line(element)

    def _read_line(self, element: etree._Element) -> None:
        inner = list(islice(element.iterdescendants("*"), _LARGEST_CLUE))
        if len(inner) < _LARGEST_CLUE and not any(each.tag in _ENDS_LINE for each in inner):
            line = _barred(map(str, element.itertext()))
            self._in_last_line = set(inner)
        else:
            line = _barred(_own_runs(element))
        if line:
            self._paragraphs += len(line) > _PROSE
            self.lines.append(line)

    def _read_date(self, element: etree._Element) -> None:
        stated = (element.get(name) for name in ("datetime", "content", "data-date", "title"))
        values = (next(filter(None, stated), ""), pieces_of(element))
        text = BAR.join(value for value in values if value)
        if len(self.dates) < _MOST_CLUES and any(map(str.isdigit, text)):
            lead_in = (
                "updated" if _UPDATE.match(element.get("class", "")) else _text_before(element)
            )
            self.dates.append(f"{lead_in}{BAR}{text}" if lead_in else text)


def with_labels(lines: Iterable[str]) -> Iterator[str]:
    """A label, such as "Author:", may have a line of its own. It then joins the next."""
    label = ""
    for line in lines:
        yield label + line
        is_label = len(line) < _LEAD_IN_LENGTH and _LABEL.search(line)
        label = line + BAR if is_label else ""


def is_elsewhere(element: etree._Element) -> bool:
    """Whether it holds comments, teasers or the site's own footer."""
    if element.tag == "a":
        has_heading = len(element) > 0 and next(element.iter(*HEADINGS), None) is not None
        return has_heading and not _is_profile(element)
    if element.tag == "aside" and not _is_in_article(element):
        return not _is_marked(element.get("class", ""))
    if element.tag == "footer" and next(element.iterancestors("article", "main"), None) is None:
        return not re.search("entry|post|article", element.get("class", ""))
    return _kinds(element.get("class"))[2] or _kinds(element.get("id"))[2]


@lru_cache(maxsize=8192)
def _kinds(names: str | None) -> tuple[bool, bool, bool]:
    """Whether these name a byline, a date, and a part that is about something else."""
    lower = _STATE.sub("", (names or "").lower())
    if _ELSEWHERE.search(lower):
        return False, False, True
    return bool(_BYLINE.search(lower)), bool(_DATE.search(lower)), False


@lru_cache(maxsize=8192)
def _is_marked(names: str) -> bool:
    return any(_kinds(names)[:2])


def _names_byline_near(heading: etree._Element) -> bool:
    around = (heading, *islice(heading.iterancestors(), 2))
    return any(_kinds(element.get("class"))[0] for element in around)


def _is_profile(link: etree._Element) -> bool:
    return "author" in link.get("rel", "") or _PROFILE.search(link.get("href", "")) is not None


def _starts_with_text(element: etree._Element) -> bool:
    if (element.text or "").strip():
        return True
    first = next(iter(element), None)
    return first is not None and (first.tag not in BLOCK_TAGS or bool((first.tail or "").strip()))


def _own_runs(element: etree._Element) -> Iterator[str | None]:
    """Its first runs of text, without those of the blocks in it."""
    yield element.text
    for child in islice(element, _MOST_CLUES):
        if isinstance(child.tag, str) and child.tag not in _ENDS_LINE:
            yield child.text
        yield child.tail


def _text_before(element: etree._Element) -> str:
    """The words that introduce a date, such as "Updated"."""
    before = element.getprevious()
    if before is None:
        parent = element.getparent()
        text = None if parent is None else parent.text
    else:
        text = (before.tail or "").strip() or (None if len(before) else before.text)
    words = one_line((text or "").rstrip()[-_LEAD_IN_LENGTH:])
    return "" if any(map(str.isdigit, words)) else words


def _beside(start: etree._Element, levels: int, *, preceding: bool) -> Iterator[etree._Element]:
    for outer in (start, *islice(start.iterancestors(), levels)):
        if outer.tag in ("body", "html"):
            return
        for sibling in outer.itersiblings("*", preceding=preceding):
            is_sites_header = sibling.tag == "header" and preceding and not _is_in_article(sibling)
            if not is_sites_header:
                yield sibling


def _is_in_article(element: etree._Element) -> bool:
    return next(element.iterancestors("article"), None) is not None


def pieces_of(element: etree._Element) -> str:
    """The start of its text, with a bar between its runs. Empty for a large element."""
    if not len(element):
        return one_line((element.text or "")[: 5 * LONGEST])[:LONGEST]
    inner = [each.tag for each in islice(element.iter("*"), _LARGEST_CLUE)]
    if len(inner) == _LARGEST_CLUE or "script" in inner or "style" in inner:
        return ""
    return _barred(map(str, element.itertext()))


def _barred(texts: Iterable[str | None]) -> str:
    pieces = (one_line(text[: 5 * LONGEST]) for text in islice(texts, 2 * _LARGEST_CLUE) if text)
    return BAR.join(filter(None, pieces))[:LONGEST]
