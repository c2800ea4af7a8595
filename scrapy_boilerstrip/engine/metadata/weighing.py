"""Picks the metadata from a page's clues. A wrong value is worse than none."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from ...base.removals import fingerprint
from ..page.json_ld import entities, parse_json_ld, types_of
from .clues import Clues
from .dates import date_in_url, read_date
from .names import author_in, letters, tidied, title_parts, without_site_name

_ARTICLE_TYPES = ("Article", "Posting", "Question", "Recipe", "Report", "HowTo", "Episode")
# Names of `<meta>` elements. Only an article has one of the first.
_OF_ARTICLES = (
    "article:published_time og:article:published_time og:published_time citation_publication_date "
    "citation_date dc.date.issued dcterms.issued"
).split()
_ON_ANY_PAGE = (
    "dcterms.created datepublished pubdate publishdate publish_date publish-date published_time "
    "parsely-pub-date sailthru.date dc.date dcterms.date date"
).split()
_PUBLISHED = _OF_ARTICLES + _ON_ANY_PAGE
_MODIFIED = (
    "article:modified_time og:updated_time dcterms.modified datemodified last-modified".split()
)
_AUTHOR = (
    "author article:author citation_author dc.creator parsely-author sailthru.author byl".split()
)
_UPDATED = re.compile(
    r"updat|modifi|edited|revis|review|aktualis|mis à jour|actualiz|обновл|更新", re.I
)
_PUBLISHING = re.compile(r"publi|posted|veröffent|опублик|发布|公開", re.IGNORECASE)
_SHORTEST_SITE_NAME = 4
_LONGEST_DATE_LINE = 70
_LONGEST_VALUE = 200
_MOST_DATES = 6
_MOST_NAMES = 20


class Metadata:
    def __init__(
        self, clues: Clues, meta: Mapping[str, str], title: str, url: str, language: str | None
    ) -> None:
        self._clues, self._meta, self._title = clues, meta, title
        self._url, self._language = url, language

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        return parse_json_ld(self._clues.json_ld)

    @cached_property
    def site_name(self) -> str | None:
        sites = (e.get("name") for e in self._entities if "WebSite" in types_of(e))
        publisher = self._names(self._article.get("publisher"))
        host = letters(self._host)
        parts = (part for part in title_parts(self._title)[1:] if letters(part) in host)
        in_title = (part for part in parts if len(letters(part)) >= _SHORTEST_SITE_NAME)
        found = (self._meta.get("og:site_name"), *sites, self._clues.learned_site_name, *publisher)
        found += (self._meta.get("application-name"), *in_title)
        texts = (name for name in found if isinstance(name, str) and name.strip())
        return next(map(tidied, texts), None)

    @cached_property
    def headline(self) -> str | None:
        names = [self.site_name or "", self._clues.learned_site_name, self._host.rpartition(".")[0]]
        stated = (self._article.get("headline"), self._meta.get("og:title"), self._title)
        titles = [without_site_name(tidied(t), names) for t in stated if isinstance(t, str)]
        headings = [h for h in self._clues.headings if letters(h) not in map(letters, names)]
        alike = (h for h in headings if any(_are_alike(h, t) for t in (*titles, self._title)))
        if heading := next(alike, None):
            shared = without_site_name(tidied(self._meta.get("og:title", "")), names)
            return heading if self._is_article else shared or heading
        # On a home or service page, a heading that the title does not have is a slogan.
        if not self._is_article and (parts := title_parts(titles[-1])):
            in_title = (h for h in headings if letters(h) and letters(h) in letters(self._title))
            return next(in_title, parts[0])
        if headings and self._clues.has_h1 and len(headings[0]) < _LONGEST_VALUE:
            return headings[0]
        return next(filter(None, (*titles, *headings)), None)

    @cached_property
    def author(self) -> str | None:
        clues = self._clues
        in_json_ld = ", ".join(self._names(self._article.get("author")))
        stated = [in_json_ld, clues.microdata.get("author")]
        shown = [author_in(line, needs_lead_in=True) for line in clues.lines]
        named = [author_in(byline) for byline in clues.bylines]
        in_meta = [author_in(self._meta.get(key, "")) for key in _AUTHOR]
        if self._meta.get("twitter:label1", "").lower() == "written by":
            in_meta.append(author_in(self._meta.get("twitter:data1", "")))
        found = [*(author_in(text) for text in stated if text), *shown]
        # Templates name an author on pages that have none, such as a shop's.
        if self._is_article or self.published:
            found += (*named, *in_meta)
        site = letters(self.site_name or "")
        others = (name for name in found if name and letters(name) != site)
        # A person's blog may bear their name, so the site's name counts where a byline shows it.
        return next(filter(None, (*others, *shown)), None)

    @cached_property
    def published(self) -> str | None:
        shown = [date for text, date in self._shown_dates if not _is_update(text)]
        stated = [*self._dates(self._stated("datePublished", _PUBLISHED)), date_in_url(self._url)]
        is_dated = self._is_article or self._shown_dates or stated[-1]
        if self._is_list or not is_dated:
            return None
        return next(filter(None, (*stated, *shown)), None)

    @cached_property
    def modified(self) -> str | None:
        shown = (date for text, date in self._shown_dates if _is_update(text))
        return next(iter((*self._dates(self._stated("dateModified", _MODIFIED)), *shown)), None)

    def date_texts(self) -> list[str]:
        """All that might be read as a date; `learn` notes which of them never change."""
        stated = self._stated("datePublished", _PUBLISHED) + self._stated("dateModified", _MODIFIED)
        texts = (*stated, *self._clues.dates, *self._clues.lines)
        return [text for text in texts if re.search(r"\d{4}", text)]

    def _stated(self, key: str, meta_names: list[str]) -> list[str]:
        pages = self._of_type("Page")
        values = (self._article.get(key), *map(self._meta.get, meta_names))
        values += (self._clues.microdata.get(key), *(page.get(key) for page in pages))
        if key == "datePublished":
            values += (self._article.get("dateCreated"),)
        return [value[:_LONGEST_VALUE] for value in values if isinstance(value, str)]

    def _dates(self, texts: list[str]) -> Iterator[str]:
        own = (text for text in texts if fingerprint(text) not in self._clues.constants)
        return filter(None, (read_date(text, self._language) for text in own))

    @cached_property
    def _shown_dates(self) -> list[tuple[str, str]]:
        lines = (line for line in self._clues.lines if len(line) < _LONGEST_DATE_LINE)
        texts = [text for text in (*self._clues.dates, *lines) if re.search(r"\d{4}", text)]
        return [(text, date) for text in texts[:_MOST_DATES] for date in self._dates([text])]

    @cached_property
    def _entities(self) -> list[dict[str, Any]]:
        return list(entities(self.json_ld))

    @cached_property
    def _article(self) -> dict[str, Any]:
        return next(self._of_type(*_ARTICLE_TYPES), {})

    def _of_type(self, *endings: str) -> Iterator[dict[str, Any]]:
        return (e for e in self._entities if any(kind.endswith(endings) for kind in types_of(e)))

    @cached_property
    def _is_article(self) -> bool:
        is_stated = bool(self._article or self._clues.microdata.get("datePublished"))
        return is_stated or any(name in self._meta for name in _OF_ARTICLES)

    @cached_property
    def _is_list(self) -> bool:
        """The dates on a shop's or an index page are those of its entries or its reviews."""
        kinds = {kind for entity in self._entities for kind in types_of(entity)}
        is_shop = "product" in self._meta.get("og:type", "") or "Product" in kinds
        return (is_shop or "CollectionPage" in kinds) and not self._is_article

    @cached_property
    def _host(self) -> str:
        try:
            return (urlsplit(self._url).hostname or "").removeprefix("www.")
        except ValueError:
            return ""

    def _names(self, value: Any) -> list[str]:
        """From a name, an object with one, a reference to such an object, or a list of those."""
        if isinstance(value, list):
            names = (name for entry in value[:_MOST_NAMES] for name in self._names(entry))
            return list(dict.fromkeys(names))
        if isinstance(value, dict):
            same = (e for e in self._entities if "@id" in value and e.get("@id") == value["@id"])
            value = next((e["name"] for e in (value, *same) if e.get("name")), None)
        return [tidied(value)] if isinstance(value, str) and value.strip() else []


def _is_update(text: str) -> bool:
    update, publishing = _UPDATED.search(text), _PUBLISHING.search(text)
    year = re.search(r"\d{4}", text)
    is_first = update and year and update.start() < year.start()
    return bool(is_first and update and not (publishing and publishing.start() < update.start()))


def _are_alike(heading: str, title: str) -> bool:
    one, other = letters(heading), letters(title)
    return bool(one and other) and (other in one or (one in other and 2 * len(one) > len(other)))
