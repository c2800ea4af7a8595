"""`BOILERSTRIP_BROWSER`: renders, through scrapy-playwright, the sites whose pages are shells."""

import os
import shutil
import ssl
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import sync_playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy_playwright.page import PageMethod

from ...base.errors import OptionError
from ...base.identity import site_of
from ...engine.conversion import is_shell_page
from ...engine.documents.kinds import kind_by_label
from ...history.readings import sitemap_root
from ..extension import Component
from ..nightly.requests import EXPECTS_PAGE, is_for_page
from ..support.responses import (
    comes_back,
    content_type_of,
    is_page,
    is_successful,
    media_type_of,
    redirected_from,
)
from .rendering import Rendering

_PROGRAMS = (
    *"chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge".split(),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_CHOICES = ("PLAYWRIGHT_BROWSER_TYPE", "PLAYWRIGHT_CDP_URL", "PLAYWRIGHT_CONNECT_URL")
# How the keys in a meta begin that steer a page.
_STEERING = ("playwright_page", "playwright_context_kwargs", "playwright_include_page")


def enable_browser(settings: BaseSettings) -> None:
    """What the project has set for scrapy-playwright stays as it is."""
    launch = {"handle_sigint": False} | settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    is_chosen = {"executable_path", "channel"} & launch.keys() or any(map(settings.get, _CHOICES))
    if not is_chosen:
        launch["executable_path"] = _chromium()
    # Playwright's Node.js sends the login, and would trust only its own list of authorities.
    authorities = ssl.get_default_verify_paths().cafile
    if authorities and ("SSL_CERT_FILE" in os.environ or "NODE_EXTRA_CA_CERTS" not in os.environ):
        os.environ["NODE_EXTRA_CA_CERTS"] = authorities
    handlers = dict.fromkeys(["http", "https"], _HANDLER) | settings.getdict("DOWNLOAD_HANDLERS")
    for name, value in (("DOWNLOAD_HANDLERS", handlers), ("PLAYWRIGHT_LAUNCH_OPTIONS", launch)):
        settings.set(name, value, settings.getpriority(name) or 0)
    settings.set("PLAYWRIGHT_PROCESS_REQUEST_HEADERS", None, priority="addon")
    enable = settings.setdefault_in_component_priority_dict
    enable("DOWNLOADER_MIDDLEWARES", BrowserMiddleware, 560)
    enable("DOWNLOADER_MIDDLEWARES", RenderingMiddleware, 980)


def _chromium() -> str | None:
    """None for Playwright's own."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None and not _has_playwrights_own():
        remedy = "install it with your system's packages, or run `playwright install chromium`"
        raise OptionError(f"--browser, or BOILERSTRIP_BROWSER, found no Chromium: {remedy}")
    return program


def _has_playwrights_own() -> bool:
    def look() -> bool:
        with sync_playwright() as playwright:
            return Path(playwright.chromium.executable_path).exists()

    with ThreadPoolExecutor(1) as thread:  # it starts an event loop, which must not be Scrapy's
        return thread.submit(look).result()


class BrowserMiddleware(Component):
    """Chooses the requests to render."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rendered_sites: set[str] = set()

    def process_request(self, request: Request) -> None:
        """Any other request may be for JSON or a file, which a browser would wrap in a page."""
        if request.meta.get(EXPECTS_PAGE) and self._renders_site(request):
            request.meta.setdefault("playwright", True)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if request.meta.get("playwright") and self._is_document(request, response):
            return request.replace(dont_filter=True, meta=request.meta | {"playwright": False})
        if "playwright" in request.meta or not is_for_page(request):
            return response
        if response.status == 200 and is_page(response, request):
            needs_browser = sitemap_root(response.text) is None and (
                self._renders_site(request) or is_shell_page(response)
            )
        else:  # the history revalidates no shell
            is_unchanged_page = response.status == 304 and not kind_by_label(request.url)
            needs_browser = is_unchanged_page and self._renders_site(request)
        if not needs_browser:
            return response
        self._rendered_sites.add(site_of(request.url))
        return request.replace(dont_filter=True, meta=request.meta | {"playwright": True})

    def _is_document(self, request: Request, response: Response) -> bool:
        """The browser shows it, and does not give its bytes."""
        is_other = is_successful(response) and "html" not in media_type_of(response)
        documents = self._extension.documents
        return is_other and documents.is_worth_reading(request.url, content_type_of(response))

    def _renders_site(self, request: Request) -> bool:
        is_always = self._extension.config.powers.browser_always
        return is_always or site_of(request.url) in self._rendered_sites


class RenderingMiddleware(Component):
    """The last before the download, so that no retry or JOBDIR gets what holds the login."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._renderings: dict[Request, Rendering] = {}

    def process_request(self, request: Request) -> None:
        """A page that the spider steers itself is left to it."""
        if request.meta.get("playwright") and not _steering_keys(request):
            rendering = self._renderings[request] = Rendering(self._extension.login)
            request.meta.update(
                playwright_page_init_callback=rendering.prepare,
                playwright_page_goto_kwargs={"wait_until": "commit"},
                playwright_page_methods=[PageMethod(rendering.settle)],
                playwright_context_kwargs={
                    "user_agent": self._crawler.settings["USER_AGENT"],
                    "ignore_https_errors": self._extension.config.powers.insecure,
                    "service_workers": "block",  # their requests would pass the routes by
                },
            )

    def process_response(self, request: Request, response: Response) -> Response:
        rendering = self._finished(request)
        if rendering is None or rendering.redirect is None:
            return response
        status, target = rendering.redirect
        request.dont_filter |= comes_back(target, (*redirected_from(request), request.url))
        return Response(request.url, status=status, headers={"Location": target})

    def process_exception(self, request: Request, exception: Exception) -> None:
        rendering = self._finished(request)
        if rendering is not None and rendering.failure:
            exception.args = (rendering.failure,)  # the browser knows only that it was aborted

    def _finished(self, request: Request) -> Rendering | None:
        rendering = self._renderings.pop(request, None)
        if rendering is not None:
            for key in _steering_keys(request):
                del request.meta[key]
        return rendering


def _steering_keys(request: Request) -> list[str]:
    return [key for key in request.meta if key.startswith(_STEERING)]
