"""Reads a sitemap, in XML or plain text, whatever its `Content-Type` says."""

import re
from typing import NamedTuple

from scrapy.http import Response
from scrapy.utils.sitemap import Sitemap
from w3lib.encoding import html_to_unicode

from ...history.readings import sitemap_root
from ...inputs.text import entries_in
from ..support.responses import unpacked_body

_URL = re.compile(r"https?://[^<>]+", re.IGNORECASE)


class Listed(NamedTuple):
    urls: list[str]
    are_sitemaps: bool


def sitemap_in(response: Response) -> Listed | None:
    body = unpacked_body(response)
    _, text = html_to_unicode(None, body)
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
