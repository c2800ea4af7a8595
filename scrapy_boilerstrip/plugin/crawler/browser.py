"""`--browser`: renders, through scrapy-playwright, the sites whose pages come back as shells."""

import os
import shutil
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.page import PageMethod

from ...base.errors import BoilerstripError, OptionError
from ...base.identity import site_of, url_key
from ...engine.conversion import SHELL_WARNING, convert
from ...history.readings import sitemap_root
from ..support.responses import redirected_from
from .guards import SpiderComponent
from .rendering import Rendering

_PROGRAMS = (
    *"chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge".split(),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_RENDERING = ("playwright_page_", "playwright_context_kwargs")  # how its keys in a meta begin


def browser_settings() -> dict[str, Any]:
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None and not _has_playwrights_own():
        remedy = "install it with your system's packages, or run `playwright install chromium`"
        raise OptionError(f"--browser found no Chromium: {remedy}")
    # Playwright's Node.js sends the login, and would trust only its own list of authorities.
    authorities = ssl.get_default_verify_paths().cafile
    if authorities and ("SSL_CERT_FILE" in os.environ or "NODE_EXTRA_CA_CERTS" not in os.environ):
        os.environ["NODE_EXTRA_CA_CERTS"] = authorities
    return {
        "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"handle_sigint": False, "executable_path": program},
        "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
    }


def _has_playwrights_own() -> bool:
    def look() -> bool:
        with sync_playwright() as playwright:
            return Path(playwright.chromium.executable_path).exists()

    with ThreadPoolExecutor(1) as thread:  # it starts an event loop, which must not be Scrapy's
        return thread.submit(look).result()


class BrowserMiddleware(SpiderComponent):
    """Chooses the requests to render."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rendered_sites: set[str] = set()

    def process_request(self, request: Request) -> None:
        spider = self.spider
        is_known = spider.plan.always_renders or site_of(request.url) in self._rendered_sites
        if is_known and request.callback == spider.parse_page:
            request.meta["playwright"] = True

    def process_response(self, request: Request, response: Response) -> Request | Response:
        spider = self.spider
        is_for_page = request.callback in (spider.parse_page, spider.parse_start)
        if request.meta.get("playwright") or not is_for_page:
            return response
        if response.status == 200 and isinstance(response, HtmlResponse):
            is_sitemap = sitemap_root(response.text) is not None
            needs_browser = not is_sitemap and (spider.plan.always_renders or _is_shell(response))
        else:  # the history revalidates no shell
            needs_browser = response.status == 304 and spider.plan.always_renders
        if not needs_browser:
            return response
        self._rendered_sites.add(site_of(request.url))
        return request.replace(dont_filter=True, meta=request.meta | {"playwright": True})


class RenderingMiddleware(SpiderComponent):
    """The last before the download, so that no retry or JOBDIR gets what holds the login."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._renderings: dict[Request, Rendering] = {}

    def process_request(self, request: Request) -> None:
        if request.meta.get("playwright"):
            plan = self.spider.plan
            rendering = self._renderings[request] = Rendering(plan.login)
            request.meta.update(
                playwright_page_init_callback=rendering.prepare,
                playwright_page_goto_kwargs={"wait_until": "commit"},
                playwright_page_methods=[PageMethod(rendering.settle)],
                playwright_context_kwargs={
                    "user_agent": self._crawler.settings["USER_AGENT"],
                    "ignore_https_errors": plan.is_insecure,
                    "service_workers": "block",  # their requests would pass the routes by
                },
            )

    def process_response(self, request: Request, response: Response) -> Response:
        rendering = self._finished(request)
        if rendering is None or rendering.redirect is None:
            return response
        status, target = rendering.redirect
        # A chain may come back to a page once it has set a cookie.
        chain = (*redirected_from(request), request.url)
        request.dont_filter |= url_key(target) in map(url_key, chain)
        return Response(request.url, status=status, headers={"Location": target})

    def process_exception(self, request: Request, exception: Exception) -> None:
        rendering = self._finished(request)
        if rendering is not None and rendering.failure:
            exception.args = (rendering.failure,)  # the browser knows only that it was aborted

    def _finished(self, request: Request) -> Rendering | None:
        for key in [key for key in request.meta if key.startswith(_RENDERING)]:
            del request.meta[key]
        return self._renderings.pop(request, None)


MIDDLEWARES = {BrowserMiddleware: 560, RenderingMiddleware: 980}


def _is_shell(page: HtmlResponse) -> bool:
    with suppress(BoilerstripError):
        return SHELL_WARNING in convert(page).warnings
    return False
