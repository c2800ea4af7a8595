"""Finds twins: pages under different URLs that say the same, but for a counter or the like.

The URLs, or a canonical link, say which pages to compare and how strictly. Only the content
decides, since many sites' canonical links are wrong.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from html import unescape
from posixpath import relpath
from typing import Any

from rapidfuzz.distance import LCSseq

from ..base.addresses import Address, address_of, is_token
from ..base.files import Spool
from ..base.identity import digest, is_route, url_key
from ..engine.cleanhtml.plain_text import LINK, QUANTITY, TABLE, without_tags, words_in
from ..engine.result import ConvertResult, digest_of

_AGREEMENT = 0.9  # the share of the longer page's words that the other has too, in order
_MOST_COMPARED = 4  # for each reason to compare, as all of a site may name one canonical page
# One row or entry of a page may hold a counter. Pages that differ in more list other things.
_MOST_REPLACED_ENTRIES = 1
_ENTRY = re.compile(r"<(?:tr|li|h[2-6])>.*?(?=</(?:tr|li|h[2-6])>)")
_CODE = re.compile(r"<code\b[^>]*>(.*?)</code>", re.DOTALL)
_HOME = ("home",)
_WORDS_FOR_A_PAGE = frozenset({"page", "paged", "pg", "p", "start", "offset"})
_WORDS_FOR_A_LATER_PAGE = frozenset({"after", "before", "cursor", "older", "part", "next"})


class _Page:
    def __init__(self, url: str, title: str | None, canonical_url: str | None, html: str) -> None:
        self.stored_form = url, title, canonical_url, html
        self.url, self.title, self.html = url, title, html
        self.address = address_of(url)
        self.canonical = address_of(canonical_url or url)
        self._result = ConvertResult(html=html)

    @cached_property
    def words(self) -> list[str]:
        return words_in(self._result.text)

    @cached_property
    def text_key(self) -> str:
        return digest(f"{self.address.site}\n{without_tags(self.html)}")

    @property
    def entries(self) -> set[str]:
        return {without_tags(entry, " ") for entry in _ENTRY.findall(self.html)}

    @property
    def facts(self) -> set[object]:
        """What is never a counter: its images and files, its code, its prices and measures."""
        quantities = QUANTITY.findall(self._result.text.lower())
        files = (link.untracked() for link in self.links if link.is_of_a_file)
        return {*self.images, *files, *_CODE.findall(self.html), *quantities}

    @property
    def names(self) -> list[set[str]]:
        """The words of its title, and those of its first line."""
        texts = self.title or "", self._result.text.partition("\n")[0]
        return [set(words_in(text.lower())) for text in texts]

    @property
    def tables(self) -> list[str]:
        return [without_tags(table, " ") for table in TABLE.findall(self.html)]

    @property
    def images(self) -> list[tuple[Address, str]]:
        return [(address_of(image.url).untracked(), image.title) for image in self._result.images]

    @property
    def links(self) -> list[Address]:
        return [address_of(unescape(url)) for url, _ in LINK.findall(self.html)]

    def names_as_canonical(self, other: "_Page") -> bool:
        is_itself = self.canonical == self.address
        return not is_itself and self.canonical.untracked() == other.address.untracked()

    def way_to(self, target: Address) -> object:
        """What a relative link to it would say."""
        start, end = ("/" + "/".join(each.segments) for each in (self.address, target))
        return target.site, relpath(end, start), target.outline().parameters


_Test = Callable[[_Page, _Page], bool]  # it takes the page that would be dropped first


class Twins:
    """Of a page's URLs, the first that it is given is the original."""

    def __init__(self, state: dict[str, Any], spool: Spool) -> None:
        """It keeps its index in `state`, as plain values, and the originals' text in `spool`."""
        self._spool = spool
        self._by_content: dict[str, str] = state.setdefault("contents", {})
        self._originals: dict[str, str] = state.setdefault("originals", {})  # for each URL's key
        self._addresses: set[str] = state.setdefault("addresses", set())
        # These give places in the spool.
        self._by_text: dict[str, list[int]] = state.setdefault("by text", {})
        self._by_address: dict[str, list[int]] = state.setdefault("by address", {})
        self._by_canonical: dict[str, list[int]] = state.setdefault("by canonical", {})

    def add(self, result: ConvertResult) -> str | None:
        """The URL of the page's original, or None if it is one itself."""
        page = _page_of(result)
        key, content = url_key(page.url), digest_of(result)
        if key not in self._originals:
            original = self._by_content.get(content) or self._original_of(page)
            self._originals[key] = self._by_content[content] = original or page.url
            self._addresses.add(_exact_key_of(page.address))
            if original is None:
                self._keep(page)
        original = self._originals[key]
        return None if url_key(original) == key else original

    def has_page_at(self, address: Address) -> bool:
        return _exact_key_of(address) in self._addresses

    def _original_of(self, page: _Page) -> str | None:
        if not page.html:
            return None
        return next((other.url for other, test in self._rivals(page) if test(page, other)), None)

    def _rivals(self, page: _Page) -> Iterator[tuple[_Page, _Test]]:
        """The originals that it may be a twin of, each with the test that would show it."""
        for place in self._by_text.get(page.text_key, ()):
            other = _Page(*self._spool.get(place))
            yield other, _is_same_under_a_longer_url
            if page.canonical == other.canonical:  # which the crawl may never get to
                yield other, _agree_but_for_counters
        for other in self._pages(self._by_address, page.address):
            yield other, _test_for_parameters(page.address, other.address)
        for other in self._pages(self._by_canonical, page.address):
            if other.names_as_canonical(page):
                yield other, _test_for_canonical(other.address, page.address)
        for other in self._pages(self._by_address, page.canonical):
            if page.names_as_canonical(other):
                yield other, _test_for_canonical(page.address, other.address)

    def _pages(self, index: dict[str, list[int]], address: Address) -> Iterator[_Page]:
        return (_Page(*self._spool.get(place)) for place in index.get(_key_of(address), ()))

    def _keep(self, page: _Page) -> None:
        place = self._spool.put(page.stored_form)
        entries = [(self._by_text, page.text_key), (self._by_address, _key_of(page.address))]
        if page.canonical != page.address:
            entries.append((self._by_canonical, _key_of(page.canonical)))
        for index, key in entries:
            places = index.setdefault(key, [])
            if len(places) < _MOST_COMPARED:
                places.append(place)


