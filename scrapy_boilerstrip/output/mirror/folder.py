"""A folder with a file for each page, links between them, and an index."""

import logging
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

from ...base.file_names import file_names, folded
from ...base.files import Spool
from ...base.identity import digest, page_url, url_key
from ..document_links import relinked
from ..links import read_anchor_table, with_links
from ..markdown_files import MarkdownFile
from .index import heading_of, llms_txt
from .manifest import Entry, Manifest
from .stand_ins import StandIns

logger = logging.getLogger(__name__)

_IMAGES = "_images"
_IMAGE_FILE = re.compile(rf"{_IMAGES}/[0-9a-f]+\.\w*".encode())


class FolderOptions(NamedTuple):
    local_links: bool = False
    llms_full: bool = False

    @classmethod
    def of(cls, *sources: Mapping[str, object]) -> Self:
        """An option is on if any of the sources turns it on."""
        return cls(*(any(source.get(name) for source in sources) for name in cls._fields))


class Mirror:
    def __init__(self, folder: Path, options: FolderOptions, *, resumes: bool = False) -> None:
        """`resumes`: the pages that the folder has may be of this very crawl."""
        self._resumes = resumes
        self._local_links, self._llms_full = options
        folder.mkdir(parents=True, exist_ok=True)
        self._manifest = Manifest(folder)
        self.entries = self._manifest.entries
        for entry in [entry for entry in self.entries.values() if entry.file and not entry.same_as]:
            if not self._manifest.path_of(entry).exists():
                del self.entries[entry.url]
        self._taken = {folded(entry.file) for entry in self.entries.values()}
        self._old_contents = {entry.content for entry in self.pages()}
        self._seen: set[str] = set()
        self._owners: dict[str, str] = {}  # the URL whose file has each content, in this run
        self._undecided: list[MarkdownFile] = []
        # Each page of this run with absolute links, as their targets may yet get or lose a file.
        self._spool = Spool()
        self._originals: dict[str, int] = {}
        self._stand_ins = StandIns({})  # known only once all pages are there
        self._anchors = lru_cache(maxsize=512)(read_anchor_table)

    def add(self, markdown_file: MarkdownFile) -> None:
        """Writes a page unless it is a duplicate. A history knows that, and calls `put`."""
        key = url_key(markdown_file.url)
        for alias in markdown_file.aliases:
            self._record_redirect(url_key(alias), key)
        if key in self._seen:
            return
        self._seen.add(key)
        known, content = self.entries.get(key), markdown_file.digest
        has_place = (known and known.file) or content in self._owners
        # Which URL of a page has the file must not depend on which comes first in a rerun.
        if not has_place and (known or content in self._old_contents):
            self._undecided.append(markdown_file)
        else:
            self._place(markdown_file)

    def add_file(self, key: str, data: str | bytes) -> None:
        """A file that is no page: an index under its own name, or an image under its URL."""
        entry = self.entries.get(key) or Entry(key, file=key, kind="other")
        if not self._manifest.write(entry, data):
            logger.warning("%s is not ours, so it is left as it is", self._manifest.path_of(entry))

    def add_image(self, key: str, ending: str, data: bytes) -> None:
        name = f"{_IMAGES}/{digest(key)[:20]}{ending}"
        entry = self.entries.get(key)
        if entry and entry.file and entry.file != name:
            # Its type has changed. The old file stays for the pages that still show it.
            self._manifest.record(replace(entry, url=entry.file))
        if not entry or entry.file != name:
            earlier = self.entries.get(name) or Entry(name, name, kind="other")
            self._manifest.record(replace(earlier, url=key))
            self.entries.pop(name, None)
        self.add_file(key, data)

    def add_alias(self, key: str, target: str) -> None:
        """Links to this URL will lead to the target's file."""
        entry = self.entries.get(key) or Entry(key)
        if entry.is_removed or not entry.file:
            self._manifest.record(replace(entry, same_as=target))

    def read_file(self, key: str) -> bytes:
        """Empty if it is missing, or has been edited."""
        entry = self.entries.get(key)
        return (self._manifest.read(entry) if entry and entry.file else None) or b""

    def markdown_of(self, entry: Entry) -> str:
        """Without its front matter and the targets of its links."""
        markdown = self.read_file(entry.url).decode().replace("\r\n", "\n").partition("\n---\n")[2]
        return with_links(markdown.strip(), lambda _: "")

    def settle(self, redirects: Mapping[str, str]) -> None:
        """Once all pages are there: decides which of a page's URLs has its file."""
        earlier = {entry.content: entry.url for entry in self.pages()}
        for markdown_file in self._undecided:
            content, known = markdown_file.digest, self.entries.get(url_key(markdown_file.url))
            # Otherwise the page has moved, and the file under its old URL is stale.
            is_known_alias = known and known.same_as == earlier.get(content)
            if content in earlier and (self._resumes or is_known_alias):
                self._owners.setdefault(content, earlier[content])
            self._place(markdown_file)
        self._undecided.clear()
        for alias, target in redirects.items():
            if url_key(target) in self.entries:
                self._record_redirect(url_key(alias), url_key(target))

    def remove(self, key: str, same_as: str, *, prune: bool) -> bool:
        """Takes a page out of the index and the links. True if its file was deleted."""
        entry = self.entries.get(key)
        if entry is None or not entry.file:
            return False
        entry = replace(entry, kind="removed", same_as=same_as)
        is_deleted = prune and self._manifest.delete(entry)
        if prune and not is_deleted:
            logger.warning("%s has been edited, so it is kept", self._manifest.path_of(entry))
        self._manifest.record(Entry(key, same_as=same_as) if is_deleted else entry)
        return is_deleted

    def close(self, *, prune_images: bool = False) -> None:
        try:
            targets = ((key, self._file_of(key)) for key in self.entries if self._local_links)
            self._stand_ins = StandIns(
                {k: page.url for k, page in targets if page and page.is_page}
            )
            for entry in self.pages():
                if self._local_links and (text := self._text_of(entry)) is not None:
                    self._manifest.write(entry, self._linked(text, entry))
            if prune_images:
                self._prune_images()
            if pages := self.pages():
                self.add_file("llms.txt", llms_txt(pages))
            if pages and self._llms_full:
                self.add_file("llms-full.txt", self._all_in_one(pages))
            self._manifest.compact()
        finally:
            self._spool.close()

    def pages(self) -> list[Entry]:
        return self._manifest.pages()

    def _record_redirect(self, alias: str, target: str) -> None:
        leads_back = target in self.entries and self.entries[target].same_as == alias
        if alias != target and alias not in self._seen and not leads_back:
            self._manifest.record(replace(self.entries.get(alias) or Entry(alias), same_as=target))

    def _place(self, markdown_file: MarkdownFile) -> None:
        key = url_key(markdown_file.url)
        known, owner = self.entries.get(key), self._owners.get(markdown_file.digest)
        if owner and not (known and known.file):
            self._manifest.record(Entry(key, same_as=owner))
        else:
            self.put(markdown_file)

    def put(self, markdown_file: MarkdownFile) -> None:
        """Gives the page a file of its own."""
        key, content = url_key(markdown_file.url), markdown_file.digest
        known = self.entries.get(key) or Entry(key)
        entry = replace(
            known,
            content=content,
            title=str(markdown_file.title or ""),
            description=str(markdown_file.description or ""),
            site_name=markdown_file.site_name or "",
            anchors=markdown_file.anchors,
            pages=markdown_file.pages,
            verbatim_kind=markdown_file.verbatim_kind,
            same_as="",
            kind="",
        )
        text = markdown_file.text_for_mirror()
        if self._local_links:
            self._originals[key] = self._spool.put(text)
        names = (name for name in file_names(key) if folded(name) not in self._taken)
        if self._local_links and entry == known and self._manifest.read(entry) is not None:
            self._owners.setdefault(content, key)
            return  # it is as before, and its links are set once, at the end
        while not (entry.file and self._manifest.write(entry, self._linked(text, entry))):
            if entry.file:
                path = self._manifest.path_of(entry)
                logger.warning("%s is not as we wrote it, so it is kept", path)
            entry = replace(entry, file=next(names), digest="", next_digest="")
            self._taken.add(folded(entry.file))
        self._owners.setdefault(content, key)

    def _prune_images(self) -> None:
        """Files that the user has edited count too, so all of the folder is searched."""
        images = [e for e in self.entries.values() if e.file.startswith(f"{_IMAGES}/")]
        if not images:
            return
        texts = map(Path.read_bytes, filter(Path.is_file, self._manifest.folder.rglob("*.md")))
        shown = {name for text in texts for name in _IMAGE_FILE.findall(text)}
        for entry in images:
            if entry.file.encode() not in shown and self._manifest.delete(entry):
                self._manifest.record(Entry(entry.url))

    def _text_of(self, entry: Entry) -> str | None:
        if entry.url in self._originals:
            return str(self._spool.get(self._originals[entry.url]))
        data = self._manifest.read(entry)
        return None if data is None else data.decode()

    def _linked(self, text: str, entry: Entry) -> str:
        if not self._local_links:
            return text
        folder, target_of = posixpath.dirname(entry.file), cache(self._target_of)

        @cache
        def relative(file: str) -> str:
            return quote(posixpath.relpath(f"/{file}", f"/{folder}"))

        def local(url: str) -> str | None:
            page, _, fragment = url.partition("#")
            if "://" not in page or (target := target_of(page_url(url))) is None:
                return None
            if fragment and (anchor := self._anchors(target.anchors).get(unquote(fragment))):
                return f"{relative(target.file)}#{anchor}"
            return relative(target.file)

        return relinked(text, entry.verbatim_kind, local)

    def _target_of(self, url: str) -> Entry | None:
        key = url_key(url)
        return self._file_of(key if key in self.entries else self._stand_ins.key_for(key))

    def _file_of(self, key: str) -> Entry | None:
        target = self.entries.get(key)
        for _ in range(2):  # a redirect may lead to another URL of a page
            if target is not None and target.same_as:
                target = self.entries.get(target.same_as)
        return target if target and target.file and not target.is_removed else None

    def _all_in_one(self, pages: list[Entry]) -> str:
        texts = [f"{heading_of(pages)}\n"]
        for entry in sorted(pages, key=lambda entry: entry.file):
            if (data := self._manifest.read(entry)) is not None:
                texts.append(relinked(data.decode(), entry.verbatim_kind, _from_top(entry.file)))
        return "\n".join(texts)


def _from_top(file: str) -> Callable[[str], str | None]:
    """Makes the relative links of this file work from the top of the folder."""
    folder = quote(posixpath.dirname(file))
    return lambda url: None if ":" in url else posixpath.normpath(posixpath.join(folder, url))
