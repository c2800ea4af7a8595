"""Carries out the decision: in the mirror, in its `chunks.jsonl`, and in the changes file."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..base.files import json_lines, write_atomically
from ..base.identity import url_key
from ..engine.result import ConvertResult, digest_of
from ..output.markdown_files import MarkdownFile
from ..output.mirror.folder import Mirror
from ..output.writers import CHUNKS_FILE
from . import changes
from .changes import Version, stored_chunks
from .decision import Conclusion, Finding
from .memory import Memory
from .night import Page, is_of_get
from .readings import Reading


@dataclass(frozen=True, kw_only=True)
class Outputs:
    changes: Path | None
    prune: bool
    fields: Iterable[str]  # for the front matter
    chunk_lines: Callable[[ConvertResult], str] | None  # None without chunks
    has_chunks_file: bool


class Publisher:
    def __init__(self, memory: Memory, outputs: Outputs) -> None:
        self._memory, self._database, self._outputs = memory, memory.database, outputs
        self.mirror: Mirror | None = None
        self.counts: Counter[str] = Counter()
        self._owners = {page.content: key for key, page in memory.pages.items() if page.is_listed}
        self._files: dict[str, str] = {}  # of the pages that were removed tonight

    def follow(self, mirror: Mirror) -> None:
        """The folder is the truth about which pages are listed, and what they say."""
        memory, database, self.mirror = self._memory, self._database, mirror
        is_first = database.get("adopted", "") is None
        chunks = self._chunks_in(mirror) if is_first else {}
        with database.transaction():
            for entry in mirror.pages():
                key, known = entry.url, memory.pages.get(entry.url)
                page = replace(known or Page(key, ""), content=entry.content, is_listed=True)
                if known is None:
                    text = mirror.markdown_of(entry)
                    memory.save_reading(key, Reading(content=entry.content).with_text(text))
                if known is None and is_first:  # its reader has it from before there was a history
                    database.put("chunks", key, chunks.get(key))
                    digests = chunks[key]["digests"] if key in chunks else {}
                    self._tell(key, Version(url=key, content=entry.content, chunks=digests))
                memory.save_page(key, page)
                memory.known[key], self._owners[page.content] = page, key
            database.put("adopted", "", True)

    def offer(
        self,
        key: str,
        page: Page,
        markdown_file: MarkdownFile | None,
        *,
        is_settled: bool,
        is_twin: bool = False,
    ) -> None:
        """A settled page is written at once, unless it is a duplicate. Others await the verdict."""
        memory, known = self._memory, self._memory.pages.get(key)
        owner = memory.pages.get(self._owners.get(page.content, ""))
        is_copy = owner is not None and owner.is_listed and owner.content == page.content
        is_listed = not (is_copy or is_twin)
        if known:
            is_listed = known.is_listed  # a duplicate may only have come before its owner tonight
            page = replace(page, has_way_in=known.has_way_in, twin_of=known.twin_of)
        page = replace(page, is_listed=is_listed)
        if not is_settled:
            memory.save(key, {"page": asdict(page)}, is_staged=True)
            return
        if is_listed and markdown_file and self.mirror:
            if known and known.content != page.content and (told := self._told(key)):
                # The file is about to change before any report says so.
                self._tell(key, replace(told, content=changes.UNSURE))
            self.mirror.put(markdown_file)
        memory.save_page(key, page)
        if is_listed:
            self._owners[page.content] = key

    def carry_out(self, conclusion: Conclusion, *, may_prune: bool) -> None:
        """Call it while the memory still has the pages as they were offered."""
        mirror = self.mirror
        if mirror is None:
            return
        for key, page in conclusion.pages.items():
            entry = mirror.entries.get(key)
            is_current = entry is not None and entry.is_page and entry.content == page.content
            # A file that the user has deleted comes back only when its page is crawled.
            offered = self._memory.pages.get(key)
            has_waited = key in conclusion.accepted or not (offered and offered.is_listed)
            is_due = has_waited or (entry is not None and not is_current)
            if page.is_listed and is_due and (markdown_file := self._markdown_file(key, page)):
                mirror.put(markdown_file)
        verdicts, prune = conclusion.verdicts, may_prune and self._outputs.prune
        same_as = {key: v.detail for key, v in verdicts.items() if v.finding is Finding.MOVED}
        same_as |= conclusion.owners
        for entry in list(mirror.entries.values()):
            key, after = entry.url, conclusion.pages.get(entry.url)
            if (after and after.is_listed) or not (entry.is_page or entry.is_removed):
                continue
            self._files[key] = entry.file
            if entry.is_page and verdicts[key].finding is Finding.WALL:
                mirror.remove(key, "", prune=True)  # it was written before its wall was known
            elif entry.is_page and key in same_as and key not in self._memory.known:
                mirror.remove(key, same_as[key], prune=True)  # or before its owner was
            elif mirror.remove(key, same_as.get(key, entry.same_as), prune=prune):
                self.counts["pruned"] += 1
        for key, target in same_as.items():
            if is_of_get(key):
                mirror.add_alias(key, target)

    def write_chunks(self) -> None:
        mirror = self.mirror
        if mirror and self._outputs.has_chunks_file:
            keys = sorted(entry.url for entry in mirror.pages())
            lines = "".join(self._chunks(key)["lines"] for key in keys)
            mirror.add_file(CHUNKS_FILE, lines)

    def report(self, conclusion: Conclusion, errors: Mapping[str, str]) -> Callable[[], None]:
        """Writes the changes. Call the result once the reader is sure to apply them."""
        lines, sure = [], {}
        with self._database.transaction():
            for key, told, now in self._versions():
                line = changes.line_for(told, now, with_chunks=bool(self._outputs.chunk_lines))
                lines.append(line | self._remarks(key, now, conclusion, errors))
                self.counts[line["status"]] += 1
                if told != now:
                    self._tell(key, changes.either(told, now))
                    sure[key] = now
        if self._outputs.changes:
            write_atomically(self._outputs.changes, json_lines(lines))

        def confirm() -> None:
            with self._database.transaction():
                for key, version in sure.items():
                    self._tell(key, version)

        return confirm

    def _versions(self) -> Iterator[tuple[str, Version | None, Version | None]]:
        listed = {key: page for key, page in self._memory.pages.items() if page.is_listed}
        for key in sorted({*listed, *self._database.keys("told")}):
            told = self._told(key)
            now = self._version(key, listed[key], told) if key in listed else None
            if told and not now:
                told = replace(told, file=self._files.get(key, told.file))
            if told or now:
                yield key, told, now

    def _version(self, key: str, page: Page, told: Version | None) -> Version | None:
        """It is true of the file, which a failed write may have left behind."""
        now = Version(url=page.url, content=page.content, facts=page.facts)
        if self.mirror:
            entry = self.mirror.entries.get(key)
            if entry is None or not entry.is_page:
                chunks = {} if told is None or self._outputs.chunk_lines else told.chunks
                return told and replace(told, file=None, chunks=chunks)
            now = replace(now, file=entry.file, content=entry.content)
        if self._outputs.chunk_lines:
            return replace(now, chunks=self._chunks(key)["digests"])
        return replace(now, chunks=told.chunks if told else {})

    def _remarks(
        self, key: str, now: Version | None, conclusion: Conclusion, errors: Mapping[str, str]
    ) -> dict[str, str]:
        if now is not None:
            return {"error": errors[key]} if key in errors else {}
        verdict = conclusion.verdicts.get(key)
        if verdict is None or verdict.finding not in (Finding.MOVED, Finding.DUPLICATE):
            return {}
        other = conclusion.pages.get(conclusion.owners.get(verdict.detail, verdict.detail))
        return {"same_as": other.url if other else verdict.detail}

    def _markdown_file(self, key: str, page: Page) -> MarkdownFile | None:
        markdown_file = self._database.load("document", key, lambda v: MarkdownFile(**v))
        if markdown_file and markdown_file.digest == page.content:
            return markdown_file
        result = self._memory.result(key)
        if result and digest_of(result) == page.content:
            return MarkdownFile.of(result, self._outputs.fields)
        return None

    def _chunks(self, key: str) -> dict[str, Any]:
        """They are cut again after a night without chunks, or of a release without `uuid`."""
        chunks: dict[str, Any] | None = self._database.get("chunks", key)
        cut = self._outputs.chunk_lines
        is_current = chunks and (not chunks["lines"] or '"uuid": ' in chunks["lines"])
        if not is_current and cut and (result := self._memory.result(key)):
            chunks = stored_chunks(cut(result))
            self._database.put("chunks", key, chunks)
        return chunks or stored_chunks("")

    def _chunks_in(self, mirror: Mirror) -> dict[str, dict[str, Any]]:
        by_page = defaultdict(list)
        for line in mirror.read_file(CHUNKS_FILE).splitlines():
            with suppress(ValueError, LookupError, TypeError):
                by_page[url_key(json.loads(line)["page_url"])].append(f"{line.decode()}\n")
        return {key: stored_chunks("".join(lines)) for key, lines in by_page.items()}

    def _told(self, key: str) -> Version | None:
        return self._database.load("told", key, lambda v: Version(**v))

    def _tell(self, key: str, version: Version | None) -> None:
        self._database.put("told", key, version and asdict(version))
