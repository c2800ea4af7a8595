"""Reads a sitemap, in XML or plain text, whatever its `Content-Type` says."""

import re
from typing import NamedTuple

from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap
from w3lib.encoding import html_to_unicode

from ...plugin.nightly.requests import LARGEST_SITEMAP

_URL = re.compile(r"https?://[^<>]+", re.IGNORECASE)
_XML_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]")


class Listed(NamedTuple):
    urls: list[str]
    are_sitemaps: bool


def sitemap_in(response: Response) -> Listed | None:
    try:
        is_packed = gzip_magic_number(response)
        body = gunzip(response.body, max_size=LARGEST_SITEMAP) if is_packed else response.body
        text = html_to_unicode(None, body)[1]
        if _XML_ROOT.search(text[:2000]):
            sitemap = Sitemap(body.lstrip())
            if sitemap.type in ("urlset", "sitemapindex"):
                return Listed([e["loc"].strip() for e in sitemap], sitemap.type == "sitemapindex")
    except (OSError, EOFError, ValueError, SyntaxError, AttributeError, StopIteration):
        return None
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    urls = [line for line in lines if _URL.fullmatch(line)]
    return Listed(urls, are_sitemaps=False) if 2 * len(urls) > len(lines) else None
