"""`read_mirror`: gives a mirror's files back as the results that they were written from."""

import json
import logging
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ..base.errors import BoilerstripError
from ..base.identity import digest, url_key
from ..base.options import ConvertOptions
from ..engine.documents.contents import Contents
from ..engine.documents.conversion import result_of
from ..engine.documents.kinds import Kind
from ..engine.markdown.reading import split_front_matter
from ..engine.page.source import decode
from ..engine.result import METADATA_FIELDS, ConvertResult, basis_of
from ..history.peeking import stored_result
from ..output.document_links import relinked, with_absolute_links
from ..output.links import fragments_in
from ..output.mirror.manifest import HISTORY_FOLDER, Entry, read_manifest

logger = logging.getLogger(__name__)

_OPTIONS = ConvertOptions()
_MOST_HOPS = 2  # from one of a page's URLs to that which has its file


def read_mirror(folder: str | os.PathLike[str]) -> Iterator[ConvertResult]:
    """Each page that the mirror lists, in the order of their URLs, and with absolute links."""
    return iter(MirrorPages(Path(folder).expanduser()))


class MirrorPages:
    def __init__(self, folder: Path) -> None:
        self._manifest = read_manifest(folder)
        self._by_file = {entry.file: entry for entry in self._manifest.entries.values()}

    def __iter__(self) -> Iterator[ConvertResult]:
        entries = sorted(self._manifest.pages(), key=lambda entry: entry.url)
        return filter(None, map(self.read, entries))

    def at(self, url: str) -> ConvertResult | None:
        entries = self._manifest.entries
        entry = entries.get(url_key(url))
        for _ in range(_MOST_HOPS):
            entry = entries.get(entry.same_as) if entry and entry.same_as else entry
        return self.read(entry) if entry and entry.is_page else None

    def read(self, entry: Entry) -> ConvertResult | None:
        """None if its file is gone. A file that the user has edited is read as it now is.

        A local link has lost any fragment but a heading's. So the history's result is taken if it
        is that of the file, and its chunks are then the crawl's own.
        """
        data = self._manifest.read_as_it_is(entry)
        if data is None:
            return None
        history = self._manifest.folder / HISTORY_FOLDER
        is_ours = digest(data) == entry.digest
        if is_ours and (stored := stored_result(history, entry.url, entry.content)):
            kind = basis_of(stored).verbatim_kind
            return replace(stored, content=with_absolute_links(stored.content, kind, entry.url))
        try:
            return self._from_file(data, entry)
        except BoilerstripError as error:
            logger.warning("Cannot read %s: %s", self._manifest.path_of(entry), error)
            return None

    def _from_file(self, data: bytes, entry: Entry) -> ConvertResult:
        text = decode(data, _OPTIONS, "text/markdown; charset=utf-8")[0].replace("\r\n", "\n")
        front_matter, markdown = split_front_matter(text)
        stated = _values_in(front_matter)
        kind = entry.verbatim_kind
        markdown = relinked(markdown.lstrip("\n"), kind, lambda link: self._absolute(link, entry))
        url = str(stated.get("url") or entry.url)
        contents = Contents(markdown=markdown, is_plain=kind == Kind.TEXT)
        result = result_of(contents, url, _OPTIONS, is_verbatim=True)
        basis = basis_of(result)
        basis.anchors = [fragments for _, fragments in fragments_in(entry.anchors)]
        basis.pages = list(map(int, entry.pages.split()))
        metadata: dict[str, Any] = {name: stated.get(name) for name in METADATA_FIELDS}
        metadata["headline"] = metadata["headline"] or result.headline
        metadata["site_name"] = metadata["site_name"] or entry.site_name or None
        metadata["json_ld"] = metadata["json_ld"] or []
        return replace(
            result,
            title=str(stated.get("title", entry.title)) or None,
            lang=stated.get("lang"),
            canonical_url=stated.get("canonical_url"),
            meta={"description": stated["description"]} if "description" in stated else {},
            **metadata,
        )

    def _absolute(self, link: str, source: Entry) -> str | None:
        path, _, anchor = link.partition("#")
        file = posixpath.normpath(posixpath.join(posixpath.dirname(source.file), unquote(path)))
        target = self._by_file.get(file)
        if target is None:
            return None
        of_heading = dict(fragments_in(target.anchors) if anchor else ()).get(anchor)
        return f"{target.url}#{quote(of_heading[0], safe='=')}" if of_heading else target.url


def _values_in(front_matter: str) -> dict[str, Any]:
    """We write each as JSON on one line."""
    values = {}
    for line in front_matter.split("\n"):
        name, _, value = line.partition(": ")
        with suppress(ValueError):
            values[name] = json.loads(value)
    return values
