"""Gathers the short texts at each end of the content, where a byline or a date may stand."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple

from lxml import etree

from ..page import BLOCK_TAGS, HEADINGS, Node, Page, one_line
from ..page.tree import siblings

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
_STATE = re.compile(r"(?:^|[_-])(?:has|with|no|tag|category)[_-]|[:\[]")
_OF_POST = re.compile("entry|post|article")
_DIGIT = re.compile(r"\d")
_PROFILE = re.compile(
    r"/(?:authors?|autor(?:e[ns]?|in|i)?|auteurs?|contributors?|journalists?|redakteure?|by)/[^/]|"
    r"[?&]author="
)
_LABEL = re.compile(r"(?:[:：]|\b(?:by|von|par|por|updated|modified|on|am))$", re.I)
_UNREAD = frozenset(
    "script style svg nav select button br figcaption blockquote noscript template pre".split()
)
_NO_TEXT = frozenset({"script", "style", "svg"})
_ENDS_LINE = BLOCK_TAGS | _NO_TEXT
_TELLING_TAGS = frozenset("a article aside footer time relative-time".split())
_DATE_ATTRIBUTES = ("datetime", "content", "data-date", "title")
_LEAD_IN_LENGTH = 40
_RAW_LENGTH = 3 * LONGEST  # before its whitespace is collapsed
_PROSE = 150  # characters; a longer line is the text itself
_LARGEST_CLUE = 30  # in elements
_MOST_CLUES = 8


class _Reach(NamedTuple):
    """How far to read. This runs for every page, whether or not its metadata is asked for."""

    elements: int
    characters: int
    levels: int = 0  # above the place where the reading starts


_BEFORE = _Reach(20, 200, levels=4)
_RIGHT_AFTER = _Reach(35, 500)
_AFTER = _Reach(35, 300, levels=12)
_MARKED = _Reach(15, 500)
_AFTER_END = _Reach(25, 300, levels=6)


class _Kind(NamedTuple):
    """What an element's class or id says that it is."""

    is_byline: bool = False
    is_date: bool = False
    is_elsewhere: bool = False  # about other pages, or by readers


class Surroundings:
    def __init__(self, holders: Set[etree._Element]) -> None:
        """`holders` are the elements around the content, which are read whatever their names."""
        self.bylines: list[str] = []
        self.dates: list[str] = []
        self.lines: list[str] = []
        self.profiles: list[str] = []
        self._holders = holders
        self._in_last_line: list[etree._Element] = []

    def read_around_headline(self, headline: etree._Element, *, is_brief: bool) -> None:
        start = () if headline.tag in HEADINGS else (headline,)
        following = self._read(chain(start, _beside(headline, _AFTER.levels, preceding=False)))
        has_more = _advance(following, _RIGHT_AFTER)
        _advance(self._read(_beside(headline, _BEFORE.levels, preceding=True)), _BEFORE)
        if has_more and not (is_brief or (self.dates and self.bylines)):
            _advance(following, _AFTER)

    def read_marked(self, page: Page, first: Node, last: Node) -> None:
        """Amid the content, only elements whose names say that they are a byline or a date."""
        marked = [*page.by_tag["time"]]
        for names in filter(_is_plainly_marked, page.by_class):
            marked += page.by_class[names]
        amid = [node for node in marked if first.index < node.index < last.index]
        amid.sort(key=lambda node: node.index)
        own = (n.element for n in amid[:_MOST_CLUES] if not self.lies_elsewhere(n.element))
        _advance(self._read(own), _MARKED)

    def read_end(self, last_blocks: Sequence[etree._Element]) -> None:
        _advance(self._read(last_blocks), _MARKED)
        following = _beside(last_blocks[-1], _AFTER_END.levels, preceding=False)
        _advance(self._read(following, stops_at_heading=True), _AFTER_END)

    def lies_elsewhere(self, element: etree._Element) -> bool:
        around = takewhile(lambda outer: outer not in self._holders, element.iterancestors())
        return any(e.tag in _UNREAD or _kind_of(e, e.tag).is_elsewhere for e in around)

    def _read(
        self, tops: Iterable[etree._Element], *, stops_at_heading: bool = False
    ) -> Iterator[int]:
        """Reads these elements and those in them. After each, it gives the length of its line."""
        stack = [iter(tops)]
        while stack:
            for element in stack[-1]:
                tag = element.tag
                if tag in _UNREAD or not isinstance(tag, str):
                    continue
                kind = _kind_of(element, tag)
                if kind.is_elsewhere and element not in self._holders:
                    continue
                if stops_at_heading and tag in HEADINGS and not _names_byline_near(element):
                    return  # another part of the page begins
                if kind is not _NOTHING:
                    self._read_clue(element, kind)
                length = 0 if element in self._in_last_line else self._read_line(element)
                yield length
                if length < _PROSE and len(element):
                    stack.append(iter(element[:_LARGEST_CLUE]))
                    break
            else:
                stack.pop()

    def _read_line(self, element: etree._Element) -> int:
        text = element.text
        if not len(element):
            line = one_line(text[:_RAW_LENGTH])[:LONGEST] if text else ""
        elif (not text or text.isspace()) and _opens_with_block(element):
            return 0
        else:
            runs: list[str] = []
            self._in_last_line = []
            _gather(element, runs, self._in_last_line, skipped=_ENDS_LINE)
            line = _barred(runs)
        if line:
            self.lines.append(line)
        return len(line)

    def _read_clue(self, element: etree._Element, kind: _Kind) -> None:
        text = pieces_of(element)
        if text and kind is _PROFILE_LINK:
            self.profiles.append(text)
        if text and kind.is_byline and len(self.bylines) < _MOST_CLUES:
            self.bylines.append(text)
        if kind.is_date and len(self.dates) < _MOST_CLUES:
            stated = next(filter(None, map(element.get, _DATE_ATTRIBUTES)), "")
            text = BAR.join(filter(None, (stated, text)))
            if _DIGIT.search(text):
                is_update = _UPDATE.match(element.get("class", ""))
                lead_in = "updated" if is_update else _text_before(element)
                self.dates.append(f"{lead_in}{BAR}{text}" if lead_in else text)


