"""Records which files in a folder are ours, and touches no other."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ...base.errors import OptionError
from ...base.files import write_atomically
from ...base.identity import digest

HISTORY_FOLDER = ".boilerstrip"  # where the command keeps a mirror's history and search index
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
    pages: str = ""  # for each page of a PDF, how many blocks come before it
    verbatim_kind: str = ""  # that of a document whose own text is in the file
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
        self.folder = folder.resolve()
        self._path = folder / _NAME
        self.entries: dict[str, Entry] = {}
        if self._path.exists():
            for line in self._path.read_bytes().splitlines():
                self._read_line(line)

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

    def path_of(self, entry: Entry) -> Path:
        return self.folder / entry.file

    def write(self, entry: Entry, data: str | bytes) -> bool:
        """False if something that is not ours is in the way."""
        path = self.path_of(entry)
        wanted = digest(data)
        if not self._is_usable(path):
            return False
        present = digest(path.read_bytes()) if path.exists() else None
        if present not in (None, entry.digest, entry.next_digest, wanted):
            return False
        if present != wanted:
            # Noted first, so that after a kill the file is known as ours in either state.
            known = self.entries.get(entry.url) or Entry(entry.url)
            pending = replace(known, file=entry.file, digest=present or "", next_digest=wanted)
            self.record(pending)
            write_atomically(path, data)
        self.record(replace(entry, digest=wanted, next_digest=""))
        return True

    def pages(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.is_page]

    def read(self, entry: Entry) -> bytes | None:
        """None if the file is missing, or has been edited."""
        data = self.read_as_it_is(entry)
        is_ours = data is not None and digest(data) in (entry.digest, entry.next_digest)
        return data if is_ours else None

    def read_as_it_is(self, entry: Entry) -> bytes | None:
        path = self.path_of(entry)
        return path.read_bytes() if self._is_usable(path) and path.exists() else None

    def delete(self, entry: Entry) -> bool:
        """With the folders that it leaves empty."""
        path = self.path_of(entry)
        if self.read(entry) is None:
            return not path.exists()
        path.unlink()
        for parent in path.parents:
            if parent == self.folder or any(parent.iterdir()):
                break
            parent.rmdir()
        return True

    def _is_usable(self, path: Path) -> bool:
        if path.is_symlink() or path.is_dir() or not path.resolve().is_relative_to(self.folder):
            return False
        return next(parent for parent in path.parents if parent.exists()).is_dir()

    def _is_used(self, entry: Entry) -> bool:
        target = self.entries.get(entry.same_as)
        return bool(entry.file or (target and (target.file or target.same_as)))

    def _read_line(self, line: bytes) -> None:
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


def read_manifest(folder: Path) -> Manifest:
    """For a reader of a mirror, which must exist."""
    if not (folder / _NAME).is_file():
        message = f"{folder} is not a mirror: it has no {_NAME}, which a crawl into a folder writes"
        raise OptionError(message)
    return Manifest(folder)


def _line(entry: Entry) -> str:
    return json.dumps({name: value for name, value in asdict(entry).items() if value})
