"""Downloads one page without Scrapy, which takes longer to load than that does."""

import ssl
from http.client import HTTPException
from urllib.request import BaseHandler, HTTPCookieProcessor, HTTPSHandler, Request, build_opener

import click
from w3lib.encoding import html_to_unicode, http_content_type_encoding
from w3lib.url import safe_url_string

from .inputs import USER_AGENT
from .login import UNTRUSTED, Login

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
            body, kind = response.read(max_bytes + 1), response.headers.get("Content-Type")
            page = html_to_unicode(kind, body)[1] if http_content_type_encoding(kind) else body
            return page, response.url
    except (OSError, ValueError, HTTPException) as error:
        is_untrusted = isinstance(getattr(error, "reason", None), ssl.SSLCertVerificationError)
        raise click.ClickException(
            f"cannot download {url}: {UNTRUSTED if is_untrusted else error}"
        ) from None
