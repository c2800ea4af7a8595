"""Puts a page's Markdown and facts into an item of any type."""

import copy
from collections.abc import Mapping, MutableMapping
from dataclasses import fields as dataclass_fields
from dataclasses import is_dataclass
from functools import lru_cache
from typing import Any, Self

import scrapy
from itemadapter import ItemAdapter
from scrapy.http import TextResponse

from ..base import checks


class MarkdownItem(scrapy.Item):
    """Yield an empty one, and the pipeline fills it."""

    url = scrapy.Field()
    title = scrapy.Field()
    lang = scrapy.Field()
    canonical_url = scrapy.Field()
    markdown = scrapy.Field()


class PendingMarkdown(str):
    """Stands in an item until the pipeline replaces it. If the plugin is off, it reads as ""."""

    response: TextResponse

    def __reduce__(self) -> tuple[Any, ...]:
        """For JOBDIR, which cannot store the response's request."""
        response = self.response
        return _restored, (type(response), response.url, response.body, response.encoding)

    def __deepcopy__(self, _memo: object) -> Self:
        return self


def markdown_of(response: TextResponse) -> str:
    """A value for an item's `markdown` field which says that the item belongs to this page."""
    if not isinstance(response, TextResponse):
        raise checks.refusal("markdown_of's argument", "the response of an HTML page", response)
    pending = PendingMarkdown()
    pending.response = response.replace()  # without the parsed tree, which is ten times as large
    return pending


def _restored(kind: type[TextResponse], url: str, body: bytes, encoding: str) -> str:
    return markdown_of(kind(url, body=body, encoding=encoding))


def named_response(item: Any) -> TextResponse | None:
    """The response that the spider has named with `markdown_of`."""
    values = ItemAdapter(item).values()
    return next((value.response for value in values if isinstance(value, PendingMarkdown)), None)


def can_hold(item: Any, name: str) -> bool:
    declared = ItemAdapter.get_field_names_from_class(type(item))
    return declared is None or name in declared


def open_fields(item: Any, fields: Mapping[str, str]) -> dict[str, str]:
    """Of our fields and their names, those that the item can take and has no value for."""
    adapter, defaults = ItemAdapter(item), _empty_defaults(type(item))  # type: ignore[arg-type]

    def is_unset(name: str) -> bool:
        value = adapter.get(name)
        is_default = name in defaults and type(value) is type(defaults[name]) and not value
        return value is None or is_default or isinstance(value, PendingMarkdown)

    return {key: name for key, name in fields.items() if can_hold(item, name) and is_unset(name)}


@lru_cache(maxsize=256)
def _empty_defaults(kind: type) -> dict[str, object]:
    """The fields of a dataclass, an attrs class or a pydantic model that default to "" or []."""
    declared = dict(getattr(kind, "model_fields", None) or getattr(kind, "__fields__", {}))
    declared |= {field.name: field for field in getattr(kind, "__attrs_attrs__", ())}
    if is_dataclass(kind):
        declared |= {field.name: field for field in dataclass_fields(kind)}
    found: dict[str, object] = {}
    for name, field in declared.items():
        default = getattr(field, "default", None)
        factory = getattr(field, "default_factory", None) or getattr(default, "factory", None)
        default = factory() if factory in (str, list, dict) else default
        if isinstance(default, str | list | dict | tuple | int) and not default:
            found[name] = default
    return found


def filled(item: Any, values: Mapping[str, Any]) -> Any:
    """The item with these values; a copy of it, if it is frozen."""
    adapter = ItemAdapter(item)
    # A field declared as `title: str = ""` must not become None.
    values = {n: v for n, v in values.items() if v is not None or adapter.get(n) is None}
    try:
        adapter.update(values)
    except (AttributeError, TypeError, ValueError):
        if isinstance(item, MutableMapping):
            raise
        item = copy.copy(item)
        for name, value in values.items():
            object.__setattr__(item, name, value)
    return item
