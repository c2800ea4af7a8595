"""What a page says of itself for machines, in JSON-LD and in `<meta>` elements."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ..page.json_ld import entities, parse_json_ld, types_of
from .clues import Clues
from .titles import tidied

# Names of `<meta>` elements that only an article has.
ARTICLE_DATE_TAGS = (
    "article:published_time og:article:published_time og:published_time article:published "
    "article:published_date article.published citation_publication_date citation_date "
    "citation_online_date dc.date.issued dcterms.issued"
).split()
_ARTICLE_TYPES = ("Article", "Posting", "Question", "Recipe", "Report", "HowTo", "Episode")
_ADDRESS = re.compile(r"(?:https?:)?//|www\.|[#/]|mailto:|urn:", re.IGNORECASE)
_NAME_PARTS = ("givenName", "additionalName", "familyName")
_MOST_NAMES = 50


class Structured:
    def __init__(
        self, json_ld: list[dict[str, Any]], meta: Mapping[str, str], clues: Clues
    ) -> None:
        self.meta, self._json_ld, self._clues = meta, json_ld, clues
        self._entities = list(entities(json_ld))
        self.article = next(self.of_type(*_ARTICLE_TYPES), {})

    def of_type(self, *endings: str) -> Iterator[dict[str, Any]]:
        return (e for e in self._entities if any(kind.endswith(endings) for kind in types_of(e)))

    @cached_property
    def is_article(self) -> bool:
        is_stated = bool(self.article or self._clues.microdata.get("datePublished"))
        return is_stated or any(name in self.meta for name in ARTICLE_DATE_TAGS)

    @cached_property
    def is_list(self) -> bool:
        """The dates on a shop's or an index page are those of its entries or its reviews."""
        kinds = {kind for entity in self._entities for kind in types_of(entity)}
        is_shop = "product" in self.meta.get("og:type", "") or "Product" in kinds
        return (is_shop or "CollectionPage" in kinds) and not self.is_article

    def salvaged(self, key: str) -> str | None:
        """A text from JSON-LD that is broken, as by a quotation mark that was not escaped."""
        broken = (script for script in self._clues.json_ld if not parse_json_ld([script]))
        values = (re.search(rf'"{key}"\s*:\s*"([^"]+)"', script) for script in broken)
        return None if self.article else next((value[1] for value in values if value), None)

    def names(self, value: Any) -> list[str]:
        """From a name, an object with one, a reference to such an object, or a list of those."""
        entries = value[:_MOST_NAMES] if isinstance(value, list) else [value]
        return list(dict.fromkeys(filter(None, map(self._name, entries))))

    def organisations(self, value: Any) -> list[str]:
        """As `names`, but without people, who may well publish what they write."""
        author = self.article.get("author")
        people = [*self.of_type("Person")]
        people += (e for e in (value, author) if isinstance(e, dict) and "Person" in types_of(e))
        return [name for name in self.names(value) if name not in self.names(people)]

    def _name(self, entry: Any) -> str | None:
        if isinstance(entry, dict):
            key = entry.get("@id") or entry.get("url")
            known = self._named_by_id.get(key) if isinstance(key, str) else None
            return _name_of(entry) or known
        if not isinstance(entry, str):
            return None
        return self._named_by_id.get(entry) or (None if is_address(entry) else tidied(entry))

    @cached_property
    def _named_by_id(self) -> dict[str, str]:
        """An object may be defined anywhere, also inside another."""
        found: dict[str, str] = {}
        queue: list[Any] = list(self._json_ld)
        for value in queue:
            if isinstance(value, list):
                queue += value
            elif isinstance(value, dict):
                queue += value.values()
                if isinstance(key := value.get("@id"), str) and (name := _name_of(value)):
                    found.setdefault(key, name)
        return found


def is_address(text: str) -> bool:
    return _ADDRESS.match(text.strip()) is not None


def _name_of(entity: dict[str, Any]) -> str | None:
    whole = _text(entity.get("name"))
    return tidied(whole or " ".join(_text(entity.get(part)) for part in _NAME_PARTS)) or None


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value[:_MOST_NAMES])))
    if isinstance(value, dict):
        return _text(value.get("@value"))
    return value.strip() if isinstance(value, str) else ""
