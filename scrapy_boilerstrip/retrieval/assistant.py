"""What an assistant's tools do, apart from the protocol: reading a page in parts, and searching."""

import re
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from urllib.parse import unquote

from cachetools import TTLCache

from ..base import checks
from ..base.errors import BoilerstripError, OptionError, PageError
from ..base.identity import page_url, url_key
from ..base.options import MIB
from ..engine.result import ConvertResult
from ..inputs.login import web_url, without_login
from ..output.markdown_files import MarkdownFile
from ..sites.one_by_one import OneByOne
from . import index
from .fetching import Fetcher
from .mirror_pages import MirrorPages
from .places import start_of_chunk, start_of_fragment

PART_SIZE = 20_000  # characters, or about 5,000 tokens
MOST_HITS = 25
_LONGEST_TITLE = 300
_KEPT_CHARACTERS = 64 * MIB
_KEPT_SECONDS = 3600
_OTHER_SCHEME = re.compile(r"(?!https?://)[a-z][a-z+-]*:(?!\d)", re.IGNORECASE)


class Assistant:
    """Its methods may run in several threads at once."""

    def __init__(self, folders: Sequence[Path], fetcher: Fetcher, sites: OneByOne) -> None:
        self.folders = folders
        self._fetcher = fetcher
        self._sites = sites
        # A page's later parts must come from the text that its first one came from.
        self._pages = TTLCache[str, MarkdownFile](_KEPT_CHARACTERS, _KEPT_SECONDS, getsizeof=_size)
        self._lock = Lock()

    def read_page(self, url: str, start: int) -> str:
        checks.whole_number("start", start, 0)
        if _OTHER_SCHEME.match(url.strip()):
            raise OptionError("only http and https URLs are read")
        link = without_login(web_url(url.strip()))
        url = page_url(link)
        with self._lock:
            page = self._pages.get(url_key(url)) if start else None
        if page is None:
            result = self._in_mirrors(url) or self._from_the_web(url)
            page, start = _file_of(result), start or _start_for(link, result)
        if _size(page) <= _KEPT_CHARACTERS:
            with self._lock:
                self._pages[url_key(url)] = page
        return _part_of(page, start)

    def search(self, query: str, limit: int) -> str:
        checks.whole_number("limit", limit, 1)
        limit = min(limit, MOST_HITS)
        found = [(f, hit) for f in self.folders for hit in index.search(f, query, limit)]
        best = sorted(found, key=lambda pair: -pair[1].score)[:limit]
        mirrors = {folder: MirrorPages(folder) for folder in {folder for folder, _ in best}}
        texts = (_shown(rank, hit, mirrors[folder]) for rank, (folder, hit) in enumerate(best, 1))
        return "\n\n".join(texts) or "Nothing was found. Try other words."

    def _in_mirrors(self, url: str) -> ConvertResult | None:
        return next(filter(None, (MirrorPages(folder).at(url) for folder in self.folders)), None)

    def _from_the_web(self, url: str) -> ConvertResult:
        [found] = self._fetcher.fetch([url])
        if isinstance(found, BoilerstripError):
            raise found
        result = self._sites.convert(found.page, found.url)
        if not result.content:
            raise PageError(result.warnings[-1] if result.warnings else "it has no content")
        return result


def _file_of(result: ConvertResult) -> MarkdownFile:
    title = (result.title or "")[:_LONGEST_TITLE]
    warnings = {"warnings": result.warnings}
    return MarkdownFile(result.url or "", result.content, title, metadata=warnings)


def _start_for(link: str, page: ConvertResult) -> int:
    """A long page opens at the section, or the PDF's page, that the link names."""
    fragment = unquote(link.partition("#")[2])
    if not fragment or len(page.content) <= PART_SIZE:
        return 0
    return start_of_fragment(fragment, page)


def _size(page: MarkdownFile) -> int:
    return len(page.markdown)


def _part_of(page: MarkdownFile, start: int) -> str:
    text = page.markdown
    if start and start >= len(text):
        raise OptionError(f"start is past the page's end, which is at {len(text)}")
    end = _end_of_part(text, start)
    part = f"{page.front_matter()}\n{text[start:end]}"
    if end == len(text):
        return part
    more = f"The page has {len(text)} characters. For more, call read_page with start={end}"
    return f"{part}\n\n[{more}]"


def _end_of_part(text: str, start: int) -> int:
    """Between blocks if that is possible, else between lines or words."""
    most = start + PART_SIZE
    if most >= len(text):
        return len(text)
    for separator in ("\n\n", "\n", " "):
        if (place := text.rfind(separator, start + PART_SIZE // 2, most)) > 0:
            return place + len(separator)
    return most


def _shown(rank: int, hit: index.Hit, mirror: MirrorPages) -> str:
    """In a long page, it says where to read on."""
    page, text = mirror.at(hit.chunk["page_url"]), hit.chunk["text"]
    is_long = page is not None and len(page.content) > PART_SIZE
    start = start_of_chunk(text, page) if page and is_long else 0
    hint = f" (read_page with start={start} reads on from here)" if start > 0 else ""
    return f"Result {rank}: {hit.place}\n{hit.chunk['url']}{hint}\n\n{text}"
