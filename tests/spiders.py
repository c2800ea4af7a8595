"""The spiders and components of the crawl tests. As a module, it runs one crawl."""

import json
import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import attrs
import pydantic
import scrapy
from itemadapter import ItemAdapter
from scrapy.crawler import CrawlerProcess
from scrapy.exceptions import CloseSpider, DropItem
from scrapy.http import HtmlResponse
from scrapy.statscollectors import MemoryStatsCollector
from scrapy_redis.stats import RedisStatsCollector

from scrapy_boilerstrip import MarkdownConverter, MarkdownItem, StatsProvider, markdown_of
from scrapy_boilerstrip.plugin import BoilerstripExtension, SiteSpider


class Plain(scrapy.Spider):
    name = "plain"
    meta = None

    async def start(self):
        for url in self.url.split():
            yield scrapy.Request(url, meta=self.meta)

    def parse(self, response):
        for item in self.items(response):
            self.crawler.stats.inc_value("yielded")
            yield item
        if isinstance(response, HtmlResponse):
            yield from response.follow_all(css="a:not([href^='#'])[href]", meta=self.meta)

    def items(self, response):
        yield {"page": response.url}


class Raising(Plain):
    error = ValueError

    def parse(self, response):
        yield from super().parse(response)
        raise self.error("on purpose")


class Closing(Raising):
    error = CloseSpider


class OwnSelectors(Plain):
    custom_settings = {"BOILERSTRIP_CONTENT_SELECTORS": ["h1"], "ITEM_PIPELINES": {}}


class WithMeta(Plain):
    async def start(self):
        metas = [False, {"content_selectors": ["h1"]}, {"no_such_option": 1}]
        for n, meta in enumerate(metas, 1):
            yield scrapy.Request(f"{self.url}p{n}", meta={"boilerstrip": meta})
        yield {"page": "from start"}

    def parse(self, response):
        yield {"page": response.url}


class OptingOut(Plain):
    meta = {"boilerstrip": False}


class ByHeader(Plain):
    """It hands its request's headers on, and would see a 304."""

    handle_httpstatus_list = [304]

    def parse(self, response):
        yield {"page": response.url, "status": response.status}
        if following := response.headers.get("X-Next"):
            yield response.follow(following.decode(), headers=response.request.headers)


class Posting(Plain):
    async def start(self):
        body = f"q={self.settings['QUERY']}"
        yield scrapy.Request(f"{self.url}p1", self.found, method="POST", body=body)

    def found(self, response):
        yield {"page": response.url}


class PostingAndGetting(Posting):
    async def start(self):
        async for request in super().start():
            yield request
        yield scrapy.Request(self.url)


class WithStartUrls(Plain):
    """Scrapy does not filter its start, so the home page is fetched twice."""

    async def start(self):
        yield scrapy.Request(self.url, dont_filter=True)


class WithToken(Plain):
    """Only a `www.` host gets its token."""

    async def start(self):
        for url in self.url.split():
            yield scrapy.Request(url, headers={"X-Token": "s3cret"} if "www." in url else {})


class WithoutHome(Plain):
    def items(self, response):
        return super().items(response) if response.url != self.url else ()


class WithEntries(Plain):
    def items(self, response):
        if response.url == self.url:
            yield {"url": f"{self.url}p1", "title": "An entry of the listing"}
        yield {}


class Mutilating(Plain):
    def items(self, response):
        response.css("p").drop()
        yield {"page": response.url}


class DyingWhileLearning(Plain):
    async def start(self):
        def die_in_learner(frame, event, _):
            if event == "call" and frame.f_globals.get("__name__", "").endswith("learning.votes"):
                os.kill(os.getpid(), signal.SIGKILL)

        sys.setprofile(die_in_learner)
        yield scrapy.Request(self.url)


class Fetching(Plain):
    """Its items are about other pages than the one whose callback yields them."""

    async def parse(self, response):
        other = await self.crawler.engine.download_async(response.follow("p1"))
        yield {"page": "unnamed", "url": other.url}
        yield {"page": "unnamed again", "url": other.url}
        yield {"page": "same", "url": f"{response.url}#top"}
        yield {"page": "named", "markdown": markdown_of(other)}
        item = {"page": "carried", "markdown": markdown_of(response)}
        yield response.follow("p2", self.finish, cb_kwargs={"item": item})

    def finish(self, response, item):
        yield item


