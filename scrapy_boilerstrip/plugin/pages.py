"""Tells which responses are pages to convert."""

from typing import TypeGuard

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.http.request import NO_CALLBACK


def is_page(response: Response, request: Request | None) -> TypeGuard[HtmlResponse]:
    """Some download handlers make an HtmlResponse of anything, so the header counts too."""
    if request is not None and is_opted_out(request):
        return False
    media_type = media_type_of(response)
    says_nothing = "/" not in media_type or media_type.endswith(("octet-stream", "unknown"))
    return isinstance(response, HtmlResponse) and ("html" in media_type or says_nothing)


def is_spiders(request: Request) -> bool:
    """Requests with NO_CALLBACK are Scrapy's own: robots.txt, and the media pipelines'."""
    return request.callback is not NO_CALLBACK


def is_opted_out(request: Request) -> bool:
    return request.meta.get("boilerstrip") is False


def media_type_of(response: Response) -> str:
    header = (response.headers.get("Content-Type") or b"").decode("latin-1")
    return header.partition(";")[0].strip().lower() or "unknown"
