"""`BOILERSTRIP_DOWNLOAD_IMAGES`: saves the images of each page's content."""

import mimetypes
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.pipelines.files import FilesPipeline

from ...base.identity import site_of, url_key
from ..extension import BoilerstripExtension, Component, extension_of
from ..items import can_hold, filled
from ..nightly.requests import IMAGE, Image
from ..support.responses import media_type_of
from ..support.scrapy_compat import outcome_of, together

_LONGEST_SUFFIX = 8
_FIELD = "image_files"


class ImageHostsMiddleware(Component):
    """Holds an image's redirects to the hosts that it may come from."""

    def process_request(self, request: Request) -> None:
        if image := request.meta.get(IMAGE):
            is_web = request.url.startswith(("http:", "https:"))
            if not (is_web and site_of(request.url) in image.sites):
                raise IgnoreRequest("it lies on another host")


class StoredImagesPipeline(FilesPipeline):
    """Saves them in `FILES_STORE`, and lists them in the item, as Scrapy does with any file."""

    def get_media_requests(self, item: Any, info: Any) -> list[Request]:
        return _requests_for(item, extension_of(self.crawler))

    def item_completed(self, results: Any, item: Any, info: Any) -> Any:
        counts = extension_of(self.crawler).counts
        for is_saved, _ in results:
            counts.add("images/saved" if is_saved else "images/failed")
        files = [file for is_saved, file in results if is_saved]
        return filled(item, {_FIELD: files}) if results and can_hold(item, _FIELD) else item


class MirroredImagesPipeline(Component):
    """Saves them in each mirror, which then links to the files.

    `FilesPipeline` does not serve here: it renews a file by its age, not by asking the server,
    and would write past the manifest, which protects the user's files and allows pruning.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._jobs: dict[str, Future[None]] = {}

    async def process_item(self, item: Any) -> Any:
        await together(map(self._once, _requests_for(item, self._extension)))
        return item

    async def _once(self, request: Request) -> None:
        key, counts = url_key(request.url), self._extension.counts
        if key in self._jobs:
            await outcome_of(self._jobs[key])
            return
        job = self._jobs[key] = Future()
        try:
            counts.add("images/saved" if await self._save(request) else "images/failed")
        except Exception:  # whatever goes wrong, the image keeps its URL or its file
            counts.add("images/failed")
        finally:
            job.set_result(None)

    async def _save(self, request: Request) -> bool:
        crawler, key = self._crawler, url_key(request.url)
        assert crawler.engine is not None and crawler.spider is not None
        self._extension.folders.open_all(crawler.spider)
        mirrors = list(self._extension.folders.mirrors.values())
        is_saved = all(mirror.read_file(key) for mirror in mirrors)
        request.meta[IMAGE] = request.meta[IMAGE]._replace(is_saved=is_saved)
        response = await crawler.engine.download_async(request)
        if response.status == 304:
            return is_saved
        ending = _ending_of(response, request.url)
        if ending is None:
            return False
        for mirror in mirrors:
            mirror.add_image(key, ending, response.body)
        return any(key in mirror.entries for mirror in mirrors)


def _requests_for(item: Any, extension: BoilerstripExtension) -> list[Request]:
    page, powers = extension.converted_pages.behind(item), extension.config.powers
    if page is None:
        return []
    sites = sorted({site_of(page.result.url or ""), *powers.image_hosts})
    requests = []
    for url in (image.url for image in page.result.images):
        if site_of(url) in sites:
            image = Image(url_key(url), sites, is_saved=False)
            meta = {"download_maxsize": powers.max_image_bytes, "allow_offsite": True, IMAGE: image}
            requests.append(Request(url, NO_CALLBACK, meta=meta))
        else:
            extension.counts.add("images/on_other_hosts")
    return requests


def _ending_of(response: Response, url: str) -> str | None:
    """None if it is no image."""
    kind = media_type_of(response)
    if kind.endswith(("octet-stream", "unknown")):
        kind = mimetypes.guess_type(urlsplit(url).path)[0] or ""
    if response.status != 200 or not kind.startswith("image/") or not response.body:
        return None
    subtype = "".join(filter(str.isalnum, kind.removeprefix("image/")[:_LONGEST_SUFFIX]))
    return mimetypes.guess_extension(kind) or f".{subtype}"
