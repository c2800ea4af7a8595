"""The record of which files in a folder are ours, and which URL each stands for."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import OptionError
from ..files import write_atomically

_NAME = ".boilerstrip.jsonl"
_VERSION = 2


@dataclass(frozen=True)
class Entry:
    """A page with its `file`, or another URL of the page `same_as`, which may once have had one."""

    url: str
    file: str = ""
    digest: str = ""  # of the file as we wrote it
    content: str = ""  # the digest of the page, whatever its URL
    title: str = ""
    description: str = ""
    same_as: str = ""
    site_name: str = ""
    anchors: str = ""  # see `anchor_table`
    next_digest: str = ""  # of the file that is being written
    kind: str = ""  # "removed" for a page that has left its site, "other" for what is no page

    @property
    def is_page(self) -> bool:
        return bool(self.file and self.content) and not (self.kind or self.same_as)

    @property
    def is_removed(self) -> bool:
        return self.kind == "removed"


class Manifest:
    """Lines are appended as files are written, so a killed crawl still knows its files."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        self.entries: dict[str, Entry] = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            self._read(line)

    def record(self, entry: Entry) -> None:
        if self.entries.get(entry.url) != entry:
            with self._path.open("a", encoding="utf-8") as file:
                # A break first, in case the line before was cut short.
                file.write(f"\n{_line(entry)}")
            self.entries[entry.url] = entry

    def compact(self) -> None:
        lines = [json.dumps({"version": _VERSION})]
        lines += (_line(entry) for _, entry in sorted(self.entries.items()) if self._is_used(entry))
        data = "".join(f"{line}\n" for line in lines).encode()
        if not self._path.exists() or self._path.read_bytes() != data:
            write_atomically(self._path, data)

    def _is_used(self, entry: Entry) -> bool:
        target = self.entries.get(entry.same_as)
        return bool(entry.file or (target and (target.file or target.same_as)))

    def _read(self, line: bytes) -> None:
        fields = None
        with suppress(ValueError):
            fields = json.loads(line)
        if not isinstance(fields, dict):
            return
        if fields.get("version", _VERSION) not in (1, _VERSION):
            raise OptionError(f"{self._path} is from a newer release: upgrade scrapy-boilerstrip")
        if all(isinstance(value, str) for value in fields.values()):
            with suppress(TypeError):
                entry = Entry(**fields)
                self.entries[entry.url] = entry


def _line(entry: Entry) -> str:
    return json.dumps({name: value for name, value in asdict(entry).items() if value})
