"""Resolves a page's URLs, and refuses those that could run code or carry a payload."""

import re
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_UNSAFE_SCHEMES = frozenset({"javascript", "vbscript", "livescript", "data", "blob", "about"})
# Browsers ignore these, so `java\nscript:` is a script.
_IGNORED = re.compile(r"[\x00-\x1f\x7f]")
# A path that only has to be appended to the base's folder or origin.
_PLAIN_PATH = re.compile(r"/?(?:[\w%-][\w.%-]*+/)*+(?:[\w%-][\w.%-]*+)?(?<=.)(?:\?[^#]+)?(?:#.+)?")
_PROTOCOL_RELATIVE = re.compile(r"//[\w.-]+/[^\[\]]*")


def is_unsafe(url: str) -> bool:
    scheme = _SCHEME.match(_IGNORED.sub("", url).strip())
    return scheme is not None and scheme[1].lower() in _UNSAFE_SCHEMES


class Resolver:
    def __init__(self, page_url: str | None, base_href: str | None) -> None:
        base = page_url or ""
        if base_href and not is_unsafe(base_href):
            base = _join(base, base_href.strip()) or base
        self._base = "" if is_unsafe(base) or _join(base, "/") is None else base.partition("#")[0]
        is_web = urlsplit(self._base).netloc
        self._folder = _join(self._base, ".") if is_web else None
        self._origin = (_join(self._base, "/") or "")[:-1]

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
        # A site's pages share their folders and most of such links, so the cache serves them.
        is_by_folder = self._folder and reference[:1] not in ("", "?", ";") and ":" not in reference
        url = _join(self._folder if is_by_folder and self._folder else self._base, reference)
        return None if not url or is_unsafe(url) else url


@lru_cache(maxsize=4096)
def _join(base: str, reference: str) -> str | None:
    try:
        return urljoin(base, reference)
    except ValueError:
        return None