def _page_of(result: ConvertResult) -> _Page:
    return _Page(result.url or "", result.title, result.canonical_url, result.html)


def better_address(result: ConvertResult) -> Address | None:
    """That of a URL of its site that the page points to, and that would make a better original."""
    own = address_of(result.url or "")
    better = address_of(result.canonical_url or result.url or "").bare()
    if better == own and is_route(result.url or ""):
        better = own._replace(parameters=())
    return better if better != own and better.site == own.site else None


def _key_of(address: Address) -> str:
    return _exact_key_of(address.bare())


def _exact_key_of(address: Address) -> str:
    return digest(repr(tuple(address)))


def _test_for_parameters(one: Address, other: Address) -> _Test:
    """Two values of a parameter such as `source` may well be two pages."""
    fewer, more = sorted((set(each.untracked().parameters) for each in (one, other)), key=len)
    if fewer == more:
        return _agree_but_for_counters
    are_sessions = all(is_token(value) for _, value in fewer ^ more)
    return _differ_by_a_counter if fewer < more or are_sessions else _never


def _test_for_canonical(own: Address, canonical: Address) -> _Test:
    """A link to the home page, or from a later page to the first, is most often a mistake."""
    own, canonical = own.untracked(), canonical.untracked()
    is_to_home = not (canonical.segments or canonical.parameters)
    if is_to_home and own.segments not in ((), _HOME):
        return _never
    added = own.words - canonical.words
    numbers = set(filter(str.isdigit, added))
    is_under_it = set(filter(str.isalpha, canonical.words)) <= own.words
    is_numbered = numbers and (added & _WORDS_FOR_A_PAGE or own.leaf in numbers)
    if is_under_it and (is_numbered or added & _WORDS_FOR_A_LATER_PAGE):
        return _never
    return _differ_by_a_counter if is_under_it and numbers - {"1"} else _agree


def _never(_one: _Page, _other: _Page) -> bool:
    return False


def _agree(one: _Page, other: _Page) -> bool:
    has_enough = LCSseq.normalized_similarity(one.words, other.words, score_cutoff=_AGREEMENT)
    if not has_enough or not one.facts <= other.facts:
        return False
    has_other_name = all(map(_replaced, one.names, other.names))
    return _replaced(one.entries, other.entries) <= _MOST_REPLACED_ENTRIES and not has_other_name


def _agree_but_for_counters(one: _Page, other: _Page) -> bool:
    """For URLs that surely name one page. A forum's list counts the views of each thread."""
    if one.title != other.title or not one.facts <= other.facts:
        return False
    first, second = ([w for w in page.words if not w[0].isdigit()] for page in (one, other))
    return first == second or _agree(one, other)


def _differ_by_a_counter(one: _Page, other: _Page) -> bool:
    if (one.title, len(one.words), one.tables) != (other.title, len(other.words), other.tables):
        return False
    changed = [pair for pair in zip(one.words, other.words, strict=True) if len(set(pair)) > 1]
    are_figures = all(word[0].isdigit() for pair in changed for word in pair)
    return len(changed) <= 1 and are_figures and _agree(one, other)


def _is_same_under_a_longer_url(one: _Page, other: _Page) -> bool:
    """As with a session id, or a path that grows: the page's links then differ with its URL."""
    may_name_a_section = is_route(one.url) or is_route(other.url)  # as an app's title does
    if one.title != other.title and not may_name_a_section:
        return False
    outlines = (page.address.outline() for page in (one, other))
    shorter, longer = sorted(({*o.segments, *o.parameters} for o in outlines), key=len)
    if not shorter <= longer or len(one.links) != len(other.links):
        return False
    pairs = zip(one.links, other.links, strict=True)
    return _have_same_images(one, other) and all(_is_same_link(one, other, *p) for p in pairs)


def _have_same_images(one: _Page, other: _Page) -> bool:
    """A relative source may name another file, unless one path is the end of the other."""
    if one.images == other.images:
        return True
    shorter, longer = sorted((page.address.segments for page in (one, other)), key=len)
    has_grown = shorter != longer and longer[len(longer) - len(shorter) :] == shorter
    first, second = ([(p.way_to(image), alt) for image, alt in p.images] for p in (one, other))
    return has_grown and first == second


def _is_same_link(one: _Page, other: _Page, first: Address, second: Address) -> bool:
    if first.untracked() == second.untracked():
        return True
    if first.is_of_a_file:
        return False
    if one.way_to(first) == other.way_to(second):
        return True
    # A link may get a new session id. One that repeats the page's token may be about the page.
    own_tokens = set(filter(is_token, one.address.segments))
    is_same_name = first.leaf == second.leaf and first.outline() == second.outline()
    return is_same_name and own_tokens.isdisjoint(first.segments)


def _replaced(one: set[Any], other: set[Any]) -> int:
    return min(len(one - other), len(other - one))
