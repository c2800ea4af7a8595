"""Says which URLs lie under a start URL."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote, urljoin, urlsplit

from ...base.addresses import address_of
from ...base.identity import site_of

# Endings that no page has, unless a wiki or a repository names the page after such a file.
_FILE = re.compile(
    r"\.(?:7z|avi|avif|bmp|bz2|deb|dmg|docx?|epub|exe|flac|gif|gz|ico|iso|jpe?g|mkv|mov|mp[34]|msi|"
    r"ogg|pdf|png|pptx?|rar|rpm|svg|tar|tgz|tiff?|wav|web[mp]|whl|woff2?|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_PAGE_ABOUT_A_FILE = re.compile(r":|/(?:wiki|blob|tags?|topics?)/")


@dataclass(frozen=True)
class Scope:
    site: str
    folder: str = "/"

    @classmethod
    def around(cls, url: str) -> Self:
        """Its whole site."""
        return cls(site_of(url))

    @classmethod
    def of(cls, start: str, follows: bool) -> Self:
        """A sitemap, whose pages' links are not followed, may list any page of its site."""
        return cls(site_of(start), _folder(_path(start))) if follows else cls.around(start)

    def holds(self, url: str) -> bool:
        try:
            if urlsplit(url).scheme not in ("http", "https") or site_of(url) != self.site:
                return False
            path = _path(url)
            return f"{path}/".startswith(self.folder) and ".." not in path.split("/")
        except ValueError:
            return False


def top_of_scope(asked: str, reached: str) -> str:
    """A URL in the folder to crawl. A start URL that only leads deeper keeps its own."""
    path, end = urlsplit(asked).path or "/", urlsplit(reached).path
    is_front_page = not address_of(asked).segments
    if is_front_page:  # that of another host may be a short link
        folders = ["/"] if site_of(asked) == site_of(reached) else []
    else:
        folders = [f for f in (f"{path.rstrip('/')}/", _folder(path)) if f != "/"]
    own = next(filter(end.startswith, folders), None)
    return urljoin(reached, own) if own else reached


def is_plainly_a_file(url: str) -> bool:
    path = _path(url)
    return bool(_FILE.search(path)) and not (urlsplit(url).query or _PAGE_ABOUT_A_FILE.search(path))


def _folder(path: str) -> str:
    return path.rpartition("/")[0] + "/"


def _path(url: str) -> str:
    return unquote(urlsplit(url).path) or "/"
