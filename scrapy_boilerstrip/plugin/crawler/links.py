"""Finds where a page leads: its links and frames, and the pages before and after it."""

import re
from contextlib import suppress

from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from w3lib.url import safe_url_string

from ...base.identity import page_url, url_key
from ...inputs.logouts import is_labelled_logout

_NEIGHBOURS = {"next", "prev", "previous"}
_IN_REFRESH = re.compile(r"""url\s*=\s*["']?([^"']+)""", re.IGNORECASE)
_REFRESH_TAG = "//meta[re:test(@http-equiv, '^refresh$', 'i')][not(ancestor::noscript)]/@content"
_IN_HEADER = re.compile(r"""<([^>]*)>[^<]*?\brel\s*=\s*"?([^";,]*)""", re.IGNORECASE)


def links_and_logouts(response: HtmlResponse) -> list[list[str]]:
    """The URLs that its body leads to, and the keys of those that are labelled as a logout."""
    links = _extractor().extract_links(response)
    tags = (tag.attrib for tag in response.xpath("//link[@rel][@href]"))
    urls = [link.url for link in links]
    urls += _neighbours(response, [(tag["href"], tag["rel"]) for tag in tags])
    urls += _refresh_targets(response, response.xpath(_REFRESH_TAG).get(""))
    logouts = [url_key(link.url) for link in links if is_labelled_logout(link.url, link.text)]
    return [list(dict.fromkeys(as_page_url(url, response) for url in urls)), logouts]


def links_in_headers(response: HtmlResponse) -> list[str]:
    header = b",".join(response.headers.getlist("Link")).decode("latin-1")
    refresh = (response.headers.get("Refresh") or b"").decode("latin-1")
    return _neighbours(response, _IN_HEADER.findall(header)) + _refresh_targets(response, refresh)


def _refresh_targets(response: HtmlResponse, refresh: str) -> list[str]:
    return _neighbours(response, [(target, "next") for target in _IN_REFRESH.findall(refresh)])


def as_page_url(url: str, response: HtmlResponse) -> str:
    if "playwright" in response.flags:  # only a browser can show an app's routes
        return re.sub(r"#(?:/|!/?)$", "", page_url(url))
    return url.partition("#")[0]


def _extractor() -> LinkExtractor:
    """For one page. It skips further links to a page's sections, of which docs have thousands."""
    pages: set[str] = set()

    def unless_repeated(url: str) -> str | None:
        page = page_url(url)
        is_repeat = page != url and page in pages
        pages.add(page)
        return None if is_repeat else url

    tags, attributes = ("a", "area", "frame", "iframe"), ("href", "src", "data-src")
    return LinkExtractor(
        tags=tags, attrs=attributes, deny_extensions=(), process_value=unless_repeated
    )


def _neighbours(response: HtmlResponse, targets_and_relations: list[tuple[str, str]]) -> list[str]:
    urls = []
    for target, relations in targets_and_relations:
        if not _NEIGHBOURS.isdisjoint(relations.lower().split()):
            with suppress(ValueError):
                urls.append(safe_url_string(response.urljoin(target.strip()), response.encoding))
    return urls
