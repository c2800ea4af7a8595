"""What the command does with an item once it has its Markdown."""

import mimetypes
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http.request import NO_CALLBACK

from ...base.identity import site_of, url_key
from ...engine.result import digest_of
from ..nightly.history import Provenance
from ..nightly.requests import IMAGE, Image
from ..support.responses import media_type_of
from ..support.scrapy_compat import outcome_of, together
from .guards import SpiderComponent
from .ledger import Outcome

_LONGEST_SUFFIX = 8


class LedgerPipeline(SpiderComponent):
    """Notes failed and repeated pages. A file leaves repeats out; a folder has its own way."""

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        spider, url = self.spider, item["url"]
        error = self._extension.history.false_answer(url)
        page = self._extension.converted_pages.at(url)
        if page is None or page.provenance is Provenance.LAST_GOOD:
            cause = "it could not be converted" if page is None else page.result.warnings[-1]
            spider.ledger.note(url, Outcome.FAILED, error or cause)
            # A night without one sound page must leave the last night's file as it is.
            has_no_use = error and (page is None or not spider.state.get("contents"))
            if has_no_use and not spider.plan.is_folder:
                raise DropItem(cause, log_level="DEBUG")
            return item
        content = digest_of(page.result)
        first = spider.state.setdefault("contents", {}).setdefault(content, url)
        if first != url:
            spider.ledger.note(url, Outcome.DUPLICATE, f"it is the same as {first}")
            if not spider.plan.is_folder:
                raise DropItem(f"it is the same as {first}", log_level="DEBUG")
        return item


class ImagesPipeline(SpiderComponent):
    """Saves each image of the content in the mirror, which then links to the file."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._jobs: dict[str, Future[None]] = {}

    async def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        if page := self._extension.converted_pages.at(item["url"]):
            sites = {site_of(item["url"]), *self.spider.plan.image_hosts}
            await together(self._once(image.url, sites) for image in page.result.images)
        return item

    async def _once(self, url: str, sites: set[str]) -> None:
        key, counts = url_key(url), self._extension.counts
        if site_of(url) not in sites:
            counts.add("images/on_other_hosts")
        elif key in self._jobs:
            await outcome_of(self._jobs[key])
        else:
            job = self._jobs[key] = Future()
            try:
                counts.add("images/saved" if await self._save(url, sites) else "images/failed")
            except Exception:  # whatever goes wrong, the image keeps its URL or its file
                counts.add("images/failed")
            finally:
                job.set_result(None)

    async def _save(self, url: str, sites: set[str]) -> bool:
        spider, key = self.spider, url_key(url)
        self._extension.folders.open_all(spider)
        mirror = self._extension.folders.mirrors[Path(spider.output)]
        assert self._crawler.engine is not None
        image = Image(key, sorted(sites), is_saved=bool(mirror.read_file(key)))
        meta = {"download_maxsize": spider.plan.max_image_bytes, IMAGE: image}
        response = await self._crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
        if response.status == 304:
            return key in mirror.entries
        kind = media_type_of(response)
        if kind.endswith(("octet-stream", "unknown")):
            kind = mimetypes.guess_type(url)[0] or ""
        if response.status != 200 or not kind.startswith("image/") or not response.body:
            return False
        subtype = "".join(filter(str.isalnum, kind.removeprefix("image/")[:_LONGEST_SUFFIX]))
        ending = mimetypes.guess_extension(kind) or f".{subtype}"
        mirror.add_image(key, ending, response.body)
        return key in mirror.entries