class Copying:
    """Serves as a spider middleware and as a pipeline."""

    async def process_spider_output(self, response, result):
        async for output in result:
            yield self.process_item(output) if isinstance(output, dict) else output

    def process_item(self, item):
        return {**item, "copied": True}


class Rewriting:
    def process_item(self, item):
        return {"page": item["page"].upper()}


class BrokenStats(MemoryStatsCollector):
    def inc_value(self, key, *arguments, **keywords):
        if key.startswith("boilerstrip/"):
            raise RuntimeError("on purpose")
        super().inc_value(key, *arguments, **keywords)


class RedisStats(RedisStatsCollector):
    """Scrapy 2.20 counts seconds of its own in fractions, which would stall any crawl."""

    def inc_value(self, key, count=1, start=0, spider=None):
        super().inc_value(key, count if key.startswith("boilerstrip/") else int(count), start)


class HtmlForAll:
    def process_response(self, request, response):
        return response.replace(cls=HtmlResponse)


@dataclass
class Blank:
    markdown: str = ""
    canonical_url: str = ""
    title: str = "mine"


@attrs.define
class BlankAttrs:
    markdown: str = attrs.Factory(str)
    url: str = ""


class BlankModel(pydantic.BaseModel):
    markdown: str = ""


class WithDefaults(Plain):
    def items(self, response):
        yield from (Blank(), BlankAttrs(), BlankModel(), Bare(), Bare())


@dataclass(frozen=True)
class Frozen:
    kind: str = "dataclass"
    markdown: str | None = None


@attrs.define
class WithAttrs:
    kind: str = "attrs"
    markdown: str | None = None
    title: str = "mine"


class Model(pydantic.BaseModel):
    kind: str = "pydantic"
    markdown: str | None = None


class Bare(scrapy.Item):
    kind = scrapy.Field()


class EveryType(Plain):
    def items(self, response):
        yield from (Frozen(), WithAttrs(), Model(), Bare(kind="bare"), MarkdownItem())
        yield {"kind": "dict", "title": "", "lang": None}


class Replacing:
    def process_item(self, item):
        if item["page"].endswith("p1"):
            raise DropItem("on purpose")
        return dict(item, later=len(item["markdown"]))


@dataclass(frozen=True)
class Illustrated:
    markdown: str = ""
    image_files: list | None = None


class WithFrozenItems(Plain):
    def items(self, response):
        yield Illustrated()


class Whole(SiteSpider):
    name = "whole"

    def __init__(self, url):
        super().__init__(start_urls=[url])


class Choosy(Whole):
    def should_follow(self, url):
        return "private" not in url

    def extract_links(self, response):
        return [*super().extract_links(response), *response.css("::attr(data-next)").getall()]

    def parse(self, response):
        if "calendar" not in response.url:
            yield {"heading": response.css("h1::text").get()}


class ChoosyCoroutine(Choosy):
    async def parse(self, response):
        return next(super().parse(response), None)


class FirstHeading:
    def score(self, node):
        return node.data == "h1"

    def should_remove(self, node):
        return False


def troubled_renderer(html):
    if "Article 3<" in html:
        os._exit(1)
    if "Article 5<" in html:
        time.sleep(600)
    print("noise on standard output")
    return MarkdownConverter()(html)


def main(spider, url, settings, outcome):
    items = []

    def keep(item):
        items.append(ItemAdapter(item).asdict())

    def read_provider():
        if isinstance(provider := crawler.get_extension(BoilerstripExtension), StatsProvider):
            crawler.stats.set_value("provided", vars(provider.get_statistics()))

    process = CrawlerProcess(settings)
    crawler = process.create_crawler(globals()[spider])
    crawler.signals.connect(keep, scrapy.signals.item_scraped)
    crawler.signals.connect(read_provider, scrapy.signals.spider_closed)
    failures = []
    process.crawl(crawler, url=url).addErrback(failures.append)
    if not failures:
        process.start()
    stats = {"refusal": failures[0].getErrorMessage()} if failures else crawler.stats.get_stats()
    Path(outcome).write_text(json.dumps({"items": items, "stats": stats}, default=str))


if __name__ == "__main__":
    from tests import spiders

    spiders.main(*json.loads(sys.argv[1]))
