"""Asks the server only whether a known page has changed, and notes how each request ended.

Scrapy's HTTP cache does not serve here: it answers from the cache when the server fails, which
would hide the failure, and it writes each request's headers, logins included, to disk.
"""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.responsetypes import responsetypes

from ...history.database import Copy, Database
from ...history.visits import Visits
from ...mirror.names import url_key
from ...service.statistics import Counts

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_KEPT_HEADERS = (*_VALIDATORS, "Content-Type", "X-Robots-Tag")
_ASKED = "boilerstrip_revalidates"
# In the meta of a request that has no callback, but is for a page.
IS_PROBE = "boilerstrip_probe"


class Downloads:
    def __init__(self, database: Database, visits: Visits, counts: Counts, max_bytes: int) -> None:
        self._database, self._visits, self._counts = database, visits, counts
        self._max_bytes = max_bytes

    def before(self, request: Request) -> None:
        if request.meta.pop(_ASKED, False):  # a redirect has copied those of another URL
            for name in _VALIDATORS.values():
                request.headers.pop(name, None)
        if _is_plain(request) and not any(name in request.headers for name in _VALIDATORS.values()):
            for name, value in (self._database.get("headers", url_key(request.url)) or {}).items():
                if name in _VALIDATORS:
                    request.headers[_VALIDATORS[name]] = value.encode("latin-1")
                    request.meta[_ASKED] = True

    def after(self, request: Request, response: Response) -> Response:
        if request.callback is NO_CALLBACK:
            return response
        key, visits = url_key(request.url), self._visits
        if (
            response.status == 304
            and request.meta.get(_ASKED)
            and (copy := self._database.copy(key))
        ):
            self._counts.add("pages_not_modified")
            headers = Headers(copy.headers, encoding="latin-1")
            kind = responsetypes.from_args(headers=headers, url=response.url, body=copy.body)
            response = kind(response.url, headers=headers, body=copy.body, flags=["cached"])
        elif response.status == 200 and _is_plain(request):
            self._database.save_copy(key, self._copy_of(response))
        if response.status in (404, 410):
            visits.gone.add(key)
            self._database.save_copy(key, None)
        elif 200 <= response.status < 300:
            visits.answered.add(key)
            visits.errors.pop(key, None)
        else:
            visits.errors[key] = f"HTTP {response.status}"
        return response

    def failed(self, request: Request, error: BaseException) -> None:
        if request.callback is not NO_CALLBACK and not isinstance(error, IgnoreRequest):
            self._visits.errors[url_key(request.url)] = type(error).__name__

    def _copy_of(self, response: Response) -> Copy | None:
        found = ((name, response.headers.get(name)) for name in _KEPT_HEADERS)
        headers = {name: value.decode("latin-1") for name, value in found if value}
        is_whole = 0 < len(response.body) <= self._max_bytes and not {
            "download_stopped",
            "dataloss",
        } & {*response.flags}
        may_store = b"no-store" not in (response.headers.get("Cache-Control") or b"")
        return (
            Copy(headers, response.body)
            if is_whole and may_store and headers.keys() & _VALIDATORS
            else None
        )


def _is_plain(request: Request) -> bool:
    """A browser fetches more than the page, so the page's validators say nothing of its result."""
    is_rendered = request.meta.get("playwright") or request.meta.get("dont_cache")
    is_page = request.callback is not NO_CALLBACK or IS_PROBE in request.meta
    return request.method == "GET" and is_page and not is_rendered
