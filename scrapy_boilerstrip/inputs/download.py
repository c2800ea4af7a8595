"""Downloads one page without Scrapy, which takes longer to load than that does."""

import ssl
from http.client import HTTPException
from importlib.metadata import version
from urllib.request import BaseHandler, HTTPCookieProcessor, HTTPSHandler, Request, build_opener

from w3lib.url import safe_url_string

from ..base.errors import PageError
from .login import UNTRUSTED, Login
from .text import page_of

USER_AGENT = f"boilerstrip/{version('scrapy-boilerstrip')}"
_SECONDS = 60


class _LoginHandler(BaseHandler):
    """It sees each hop of a redirect, and adds the login to those that may have it."""

    handler_order = HTTPCookieProcessor.handler_order + 1

    def __init__(self, login: Login) -> None:
        self._login = login

    def http_request(self, request: Request) -> Request:
        added = self._login.headers_for(request.full_url, request.get_header("Cookie", ""))
        for name, value in added.items():
            request.add_unredirected_header(name, value)
        return request

    https_request = http_request


def download(
    url: str, login: Login, max_bytes: int, *, is_insecure: bool
) -> tuple[str | bytes, str]:
    """The page, and its URL after any redirects."""
    tls = ssl.create_default_context()
    if is_insecure:
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    opener = build_opener(HTTPSHandler(context=tls), HTTPCookieProcessor(), _LoginHandler(login))
    try:
        request = Request(safe_url_string(url), headers={"User-Agent": USER_AGENT})
        with opener.open(request, timeout=_SECONDS) as response:
            body = response.read(max_bytes + 1)
            return page_of(body, response.headers.get("Content-Type")), response.url
    except (OSError, ValueError, HTTPException) as error:
        is_untrusted = isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError)
        cause = UNTRUSTED if is_untrusted else error
        raise PageError(f"cannot download {url}: {cause}") from None
