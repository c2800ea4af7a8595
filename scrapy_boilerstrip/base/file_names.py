"""File names that mirror URLs, and are valid on Linux, macOS and Windows alike."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from urllib.parse import SplitResult, unquote, urlsplit

from .identity import digest, is_route

_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"(?<=.)\.x?html?$", re.IGNORECASE)
# In bytes. File systems allow 255 for a name.
_LONGEST_NAME = 100
# In characters. Windows allows 260 for a whole path, which leaves 80 for the mirror's folder.
_LONGEST_PATH = 180


def file_names(url: str) -> Iterator[str]:
    """Names for a page, the best first, for the caller to take the first that is free."""
    parts = _with_route_as_path(url)
    host, *folders, page = _segments(parts)
    query = parts.query
    hashed = digest(url)
    stem = safe_name(_PAGE_SUFFIX.sub("", page) or "index")
    if query:
        stem = f"{safe_name(f'{stem}_{unquote(query)}')}-{hashed[:8]}"
    # A folder must not take the name of a page's file, or of the index.
    parents = [re.sub(r"(?i)\.(md|txt)$", r"_\1", safe_name(name)) for name in (host, *folders)]
    yield _within_limit(parents, stem, ".md")
    yield _within_limit(parents, stem, f"-{hashed[8:16]}.md")
    yield f"{parents[0]}/{hashed[:16]}.md"
    yield from (f"{hashed[:16]}-{number}.md" for number in count(1))


def _within_limit(parents: list[str], stem: str, ending: str) -> str:
    """The deepest folders are left out first, and then the end of the page's own name."""
    room, folder = _LONGEST_PATH - len(ending), parents[0]
    for name in parents[1:]:
        if len(f"{folder}/{name}/{stem}") > room:
            break
        folder += f"/{name}"
    return f"{folder}/{stem}"[:room] + ending


def safe_name(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "-_.=+,@" else "_" for c in text)
    name = "".join(kept).encode()[:_LONGEST_NAME].decode(errors="ignore")
    name = re.sub(r"^[.-]|\.$", "_", name) or "_"
    return f"_{name}" if _RESERVED.match(name) else name


def folded(name: str) -> str:
    """Names that some file system takes for one give the same result."""
    return unicodedata.normalize("NFD", name).casefold()


def _with_route_as_path(url: str) -> SplitResult:
    """An app's page `/app/#/guide` is named as `/app/guide` would be."""
    parts = urlsplit(url)
    route, _, query = parts.fragment.lstrip("!/").partition("?")
    if not (is_route(url) and (route or query)):
        return parts
    app = _PAGE_SUFFIX.sub("", parts.path).removesuffix("/index").rstrip("/")
    queries = filter(None, [parts.query, query])
    return parts._replace(path=f"{app}/{route.removesuffix('.md')}", query="&".join(queries))


def _segments(parts: SplitResult) -> list[str]:
    host = parts.netloc.rpartition("@")[2].lower() or "local"
    return [host, *map(unquote, parts.path.removeprefix("/").split("/"))]
