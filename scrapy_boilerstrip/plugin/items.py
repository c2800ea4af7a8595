"""Puts a page's Markdown and facts into an item of any type."""

import copy
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import asdict
from operator import attrgetter
from typing import Any

import scrapy
from itemadapter import ItemAdapter

from ..result import ConvertResult

DEFAULT_FIELDS = ("markdown", "url", "title", "lang", "canonical_url")
SOURCES: dict[str, Callable[[ConvertResult], Any]] = {
    "markdown": attrgetter("content"),
    **{name: attrgetter(name) for name in (*DEFAULT_FIELDS[1:], "text", "html", "word_count")},
    "description": lambda r: r.meta.get("description") or r.meta.get("og:description"),
    "meta": lambda result: dict(result.meta),
    "link": lambda result: dict(result.link),
    "warnings": lambda result: list(result.warnings),
    "links": lambda result: [asdict(link) for link in result.links],
    "images": lambda result: [asdict(image) for image in result.images],
}


class MarkdownItem(scrapy.Item):
    """Yield an empty one, and the pipeline fills it."""

    url = scrapy.Field()
    title = scrapy.Field()
    lang = scrapy.Field()
    canonical_url = scrapy.Field()
    markdown = scrapy.Field()


def open_fields(item: Any, fields: Mapping[str, str]) -> dict[str, str]:
    """Of our fields and their names, those that the item can take and has no value for."""
    adapter = ItemAdapter(item)
    declared = ItemAdapter.get_field_names_from_class(type(item))
    return {
        source: name
        for source, name in fields.items()
        if (declared is None or name in declared) and adapter.get(name) is None
    }


def filled(item: Any, values: Mapping[str, Any]) -> Any:
    """The item with these values; a copy of it, if it is frozen."""
    try:
        ItemAdapter(item).update(values)
    except (AttributeError, TypeError, ValueError):
        if isinstance(item, MutableMapping):
            raise
        item = copy.copy(item)
        for name, value in values.items():
            object.__setattr__(item, name, value)
    return item
