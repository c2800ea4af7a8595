"""scrapy crawl articles -a url=https://docs.example.org/"""

from .site import PlainSpider


class ArticlesSpider(PlainSpider):
    """It says itself where the content is, and what else to drop."""

    name = "articles"
    custom_settings = {
        "BOILERSTRIP_CONTENT_SELECTORS": ["article", "main"],
        "BOILERSTRIP_CSS_SELECTORS_TO_REMOVE": ["table"],
        "FEEDS": {"out/articles.jsonl": {"format": "jsonlines", "overwrite": True}},
    }
