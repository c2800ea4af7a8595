"""The options that only a crawl has. Each field is the setting `BOILERSTRIP_` and its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base import checks
from ..base.errors import OptionError, UsageError
from ..base.identity import site_of
from ..base.options import MIB
from ..inputs.login import web_url
from ..sites.site import SiteOptions


@dataclass(frozen=True, kw_only=True)
class CrawlOptions(SiteOptions):
    enabled: bool = True
    workers: int = 0
    explain_pages: int = 3
    chunks: bool = False
    whole_site: bool = False
    prune: bool = False
    force_removal: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole_number("workers", self.workers, 0)
        checks.whole_number("explain_pages", self.explain_pages, 0)


@dataclass(frozen=True, kw_only=True)
class Powers:
    """What any spider can turn on."""

    polite: bool = False
    browser: bool = False
    browser_always: bool = False
    download_images: bool = False
    image_hosts: Sequence[str] = ()
    max_image_bytes: int = 10 * MIB
    skip_noindex: bool = False
    skip_not_found: bool = False
    merge_twins: bool = False
    insecure: bool = False
    documents: bool = False
    prefer_markdown: bool = False

    def __post_init__(self) -> None:
        checks.flags(self)
        checks.freeze(self, _sites, "image_hosts")
        checks.whole_number("max_image_bytes", self.max_image_bytes, 1)

    @property
    def has_browser(self) -> bool:
        return self.browser or self.browser_always


@dataclass(frozen=True, kw_only=True)
class SpiderOptions:
    """Those of `SiteSpider`."""

    include_urls: Sequence[re.Pattern[str]] = ()
    exclude_urls: Sequence[re.Pattern[str]] = ()
    max_pages: int = 0  # for no limit
    sitemaps: bool = False
    trap_guard: bool = True
    url_list: Path | None = None
    headers: Sequence[str] = ()
    cookies: Sequence[str] = ()

    def __post_init__(self) -> None:
        checks.flags(self)
        checks.freeze(self, _patterns, "include_urls", "exclude_urls")
        checks.freeze(self, _secrets, "headers", "cookies")
        checks.whole_number("max_pages", self.max_pages, 0)


def _sites(name: str, value: object) -> tuple[str, ...]:
    try:
        return tuple(site_of(web_url(host)) for host in checks.strings(name, value))
    except UsageError:
        raise checks.refusal(name, "a list of hosts", value) from None


def _patterns(name: str, value: object) -> tuple[re.Pattern[str], ...]:
    if not isinstance(value, list | tuple):
        raise checks.refusal(name, "a list of regular expressions", value)
    try:
        return tuple(map(re.compile, value))
    except (re.error, TypeError) as error:
        raise checks.refusal(name, f"a list of regular expressions ({error})", value) from None


def _secrets(name: str, value: object) -> tuple[str, ...]:
    """A refusal must not repeat the value."""
    if isinstance(value, list | tuple) and all(isinstance(line, str) for line in value):
        return tuple(value)
    raise OptionError(f"{name} must be a list of strings")
