"""Which requests concern the history, and how it sums up their responses."""

from dataclasses import replace
from typing import NamedTuple

from scrapy import Request
from scrapy.http import HtmlResponse, Response, TextResponse

from ...base.identity import digest
from ...history import readings
from ...history.night import key_for
from ...history.readings import Reading
from ...history.walls import is_sign_in_page
from ..support.responses import (
    DocumentResponse,
    has_stated_length,
    is_gzip_file,
    is_html,
    is_opted_out,
    is_page,
    is_spiders,
    media_type_of,
    unpacked_body,
)

# Keys of a request's meta.
PROBE = "boilerstrip_probe"
IMAGE = "boilerstrip_image"
EXPECTS_PAGE = "boilerstrip_expects_page"  # any other answer is of no use to the spider
REFUSAL = "boilerstrip_refusal"  # why the download of a document was stopped


class Image(NamedTuple):
    key: str
    sites: list[str]  # those that it may be taken from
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
    if isinstance(response, DocumentResponse):
        kind = str(response.document.kind)
    else:
        kind = readings.HTML if is_html(response) else media_type_of(response)
    is_same_kind = last and (last.kind == kind or not (last.is_page or is_page(response, None)))
    if last and last.body == body and is_same_kind:
        return replace(last, is_of_target=False)
    if isinstance(response, DocumentResponse):
        is_stated = has_stated_length(response)
        return readings.read_text(response.text, kind, body, has_stated_length=is_stated)
    reading = readings.read(_text_of(response), kind, body)
    if "dataloss" in response.flags:
        reading = replace(reading, closing="")
    if isinstance(response, HtmlResponse) and is_sign_in_page(response.text, response.url):
        reading = replace(reading, is_sign_in=True)
    return reading


def _text_of(response: Response) -> str:
    if isinstance(response, TextResponse) and not is_gzip_file(response):
        return response.text
    return unpacked_body(response).decode("ascii", "ignore")  # enough to find the tags
