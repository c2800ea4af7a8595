"""One measured crawl, run in a process of its own."""

import logging
import time
from collections import Counter
from contextlib import suppress

import psutil
import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse


class Follower(scrapy.Spider):
    name = "follower"

    async def start(self):
        for url in self.urls:
            yield scrapy.Request(url, meta=self.meta)

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            yield {"page": response.url}
            yield from response.follow_all(css="a.next", meta=self.meta)


class _Recorder(logging.Handler):
    def __init__(self):
        super().__init__(logging.INFO)
        self.lines = []

    def emit(self, record):
        self.lines.append(f"{record.levelname}: {record.getMessage()}")


def crawl(urls, proxy, settings, trouble=None):
    """`trouble` is called with the count of items, after each."""
    pages, memory, empty = Counter(), [], 0

    def on_item(item):
        nonlocal empty
        pages[item["page"]] += 1
        empty += not item.get("markdown")
        if len(pages) % 50 == 0:
            with suppress(psutil.Error):
                memory.append(psutil.Process().memory_info().rss / 1e6)
        if trouble:
            trouble(len(pages))

    quiet = {"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = CrawlerProcess(quiet | {"ADDONS": {"scrapy_boilerstrip.Addon": 500}} | settings)
    recorder = _Recorder()
    logging.getLogger("scrapy_boilerstrip").addHandler(recorder)
    crawler = process.create_crawler(Follower)
    crawler.signals.connect(on_item, scrapy.signals.item_scraped)
    process.crawl(crawler, urls=urls, meta={"proxy": proxy} if proxy else None)
    start = time.perf_counter()
    process.start()
    return {
        "pages": len(pages),
        "repeated": pages.total() - len(pages),
        "empty": empty,
        "rate": len(pages) / (time.perf_counter() - start),
        "memory": memory,
        "log": recorder.lines,
    }
