"""What the command does with an item once it has its Markdown."""

import mimetypes
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http.request import NO_CALLBACK

from ...mirror.documents import content_digest, digest
from ...mirror.names import site_of, url_key
from ...plugin.extension import extension_of
from ...plugin.scrapy_compat import outcome_of, together
from .ledger import Outcome
from .middlewares import Component


class LedgerPipeline(Component):
    """Notes failed and repeated pages. A file leaves repeats out; a folder has its own way."""

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        spider, extension, url = self.spider, extension_of(self.crawler), item["url"]
        error = extension.history.visits.errors.get(url_key(url)) if extension.history else None
        page = extension.converted_pages.get(url)
        if error or page is None:
            spider.ledger.note(url, Outcome.FAILED, error or "it could not be converted")
            return item
        content = content_digest(url, page.result.title, page.result.content)
        first = spider.state.setdefault("contents", {}).setdefault(content, url)
        if first != url:
            spider.ledger.note(url, Outcome.DUPLICATE, f"it is the same as {first}")
            if not spider.plan.is_folder:
                raise DropItem(f"it is the same as {first}", log_level="DEBUG")
        return item


class ImagesPipeline(Component):
    """Saves each image of the content in the mirror, which then links to the file."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._jobs: dict[str, Future[None]] = {}

    async def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        if page := extension_of(self.crawler).converted_pages.get(item["url"]):
            sites = {site_of(item["url"]), *self.spider.plan.image_hosts}
            await together(self._once(image.url, sites) for image in page.result.images)
        return item

    async def _once(self, url: str, sites: set[str]) -> None:
        key, counts = url_key(url), extension_of(self.crawler).counts
        if site_of(url) not in sites:
            counts.add("images/on_other_hosts")
        elif key in self._jobs:
            await outcome_of(self._jobs[key])
        else:
            job = self._jobs[key] = Future()
            try:
                counts.add("images/saved" if await self._save(url, sites) else "images/failed")
            except Exception:  # whatever goes wrong, the image keeps its URL
                counts.add("images/failed")
            finally:
                job.set_result(None)

    async def _save(self, url: str, sites: set[str]) -> bool:
        spider, key = self.spider, url_key(url)
        mirror = extension_of(self.crawler).mirror(Path(spider.output))
        if key in mirror.entries:
            return True
        assert self.crawler.engine is not None
        meta = {"download_maxsize": spider.plan.max_image_bytes, "image_sites": sorted(sites)}
        response = await self.crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
        kind = (response.headers.get("Content-Type") or b"").decode("latin-1").partition(";")[0]
        kind = kind.strip().lower()
        kind = (
            (mimetypes.guess_type(url)[0] or "")
            if kind.endswith("octet-stream") or not kind
            else kind
        )
        if response.status != 200 or not kind.startswith("image/") or not response.body:
            return False
        ending = mimetypes.guess_extension(kind) or f".{''.join(filter(str.isalnum, kind[6:14]))}"
        mirror.add_file(key, f"_images/{digest(key.encode())[:20]}{ending}", response.body)
        return key in mirror.entries
