"""`BOILERSTRIP_MERGE_TWINS`: drops the items of a page that another URL has given already."""

import logging
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from ...base.files import Spool
from ...engine.result import ConvertResult
from ...sites.twins import Twins, better_address
from ..extension import Component
from ..feeds import markdown_file_of
from ..nightly.history import Provenance
from ..support.close_limits import seconds_to_wait
from ..support.scrapy_compat import is_downloading, items_in_pipelines, wait_while

logger = logging.getLogger(__name__)

_JOB_FILE = "boilerstrip-twins"
# After this many waits in a row in vain, the site's canonical URLs are taken not to be linked.
_MOST_WAITS_IN_VAIN = 20


class TwinDropped(DropItem):
    def __init__(self, url: str, original: str) -> None:
        super().__init__(f"it is the same as {original}", log_level="DEBUG")
        self.url = url


class TwinsPipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._patience = seconds_to_wait(crawler.settings, self._extension.config.crawl)
        self._waiting = 0
        self._waits_in_vain: Counter[str] = Counter()

    async def process_item(self, item: Any) -> Any:
        page = self._extension.converted_pages.behind(item)
        if page is None or page.provenance is Provenance.LAST_GOOD:
            return item
        try:
            await self._wait_for_better_url(page.result)
            original = self._twins.add(page.result)
        except Exception as error:  # as on a full disk. A second copy is better than none.
            logger.warning("Cannot look for a twin of %s: %r", page.result.url, error)
            return item
        if original is None:
            return item
        self._extension.counts.add("items_dropped/twin")
        self._extension.folders.add_twin(markdown_file_of(item, self._extension), page, original)
        raise TwinDropped(page.result.url or "", original)

    @cached_property
    def _twins(self) -> Twins:
        """Made late, since Scrapy loads a paused job's state only when the spider opens."""
        state = getattr(self._crawler.spider, "state", None)
        job = self._crawler.settings.get("JOBDIR")
        if job and isinstance(state, dict):
            index, self._spool = state.setdefault(_JOB_FILE, {}), Spool(Path(job, _JOB_FILE))
        else:
            index, self._spool = {}, Spool()
        self._crawler.signals.connect(self._close, signals.spider_closed)
        return Twins(index, self._spool)

    async def _wait_for_better_url(self, result: ConvertResult) -> None:
        """So that the page is kept under its canonical URL, if the crawl gets to that soon."""
        better = better_address(result)
        if better is None or self._twins.has_page_at(better):
            return

        def is_open() -> bool:
            is_hopeful = self._waits_in_vain[better.site] < _MOST_WAITS_IN_VAIN
            return is_hopeful and not self._twins.has_page_at(better)

        def is_busy() -> bool:
            others = items_in_pipelines(self._crawler) - self._waiting
            return is_downloading(self._crawler) or others > 0

        self._waiting += 1
        try:
            await wait_while(is_open, is_busy, self._patience)
        finally:
            self._waiting -= 1
        if self._twins.has_page_at(better):
            del self._waits_in_vain[better.site]
        else:
            self._waits_in_vain[better.site] += 1

    def _close(self) -> None:
        self._spool.close()
