"""scrapy crawl mirror -a start_urls=https://docs.example.org/"""

from scrapy_boilerstrip.plugin import SiteSpider


class MirrorSpider(SiteSpider):
    """It crawls as `boilerstrip crawl` does. All below its start URLs is optional."""

    name = "mirror"
    start_urls = ["http://127.0.0.1:8000/"]
    custom_settings = {
        "BOILERSTRIP_POLITE": True,
        "BOILERSTRIP_DOWNLOAD_IMAGES": True,
        "BOILERSTRIP_SKIP_NOINDEX": True,
        "BOILERSTRIP_URL_LIST": "out/urls.jsonl",
    }

    def should_follow(self, url):
        return "/drafts/" not in url and super().should_follow(url)

    def parse(self, response):
        yield {"url": response.url, "depth": response.meta.get("depth", 0)}
