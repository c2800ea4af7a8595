"""Says when two URLs, or two pages, are the same, and when a page stands for another."""

from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urljoin, urlsplit

from w3lib.encoding import html_to_unicode
from w3lib.html import get_meta_refresh
from w3lib.url import canonicalize_url, safe_url_string

DEFAULT_PORTS = {"http": 80, "https": 443}
# A page that stays for this long before it refreshes is meant to be read.
REFRESH_SECONDS = 6
_REFRESH_WITHIN = 4096  # characters, as in Scrapy


class Origin(NamedTuple):
    scheme: str
    host: str | None
    port: int | None


@lru_cache(maxsize=16384)
def url_key(url: str) -> str:
    """Two URLs are the same if their keys are. Stored files hold these keys."""
    try:
        return canonicalize_url(url, keep_fragments=is_route(url))
    except ValueError:
        return quote(url, safe="/", errors="replace")


def is_route(url: str) -> bool:
    """True if its fragment names a page of an app, and not a place in a page."""
    return "#/" in url or "#!" in url


def page_url(url: str) -> str:
    return url if is_route(url) else url.partition("#")[0]


def without_query(url: str) -> str:
    return url.partition("?")[0]


def site_of(url: str) -> str:
    """The host and port, without `www.`."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2].lower()
    host = host.removesuffix(f":{DEFAULT_PORTS.get(parts.scheme)}")
    return host.removeprefix("www.") or "local"


def key_on_site(url: str) -> str:
    """As `url_key`, but the same over http and https, and with or without `www.`."""
    key = url_key(url)
    with suppress(ValueError):
        return site_of(url) + urlsplit(key)._replace(scheme="", netloc="").geturl()
    return key


def origin_of(url: str) -> Origin:
    parts = urlsplit(safe_url_string(url))
    return Origin(parts.scheme, parts.hostname, parts.port or DEFAULT_PORTS.get(parts.scheme))


def is_elsewhere(url: str, target: str) -> bool:
    """False for a redirect that only adds https, `www.`, a slash or a query."""
    paths = {urlsplit(each).path.rstrip("/") for each in (url, target)}
    return site_of(url) != site_of(target) or len(paths) > 1


def may_be_same(link: str, url: str) -> bool:
    """False only for a link to what is plainly another page, and not for a tidier form."""
    try:
        both = [urlsplit(urljoin(url, link)), urlsplit(url)]
    except ValueError:
        return True
    sites = {site_of(parts.geturl()) for parts in both}
    paths = {unquote(parts.path).removesuffix("index.html").rstrip("/") for parts in both}
    shorter, longer = sorted((set(parse_qsl(parts.query)) for parts in both), key=len)
    return len(sites) == len(paths) == 1 and shorter <= longer


def refresh_target(html: str | bytes, url: str) -> str | None:
    """The other page that this one stands for, if it sends its reader there at once."""
    head = html[:_REFRESH_WITHIN]
    if isinstance(head, bytes):
        _, head = html_to_unicode(None, head)
    with suppress(ValueError):
        delay, target = get_meta_refresh(head.encode(errors="replace"), url)
        if target and (delay or 0) < REFRESH_SECONDS and url_key(target) != url_key(url):
            return target
    return None


def content_digest(url: str, title: str | None, markdown: str) -> str:
    """Two pages are the same if this is: their host, their title and their Markdown."""
    own = url.partition("#")[0]
    # Links to its own sections differ with its URL. An empty page is like no other.
    text = markdown.replace(f"]({own}#", "](#") or own
    host = url_key(url).split("/")[2:3]
    return digest(f"{host}\n{title}\n{text}")


def digest(data: str | bytes) -> str:
    if isinstance(data, str):
        data = data.encode(errors="replace")
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:32]  # git may change line ends


class SeenPages:
    """Knows a page again by its URL or, where that is given, by a digest of its content."""

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def has(self, url: str, content: str | None = None) -> bool:
        return url_key(url) in self._keys or content in self._keys

    def add(self, url: str, content: str | None) -> bool:
        """False for a page that was seen before."""
        is_new = not self.has(url, content)
        self._keys.add(url_key(url))
        if is_new and content:  # or a page that was refused for its URL would cost another
            self._keys.add(content)
        return is_new
