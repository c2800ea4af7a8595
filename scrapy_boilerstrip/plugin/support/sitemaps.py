"""Reads a sitemap, in XML or plain text, an RSS or Atom feed, or an `llms.txt`."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from parsel import Selector
from scrapy import Request
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from ...base.identity import page_url
from ...engine.documents.kinds import file_name_in
from ...engine.markdown.reading import html_of
from ...engine.page.urls import Resolver
from ...history.readings import feed_root, sitemap_root
from ...inputs.text import entries_in
from .responses import document_of, may_be_cut, redirected_from, unpacked_body

_URL = re.compile(r"https?://[^<>]+", re.IGNORECASE)
_BARE_URL = re.compile(r"https?://[^\s<>]*[^\s<>.,:;)]")
# An item of a list that has a link, or a line that opens with one.
_ENTRY = re.compile(
    r"^[ \t]*+(?:(?:[-*+] |\d+[.)] |\|).*(?:\]\(|://)|[#*_ ]*+(?:\[.*\]\(|<?https?://))",
    re.MULTILINE,
)
_MOST_LINKS_OF_A_NOTICE = 2
# Where an entry of a feed names its page, the best first.
_PLACES = (
    "link[not(@rel) or @rel = 'alternate'][not(@type) or contains(@type, 'html')]/@href",
    "link/text()",
    "guid[not(@isPermaLink = 'false')]/text()[contains(., '://')]",
)


class Listed(NamedTuple):
    urls: list[str]
    are_sitemaps: bool
    is_partial: bool = False  # a feed drops its older entries, and a file may be cut short
    is_llms_txt: bool = False


def sitemap_in(response: Response, request: Request | None) -> Listed | None:
    _, text = html_to_unicode(None, unpacked_body(response))
    if answers_for_llms_txt(response, request) and (listed := _llms_txt_in(text, response)):
        return listed
    if feed_root(text):
        return Listed(_entries_of_feed(text, response.url), are_sitemaps=False, is_partial=True)
    if sitemap_root(text):
        sitemap = _xml_in(text, response.url)
        if sitemap.xpath("/urlset | /sitemapindex"):
            places = sitemap.xpath("/*/url/loc[1] | /*/sitemap/loc[1]")
            urls = [place.xpath("string()").get("").strip() for place in places]
            return Listed(urls, are_sitemaps=bool(sitemap.xpath("/sitemapindex")))
    lines = entries_in(text)
    urls = [line for line in lines if _URL.fullmatch(line)]
    is_mostly_urls = 2 * len(urls) > len(lines)
    return Listed(urls, are_sitemaps=False) if is_mostly_urls else None


def is_llms_txt(url: str) -> bool:
    return file_name_in(url).lower() == "llms.txt"


def answers_for_llms_txt(response: Response, request: Request | None) -> bool:
    """A redirect may lead to a file of another name."""
    urls = (response.url, *redirected_from(request))
    return any(map(is_llms_txt, urls)) and document_of(response) is not None


def _llms_txt_in(text: str, response: Response) -> Listed | None:
    markdown = re.sub(r"\r\n?", "\n", text)
    links = _links_of_markdown(markdown, response.url)
    if not links:
        return None
    last_line = markdown.rpartition("\n")[2]
    is_cut = bool(last_line.strip()) and not _links_of_markdown(last_line, response.url)
    may_be_notice = len(links) <= _MOST_LINKS_OF_A_NOTICE and not _ENTRY.search(markdown)
    is_partial = is_cut or may_be_cut(response) or may_be_notice
    return Listed(links, are_sitemaps=False, is_partial=is_partial, is_llms_txt=True)


def _links_of_markdown(text: str, url: str) -> list[str]:
    links = Selector(text=html_of(text), type="html").xpath("//a/@href").getall()
    links = links or _BARE_URL.findall(text)
    urls = filter(None, map(Resolver(url, None).resolve, links))
    return [page_url(link) for link in urls if _URL.fullmatch(link)]


def _xml_in(text: str, url: str) -> Selector:
    document = Selector(text=text, type="xml", base_url=url)
    document.remove_namespaces()
    return document


def _entries_of_feed(text: str, url: str) -> list[str]:
    urls = []
    for entry in _xml_in(text, url).xpath("//item | //entry"):
        found = (entry.xpath(place).get("").strip() for place in _PLACES)
        if link := next(filter(None, found), None):
            with suppress(ValueError):
                urls.append(page_url(urljoin(entry.root.base or url, link)))
    return urls
