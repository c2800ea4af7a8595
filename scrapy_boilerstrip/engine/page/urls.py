"""Finds where a link or an image really leads. It refuses a URL that could run code."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from .tree import Node

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_UNSAFE_SCHEMES = frozenset({"javascript", "vbscript", "livescript", "data", "blob", "about"})
# Browsers ignore these, so `java\nscript:` is a script.
_IGNORED = re.compile(r"[\x00-\x1f\x7f]")
# A path that only has to be appended to the base's folder or origin.
_PLAIN_PATH = re.compile(r"/?(?:[\w%-][\w.%-]*+/)*+(?:[\w%-][\w.%-]*+)?(?<=.)(?:\?[^#]+)?(?:#.+)?")
_DOT_STEPS = re.compile(r"(?:\.\.?/)+(?!/)")
_PROTOCOL_RELATIVE = re.compile(r"//[\w.-]+/[^\[\]]*")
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
    r"(?:blank|spacer|pixel|clear|transparent|1x1|(?:lazy[_-]?)?placeholder|loading)"
    r"\.(?:gif|png|svg|jpg)",
    re.IGNORECASE,
)
# A candidate's URL runs to the next space, so it may hold commas.
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:\s+(\d{1,6}(?:\.\d+)?)[wx])?")


def is_unsafe(url: str) -> bool:
    scheme = _SCHEME.match(_IGNORED.sub("", url).strip())
    return scheme is not None and scheme[1].lower() in _UNSAFE_SCHEMES


class Resolver:
    def __init__(self, page_url: str | None, base_href: str | None) -> None:
        base = page_url or ""
        if base_href and not is_unsafe(base_href):
            base = _join(base, base_href.strip()) or base
        self._base = "" if is_unsafe(base) or _join(base, ".") is None else base.partition("#")[0]
        # Under a scheme that urljoin does not know, such as `s3:`, this has no host.
        folder = _join(self._base, ".") or ""
        self._folder = folder if urlsplit(folder).netloc else None
        self._origin = (_join(self._folder or "", "/") or "")[:-1]

    def resolve(self, reference: str) -> str | None:
        """The absolute URL where the page's is known; None if it is unsafe or malformed."""
        if not reference.isprintable():
            reference = _IGNORED.sub("", reference)
        reference = reference.strip()
        if "\\" in reference:  # browsers read it as a slash, except in a query or a fragment
            path = re.split(r"[?#]", reference, maxsplit=1)[0]
            reference = path.replace("\\", "/") + reference[len(path) :]
        # The short cuts spare most calls to urljoin, which would double the cost of a link.
        if reference.startswith(("https://", "http://")):
            return reference
        if reference.startswith("#"):
            return self._base + reference
        if self._folder and _PROTOCOL_RELATIVE.fullmatch(reference):
            return f"{self._origin.partition(':')[0]}:{reference}"
        if self._folder and _PLAIN_PATH.fullmatch(reference):
            return (self._origin if reference[0] == "/" else self._folder) + reference
        if self._folder and (steps := _DOT_STEPS.match(reference)):
            path = reference[steps.end() :]
            if _PLAIN_PATH.fullmatch(path) and (folder := _join(self._folder, steps[0])):
                return folder + path
        # A site's pages share their folders and most of such links, so the cache serves them.
        is_path = reference[:1] not in ("", "?", ";") and ":" not in reference
        url = _join(self._folder if is_path and self._folder else self._base, reference)
        return None if not url or is_unsafe(url) else url


@lru_cache(maxsize=4096)
def _join(base: str, reference: str) -> str | None:
    try:
        return urljoin(base, reference)
    except ValueError:
        return None


def image_url(image: Node, resolver: Resolver) -> str | None:
    return next(filter(None, map(resolver.resolve, usable_references(image))), None)


def usable_references(image: Node) -> Iterator[str]:
    """Where the picture may be, as the page writes it, the likeliest first."""
    for reference in _references(image):
        is_template = "{" in reference or "%7B" in reference  # a script fills in a width
        if is_template or reference.startswith("data:") or not reference.strip():
            continue
        if not _PLACEHOLDER.fullmatch(reference.rpartition("/")[2]):
            yield reference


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
