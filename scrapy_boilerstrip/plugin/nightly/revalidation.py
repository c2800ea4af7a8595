"""Asks the server only whether a known page has changed, as RFC 9111 describes.

Scrapy's HTTP cache does not serve here: it answers from the cache when the server fails, which
would hide the failure, and it writes each request's headers, logins included, to disk.
"""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from ...base.identity import url_key
from ...history.memory import Memory
from ...service.statistics import Counts
from ..support.responses import TextDocumentResponse, is_page, is_whole, may_be_cut
from .requests import IMAGE, is_for_page, is_probe

COPY_KINDS = ("response", "body")
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
# The body is stored decoded, so what describes its transfer is neither stored nor updated.
_OF_TRANSFER = (
    "Connection",
    "Content-Encoding",
    "Content-Length",
    "Keep-Alive",
    "Transfer-Encoding",
)
_SECRETS = ("Set-Cookie", "Authentication-Info", "Proxy-Authentication-Info")


class _Sent(NamedTuple):
    headers: Headers  # as the server got them, but for our validators
    stored: dict[str, Any] | None  # the response that the request was made conditional on


class Revalidation:
    def __init__(self, crawler: Crawler, memory: Memory, counts: Counts, max_bytes: int) -> None:
        self._memory, self._database = memory, memory.database
        self._counts, self._largest = counts, max_bytes
        self._sent: WeakKeyDictionary[Request, _Sent] = WeakKeyDictionary()
        # Between these signals no middleware runs. So `Vary` is checked against the headers that
        # are really sent, and no redirect, retry or callback inherits the validators.
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            crawler.signals.connect(self._add_validators, signals.request_reached_downloader)
            crawler.signals.connect(self._take_validators_back, signals.request_left_downloader)

    def restored(self, request: Request, response: Response) -> Request | Response:
        """The whole response for a 304, or the request again if the stored one is of no use."""
        sent = self._sent.get(request)
        if not (sent and sent.stored and response.status == 304) or IMAGE in request.meta:
            return response
        del self._sent[request]
        return self._from_store(request, response, sent) or request.replace(dont_filter=True)

    def keep(self, request: Request, response: Response) -> None:
        """Keeps what the next night needs to ask whether it has changed."""
        sent = self._sent.pop(request, None)
        if sent and IMAGE in request.meta:
            self._keep_validators_of_image(request, response, sent)
        elif sent and response.status == 200 and not is_probe(request):
            self._stage_copy(request, response, sent)

    def _add_validators(self, request: Request) -> None:
        is_rendered = request.meta.get("playwright")  # its scripts fetch more than the page
        is_conditional = any(name in request.headers for name in _VALIDATORS.values())
        if is_rendered or is_conditional or request.meta.get("dont_cache"):
            return
        if image := request.meta.get(IMAGE):
            stored = self._database.get("image", image.key) if image.is_saved else None
            stored = stored if stored and stored["url"] == request.url else None
        elif is_for_page(request) or is_probe(request):
            stored = self._database.get("response", url_key(request.url))
        else:
            return
        if stored and stored["variant"] != _variant(_headers_of(stored), request.headers):
            stored = None
        self._sent[request] = _Sent(request.headers.copy(), stored)
        for name, asking in _VALIDATORS.items():
            if stored and (value := _headers_of(stored).get(name)):
                request.headers[asking] = value

    def _take_validators_back(self, request: Request) -> None:
        if request in self._sent:
            for name in _VALIDATORS.values():
                request.headers.pop(name, None)

    def _from_store(self, request: Request, response: Response, sent: _Sent) -> Response | None:
        assert sent.stored is not None
        key, headers = url_key(request.url), _headers_of(sent.stored)
        # Many servers give every answer a default type, even one without a body.
        headers.update(_without(response.headers, (*_OF_TRANSFER, "Content-Type")))
        body = self._database.get_bytes("body", key)
        if body is None or _variant(headers, sent.headers) != sent.stored["variant"]:
            self._database.put("response", key, None)
            return None
        self._database.put("response", key, _stored_form(headers, sent.headers))
        self._counts.add("pages_not_modified")
        kind = responsetypes.from_args(headers=headers, url=response.url, body=body)
        return kind(response.url, headers=headers, body=body, flags=["cached"])

    def _stage_copy(self, request: Request, response: Response, sent: _Sent) -> None:
        """It becomes the stored response only if the page is converted, and found sound."""
        key = url_key(request.url)
        is_in_doubt = isinstance(response, TextDocumentResponse) and may_be_cut(response)
        is_sound = is_whole(response) and is_page(response, request) and not is_in_doubt
        is_of_use = is_sound and len(response.body) <= self._largest
        stored = _stored_form(response.headers, sent.headers) if is_of_use else None
        self._memory.save(key, dict.fromkeys(COPY_KINDS), is_staged=False)
        copy = {"response": stored, "body": response.body if stored else None}
        self._memory.save(key, copy, is_staged=True)

    def _keep_validators_of_image(self, request: Request, response: Response, sent: _Sent) -> None:
        if response.status == 200:
            stored = _stored_form(response.headers, sent.headers)
            if stored and not is_page(response, None):
                stored["url"] = request.url
                self._database.put("image", request.meta[IMAGE].key, stored)


def _stored_form(headers: Headers, sent: Headers) -> dict[str, Any] | None:
    """None for a response that must not be stored, or cannot be revalidated."""
    directives = {*_tokens(headers, "Cache-Control"), *_tokens(sent, "Cache-Control")}
    has_validator = any(headers.get(name) for name in _VALIDATORS)
    if not has_validator or "no-store" in directives or "*" in _tokens(headers, "Vary"):
        return None
    is_basic = (sent.get("Authorization") or b"").lower().startswith(b"basic")
    if is_basic and "authorization" in _tokens(headers, "Vary"):
        return None  # its checksum would confirm a guess of the password
    kept = _without(headers, (*_OF_TRANSFER, *_SECRETS))
    texts = {_text(name): list(map(_text, values)) for name, values in kept.items()}
    return {"headers": texts, "variant": _variant(headers, sent)}


def _variant(headers: Headers, sent: Headers) -> str:
    """A checksum of the request's headers that `Vary` names, since they may be a login."""
    names = sorted(set(_tokens(headers, "Vary")) - {"accept-encoding"})
    values = [(name, sent.getlist(name)) for name in names if name in sent]
    return f"{crc32(repr(values).encode()):08x}" if values else ""


def _headers_of(stored: dict[str, Any]) -> Headers:
    return Headers(stored["headers"], encoding="latin-1")


def _without(headers: Headers, names: tuple[str, ...]) -> Headers:
    rest = headers.copy()
    for name in names:
        rest.pop(name, None)
    return rest


def _tokens(headers: Headers, name: str) -> list[str]:
    joined = _text(b",".join(headers.getlist(name))).lower()
    return [token.strip() for token in joined.split(",") if token.strip()]


def _text(value: bytes) -> str:
    return value.decode("latin-1")
