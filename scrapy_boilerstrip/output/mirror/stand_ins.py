"""Finds the page for a link that was not crawled, but differs from one only in its tracking."""

from collections import defaultdict
from collections.abc import Mapping

from ...base.addresses import Address, address_of
from ...base.identity import site_of


class StandIns:
    def __init__(self, pages: Mapping[str, str]) -> None:
        """`pages` gives, for the key of each URL that was crawled, that of its page."""
        self._by_address: dict[Address, set[str]] = defaultdict(set)
        self._by_outline: dict[Address, list[str]] = defaultdict(list)
        self._sites = set(map(site_of, pages))
        for key, page in pages.items():
            address = address_of(key)
            self._by_address[address.untracked()].add(page)
            self._by_outline[address.outline()].append(page)

    def key_for(self, url: str) -> str:
        """Empty if there is no such page, or more than one."""
        if site_of(url) not in self._sites or (address := address_of(url)) == address.outline():
            return ""
        pages = self._by_address.get(address.untracked(), set())
        # A token may be the page's id. It is not if several tokens gave one page.
        alike = self._by_outline.get(address.outline(), [])
        if not pages and len(alike) > 1 and all(page == alike[0] for page in alike):
            return alike[0]
        return next(iter(pages)) if len(pages) == 1 else ""
