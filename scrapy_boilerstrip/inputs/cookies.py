"""The user's cookies: `name=value` pairs, and the lines of a browser's `cookies.txt`."""

import re
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from urllib.request import Request

from ..base.errors import UsageError

HTTP_ONLY = "#HttpOnly_"
_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z\[\]-]+")
_COLUMNS = ("domain", "subdomains", "path", "secure", "expiry", "name", "value")


class Cookies:
    """No message of this class repeats a value, as a mistyped one is still a secret."""

    def __init__(self) -> None:
        self._everywhere: dict[str, str] = {}
        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._jar = CookieJar(policy)
        self.has_any = False

    def add(self, line: str) -> None:
        self.has_any = True
        if "\t" in line.strip() and "=" not in line.partition("\t")[0]:
            cookie = _cookie_of(line)
            self._jar.set_cookie(cookie)
            self._everywhere.pop(cookie.name, None)
            return
        for name, value in _pairs(line):
            if not (_NAME.fullmatch(name) and value is not None and value.isprintable()):
                raise UsageError("a cookie must have the form name=value")
            self._everywhere[name] = value

    def header_for(self, url: str, session: str) -> str | None:
        """Cookies that the site has set since take the place of the user's of the same name."""
        request = Request(url)
        self._jar.add_cookie_header(request)
        scoped = _pairs(request.get_header("Cookie", ""))
        given = [pair for pair in scoped if pair[0] not in self._everywhere]
        given += self._everywhere.items()
        if not given:
            return None
        newer = _pairs(session)
        pairs = [pair for pair in given if pair[0] not in dict(newer)] + newer
        return "; ".join(name if value is None else f"{name}={value}" for name, value in pairs)


def _pairs(header: str) -> list[tuple[str, str | None]]:
    parts = (pair.partition("=") for pair in header.split(";") if pair.strip())
    return [(name.strip(), value.strip() if equals else None) for name, equals, value in parts]


def _cookie_of(line: str) -> Cookie:
    """`MozillaCookieJar` reads only whole files, and these lines may come from the environment."""
    values = [value.strip() for value in line.removeprefix(HTTP_ONLY).rstrip().split("\t")]
    if len(values) == len(_COLUMNS) - 1:
        values.append("")  # a cookie may have no value
    column = dict(zip(_COLUMNS, values, strict=False))
    is_whole = len(values) == len(_COLUMNS) and all(map(str.isprintable, values))
    if not (is_whole and re.fullmatch(r"(-?\d+(\.\d*)?)?", column["expiry"])):
        raise UsageError(f"a line of a cookies.txt must have the columns {', '.join(_COLUMNS)}")
    domain = column["domain"].lower()
    has_subdomains = column["subdomains"].upper() == "TRUE" or domain.startswith(".")
    if "." not in domain.lstrip("."):
        domain += ".local"  # the jar's name for a host such as localhost
    expiry = int(column["expiry"].partition(".")[0] or 0)
    return Cookie(
        version=0,
        name=column["name"],
        value=column["value"],
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=has_subdomains,
        domain_initial_dot=domain.startswith("."),
        path=column["path"] or "/",
        path_specified=True,
        secure=column["secure"].upper() == "TRUE",
        expires=expiry if expiry > 0 else None,  # curl writes 0 for a session cookie
        discard=False,
        comment=None,
        comment_url=None,
        rest={},
    )
