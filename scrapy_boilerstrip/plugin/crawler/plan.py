"""What the spider is asked to do, beyond Scrapy's settings: above all, which URLs to fetch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from ...base.identity import site_of
from ...inputs.login import Login

# Endings that no page has, unless a wiki or a repository names the page after such a file.
_FILE = re.compile(
    r"\.(?:7z|avi|avif|bmp|bz2|deb|dmg|docx?|epub|exe|flac|gif|gz|ico|iso|jpe?g|mkv|mov|mp[34]|msi|"
    r"ogg|pdf|png|pptx?|rar|rpm|svg|tar|tgz|tiff?|wav|web[mp]|whl|woff2?|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_PAGE_ABOUT_A_FILE = re.compile(r":|/(?:wiki|blob|tags?|topics?)/")


@dataclass(frozen=True)
class Scope:
    include: Sequence[re.Pattern[str]]
    exclude: Sequence[re.Pattern[str]]
    site: str = ""
    folder: str = "/"

    def under(self, url: str, *, whole_site: bool = False) -> Self:
        folder = "/" if whole_site else _path(url).rpartition("/")[0] + "/"
        return replace(self, site=site_of(url), folder=folder)

    def holds(self, url: str) -> bool:
        try:
            is_web = urlsplit(url).scheme in ("http", "https")
            segments = _path(url).split("/")
            is_under = f"{_path(url)}/".startswith(self.folder) and ".." not in segments
            return is_web and site_of(url) == self.site and is_under
        except ValueError:
            return False

    def wants(self, url: str) -> bool:
        is_included = not self.include or any(pattern.search(url) for pattern in self.include)
        return is_included and not any(pattern.search(url) for pattern in self.exclude)


def is_plainly_a_file(url: str) -> bool:
    path = _path(url)
    return bool(_FILE.search(path)) and not (urlsplit(url).query or _PAGE_ABOUT_A_FILE.search(path))


def _path(url: str) -> str:
    return unquote(urlsplit(url).path) or "/"


@dataclass(frozen=True, kw_only=True)
class Plan:
    urls: tuple[str, ...]
    scope: Scope
    output: Path
    is_folder: bool
    max_pages: int | None
    reads_sitemaps: bool
    skips_noindex: bool
    login: Login
    is_insecure: bool
    always_renders: bool
    image_hosts: frozenset[str]
    max_image_bytes: int
    url_list: Path | None
