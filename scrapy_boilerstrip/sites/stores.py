"""Where records outlive a crawl: a folder, or Redis. These calls block."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Protocol, TypeAlias

from ..base import checks
from ..base.errors import OptionError, RemovalsError
from ..base.file_names import safe_name
from ..base.files import write_atomically
from ..base.identity import digest
from .site import Record

# From what is stored for a site to what should be, or None to leave it.
Update: TypeAlias = Callable[[bytes | None], bytes | None]


class Store(Protocol):
    def update(self, site: str, update: Update) -> None:
        """Raises OSError when the store cannot be used, and RemovalsError for one record."""

    def place(self, site: str) -> str: ...
    def close(self) -> None: ...


def open_store(location: str) -> Store:
    """No message repeats any part of `location`, which may hold a password."""
    if re.match(r"(?:rediss?|unix)://", location, re.IGNORECASE):
        checks.extra("redis", "redis", needed_by="BOILERSTRIP_STORE")
        from .redis_store import RedisStore

        return RedisStore(location)
    if "://" in location or re.match(r"\s*rediss?:", location, re.IGNORECASE):
        message = "BOILERSTRIP_STORE must be a folder or a redis:// URL"
        if scheme := re.match(r"[a-z0-9+]+://", location):
            message += f", not {scheme[0]}"
        raise OptionError(message)
    return FolderStore(Path(location).expanduser())


def read_record(location: str, site: str) -> Record | None:
    found: list[bytes | None] = []
    with closing(open_store(location)) as store:
        store.update(site, found.append)
    return Record.from_json(found[0]) if found[0] else None


class FolderStore:
    """It takes no lock: of two crawls that write at once, one later adopts the other's file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def update(self, site: str, update: Update) -> None:
        path = Path(self.place(site))
        try:
            stored = path.read_bytes()
        except FileNotFoundError:
            stored = None
        except (IsADirectoryError, PermissionError) as error:
            if not path.exists():
                raise
            raise RemovalsError(f"cannot read it: {error.strerror}") from error
        if (changed := update(stored)) is not None:
            write_atomically(path, changed)

    def place(self, site: str) -> str:
        name = safe_name(site)
        if name != site.replace(":", "_"):
            name += f"-{digest(site)[:8]}"
        return str(self._folder / f"{name}.json")

    def close(self) -> None:
        pass
