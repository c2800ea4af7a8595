"""Headers and cookies that go to the start URLs' own origins, and nowhere else."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

import click
from w3lib.url import safe_url_string

from .cookies import HTTP_ONLY, Cookies
from .inputs import lines_of

UNTRUSTED = (
    "its certificate cannot be verified, so nothing was sent; "
    "name its authority's certificate in SSL_CERT_FILE, or give --insecure"
)
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_NO_SECRET = re.compile(r"accept(-\w+)?|user-agent|referer|cache-control", re.IGNORECASE)
_PORTS = {"http": 80, "https": 443}


class _Origin(NamedTuple):
    scheme: str
    host: str | None
    port: int | None


class Login:
    """No message of this class repeats a value, as a mistyped one is still a secret."""

    def __init__(
        self,
        urls: Iterable[str],
        headers: Sequence[str],
        cookies: Sequence[str],
        header_files: Sequence[Path],
        cookie_files: Sequence[Path],
    ) -> None:
        """A URL's `user:password@` is a Basic login for its own origin alone."""
        self._origins: set[_Origin] = set()
        self._basic: dict[_Origin, str] = {}
        for url in urls:
            origins = _with_upgrade(_origin(url))
            self._origins |= origins
            if basic := _basic_login(url):
                self._basic |= dict.fromkeys(origins, basic)
        self._headers: dict[str, str] = {}
        self._cookies = Cookies()
        for line in _gathered("BOILERSTRIP_HEADERS", header_files, headers):
            self._add_header(line)
        for line in _gathered("BOILERSTRIP_COOKIES", cookie_files, cookies):
            self._cookies.add(line)

    @property
    def has_secret(self) -> bool:
        """A header such as `Accept-Language` logs nobody in."""
        has_header = not all(map(_NO_SECRET.fullmatch, self._headers))
        return has_header or bool(self._cookies or self._basic)

    def headers_for(self, url: str, session_cookies: str = "") -> dict[str, str]:
        if not (self._headers or self.has_secret) or (origin := _origin(url)) not in self._origins:
            return {}
        headers = dict(self._headers)
        if origin in self._basic:
            headers["Authorization"] = self._basic[origin]
        if cookies := self._cookies.header_for(url, session_cookies):
            headers["Cookie"] = cookies
        return headers

    def _add_header(self, line: str) -> None:
        name, colon, value = (part.strip() for part in line.partition(":"))
        if not (colon and _NAME.fullmatch(name) and value.isprintable()):
            raise click.UsageError("a header must have the form 'Name: value'")
        if name.lower() == "cookie":
            self._cookies.add(value)
        else:
            self._headers[name.title()] = value


def without_login(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def is_same_origin(one: str, other: str) -> bool:
    """Or an upgrade from the one to the other."""
    return _origin(other) in _with_upgrade(_origin(one))


def _basic_login(url: str) -> str | None:
    parts = urlsplit(url)
    if not (parts.username or parts.password):
        return None
    secret = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return f"Basic {b64encode(secret).decode()}"


def _gathered(variable: str, files: Sequence[Path], given: Sequence[str]) -> list[str]:
    """Later ones win: the environment, then the files, then the flags."""
    lines = [
        *os.environ.get(variable, "").splitlines(),
        *(line for f in files for line in lines_of(f)),
    ]
    is_used = (line.strip()[:1] not in ("", "#") or line.startswith(HTTP_ONLY) for line in lines)
    return [*(line for line, used in zip(lines, is_used, strict=True) if used), *given]


def _origin(url: str) -> _Origin:
    parts = urlsplit(safe_url_string(url))
    return _Origin(parts.scheme, parts.hostname, parts.port or _PORTS.get(parts.scheme))


def _with_upgrade(origin: _Origin) -> set[_Origin]:
    """The step from http to https is safe on the same port, and between the default ports."""
    if origin.scheme != "http":
        return {origin}
    port = _PORTS["https"] if origin.port == _PORTS["http"] else origin.port
    return {origin, _Origin("https", origin.host, port)}
