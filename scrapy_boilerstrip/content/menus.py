"""Drops plain menus, and regions whose whole text is known, while a page is read.

They have about half of all elements, which then cost nothing. Should a menu turn out to matter,
the page is read again.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from ..deadline import check_deadline
from ..page.building import text_fingerprint
from ..page.css import SimpleSelector
from ..page.tree import HEADINGS, Node, Verdict, element_text
from ..removals import Removals
from .guards import BARE_PAGE
from .hints import hint_of_names

_KINDS = ("navigation", "footer", "overlay")
_LINKS = etree.XPath("count(descendant::a)")
_FIRST_AND_LAST = etree.XPath("descendant::a[1] | descendant::a[last()]")
_FEWEST_LINKS = 5
# Characters for each link. Prose with links in it has several times as many.
_LONGEST_ENTRY = 40


class MenuFilter:
    def __init__(self, removals: Removals | None) -> None:
        self._recurring = removals.recurring_text if removals else frozenset()
        self._selectors = _index_of(tuple(removals.css_selectors_to_remove) if removals else ())
        self._sizes: dict[Node, int] = {}
        self.has_known_menu = False

    def __call__(self, node: Node) -> Verdict | None:
        """Asked of a block before its children are read."""
        kind = hint_of_names(node)
        selector = self._selector_of(node) if self._recurring else None
        if (kind not in _KINDS and selector is None) or "footnote" in node.attrs.get("class", ""):
            return None
        check_deadline()
        element = node.element
        text = " ".join(element_text(element).split())
        if selector and text_fingerprint(text, is_link=False) in self._recurring:
            self.has_known_menu = True
            return Verdict("learned selector", f"it matches {selector}")
        links, size = int(_LINKS(element)), len(text)
        if links < _FEWEST_LINKS or size > _LONGEST_ENTRY * links or element[0].tag in HEADINGS:
            return None
        if next(element.iter("h1", "main", "article", "pre"), None) is not None:
            return None
        is_known = bool(self._recurring) and self._is_known(element)
        if not is_known and kind not in _KINDS:
            return None
        self.has_known_menu |= is_known
        if is_known and selector:
            return Verdict("learned selector", f"it matches {selector}")
        self._sizes[node] = 0 if is_known else size
        return Verdict("hint", f"it is a list of links, and its tag or name suggests: {kind}")

    def may_be_content(self, roots: Sequence[Node]) -> bool:
        kept = sum(root.size for root in roots)
        inside = (size for menu, size in self._sizes.items() if roots and roots[-1].contains(menu))
        return sum(inside) > kept or kept < min(BARE_PAGE, sum(self._sizes.values()))

    def _selector_of(self, node: Node) -> str | None:
        attrs, index = node.attrs, self._selectors
        candidates = index.of_class(attrs["class"]) if "class" in attrs else ()
        if "id" in attrs:
            candidates += index.named("#" + attrs["id"])
        for text, selector in candidates + index.named(node.tag):
            if selector.matches(node):
                return text
        return None

    def _is_known(self, element: etree._Element) -> bool:
        texts = filter(None, (element_text(link).strip() for link in _FIRST_AND_LAST(element)))
        return any(text_fingerprint(text, is_link=True) in self._recurring for text in texts)


_Candidates: TypeAlias = tuple[tuple[str, SimpleSelector], ...]


class _Index:
    """A site's selectors by the name that their matches have. Its pages share their classes."""

    def __init__(self, selectors: tuple[str, ...]) -> None:
        self._by_name: dict[str, _Candidates] = {}
        for text in selectors:
            if selector := SimpleSelector.parse(text):
                self._by_name[selector.name] = (*self.named(selector.name), (text, selector))
        self.of_class = lru_cache(maxsize=1024)(self._of_class)

    def named(self, name: str) -> _Candidates:
        return self._by_name.get(name, ())

    def _of_class(self, names: str) -> _Candidates:
        return tuple(found for name in names.split() for found in self.named(f".{name}"))


_index_of = lru_cache(maxsize=32)(_Index)
