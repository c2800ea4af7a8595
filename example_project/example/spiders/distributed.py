"""Start any number of these, then seed them.

scrapy crawl distributed -s REDIS_URL=redis://localhost:6379/0
redis-cli lpush distributed:start_urls '{"url": "https://docs.example.org/"}'
"""

import os
import socket
from pathlib import Path

from scrapy.http import HtmlResponse

from .site import links_on_same_host

try:
    from scrapy_redis.spiders import RedisSpider
except ImportError:  # the other spiders work without scrapy-redis
    pass
else:

    class DistributedSpider(RedisSpider):
        name = "distributed"
        worker = f"{socket.gethostname()}-{os.getpid()}"
        custom_settings = {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "SCHEDULER_PERSIST": True,
            "FEEDS": {"out/%(worker)s.jsonl": {"format": "jsonlines"}},
        }

        @classmethod
        def update_settings(cls, settings):
            super().update_settings(settings)
            # The workers share what they learn through the Redis that holds their queue.
            url = settings.get("REDIS_URL") or "redis://localhost:6379/0"
            settings.set("BOILERSTRIP_STORE", url, priority="spider")
            # If two workers' feeds both try to make this folder, Scrapy loses an item of one.
            Path("out").mkdir(exist_ok=True)

        def make_request_from_data(self, data):
            return super().make_request_from_data(data).replace(dont_filter=False)

        def parse(self, response):
            if isinstance(response, HtmlResponse):
                yield {"page": response.url}
                yield from response.follow_all(links_on_same_host(response))
