"""scrapy crawl site -a url=https://docs.example.org/"""

from urllib.parse import urlsplit

import scrapy
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor


class PlainSpider(scrapy.Spider):
    """It knows nothing of the plugin, which adds the Markdown to its items."""

    name = "site"
    url = "http://127.0.0.1:8000/"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        if isinstance(response, HtmlResponse):
            yield {"page": response.url}
            yield from response.follow_all(links_on_same_host(response))


def links_on_same_host(response):
    host = urlsplit(response.url).netloc
    urls = (link.url.partition("#")[0] for link in LinkExtractor().extract_links(response))
    return [url for url in urls if urlsplit(url).netloc == host]
