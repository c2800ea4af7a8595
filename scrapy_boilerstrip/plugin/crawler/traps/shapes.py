"""Groups a site's URLs by their shape, and by what is new in them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from os.path import commonprefix
from typing import NamedTuple
from urllib.parse import urlsplit

from ....base.addresses import Address, address_of, is_token
from .dates import LETTERS, date_words
from .recent import Recent

_ANY, ANY_PATH = "*", "**"
_NUMBERS = re.compile(r"[\d*]+(?:[-_.,:]+[\d*]+)*")
_MOST_PATHS_NAMED = 3  # with more, a parameter is reported for all paths at once


class Kind(Enum):
    NEW_WORD = "its last segment has a word that no URL had"
    NEW_NAME = "its last segment is new, but made of known words"
    SERIES = "it has numbers or dates that no URL of its pattern had together"
    VARIANT = "it has a known path with another query, or a known name in another folder"


class Shape(NamedTuple):
    """URLs that are likely to be equally worth fetching."""

    kind: Kind
    path: str  # with wildcards
    names: tuple[str, ...] = ()  # of its parameters
    # Those whose value is new. They tell `?id=7&session=x` from the same page in another session.
    new_names: tuple[str, ...] = ()

    @property
    def has_new_name(self) -> bool:
        return self.kind in (Kind.NEW_WORD, Kind.NEW_NAME)

    @property
    def is_page_in_versions(self) -> bool:
        """Its numbers are in its folders, and its last segment is a name."""
        return self.kind is Kind.SERIES and _ANY not in self.path.rpartition("/")[2]


class Shapes:
    def __init__(self) -> None:
        self._seen = Recent()

    def add(self, url: str, language: str | None) -> Shape:
        """The shape depends on the URLs that were added before."""
        address = address_of(url)
        segments = _patterns(address.segments, language)
        path = "/" + "/".join(segments)
        names = {_pattern(name, language): value for name, value in address.parameters}
        new_names = [name for name, value in names.items() if self._is_new(path, name, value)]
        is_new_in_series = self._is_new("numbers", *_numbered_parts(address, language))
        if self._is_new("path", path):
            return self._first_of_its_path(segments)
        kind = Kind.SERIES if is_new_in_series else Kind.VARIANT
        return Shape(kind, path, tuple(names), tuple(new_names))

    def _first_of_its_path(self, segments: list[str]) -> Shape:
        leaf = segments[-1] if segments else ""
        words = LETTERS.findall(leaf.lower())
        has_new_word = bool(self._seen.add_all(f"word {word}" for word in words))
        if not self._is_new("leaf", leaf):
            return Shape(Kind.VARIANT, f"/{ANY_PATH}/{leaf}")
        if has_new_word:
            return Shape(Kind.NEW_WORD, f"/{ANY_PATH}")
        top_folder = segments[:-1][:1]
        return Shape(Kind.NEW_NAME, "/" + "/".join([*top_folder, ANY_PATH]))

    def _is_new(self, *parts: object) -> bool:
        return self._seen.add(repr(parts))


def path_pattern(url: str) -> str:
    """Unlike a shape, it depends on the URL alone."""
    return "/" + "/".join(_patterns(address_of(url).segments, None))


def shape_names(shapes: Iterable[tuple[str, Shape]]) -> dict[str, str]:
    """For each URL, a pattern to show the user. Shapes that make one trap get one name."""
    by_path: dict[str, list[str]] = defaultdict(list)
    names: dict[str, set[str]] = defaultdict(set)
    for url, shape in shapes:
        path = ANY_PATH if ANY_PATH in shape.path else shape.path
        by_path[path].append(url)
        names[path].update(shape.names)
    by_query: dict[str, list[str]] = defaultdict(list)
    for path, parameters in names.items():
        query = "&".join(f"{name}={_ANY}" for name in sorted(parameters))
        by_query[f"?{query}" if query else ""].append(path)
    named: dict[str, str] = {}
    for query, paths in by_query.items():
        is_many = len(paths) > _MOST_PATHS_NAMED
        for group in [paths] if is_many else [[path] for path in paths]:
            urls = [url for path in group for url in by_path[path]]
            path = _path_of_all(urls) if is_many or group == [ANY_PATH] else _path_of(urls[0])
            named |= dict.fromkeys(urls, path + query)
    return named


def _path_of(url: str) -> str:
    """As its site writes it, with an index file or a final slash."""
    parts = urlsplit(url)
    route = f"#{parts.fragment.partition('?')[0]}" if parts.fragment else ""
    segments = (segment.partition(";")[0] for segment in f"{parts.path}{route}".split("/"))
    return "/".join(_patterns(segments, None))


def _path_of_all(urls: list[str]) -> str:
    folders = [_path_of(url).split("/")[:-1] for url in urls]
    return "/".join([*commonprefix(folders), ANY_PATH])  # noqa: RUF071 (these are lists)


def _patterns(segments: Iterable[str], language: str | None) -> list[str]:
    return [_pattern(segment, language) for segment in segments]


def _pattern(text: str, language: str | None) -> str:
    """With a wildcard for a token, a number or a date."""
    stem, dot, ending = text.partition(".")
    if is_token(stem):
        return _ANY + dot + _pattern(ending, language)
    dates = date_words(language)
    is_date = all(word in dates for word in LETTERS.findall(stem.lower()))
    return _NUMBERS.sub(_ANY, LETTERS.sub(_ANY, stem) + dot + ending if is_date else text)


def _numbered_parts(address: Address, language: str | None) -> tuple[object, ...]:
    outline = address.outline()
    numbered = (pair for pair in outline.parameters if _pattern(pair[1], language) == _ANY)
    return *outline.segments, *numbered