def _advance(reading: Iterator[int], reach: _Reach) -> bool:
    """Whether it ended for the number of elements, and so has not come to the text itself."""
    characters = 0
    for length in islice(reading, reach.elements):
        characters += length
        if characters > reach.characters:
            return False
    return True


def with_labels(lines: Iterable[str]) -> Iterator[str]:
    """A label, such as "Author:", may have a line of its own. It then joins the next."""
    label = ""
    for line in lines:
        yield label + line
        is_label = len(line) < _LEAD_IN_LENGTH and _LABEL.search(line)
        label = line + BAR if is_label else ""


_NOTHING, _APART, _TIME = _Kind(), _Kind(is_elsewhere=True), _Kind(is_date=True)
_PROFILE_LINK = _Kind(is_byline=True)


def _kind_of(element: etree._Element, tag: object) -> _Kind:
    names = element.get("class")
    kind = _kind_by_name(names) if names else _NOTHING
    if kind is _NOTHING and tag != "a" and (name := element.get("id")):
        kind = _kind_by_name(name)
    if tag not in _TELLING_TAGS or kind.is_elsewhere:
        return kind
    if tag == "a":
        if "author" in element.get("rel", "") or _PROFILE.search(element.get("href", "")):
            return _PROFILE_LINK
        has_block = len(element) and any(child.tag in BLOCK_TAGS for child in element[:])
        is_teaser = has_block and next(element.iter(*HEADINGS), None) is not None
        return _APART if is_teaser else kind
    if tag == "article":  # one that does not hold the content is a teaser
        return kind if kind.is_byline or _is_in_article(element) else _APART
    if tag in ("aside", "footer"):
        is_own = kind is not _NOTHING or _OF_POST.search(names or "") or _is_in_article(element)
        return kind if is_own else _APART
    return _TIME


@lru_cache(maxsize=8192)
def _kind_by_name(names: str) -> _Kind:
    lower = " ".join(name for name in names.lower().split() if not _is_state(name))
    if _ELSEWHERE.search(lower):
        return _APART
    kind = _Kind(bool(_BYLINE.search(lower)), bool(_DATE.search(lower)))
    return kind if any(kind) else _NOTHING


@lru_cache(maxsize=8192)
def _is_state(name: str) -> bool:
    """Such as `has-sidebar`, `tag-popular` or `md:comment`."""
    return _STATE.search(name) is not None


def _is_plainly_marked(names: str) -> bool:
    lower = names.lower()
    return "date" in lower or "author" in lower or "byline" in lower or "submitted" in lower


def _names_byline_near(heading: etree._Element) -> bool:
    around = (heading, *islice(heading.iterancestors(), 2))
    return any(_kind_of(element, element.tag).is_byline for element in around)


def _opens_with_block(element: etree._Element) -> bool:
    first = element[0]
    return first.tag in BLOCK_TAGS and not (first.tail or "").strip()


def _gather(
    element: etree._Element, runs: list[str], inner: list[etree._Element], skipped: Set[str]
) -> None:
    """Adds the runs of text and the first elements in it. lxml's `itertext` is slow to start."""
    if text := element.text:
        runs.append(text)
    for child in element[:_LARGEST_CLUE] if len(element) else ():
        if len(inner) == _LARGEST_CLUE:
            return
        if isinstance(child.tag, str) and child.tag not in skipped:
            inner.append(child)
            _gather(child, runs, inner, skipped)
        if tail := child.tail:
            runs.append(tail)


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
        for sibling in siblings(outer, preceding=preceding):
            is_sites_header = sibling.tag == "header" and preceding and not _is_in_article(sibling)
            if not is_sites_header:
                yield sibling


def _is_in_article(element: etree._Element) -> bool:
    return next(element.iterancestors("article"), None) is not None


def pieces_of(element: etree._Element) -> str:
    """The start of its text, with a bar between its runs. Empty for a large element."""
    runs: list[str] = []
    inner: list[etree._Element] = []
    _gather(element, runs, inner, skipped=_NO_TEXT)
    return "" if len(inner) == _LARGEST_CLUE else _barred(runs)


def _barred(runs: list[str]) -> str:
    return one_line(BAR.join(filter(None, map(str.strip, runs)))[:_RAW_LENGTH])[:LONGEST]
