"""Writes and deletes the files of a folder. It never touches one that is not as it wrote it."""

from dataclasses import replace
from pathlib import Path

from ..files import write_atomically
from .documents import digest
from .manifest import Entry, Manifest


class OwnFiles:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self.manifest = Manifest(folder)

    def write(self, entry: Entry, data: bytes) -> bool:
        """False if something that is not ours is in the way."""
        path, wanted = self.folder / entry.file, digest(data)
        if not self._is_usable(path):
            return False
        present = digest(path.read_bytes()) if path.exists() else None
        if present not in (None, entry.digest, entry.next_digest, wanted):
            return False
        if present != wanted:
            # Noted first, so that after a kill the file is known as ours in either state.
            known = self.manifest.entries.get(entry.url) or Entry(entry.url)
            self.manifest.record(
                replace(known, file=entry.file, digest=present or "", next_digest=wanted)
            )
            write_atomically(path, data)
        self.manifest.record(replace(entry, digest=wanted, next_digest=""))
        return True

    def read(self, entry: Entry) -> bytes | None:
        """None if the file is missing, or has been edited."""
        path = self.folder / entry.file
        data = path.read_bytes() if self._is_usable(path) and path.exists() else None
        is_ours = data is not None and digest(data) in (entry.digest, entry.next_digest)
        return data if is_ours else None

    def delete(self, entry: Entry) -> bool:
        """With the folders that it leaves empty."""
        path = self.folder / entry.file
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
