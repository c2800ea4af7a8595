"""Finds an image's real source, also where a script would have filled it in."""

import re
from collections.abc import Iterator, Mapping

from .tree import Node
from .urls import Resolver

_LAZY_SOURCES = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-actualsrc",
    "data-original-src",
    "data-echo",
)
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:blank|spacer|pixel|clear|transparent|1x1|(?:lazy[_-]?)?placeholder|loading)"
    r"\.(?:gif|png|svg|jpg)$",
    re.IGNORECASE,
)
# A candidate's URL runs to the next space, so it may hold commas.
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:\s+(\d{1,6}(?:\.\d+)?)[wx])?")


def image_url(image: Node, resolver: Resolver) -> str | None:
    for reference in _references(image):
        is_template = "{" in reference or "%7B" in reference  # a script fills in a width
        usable = reference.strip() and not is_template and not _PLACEHOLDER.search(reference)
        if usable and (url := resolver.resolve(reference)):
            return url
    return None


def _references(image: Node) -> Iterator[str]:
    for name in (*_LAZY_SOURCES, "src"):
        if name in image.attrs:
            yield image.attrs[name]
    yield from _largest_candidates(image.attrs)
    parent = image.parent
    while parent is not None and parent.tag == "source":  # libxml2 nests what follows one
        yield from _largest_candidates(parent.attrs)
        parent = parent.parent
    if parent is not None and parent.tag == "picture":
        for sibling in parent.children():
            yield from _largest_candidates(sibling.attrs)


def _largest_candidates(attrs: Mapping[str, str]) -> Iterator[str]:
    for name in _SOURCE_SETS:
        if candidates := _CANDIDATE.findall(attrs.get(name, "")):
            yield max(candidates, key=lambda candidate: float(candidate[1] or 1))[0]
