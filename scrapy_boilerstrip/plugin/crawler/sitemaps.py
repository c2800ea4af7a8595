"""Reads a sitemap, in XML or plain text, or an RSS or Atom feed, of any `Content-Type`."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from parsel import Selector
from scrapy.http import Response
from scrapy.utils.sitemap import Sitemap
from w3lib.encoding import html_to_unicode

from ...base.identity import page_url
from ...history.readings import feed_root, sitemap_root
from ...inputs.text import entries_in
from ..support.responses import unpacked_body

_URL = re.compile(r"https?://[^<>]+", re.IGNORECASE)
# Where an entry of a feed names its page, the best first.
_PLACES = (
    "link[not(@rel) or @rel = 'alternate'][not(@type) or contains(@type, 'html')]/@href",
    "link/text()",
    "guid[not(@isPermaLink = 'false')]/text()[contains(., '://')]",
)


class Listed(NamedTuple):
    urls: list[str]
    are_sitemaps: bool
    is_feed: bool = False


def sitemap_in(response: Response) -> Listed | None:
    body = unpacked_body(response)
    _, text = html_to_unicode(None, body)
    if feed_root(text):
        return Listed(_entries_of_feed(text, response.url), are_sitemaps=False, is_feed=True)
    if sitemap_root(text):
        try:
            sitemap = Sitemap(body.lstrip())
            if sitemap.type in ("urlset", "sitemapindex"):
                urls = [entry["loc"].strip() for entry in sitemap]
                return Listed(urls, are_sitemaps=sitemap.type == "sitemapindex")
        except (ValueError, SyntaxError, AttributeError, StopIteration):
            return None
    lines = entries_in(text)
    urls = [line for line in lines if _URL.fullmatch(line)]
    is_mostly_urls = 2 * len(urls) > len(lines)
    return Listed(urls, are_sitemaps=False) if is_mostly_urls else None


def _entries_of_feed(text: str, url: str) -> list[str]:
    feed = Selector(text=text, type="xml", base_url=url)
    feed.remove_namespaces()
    urls = []
    for entry in feed.xpath("//item | //entry"):
        found = (entry.xpath(place).get("").strip() for place in _PLACES)
        if link := next(filter(None, found), None):
            with suppress(ValueError):
                urls.append(page_url(urljoin(entry.root.base or url, link)))
    return urls
