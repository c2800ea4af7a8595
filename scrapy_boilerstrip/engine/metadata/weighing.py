"""Picks the metadata from a page's clues. A wrong value is worse than none."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from ..page.json_ld import parse_json_ld
from .authors import author_of
from .clues import Clues
from .dating import Dating
from .structured import Structured
from .titles import letters, tidied, title_parts, without_site_name

_SHORTEST_SITE_NAME = 4
_LONGEST_HEADLINE = 200


class Metadata:
    _html = ""  # for one that an earlier release pickled

    def __init__(
        self,
        clues: Clues,
        meta: Mapping[str, str],
        title: str,
        url: str,
        language: str | None,
        html: str = "",
    ) -> None:
        self._clues, self._meta, self._title = clues, meta, title
        self._url, self._language = url, language
        self._html = html

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        return parse_json_ld(self._clues.json_ld)

    @cached_property
    def site_name(self) -> str | None:
        sites = (site.get("name") for site in self._data.of_type("WebSite"))
        publisher = self._data.names(self._data.article.get("publisher"))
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
        stated = (self._data.article.get("headline"), self._meta.get("og:title"), self._title)
        titles = [without_site_name(tidied(t), names) for t in stated if isinstance(t, str)]
        headings = [h for h in self._clues.headings if letters(h) not in map(letters, names)]
        alike = (h for h in headings if any(_are_alike(h, t) for t in (*titles, self._title)))
        if heading := next(alike, None):
            shared = without_site_name(tidied(self._meta.get("og:title", "")), names)
            return heading if self._data.is_article else shared or heading
        # On a home or service page, a heading that the title does not have is a slogan.
        if not self._data.is_article and (parts := title_parts(titles[-1])):
            in_title = (h for h in headings if letters(h) and letters(h) in letters(self._title))
            return next(in_title, parts[0])
        if headings and self._clues.has_h1 and len(headings[0]) < _LONGEST_HEADLINE:
            return headings[0]
        return next(filter(None, (*titles, *headings)), None)

    @cached_property
    def author(self) -> str | None:
        return author_of(self._clues, self._data, self.site_name or "")

    @cached_property
    def published(self) -> str | None:
        return self.dating.published(self._html)

    @cached_property
    def modified(self) -> str | None:
        return self.dating.modified()

    @cached_property
    def dating(self) -> Dating:
        return Dating(self._clues, self._data, self._url, self._language)

    @cached_property
    def _data(self) -> Structured:
        return Structured(self.json_ld, self._meta, self._clues)

    @cached_property
    def _host(self) -> str:
        try:
            return (urlsplit(self._url).hostname or "").removeprefix("www.")
        except ValueError:
            return ""


def _are_alike(heading: str, title: str) -> bool:
    one, other = letters(heading), letters(title)
    return bool(one and other) and (other in one or (one in other and 2 * len(one) > len(other)))
