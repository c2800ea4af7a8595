"""A folder with a file for each page. It never touches a file that it did not write."""

import logging
import posixpath
import zlib
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from w3lib.url import canonicalize_url

from ..files import write_atomically
from .documents import Document
from .index import llms_txt
from .links import with_links
from .manifest import Entry, Manifest
from .names import file_names, folded

logger = logging.getLogger(__name__)
_INDEX = "llms.txt"


class Mirror:
    def __init__(self, folder: Path, *, local_links: bool, resumes: bool) -> None:
        """`resumes`: the pages that the folder has may be of this very crawl."""
        self._resumes = resumes
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder.resolve()
        self._local_links = local_links
        self._manifest = Manifest(folder)
        self._entries = self._manifest.entries
        for entry in self._pages():
            if not (self._folder / entry.file).exists():
                del self._entries[entry.url]
        self._taken = {folded(entry.file) for entry in self._entries.values()}
        self._old_contents = {entry.content for entry in self._pages()}
        self._seen: set[str] = set()
        self._owners: dict[str, str] = {}  # the URL whose file has each content, in this run
        self._undecided: list[Document] = []
        # The packed text of pages that link to a URL which may yet get a file of its own.
        self._via_aliases: dict[str, bytes] = {}

    def add(self, document: Document) -> None:
        key = url_key(document.url)
        for alias in document.aliases:
            self._record_redirect(url_key(alias), key)
        if key in self._seen:
            return
        self._seen.add(key)
        known, content = self._entries.get(key), _content_digest(document)
        has_file = known is not None and bool(known.file)
        # Which URL of a page has the file must not depend on which comes first in a rerun.
        if (
            not has_file
            and content not in self._owners
            and (known or content in self._old_contents)
        ):
            self._undecided.append(document)
        else:
            self._place(document)

    def close(self, redirects: Mapping[str, str]) -> None:
        earlier = {entry.content: entry.url for entry in self._pages()}
        for document in self._undecided:
            content, known = _content_digest(document), self._entries.get(url_key(document.url))
            # Otherwise the page has moved, and the file under its old URL is stale.
            if content in earlier and (
                self._resumes or (known and known.same_as == earlier[content])
            ):
                self._owners.setdefault(content, earlier[content])
            self._place(document)
        for alias, target in redirects.items():
            if url_key(target) in self._entries:
                self._record_redirect(url_key(alias), url_key(target))
        if self._local_links:
            for entry in self._pages():
                self._relink(entry)
        if pages := self._pages():
            index = self._entries.get(_INDEX) or Entry(_INDEX, _INDEX)
            if not self._write(index, llms_txt(pages)):
                logger.warning("%s is not ours, so it is left as it is", self._folder / _INDEX)
        self._manifest.compact()

    def _pages(self) -> list[Entry]:
        entries = self._entries.values()
        return [e for e in entries if e.file and not e.same_as and e.url != _INDEX]

    def _record_redirect(self, alias: str, target: str) -> None:
        if alias != target and alias not in self._seen:
            self._manifest.record(replace(self._entries.get(alias) or Entry(alias), same_as=target))

    def _place(self, document: Document) -> None:
        key, content = url_key(document.url), _content_digest(document)
        known = self._entries.get(key) or Entry(key)
        if not known.file and content in self._owners:
            self._manifest.record(Entry(key, same_as=self._owners[content]))
            return
        title, description = str(document.title or ""), str(document.description or "")
        entry = Entry(key, known.file, known.digest, content, title, description)
        names = (name for name in file_names(key) if folded(name) not in self._taken)
        while not (entry.file and self._write(entry, self._linked(document.text(), entry))):
            if entry.file:
                logger.warning("%s is not as we wrote it, so it is kept", self._folder / entry.file)
            entry = replace(entry, file=next(names), digest="")
            self._taken.add(folded(entry.file))
        self._owners.setdefault(content, key)

    def _write(self, entry: Entry, text: str) -> bool:
        """False if something that is not ours is in the way."""
        path, data = self._folder / entry.file, text.encode(errors="replace")
        if not self._is_usable(path):
            return False
        present = _digest(path.read_bytes()) if path.exists() else None
        if present not in (None, entry.digest, _digest(data)):
            return False
        if present != _digest(data):
            write_atomically(path, data)
        self._manifest.record(replace(entry, digest=_digest(data)))
        return True

    def _is_usable(self, path: Path) -> bool:
        if path.is_symlink() or path.is_dir() or not path.resolve().is_relative_to(self._folder):
            return False
        return next(parent for parent in path.parents if parent.exists()).is_dir()

    def _relink(self, entry: Entry) -> None:
        """Pages that were written early link to pages that had no file yet."""
        path = self._folder / entry.file
        if self._is_usable(path) and path.exists():
            data = path.read_bytes()
            if _digest(data) == entry.digest:
                packed = self._via_aliases.get(entry.url)
                text = (zlib.decompress(packed) if packed else data).decode()
                self._write(entry, self._linked(text, entry))

    def _linked(self, text: str, entry: Entry) -> str:
        def local(url: str) -> str | None:
            page, mark, fragment = url.partition("#")
            target = self._entries.get(url_key(page))
            for _ in range(2):  # a redirect may lead to another URL of a page
                if target is not None and target.same_as:
                    target = self._entries.get(target.same_as)
                    if entry.url not in self._via_aliases:
                        self._via_aliases[entry.url] = zlib.compress(text.encode(errors="replace"))
            if target is None or not target.file:
                return None
            relative = posixpath.relpath(f"/{target.file}", f"/{posixpath.dirname(entry.file)}")
            return quote(relative) + mark + fragment

        return with_links(text, local) if self._local_links else text


def url_key(url: str) -> str:
    """A fragment stays only where it names a page of an app."""
    try:
        return canonicalize_url(url, keep_fragments="#/" in url or "#!" in url)
    except ValueError:
        return quote(url, safe="/", errors="replace")


def _digest(data: bytes) -> str:
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32]  # git may change line ends


def _content_digest(document: Document) -> str:
    """A page's links to its own sections hold its URL, so that is left out."""
    own = document.url.partition("#")[0]
    text = document.markdown.replace(f"]({own}#", "](#") or own
    host = url_key(document.url).split("/")[2:3]
    return _digest(f"{host}\n{document.title}\n{text}".encode(errors="replace"))
