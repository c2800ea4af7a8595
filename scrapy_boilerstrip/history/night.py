"""What the decision is given: the pages of earlier nights, and the answers of this one.

A `key` is a URL as `url_key` spells it. A request that is no GET has its method after that.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..base.identity import url_key
from .readings import Reading
from .walls import FormerWall


def key_for(url: str, method: str) -> str:
    """A POST says nothing about the page at its URL, so it has a key of its own."""
    return url_key(url) if method == "GET" else f"{url_key(url)} {method}"


def is_of_get(key: str) -> bool:
    return " " not in key


@dataclass(frozen=True)
class Page:
    url: str
    content: str  # the digest of its last good title and Markdown
    facts: str = ""  # the digest of its front matter, if that is known
    is_listed: bool = True  # False for a duplicate, which has no file and no line in the changes
    has_way_in: bool = False  # on some night, a path from a start URL reached it
    twin_of: str = ""  # for a duplicate whose content is not quite the same, the page with the file


class Past(Protocol):
    @property
    def known(self) -> Mapping[str, Page]:
        """The pages as they were before tonight."""

    def reading(self, key: str) -> Reading | None:
        """The last good one. It may be tonight's, once that answer is settled."""

    def links(self, key: str) -> Sequence[str] | None:
        """As of the last night."""

    def new_links(self, key: str) -> Sequence[str] | None:
        """Those that were seen tonight. A redirect is a link to its target."""

    def walls(self) -> dict[str, list[FormerWall]]:
        """Those of the last night, by site."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What one URL gave: a reading, a redirect, or a failure."""

    reading: Reading | None = None
    redirect: str = ""
    failure: str = ""
    is_gone: bool = False  # the failure is a 404 or a 410
    is_unasked: bool = False  # the failure is that the crawl itself declined to ask
    is_page: bool = False  # it was converted for an item, and not only read for its links
    says_noindex: bool = False
    says_not_found: bool = False  # with status 200, it is the site's answer for a missing page
    # The decision sets these.
    is_new: bool = False  # there was no page at this URL, and no link from it
    is_settled: bool = False  # it is sound on its face, so its reading has passed to the `Past`


@dataclass
class Night:
    """All that a crawl has seen. A paused job keeps it."""

    starts: set[str] = field(default_factory=set)
    answers: dict[str, Answer] = field(default_factory=dict)
    # Requests whose links may be incomplete, each with the error to report, if there is one.
    faults: dict[str, str] = field(default_factory=dict)
    # Pages that the history asked for itself, and that were not to be had.
    withheld: dict[str, str] = field(default_factory=dict)
    # Those for which it got a 404 or a 410.
    missing: dict[str, str] = field(default_factory=dict)
    # For each twin, the page that said the same before it.
    twins: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How a crawl ended, and what it set out to cover."""

    is_stopped: bool = False  # by the user, or by a history that failed
    is_finished: bool = True  # no request was left
    is_whole_site: bool = True
    covers: Callable[[str], bool] = lambda _: True  # whether a page lies in tonight's scope
    limits_removals: bool = True  # False to see all that would go, however much it is
    other_starts: frozenset[str] = frozenset()  # of earlier crawls into this history
