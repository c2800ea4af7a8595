"""Headers and cookies that go to the start URLs' own hosts, and nowhere else."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import click

from .inputs import lines_of

_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_PORTS = {"http": 80, "https": 443}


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
        self._origins = {_origin(url) for url in urls}
        # The step from http to https on the same host is safe.
        self._origins |= {("https", host, 443) for _, host, port in self._origins if port == 80}
        self._headers: dict[str, str] = {}
        self._cookies: list[tuple[str, str, str]] = []  # each with its domain, if it has one
        for line in _gathered("BOILERSTRIP_HEADERS", header_files, headers):
            name, colon, value = (part.strip() for part in line.partition(":"))
            if not (colon and _NAME.fullmatch(name) and value.isprintable()):
                raise click.UsageError("a header must have the form 'Name: value'")
            if name.lower() == "cookie":
                self._add_cookies(value)
            else:
                self._headers[name] = value
        for line in _gathered("BOILERSTRIP_COOKIES", cookie_files, cookies):
            self._add_cookies(line)

    def __bool__(self) -> bool:
        return bool(self._headers or self._cookies)

    def headers_for(self, url: str, session_cookies: str = "") -> dict[str, str]:
        """Cookies that the site has set since take the place of the user's of the same name."""
        if not self or (origin := _origin(url)) not in self._origins:
            return {}
        cookies = {
            name: value for domain, name, value in self._cookies if f".{origin[1]}".endswith(domain)
        }
        if not cookies:
            return dict(self._headers)
        pairs = (pair.strip().partition("=") for pair in session_cookies.split(";") if pair.strip())
        cookies |= {name: value for name, _, value in pairs}
        return self._headers | {"Cookie": "; ".join(f"{n}={v}" for n, v in cookies.items())}

    def _add_cookies(self, line: str) -> None:
        columns = line.removeprefix("#HttpOnly_").split("\t")
        if len(columns) in (6, 7):  # a line of a browser's cookies.txt
            self._cookies.append(
                (f".{columns[0].lstrip('.').lower()}", columns[5], "".join(columns[6:]))
            )
            return
        for pair in filter(str.strip, line.split(";")):
            name, equals, value = (part.strip() for part in pair.partition("="))
            if not (
                equals
                and _NAME.fullmatch(name.replace("[", "").replace("]", ""))
                and value.isprintable()
            ):
                raise click.UsageError("a cookie must have the form name=value")
            self._cookies.append(("", name, value))


def _gathered(variable: str, files: Sequence[Path], given: Sequence[str]) -> list[str]:
    """Later ones win: the environment, then the files, then the flags."""
    lines = [
        *os.environ.get(variable, "").splitlines(),
        *(line for f in files for line in lines_of(f)),
    ]
    is_used = (line.strip()[:1] not in ("", "#") or line.startswith("#HttpOnly_") for line in lines)
    return [*(line for line, used in zip(lines, is_used, strict=True) if used), *given]


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or _PORTS.get(parts.scheme)
