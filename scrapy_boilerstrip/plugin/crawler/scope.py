"""Says which URLs lie under a start URL."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote, urljoin, urlsplit

from ...base.addresses import address_of
from ...base.identity import site_of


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
    segments = address_of(asked).segments
    if not segments and site_of(asked) != site_of(reached):  # it may be a short link
        return reached
    # `/docs`, `/docs/` and `/docs/index.html` all stand for one folder.
    ends_in_a_name = bool(segments) and unquote(path).endswith(segments[-1])
    own = f"{path}/" if ends_in_a_name else _folder(path)
    return urljoin(reached, own) if end.startswith(own) else reached


def _folder(path: str) -> str:
    return path.rpartition("/")[0] + "/"


def _path(url: str) -> str:
    return unquote(urlsplit(url).path) or "/"
