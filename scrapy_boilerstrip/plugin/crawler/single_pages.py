"""Renders single pages for `get --browser`, with the login and the browser of a crawl."""

import warnings
from collections.abc import AsyncIterator
from time import time
from typing import Any

from scrapy import Request
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response
from twisted.python.failure import Failure

from ...base.capture import captured_at
from ...base.errors import BoilerstripError, PageError
from ...inputs.download import Downloaded
from ..support.failures import describe
from ..support.responses import is_html
from .spider import SiteSpider

_Outcome = Downloaded | BoilerstripError


class _RenderingSpider(SiteSpider):
    name = "boilerstrip"
    urls: list[str]
    outcomes: list[_Outcome]

    async def start(self) -> AsyncIterator[Request]:
        for place, url in enumerate(self.urls):
            meta = {"playwright": True, "boilerstrip": False, "place": place}
            yield Request(url, self.keep, errback=self.note, meta=meta, dont_filter=True)

    def keep(self, response: Response) -> None:
        if is_html(response):
            page = Downloaded(response.text, response.url, captured_at(time()))
            self.outcomes[response.meta["place"]] = page

    def note(self, failure: Failure) -> None:
        place = failure.request.meta["place"]  # type: ignore[attr-defined]
        self.outcomes[place] = PageError(f"cannot render it: {describe(failure.value)}")


def render(starts: list[str], urls: list[str], settings: dict[str, Any]) -> list[_Outcome]:
    """The login is for `starts`. A process can call it once, as a reactor cannot start again."""
    warnings.simplefilter("ignore")  # those of libraries are nothing that a user can act on
    outcomes: list[_Outcome] = [PageError("the browser gave no page")] * len(urls)
    problems: list[Failure] = []
    process = CrawlerProcess(settings)
    crawled = process.crawl(_RenderingSpider, start_urls=starts, urls=urls, outcomes=outcomes)
    crawled.addErrback(problems.append)
    if not problems:
        process.start(install_signal_handlers=False)
    if problems:
        raise BoilerstripError(problems[0].getErrorMessage())
    return outcomes
