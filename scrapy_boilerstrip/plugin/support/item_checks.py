"""Says why an item gets no Markdown, or perhaps not its own: a stat for each, and one warning."""

import logging
from collections.abc import Mapping
from typing import Any

from itemadapter import ItemAdapter
from scrapy.http import Response

from ...base.identity import may_be_same
from ...service.statistics import Counts
from ..items import can_hold
from ..settings import Config
from .responses import redirected_from

logger = logging.getLogger(__name__)

_CONTENT_FIELDS = ("markdown", "text", "html", "chunks")


class ItemChecks:
    def __init__(self, config: Config, counts: Counts) -> None:
        self._config = config
        self._counts = counts
        names = config.fields.names
        self._content = [names[key] for key in _CONTENT_FIELDS if key in names]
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
        wants_content = any(key in open_fields for key in _CONTENT_FIELDS)
        if wants_content and isinstance(item, self._config.item_classes):
            self._report(
                "items_unfilled/unknown_page",
                type(item),
                f"A {type(item).__name__} gets no Markdown, as its page is unknown: a middleware "
                "or an earlier pipeline has made or replaced it. Run MarkdownPipeline before that "
                "component, or set the item's field to markdown_of(response)",
            )

    def other_url(self, item: Any, response: Response, canonical_url: str | None) -> None:
        url = ItemAdapter(item).get(self._config.fields.name_of("url"))
        known = (response.url, canonical_url or response.url, *redirected_from(response.request))
        if isinstance(url, str) and url and not any(may_be_same(url, own) for own in known):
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
