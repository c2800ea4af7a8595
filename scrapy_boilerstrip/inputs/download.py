"""Downloads single pages without Scrapy, which takes longer to load than that does."""

import ssl
import zlib
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection, IncompleteRead
from importlib.metadata import version
from time import monotonic
from typing import IO, Any, NamedTuple
from urllib import request as urllib
from urllib.error import HTTPError, URLError

from w3lib.url import safe_url_string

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
_MOST_REFRESHES = 5
_BLOCK = 256 * 1024
_GZIP_OR_ZLIB = 47  # as zlib's `wbits`


class Downloaded(NamedTuple):
    page: str | bytes | Document
    url: str  # after any redirects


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
    inf_msg = "it redirects in a circle, or too often: "

    def redirect_request(self, req: urllib.Request, fp: IO[bytes], *more: Any) -> Any:
        fp.close()  # or urllib would read the body to its end, which may never come
        return super().redirect_request(req, fp, *more)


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
                page, place = self._answer(place, accept, deadline)
                target = None if isinstance(page, Document) else refresh_target(page, place)
                if target is None:
                    return Downloaded(page, place)
                place = target
        except (OSError, ValueError, HTTPException, zlib.error) as error:
            raise PageError(f"cannot download it: {_cause_of(error)}") from error
        raise PageError("cannot download it: it refreshes in a circle, or too often")

    def _answer(self, url: str, accept: str, deadline: float) -> Downloaded:
        headers = {"User-Agent": USER_AGENT, "Accept": accept, "Accept-Encoding": "gzip"}
        request = urllib.Request(safe_url_string(url), headers=headers)
        with self._opener.open(request, timeout=DOWNLOAD_SECONDS) as response:
            url, kind = page_url(response.url), response.headers.get("Content-Type")
            if not ("html" in (kind or "").lower() or may_be_document(kind)):
                raise PageError(f"it is {kind}, which is neither a page nor a document")
            body = self._body_of(response, deadline)
        return Downloaded(document_in(body, url, kind) or page_of(body, kind), url)

    def _body_of(self, response: HTTPResponse, deadline: float) -> bytes:
        too_large = PageTooLargeError(f"it is larger than max_bytes ({self._max_bytes})")
        if (response.length or 0) > self._max_bytes:
            raise too_large
        coding = response.headers.get("Content-Encoding", "").lower()
        unpacker = zlib.decompressobj(_GZIP_OR_ZLIB) if coding in ("gzip", "deflate") else None
        body = bytearray()
        while data := response.read1(_BLOCK):
            body += unpacker.decompress(data, self._max_bytes + 1) if unpacker else data
            if len(body) > self._max_bytes:
                raise too_large
            if monotonic() > deadline:
                raise TimeoutError
        if response.length or (unpacker and body and not unpacker.eof):
            raise IncompleteRead(b"")
        return bytes(body)


def _cause_of(error: Exception) -> str:
    if isinstance(error, HTTPError):
        error.close()
        return f"HTTP {error.code} {error.reason}".strip()
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, ssl.SSLError):
        return UNTRUSTED if isinstance(cause, ssl.SSLCertVerificationError) else NO_TLS
    if isinstance(cause, TimeoutError):
        return f"it took longer than {DOWNLOAD_SECONDS} s"
    if isinstance(cause, IncompleteRead):
        return "the answer was cut short"
    if isinstance(cause, PrivateAddressError):
        return f"{cause}, so it is refused without --allow-private"
    return getattr(cause, "strerror", None) or str(cause)
