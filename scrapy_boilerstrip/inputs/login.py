"""Headers and cookies that go to the start URLs' own origins, and nowhere else."""

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from ..base.errors import UsageError
from ..base.identity import DEFAULT_PORTS, Origin, origin_of
from .cookies import HTTP_ONLY, Cookies
from .text import is_entry, text_of

UNTRUSTED = (
    "its certificate cannot be verified, so nothing was sent; "
    "name its authority's certificate in SSL_CERT_FILE, or give --insecure"
)
NO_TLS = "no TLS connection could be made; is it an http:// site?"
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_NO_SECRET = re.compile(r"accept(-\w+)?|user-agent|referer|cache-control", re.IGNORECASE)


class Login:
    """No message of this class repeats a value, as a mistyped one is still a secret."""

    def __init__(
        self, urls: Iterable[str] = (), headers: Sequence[str] = (), cookies: Sequence[str] = ()
    ) -> None:
        """A URL's `user:password@` is a Basic login for its own origin alone."""
        self._origins: set[Origin] = set()
        self._basic: dict[Origin, str] = {}
        for url in urls:
            origins = _with_upgrade(origin_of(url))
            self._origins |= origins
            if basic := _basic_login(url):
                self._basic |= dict.fromkeys(origins, basic)
        self._headers: dict[str, str] = {}
        self._cookies = Cookies()
        for line in headers:
            self._add_header(line)
        for line in cookies:
            self._cookies.add(line)

    @property
    def has_secret(self) -> bool:
        """A header such as `Accept-Language` logs nobody in."""
        has_header = not all(map(_NO_SECRET.fullmatch, self._headers))
        return has_header or self._cookies.has_any or bool(self._basic)

    def headers_for(self, url: str, session_cookies: str = "") -> dict[str, str]:
        has_any = self._headers or self.has_secret
        if not has_any or (origin := origin_of(url)) not in self._origins:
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
            raise UsageError("a header must have the form 'Name: value'")
        if name.lower() == "cookie":
            self._cookies.add(value)
        else:
            self._headers[name.title()] = value


def web_url(text: str) -> str:
    url = text if "://" in text else f"https://{text}"
    try:
        parts = urlsplit(url)
        is_host = parts.hostname and not re.search(r"[\s,;]", parts.hostname)
        if parts.scheme in ("http", "https") and is_host and parts.port != 0:
            return url
    except ValueError:
        pass
    shown = re.sub(r"^(\w+://)?.*@", r"\1", text)  # a password with a slash may be the fault
    if shown != text:
        raise UsageError(f"the URL for {shown!r} is not valid; is its password percent-encoded?")
    raise UsageError(f"{text!r} is not an http or https URL")


def without_login(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)


def keeps_login(one: str, other: str) -> bool:
    """True if a redirect from the one to the other stays on its origin, or only adds https."""
    return origin_of(other) in _with_upgrade(origin_of(one))


def _basic_login(url: str) -> str | None:
    parts = urlsplit(url)
    if not (parts.username or parts.password):
        return None
    secret = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return f"Basic {b64encode(secret).decode()}"


def login_lines(variable: str, files: Sequence[Path], given: Sequence[str]) -> list[str]:
    """Later ones win: the environment, then the files, then the flags."""
    text = "\n".join([os.environ.get(variable, ""), *map(text_of, files)])
    lines = (line for line in text.splitlines() if is_entry(line.removeprefix(HTTP_ONLY)))
    return [*lines, *given]


def _with_upgrade(origin: Origin) -> set[Origin]:
    """The step from http to https is safe on the same port, and between the default ports."""
    if origin.scheme != "http":
        return {origin}
    port = DEFAULT_PORTS["https"] if origin.port == DEFAULT_PORTS["http"] else origin.port
    return {origin, Origin("https", origin.host, port)}
