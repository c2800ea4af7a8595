"""Chooses a page's author. Structured data is taken as it is, and only a byline is cleaned."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from .bylines import names_after_lead_in, names_in_byline, with_next_profiles, without_lead_in
from .clues import AUTHOR_TAGS, PLACEHOLDER, Clues
from .structured import Structured, is_address
from .surroundings import with_labels
from .titles import letters, tidied

_WRITTEN_BY = re.compile(r"written by|(?:verfasst|geschrieben) von|écrit par|escrito por", re.I)
_LONGEST_NAME = 300


def author_of(clues: Clues, data: Structured, site_name: str) -> str | None:
    opening = _Shown(clues.lines, clues.profiles)
    closing = _Shown(clues.closing_lines, clues.closing_profiles)
    stated = [_joined(data.names(data.article.get("author"))), _joined(clues.microdata_authors)]
    found = [*map(opening.with_co_authors, stated)]
    found += opening.named([clues.microdata.get("author", "")])
    found += opening.introduced()
    # Templates name an author on pages that have none, such as a shop's.
    if not data.is_list:
        found += opening.named(clues.profiles)
        found += opening.named(line for line in clues.bylines if line not in clues.headings)
        found += _in_tags(clues, data)
        found += (_joined(data.names(page.get("author"))) for page in data.of_type("Page"))
        found += closing.introduced()
        found += closing.named(clues.closing_profiles)
        found += closing.named(clues.closing_bylines)
    names = [name for name in found if name and not PLACEHOLDER.fullmatch(name)]
    # The site's or its publisher's name often stands in for a missing one.
    publishers = data.organisations(data.article.get("publisher"))
    names_site = re.compile(rf"(?<!\w){re.escape(site_name[:_LONGEST_NAME])}(?!\w)", re.IGNORECASE)
    of_site = (n for n in names if letters(n) == letters(site_name) or names_site.search(n))
    stand_ins = {*publishers, *(of_site if site_name else ())}
    others = (name for name in names if name not in stand_ins)
    return next(others, None) or next(iter(names), None)


@dataclass(frozen=True)
class _Shown:
    """The text at one end of the content."""

    lines: Sequence[str]
    profiles: Sequence[str]

    def introduced(self) -> Iterator[str]:
        for line in with_labels(self.lines):
            if name := names_after_lead_in(line, self.profiles):
                yield self.with_co_authors(name)

    def named(self, bylines: Iterable[str]) -> Iterator[str]:
        for byline in bylines:
            if name := names_in_byline(byline, self.profiles):
                yield self.with_co_authors(name)

    def with_co_authors(self, name: str) -> str:
        return with_next_profiles(name, self.lines, self.profiles)


def _in_tags(clues: Clues, data: Structured) -> Iterator[str]:
    for tag in AUTHOR_TAGS:
        names = [content for name, content in clues.author_tags if name == tag]
        names = names or [data.meta.get(tag, "")]
        yield _joined(map(_given_name_first, names) if tag == "citation_author" else names)
    if _WRITTEN_BY.fullmatch(data.meta.get("twitter:label1", "")):
        yield _joined([data.meta.get("twitter:data1", "")])


def _given_name_first(name: str) -> str:
    """A comma in "Roos, Ida" would read as two authors."""
    return " ".join(reversed(name.split(","))) if name.count(",") == 1 else name


def _joined(names: Iterable[str]) -> str:
    given = (without_lead_in(tidied(name)) for name in names if not is_address(name))
    real = (n for n in given if len(n) < _LONGEST_NAME and not PLACEHOLDER.fullmatch(n))
    return ", ".join(dict.fromkeys(real))
