"""Finds the links of a page that came as a document, whose menus only its HTML has."""

import logging
from http import HTTPStatus

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse

from ...base.errors import PageError
from ...engine.cleanhtml.plain_text import words_in
from ...engine.documents.kinds import Kind
from ...engine.markdown.reading import html_of
from ...history import readings
from ...inputs.download import ACCEPT_HTML
from ..extension import extension_of
from ..support.failures import describe
from ..support.responses import (
    DocumentResponse,
    is_html,
    is_successful,
    like_the_spiders,
    may_be_cut,
    redirected_from,
)

logger = logging.getLogger(__name__)

_SAME_PAGE = 0.6  # the share of the Markdown's words that its HTML must have


async def pages_with_links(response: TextResponse, crawler: Crawler) -> list[HtmlResponse]:
    if isinstance(response, HtmlResponse):
        return [response]
    assert isinstance(response, DocumentResponse)
    extension, own = extension_of(crawler), _as_html(response)
    if may_be_cut(response) and response.document.kind is Kind.MARKDOWN:
        extension.history.note_fault(response, "")  # so the links of earlier nights still count
    if not extension.documents.was_negotiated(response):
        return [own]
    try:
        page = await _html_of_page(response, crawler)
    except PageError as error:
        fault = f"its HTML, which has its links, could not be fetched: {error}"
        logger.warning("%s: %s", response.url, fault)
        extension.history.note_fault(response, fault)
        return [own]
    if page is None or not _is_whole_twin(page, own):
        extension.history.note_fault(response, "")
    return [own] if page is None else [page, own]


def _as_html(response: DocumentResponse) -> HtmlResponse:
    """Only the links of Markdown are known before a document is converted."""
    is_markdown = response.document.kind is Kind.MARKDOWN
    html = html_of(response.text.replace("\r", "")) if is_markdown else ""
    return response.replace(cls=HtmlResponse, body=html.encode(errors="replace"), encoding="utf-8")


async def _html_of_page(response: Response, crawler: Crawler) -> HtmlResponse | None:
    """None if the site has only Markdown there. A redirect may have been for the Markdown alone."""
    assert crawler.engine is not None and response.request is not None
    for url in (response.url, *redirected_from(response.request)[-1:]):
        request = like_the_spiders(response.request).replace(url=url)
        request.headers["Accept"] = ACCEPT_HTML
        request.meta["dont_redirect"] = True
        try:
            page = await crawler.engine.download_async(request)
        except Exception as error:  # a download may fail in many ways
            raise PageError(describe(error)) from error
        if page.status >= HTTPStatus.BAD_REQUEST:
            raise PageError(f"HTTP {page.status}")
        if is_successful(page) and is_html(page):
            return page
    return None


def _is_whole_twin(page: HtmlResponse, markdown: HtmlResponse) -> bool:
    """It is neither a wall nor cut short."""
    wanted, found = (_words_of(each) for each in (markdown, page))
    is_closed = readings.read(page.text, readings.HTML, body="").closing
    return bool(is_closed) and len(wanted & found) >= _SAME_PAGE * len(wanted)


def _words_of(page: HtmlResponse) -> set[str]:
    return set(words_in(" ".join(page.xpath("//text()").getall())))
