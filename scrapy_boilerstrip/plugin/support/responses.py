"""Tells what a request or a response is: a page to convert, the spider's own, a redirect."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from gzip import GzipFile
from io import BytesIO
from typing import TypeGuard

from scrapy import Request
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.http.request import NO_CALLBACK

from ...base.identity import url_key
from ...base.options import MIB
from ...engine.documents.kinds import Document, Kind, document_in

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
START_URL = "start_url"  # in the meta of a request with which `SiteSpider` starts
_LARGEST_SITEMAP = 50 * MIB  # the protocol's own limit
_START_OF_GZIP = b"\x1f\x8b\x08"
_META_OF_A_SESSION = ("playwright", "playwright_context", "proxy", "cookiejar")
# Scrapy sets these anew for each request.
_HEADERS_OF_ONE_REQUEST = ("Referer", "Cookie", "Proxy-Authorization")


class DocumentResponse(TextResponse):
    """A document that the crawl takes. Its `text` is empty, so selectors find nothing in it."""

    kind_if_unknown = Kind.PDF

    @property
    def document(self) -> Document:
        """A response that has waited in a JOBDIR has lost its headers."""
        unknown = Document(self.body, self.kind_if_unknown, "", content_type_of(self))
        return document_of(self) or unknown

    @property
    def encoding(self) -> str:
        return "utf-8"

    @property
    def text(self) -> str:
        return ""


class TextDocumentResponse(DocumentResponse):
    """Markdown or plain text, whose `text` is as Scrapy gives it."""

    kind_if_unknown = Kind.MARKDOWN
    encoding = TextResponse.encoding
    text = TextResponse.text


def document_of(response: Response) -> Document | None:
    disposition = (response.headers.get("Content-Disposition") or b"").decode(errors="replace")
    return document_in(response.body, response.url, content_type_of(response), disposition)


def is_page(response: Response, request: Request | None) -> TypeGuard[TextResponse]:
    if request is not None and is_opted_out(request):
        return False
    return isinstance(response, DocumentResponse) or is_html(response)


def is_html(response: Response) -> TypeGuard[HtmlResponse]:
    """Some download handlers make an HtmlResponse of anything, so the header counts too."""
    media_type = media_type_of(response)
    says_nothing = "/" not in media_type or media_type.endswith(("octet-stream", "unknown"))
    return isinstance(response, HtmlResponse) and ("html" in media_type or says_nothing)


def is_successful(response: Response) -> bool:
    return 200 <= response.status < 300


def is_whole(response: Response) -> bool:
    return {"download_stopped", "dataloss"}.isdisjoint(response.flags)


def has_stated_length(response: Response) -> bool:
    """Otherwise the body ended when the connection did, which may have been too soon."""
    return "partial" not in response.flags


def may_be_cut(response: Response) -> bool:
    """For a text: it ends inside a line, and nothing says that it should."""
    return not (has_stated_length(response) or response.body.endswith((b"\n", b"\r")))


def redirected_from(request: Request | None) -> tuple[str, ...]:
    """The URLs that led to it, the first one first."""
    return tuple(request.meta.get("redirect_urls", ())) if request else ()


def is_spiders(request: Request) -> bool:
    """Requests with NO_CALLBACK are Scrapy's own: robots.txt, and the media pipelines'."""
    return request.callback is not NO_CALLBACK


def like_the_spiders(request: Request) -> Request:
    """A request of our own, with this one's headers and its session."""
    meta = {name: request.meta[name] for name in _META_OF_A_SESSION if name in request.meta}
    own = Request(request.url, NO_CALLBACK, headers=request.headers, meta=meta)
    for name in _HEADERS_OF_ONE_REQUEST:
        own.headers.pop(name, None)
    return own


def comes_back(url: str, earlier: Iterable[str]) -> bool:
    """Whether a redirect returns to a URL of its chain, as one does that has set a cookie."""
    return url_key(url) in map(url_key, earlier)


def is_opted_out(request: Request) -> bool:
    return request.meta.get("boilerstrip") is False


def is_gzip_file(response: Response) -> bool:
    return response.body.startswith(_START_OF_GZIP)


def unpacked_body(response: Response) -> bytes:
    """A sitemap may be a gzip file. It is read up to any damage; one too large reads as empty."""
    if not is_gzip_file(response):
        return response.body
    body = bytearray()
    with suppress(OSError, EOFError, zlib.error), GzipFile(fileobj=BytesIO(response.body)) as file:
        while len(body) <= _LARGEST_SITEMAP and (chunk := file.read1(MIB)):
            body += chunk
    return bytes(body) if len(body) <= _LARGEST_SITEMAP else b""


def content_type_of(response: Response) -> str:
    return (response.headers.get("Content-Type") or b"").decode("latin-1")


def media_type_of(response: Response) -> str:
    return content_type_of(response).partition(";")[0].strip().lower() or "unknown"
