"""Writes a site's pages, each once, into one file or into a folder."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from ..base.errors import BoilerstripError
from ..base.identity import SeenPages
from ..engine.result import digest_of
from ..service.statistics import Counts
from .containers import Sink
from .encoding import EncodedPage
from .mirror.folder import FolderOptions, Mirror

CHUNKS_FILE = "chunks.jsonl"
logger = logging.getLogger(__name__)


class FileWriter:
    def __init__(self, sink: Sink, *, merges_copies: bool = True) -> None:
        """`merges_copies`: a page that several URLs serve is written under the first alone."""
        self._sink = sink
        self._merges_copies = merges_copies
        self.seen = SeenPages()

    def write(self, page: EncodedPage) -> bool:
        """False for a page that was written already."""
        content = digest_of(page.result) if self._merges_copies else None
        is_new = self.seen.add(page.result.url or "", content)
        if is_new:
            self._sink.write(page.data)
        return is_new


class FolderWriter:
    """For pages that have no history. A crawl's feed calls the `Mirror` itself."""

    def __init__(self, folder: Path, options: FolderOptions, *, with_chunks: bool) -> None:
        self._mirror = Mirror(folder, options)
        self._chunks = BytesIO() if with_chunks else None
        self.seen = SeenPages()

    def write(self, page: EncodedPage) -> bool:
        markdown_file = page.markdown_file
        assert markdown_file is not None
        self._mirror.add(markdown_file)
        is_new = self.seen.add(markdown_file.url, markdown_file.digest)
        if is_new and self._chunks is not None:
            self._chunks.write(page.data)
        return is_new

    def finish(self, redirects: Mapping[str, str]) -> None:
        self._mirror.settle(redirects)
        if self._chunks is not None:
            self._mirror.add_file(CHUNKS_FILE, self._chunks.getvalue())
        self._mirror.close()


class WriteErrors:
    """Counts and logs a failed write. Were it raised, Scrapy would skip the other feeds."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._causes: set[str] = set()

    @contextmanager
    def caught(self, place: object) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, BoilerstripError) as error:
            self._counts.add("feed/errors")
            cause = getattr(error, "strerror", None) or type(error).__name__
            if cause not in self._causes:
                self._causes.add(cause)
                logger.error("Cannot write to %s: %s", place, error)
