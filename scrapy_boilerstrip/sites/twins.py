"""Finds twins: pages under different URLs that say the same, but for a counter or the like.

The URLs, or a canonical link, say which pages to compare and how strictly. Only the content
decides, since many sites' canonical links are wrong.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from rapidfuzz.distance import LCSseq

from ..base.addresses import Address, address_of
from ..base.files import Spool
from ..base.identity import digest, is_route, url_key
from ..engine.cleanhtml.plain_text import TABLE, without_tags, words_in
from ..engine.result import ConvertResult, digest_of

_AGREEMENT = 0.9  # the share of the longer page's words that the other has too, in order
_MOST_COMPARED = 4  # for each reason to compare, as all of a site may name one canonical page
# One row or entry of a page may hold a counter. Pages that differ in more list other things.
_MOST_REPLACED_ENTRIES = 1
_ENTRY = re.compile(r"<(?:tr|li|h[2-6])>.*?(?=</(?:tr|li|h[2-6])>)")
_WORDS_FOR_A_PAGE = frozenset({"page", "paged", "pg", "p", "start", "offset"})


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
    def tables(self) -> list[str]:
        return [without_tags(table, " ") for table in TABLE.findall(self.html)]

    @property
    def images(self) -> set[object]:
        """By file name, since a relative source differs with the page's folder."""
        addresses = (address_of(image.url).untracked() for image in self._result.images)
        return {(address.leaf, address.parameters) for address in addresses}

    @property
    def links(self) -> set[object]:
        own = self.address.outline()
        outlines = {address_of(link.url).outline() for link in self._result.links} - {own}
        return {(outline.leaf, outline.parameters) for outline in outlines}


_Test = Callable[[_Page, _Page], bool]


class Twins:
    """Of a page's URLs, the first that it is given is the original."""

    def __init__(self, state: dict[str, Any], spool: Spool) -> None:
        """It keeps its index in `state`, as plain values, and the originals' text in `spool`."""
        self._spool = spool
        self._by_content: dict[str, str] = state.setdefault("contents", {})
        self._originals: dict[str, str] = state.setdefault("originals", {})  # for each URL's key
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
            if original is None:
                self._keep(page)
        original = self._originals[key]
        return None if url_key(original) == key else original

    def lacks_better_url(self, result: ConvertResult) -> bool:
        """Whether the page points to a URL of its site that would make a better original."""
        own = address_of(result.url or "")
        better = address_of(result.canonical_url or result.url or "").bare()
        if better == own and is_route(result.url or ""):
            better = own._replace(parameters=())
        if better == own or better.site != own.site:
            return False
        return not any(page.address == better for page in self._pages(self._by_address, better))

    def _original_of(self, page: _Page) -> str | None:
        if not page.html:
            return None
        return next((other.url for other, test in self._rivals(page) if test(page, other)), None)

    def _rivals(self, page: _Page) -> Iterator[tuple[_Page, _Test]]:
        """The originals that it may be a twin of, each with the test that would show it."""
        for place in self._by_text.get(page.text_key, ()):
            yield _Page(*self._spool.get(place)), _is_same_under_a_longer_url
        for other in self._pages(self._by_address, page.address):
            is_sure = page.address.untracked() == other.address.untracked()
            yield other, _agree if is_sure else _differ_by_a_counter
        for other in self._pages(self._by_canonical, page.address):
            yield other, _test_for_canonical(other.address, page.address)
        if _key_of(page.canonical) != _key_of(page.address):
            for other in self._pages(self._by_address, page.canonical):
                yield other, _test_for_canonical(page.address, other.address)
            for other in self._pages(self._by_canonical, page.canonical):
                yield other, _differ_by_a_counter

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


def _key_of(address: Address) -> str:
    return digest(repr(tuple(address.bare())))


def _test_for_canonical(own: Address, canonical: Address) -> _Test:
    """A link to the home page, or from a later page to the first, is most often a mistake."""
    own, canonical = own.untracked(), canonical.untracked()
    is_to_home = not (canonical.segments or canonical.parameters) and bool(own.segments)
    added = own.words - canonical.words
    numbers = set(filter(str.isdigit, added))
    is_numbered = bool(numbers - {"1"} or (numbers and added & _WORDS_FOR_A_PAGE))
    is_under_it = set(filter(str.isalpha, canonical.words)) <= own.words
    is_doubtful = is_to_home or (is_numbered and is_under_it)
    return _differ_by_a_counter if is_doubtful else _agree


def _agree(one: _Page, other: _Page) -> bool:
    if not LCSseq.normalized_similarity(one.words, other.words, score_cutoff=_AGREEMENT):
        return False
    replaced_entries = _replaced(one.entries, other.entries)
    return replaced_entries <= _MOST_REPLACED_ENTRIES and not _replaced(one.images, other.images)


def _differ_by_a_counter(one: _Page, other: _Page) -> bool:
    if one.title != other.title or len(one.words) != len(other.words):
        return False
    changed = [pair for pair in zip(one.words, other.words, strict=True) if len(set(pair)) > 1]
    are_figures = all(word[0].isdigit() for pair in changed for word in pair)
    return len(changed) <= 1 and are_figures and one.tables == other.tables and _agree(one, other)


def _is_same_under_a_longer_url(one: _Page, other: _Page) -> bool:
    """As with a session id, or a path that grows: the page's links then differ with its URL."""
    may_name_a_section = is_route(one.url) or is_route(other.url)  # as an app's title does
    if one.title != other.title and not may_name_a_section:
        return False
    outlines = (page.address.outline() for page in (one, other))
    shorter, longer = sorted(({*o.segments, *o.parameters} for o in outlines), key=len)
    return shorter <= longer and one.images == other.images and one.links == other.links


def _replaced(one: set[Any], other: set[Any]) -> int:
    return min(len(one - other), len(other - one))
