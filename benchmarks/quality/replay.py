"""One Scrapy crawl over every site, replayed from the corpus."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response

from . import corpus


class Replay:
    """Answers from the request itself, as the HTTP cache would: nothing reaches a network."""

    def process_request(self, request: Request) -> Response:
        return HtmlResponse(
            request.url,
            body=request.meta["html"].encode(),
            headers={"Content-Type": "text/html; charset=utf-8"},
        )


class CorpusSpider(Spider):
    name = "corpus"
    pages: list[corpus.Page]

    async def start(self) -> AsyncIterator[Request]:
        for index, page in enumerate(self.pages):
            yield Request(page.url, meta={"index": index, "html": page.shown}, dont_filter=True)

    def parse(self, response: Response) -> Iterator[dict[str, int]]:
        yield {"index": response.meta["index"]}


def crawl(pages: list[corpus.Page]) -> list[dict[str, Any]]:
    process = CrawlerProcess(
        {
            "ADDONS": {"scrapy_boilerstrip.Addon": 500},
            "DOWNLOADER_MIDDLEWARES": {Replay: 950},
            "LOG_LEVEL": "WARNING",
            "METAREFRESH_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    items: list[dict[str, Any]] = []

    def keep(item: dict[str, Any]) -> None:
        items.append(item)

    crawler = process.create_crawler(CorpusSpider)
    crawler.signals.connect(keep, signals.item_scraped)
    process.crawl(crawler, pages=pages)
    process.start()
    return items
