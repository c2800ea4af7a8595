"""What the user asked `boilerstrip crawl` to do, beyond Scrapy's settings."""

from dataclasses import dataclass
from pathlib import Path

from ..login import Login
from .scope import Scope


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
