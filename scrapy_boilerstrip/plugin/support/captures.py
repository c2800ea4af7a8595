"""Notes when each response was downloaded, since its item may come much later."""

from time import time

from scrapy import Request
from scrapy.http import Response

from ...base.capture import NO_CAPTURE, Capture, captured_at

_META_KEY = "_boilerstrip_fetched"


def note_download(request: Request, response: Response) -> None:
    """An answer from Scrapy's cache has the time at which that got it, where Scrapy tells."""
    is_cached = "cached" in response.flags
    request.meta[_META_KEY] = request.meta.get("cache_timestamp") if is_cached else time()


def capture_of(response: Response) -> Capture:
    timestamp = response.request and response.request.meta.get(_META_KEY)
    return captured_at(timestamp) if timestamp else NO_CAPTURE
