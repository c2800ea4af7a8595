"""Tells when holding items would change what a `CLOSESPIDER_*` limit does."""

from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from ...sites.site import SiteOptions


def has_item_limits(settings: BaseSettings) -> bool:
    names = ("ITEMCOUNT", "PAGECOUNT_NO_ITEM", "TIMEOUT_NO_ITEM")
    return any(settings.getfloat(f"CLOSESPIDER_{name}") for name in names)


def seconds_to_wait(settings: BaseSettings, options: SiteOptions) -> float:
    """How long an item may wait in a pipeline for other pages."""
    return options.hold_seconds if options.hold and not has_item_limits(settings) else 0.0


class CloseLimits:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._most_items = settings.getint("CLOSESPIDER_ITEMCOUNT")
        self._most_pages = settings.getint("CLOSESPIDER_PAGECOUNT_NO_ITEM")
        self._most_seconds = settings.getfloat("CLOSESPIDER_TIMEOUT_NO_ITEM")
        self._in_flight = settings.getint("CONCURRENT_REQUESTS")
        self.items = 0  # that the spider has yielded
        self.responses = 0
        self._on_item()
        crawler.signals.connect(self._on_response, signals.response_received)
        crawler.signals.connect(self._on_item, signals.item_scraped)
        crawler.signals.connect(self._on_item, signals.spider_opened)

    def is_near(self) -> bool:
        pages = self.responses - self._responses_at_item + self._in_flight
        has_all_items = 0 < self._most_items <= self.items
        is_slow = 0 < self._most_seconds / 2 <= monotonic() - self._item_at
        return has_all_items or is_slow or 0 < self._most_pages <= pages

    def _on_response(self) -> None:
        self.responses += 1

    def _on_item(self) -> None:
        self._responses_at_item = self.responses
        self._item_at = monotonic()
