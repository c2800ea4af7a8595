"""Downloads single pages without Scrapy, which takes longer to load than that does."""

import ssl
import zlib
from gzip import GzipFile
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from importlib.metadata import version
from io import BytesIO
from time import monotonic, time
from typing import IO, Any, NamedTuple
from urllib import request as urllib
from urllib.error import HTTPError, URLError

from w3lib.url import safe_url_string

from ..base.capture import Capture, captured_at
from ..base.errors import PageError, PageTooLargeError
from ..base.identity import page_url, refresh_target
from ..engine.documents.kinds import Document, document_in, may_be_document
from .login import NO_TLS, UNTRUSTED, Login, without_login
from .private_addresses import AddressCheck, PrivateAddressError, checked_connections
from .text import page_of

USER_AGENT = f"boilerstrip/{version('scrapy-boilerstrip')}"
DOWNLOAD_SECONDS = 60
ACCEPT_HTML = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
ACCEPT_MARKDOWN = "text/markdown, text/html;q=0.9, */*;q=0.8"
NO_MARKDOWN_STATUSES = (404, 406, 410, 415)  # a site may answer so, and still have the HTML
_CIRCLE = "it redirects in a circle, or too often"
_MOST_REFRESHES = 5
_BLOCK = 256 * 1024
_UNASKED_CODINGS = ("br", "deflate", "zstd")


class Downloaded(NamedTuple):
    page: str | bytes | Document
    url: str  # after any redirects
    capture: Capture


class _LoginHandler(urllib.BaseHandler):
    """It sees each hop of a redirect, and adds the login to those that may have it."""

    handler_order = urllib.HTTPCookieProcessor.handler_order + 1

    def __init__(self, login: Login) -> None:
        self._login = login

    def http_request(self, request: urllib.Request) -> urllib.Request:
        added = self._login.headers_for(request.full_url, request.get_header("Cookie", ""))
        for name, value in added.items():
            request.add_unredirected_header(name, value)
        return request

    https_request = http_request


class _RedirectHandler(urllib.HTTPRedirectHandler):
    max_redirections = 20  # as in Scrapy
    inf_msg = _CIRCLE

    def redirect_request(
        self, req: urllib.Request, fp: IO[bytes], code: int, msg: str, headers: Any, newurl: str
    ) -> urllib.Request | None:
        fp.close()  # or urllib would read the body to its end, which may never come
        return super().redirect_request(req, fp, code, msg, headers, without_login(newurl))


class _WebHandler(urllib.AbstractHTTPHandler):
    """The only one that opens anything, so no redirect leads to a file or to FTP."""

    def __init__(self, *, is_insecure: bool, may_connect: AddressCheck | None) -> None:
        super().__init__()
        self._is_insecure = is_insecure
        self._plain, self._secure = HTTPConnection, HTTPSConnection
        if may_connect is not None:
            self._plain, self._secure = checked_connections(may_connect)

    def http_open(self, request: urllib.Request) -> HTTPResponse:
        return self.do_open(self._plain, request)

    def https_open(self, request: urllib.Request) -> HTTPResponse:
        tls = ssl.create_default_context()
        if self._is_insecure:
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        return self.do_open(self._secure, request, context=tls)

    def unknown_open(self, request: urllib.Request) -> None:
        raise URLError(f"it leads to a {request.type}: URL, and only http and https are fetched")

    http_request = https_request = urllib.AbstractHTTPHandler.do_request_


