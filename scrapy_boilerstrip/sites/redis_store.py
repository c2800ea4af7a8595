"""Records in Redis, a key for each site. These calls block, for a bounded time."""

import re
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from ..base.errors import OptionError, RemovalsError

_SECONDS = 2.0
_ATTEMPTS = 3
_BAD_URL = (
    "BOILERSTRIP_STORE is not a Redis URL like redis://user:password@host:6379/0. Check its port, "
    "database and options, and percent-encode any / ? # @ [ or ] in the password"
)


class RedisStore:
    def __init__(self, url: str) -> None:
        try:
            _check_shape(url)
            self._client: Any = redis.Redis.from_url(
                url,
                socket_timeout=_SECONDS,
                socket_connect_timeout=_SECONDS,
                # A pooled connection may have gone stale. After a time-out there is no second try.
                retry=Retry(NoBackoff(), 1, (redis.ConnectionError,)),
            )
            pool = self._client.connection_pool
            # redis-py checks the URL's options only when it makes a connection. This opens none.
            pool.connection_class(**pool.connection_kwargs)
        except Exception:  # its message may quote the password
            raise OptionError(_BAD_URL) from None
        self._password = pool.connection_kwargs.get("password")

    def update(self, site: str, update: Callable[[bytes | None], bytes | None]) -> None:
        key, deadline = f"boilerstrip:{site}", monotonic() + _SECONDS
        try:
            # redis-py's own `transaction()` would try again without end.
            for _ in range(_ATTEMPTS):
                if self._attempt(key, update):
                    return
                if monotonic() >= deadline:
                    break
        except redis.RedisError as error:
            if str(error).startswith("WRONGTYPE"):
                raise RemovalsError("it does not hold a string") from error
            raise OSError(f"Redis: {self._without_password(str(error))}") from None
        raise OSError("Redis did not take the record in time")

    def place(self, site: str) -> str:
        return f"the Redis key boilerstrip:{site}"

    def close(self) -> None:
        with suppress(redis.RedisError, OSError):
            self._client.close()

    def _attempt(self, key: str, update: Callable[[bytes | None], bytes | None]) -> bool:
        """False if another process changed the record meanwhile."""
        stored = self._client.get(key)
        changed = update(stored)
        if changed is None:
            return True
        with self._client.pipeline() as pipe:
            try:
                pipe.watch(key)
                if pipe.get(key) != stored:
                    return False
                pipe.multi()
                pipe.set(key, changed)
                pipe.execute()
            except redis.WatchError:
                return False
        return True

    def _without_password(self, message: str) -> str:
        """A server that does not know a command quotes its arguments."""
        message = message.partition(", with args")[0]
        return message.replace(self._password, "***") if self._password else message


def _check_shape(url: str) -> None:
    """An unescaped `/`, `?` or `#` in a password makes its start look like a host and a port."""
    parts = urlsplit(url)
    options = parse_qsl(parts.query, strict_parsing=bool(parts.query))
    has_stray_at = any("@" in name + value for name, value in options if name != "password")
    is_path_sound = parts.scheme == "unix" or re.fullmatch(r"/?\d*/?", parts.path)
    is_socket_with_host = parts.scheme == "unix" and parts.hostname
    if has_stray_at or "#" in url or is_socket_with_host or not is_path_sound:
        raise ValueError
