"""Where records outlive a crawl: a folder, or Redis. These calls block."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol, TypeAlias
from urllib.parse import urlsplit

from ..errors import OptionError, RemovalsError
from ..files import write_atomically
from ..mirror.names import safe_name

# From what is stored for a site to what should be, or None to leave it.
Update: TypeAlias = Callable[[bytes | None], bytes | None]
_REDIS_SECONDS = 2.0


class Store(Protocol):
    def update(self, site: str, update: Update) -> None:
        """Raises OSError when the store cannot be used, and RemovalsError for one record."""

    def place(self, site: str) -> str: ...
    def close(self) -> None: ...


def open_store(location: str) -> Store:
    scheme, separator, _ = location.partition("://")
    if not separator:
        return FolderStore(Path(location).expanduser())
    if scheme in ("redis", "rediss", "unix"):
        return RedisStore(location)
    raise OptionError(f"BOILERSTRIP_STORE must be a folder or a redis:// URL, not {scheme}://")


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
            name += f"-{sha256(site.encode(errors='replace')).hexdigest()[:8]}"
        return str(self._folder / f"{name}.json")

    def close(self) -> None:
        pass


class RedisStore:
    def __init__(self, url: str) -> None:
        try:
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        except ImportError:
            raise OptionError(
                'BOILERSTRIP_STORE needs the "redis" extra: pip install "scrapy-boilerstrip[redis]"'
            ) from None
        try:
            self._client = redis.Redis.from_url(
                url,
                socket_timeout=_REDIS_SECONDS,
                socket_connect_timeout=_REDIS_SECONDS,
                retry=Retry(NoBackoff(), 1),  # a pooled connection may have gone stale
            )
        except ValueError as error:
            raise OptionError(f"BOILERSTRIP_STORE is not a Redis URL: {error}") from None
        self._failure = redis.RedisError
        self._server = urlsplit(url).netloc.rpartition("@")[2]  # without the password

    def update(self, site: str, update: Update) -> None:
        key = f"boilerstrip:{site}"

        def transaction(pipe: Any) -> None:
            if (changed := update(pipe.get(key))) is not None:
                pipe.multi()
                pipe.set(key, changed)

        try:
            self._client.transaction(transaction, key)
        except self._failure as error:
            if str(error).startswith("WRONGTYPE"):
                raise RemovalsError("it does not hold a string") from error
            raise OSError(f"Redis at {self._server}: {error}") from error

    def place(self, site: str) -> str:
        return f"the Redis key boilerstrip:{site}"

    def close(self) -> None:
        self._client.close()