class Downloader:
    """It keeps the cookies that sites set."""

    def __init__(
        self,
        login: Login,
        max_bytes: int,
        *,
        is_insecure: bool = False,
        may_connect: AddressCheck | None = None,
    ) -> None:
        """`may_connect` is asked about each address. A proxy would hide that, so none is used."""
        self.login = login
        self._max_bytes = max_bytes
        self._opener = urllib.OpenerDirector()
        for handler in (
            urllib.ProxyHandler(None if may_connect is None else {}),
            _WebHandler(is_insecure=is_insecure, may_connect=may_connect),
            _RedirectHandler(),
            _LoginHandler(login),
            urllib.HTTPCookieProcessor(),
            urllib.HTTPErrorProcessor(),
            urllib.HTTPDefaultErrorHandler(),
        ):
            self._opener.add_handler(handler)

    def download(self, url: str, accept: str = ACCEPT_HTML) -> Downloaded:
        """As in a crawl, a page that refreshes to another at once counts as a redirect."""
        place, deadline = without_login(url), monotonic() + DOWNLOAD_SECONDS
        try:
            for _ in range(_MOST_REFRESHES):
                page, place, capture = self._answer_or_html(place, accept, deadline)
                target = None if isinstance(page, Document) else refresh_target(page, place)
                if target is None:
                    return Downloaded(page, place, capture)
                place = target
        except (OSError, EOFError, ValueError, HTTPException, zlib.error) as error:
            raise PageError(f"cannot download it: {_cause_of(error)}") from error
        raise PageError(f"cannot download it: {_CIRCLE}")

    def _answer_or_html(self, url: str, accept: str, deadline: float) -> Downloaded:
        try:
            return self._answer(url, accept, deadline)
        except HTTPError as error:
            if accept != ACCEPT_MARKDOWN or error.code not in NO_MARKDOWN_STATUSES:
                raise
            error.close()
        return self._answer(url, ACCEPT_HTML, deadline)

    def _answer(self, url: str, accept: str, deadline: float) -> Downloaded:
        headers = {"User-Agent": USER_AGENT, "Accept": accept, "Accept-Encoding": "gzip"}
        request = urllib.Request(safe_url_string(url), headers=headers)
        with self._opener.open(request, timeout=DOWNLOAD_SECONDS) as response:
            url, kind = page_url(response.url), response.headers.get("Content-Type")
            if not ("html" in (kind or "").lower() or may_be_document(kind)):
                raise PageError(f"it is {kind}, which is neither a page nor a document")
            body = self._body_of(response, deadline)
        document = document_in(body, url, kind, response.headers.get("Content-Disposition"))
        return Downloaded(document or page_of(body, kind), url, captured_at(time()))

    def _body_of(self, response: HTTPResponse, deadline: float) -> bytes:
        too_large = PageTooLargeError(f"it is larger than max_bytes ({self._max_bytes})")
        if (response.length or 0) > self._max_bytes:
            raise too_large
        body = bytearray()
        while len(body) <= self._max_bytes and (data := response.read1(_BLOCK)):
            body += data
            if monotonic() > deadline:
                raise TimeoutError
        if len(body) > self._max_bytes:
            raise too_large
        if response.length:  # what is left of its Content-Length
            raise IncompleteRead(b"")
        whole = self._unpacked(bytes(body), response.headers.get("Content-Encoding", "").lower())
        if len(whole) > self._max_bytes:
            raise too_large
        return whole

    def _unpacked(self, body: bytes, coding: str) -> bytes:
        if coding in _UNASKED_CODINGS:
            raise PageError(f"it is packed with {coding}, though only gzip was asked for")
        if "gzip" not in coding:
            return body
        with GzipFile(fileobj=BytesIO(body)) as file:
            return file.read(self._max_bytes + 1)


def _cause_of(error: Exception) -> str:
    if isinstance(error, HTTPError):
        error.close()
        return _CIRCLE if _CIRCLE in error.reason else f"HTTP {error.code} {error.reason}".strip()
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, ssl.SSLError):
        return UNTRUSTED if isinstance(cause, ssl.SSLCertVerificationError) else NO_TLS
    if isinstance(cause, TimeoutError):
        return f"it took longer than {DOWNLOAD_SECONDS} s"
    if isinstance(cause, IncompleteRead | EOFError):
        return "the answer was cut short"
    if isinstance(cause, PrivateAddressError):
        return f"{cause}, so it is refused without --allow-private"
    return getattr(cause, "strerror", None) or str(cause)
