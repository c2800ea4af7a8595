"""Says why an item gets no Markdown, or perhaps not its own: a stat for each, and one warning."""

import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from itemadapter import ItemAdapter
from scrapy.http import Response

from ..mirror.names import site_of
from ..service.statistics import Counts
from .items import can_hold
from .settings import Config

logger = logging.getLogger(__name__)

_CONTENT_FIELDS = ("markdown", "text", "html", "chunks")


class ItemChecks:
    def __init__(self, config: Config, counts: Counts) -> None:
        self._fields, self._counts = config.fields, counts
        self._classes = config.item_classes or object
        self._content = [self._fields[key] for key in _CONTENT_FIELDS if key in self._fields]
        self._warned: set[tuple[str, type | None]] = set()

    def missing_field(self, item: Any) -> None:
        if self._content and not any(can_hold(item, name) for name in self._content):
            self._report(
                "items_unfilled/no_field",
                type(item),
                f"{type(item).__name__} has no field {self._content[0]!r}, so it gets no Markdown. "
                "Declare that field, name another in BOILERSTRIP_FIELDS, or leave the class out "
                "of BOILERSTRIP_ITEM_CLASSES",
            )

    def unknown_page(self, item: Any, open_fields: Mapping[str, str]) -> None:
        if isinstance(item, self._classes) and any(key in open_fields for key in _CONTENT_FIELDS):
            self._report(
                "items_unfilled/unknown_page",
                type(item),
                f"A {type(item).__name__} gets no Markdown, as its page is unknown: a middleware "
                "or an earlier pipeline has made or replaced it. Run MarkdownPipeline before that "
                "component, or set the item's field to markdown_of(response)",
            )

    def other_url(self, item: Any, response: Response, canonical_url: str | None) -> None:
        url = ItemAdapter(item).get(self._fields.get("url", "url"))
        redirects = response.request.meta.get("redirect_urls", ()) if response.request else ()
        known = (response.url, canonical_url or response.url, *redirects)
        if isinstance(url, str) and url and not any(_may_be(url, own) for own in known):
            self._report(
                "items_with_other_url",
                None,
                f"An item with the url {url} got the Markdown of {response.url}, whose callback "
                "yielded it. To give an item that of another response, set its field to "
                "scrapy_boilerstrip.markdown_of(response)",
            )

    def _report(self, key: str, kind: type | None, message: str) -> None:
        self._counts.add(key)
        if (key, kind) not in self._warned:
            self._warned.add((key, kind))
            logger.warning(message)


def _may_be(url: str, page_url: str) -> bool:
    """False only for what is plainly another page, and not for a tidier form of its URL."""
    try:
        url = urljoin(page_url, url)
        one, other = urlsplit(url), urlsplit(page_url)
    except ValueError:
        return True
    paths = {unquote(p.path).removesuffix("index.html").rstrip("/") for p in (one, other)}
    ours, theirs = set(parse_qsl(one.query)), set(parse_qsl(other.query))
    return (
        site_of(url) == site_of(page_url) and len(paths) == 1 and (ours <= theirs or theirs <= ours)
    )
