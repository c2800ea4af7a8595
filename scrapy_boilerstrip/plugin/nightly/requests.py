"""Which requests concern the history, and how it sums up their responses."""

import zlib
from dataclasses import replace
from typing import NamedTuple

from scrapy import Request
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.utils.gz import gunzip, gzip_magic_number

from ...history import readings
from ...history.night import key_for
from ...history.readings import Reading
from ...history.sign_in import is_sign_in_page
from ...mirror.documents import digest
from ..pages import is_opted_out, is_page, is_spiders, media_type_of

# Keys of a request's meta.
PROBE = "boilerstrip_probe"
IMAGE = "boilerstrip_image"

LARGEST_SITEMAP = 50 * 1024 * 1024  # the protocol's own limit


class Image(NamedTuple):
    key: str
    is_saved: bool  # the mirror has it, so the answer may be a 304


def key_of(request: Request) -> str:
    return key_for(request.url, request.method)


def is_for_page(request: Request) -> bool:
    return is_spiders(request) and request.method == "GET" and not is_opted_out(request)


def is_probe(request: Request) -> bool:
    return PROBE in request.meta


def reading_of(response: Response, last: Reading | None) -> Reading:
    """Without its text, unless the body is that of the last reading."""
    body = digest(response.body)
    is_html = is_page(response, None)
    if last and last.body == body and is_html == (last.kind == readings.HTML):
        return replace(last, is_of_target=False)
    kind = readings.HTML if is_html else media_type_of(response)
    reading = readings.read(_text_of(response), kind, body)
    if "dataloss" in response.flags:
        reading = replace(reading, closing="")
    if isinstance(response, HtmlResponse) and is_sign_in_page(response.text, response.url):
        reading = replace(reading, is_sign_in=True)
    return reading


def _text_of(response: Response) -> str:
    if not gzip_magic_number(response):
        return response.text if isinstance(response, TextResponse) else _ascii(response.body)
    try:
        return _ascii(gunzip(response.body, max_size=LARGEST_SITEMAP))
    except (OSError, EOFError, ValueError, zlib.error):
        return ""


def _ascii(data: bytes) -> str:
    """Enough to find the tags."""
    return data.decode("ascii", "ignore")
