"""Passes on each page of a stream once, and under its canonical URL if the stream has that."""

import logging
from collections import Counter
from collections.abc import Callable

from ..base.files import Spool
from ..base.identity import key_on_site, url_key
from ..engine.result import digest_of
from ..sites.twins import Twins, better_address
from .encoding import EncodedPage
from .writers import FileWriter, FolderWriter

logger = logging.getLogger(__name__)

# Of a part's content. A part may have more than its whole page, as its end can mislead the model.
_LEAST_SHARE = 0.5


class Originals:
    def __init__(
        self,
        writer: Callable[[], FileWriter | FolderWriter],
        spool: Spool,
        counts: Counter[str],
        *,
        merges_twins: bool,
    ) -> None:
        """`writer` is first called when there is a page to write."""
        self._writer = writer
        self._spool = spool
        self._counts = counts
        self._twins = Twins({}, spool) if merges_twins else None
        self._urls: set[str] = set()
        self._empty_urls: set[str] = set()
        self._content_sizes: dict[str, int] = {}  # the most that any form of a URL has given
        # Places in the spool.
        self._waiting: list[int] = []
        self._empty: list[int] = []
        self.stand_ins: dict[str, str] = {}  # for a URL that is left out, the page that it means

    def has(self, url: str) -> bool:
        return self.has_content(url) or url_key(url) in self._empty_urls

    def has_content(self, url: str) -> bool:
        return url_key(url) in self._urls

    def supersedes(self, url: str, partial_content: str | None) -> bool:
        """Whether a part adds nothing. Its content is None if it could not be converted."""
        if self.has_content(url):
            return True
        if partial_content is None:
            return False
        if not partial_content and self.has(url):
            return True
        # Another form of the URL may serve only a script or a notice.
        whole_size = self._content_sizes.get(key_on_site(url))
        return whole_size is not None and whole_size >= _LEAST_SHARE * len(partial_content)

    def add(self, page: EncodedPage) -> None:
        if page.result.content:
            self._add(page)
        else:  # a later capture of its URL may have content
            self._empty.append(self._spool.put(page))
            self._empty_urls.add(url_key(page.result.url or ""))

    def write_waiting(self) -> None:
        """Takes the pages that have waited for their canonical URL."""
        for place in self._waiting:
            self._write(self._spool.get(place))
        self._waiting.clear()

    def finish(self) -> None:
        for place in self._empty:
            self._add(self._spool.get(place))
        self.write_waiting()

    def _add(self, page: EncodedPage) -> None:
        url = page.result.url or ""
        if url_key(url) in self._urls:
            self._counts["duplicate"] += 1
            return
        self._urls.add(url_key(url))
        key = key_on_site(url)
        self._content_sizes[key] = max(self._content_sizes.get(key, 0), len(page.result.content))
        better = better_address(page.result)
        if self._twins and better and not self._twins.has_page_at(better):
            self._waiting.append(self._spool.put(page))
        else:
            self._write(page)

    def _write(self, page: EncodedPage) -> None:
        url, writer = page.result.url or "", self._writer()
        original = self._original_of(page)
        # An exact copy goes to the writer, as a folder may have its file under this URL.
        if original is None or writer.seen.has(url, digest_of(page.result)):
            is_new = writer.write(page)
        else:
            is_new = False
            self.stand_ins[url] = original
        self._counts["written" if is_new else "duplicate"] += 1

    def _original_of(self, page: EncodedPage) -> str | None:
        try:
            return self._twins.add(page.result) if self._twins else None
        except ValueError as error:  # a second copy is better than none
            logger.warning("Cannot look for a twin of %s: %r", page.result.url, error)
            return None
