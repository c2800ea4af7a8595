"""`--browser`: renders, through scrapy-playwright, the sites whose pages come back as shells."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from ...conversion import convert_page
from ...errors import BoilerstripError
from ...mirror.names import site_of, url_key
from ...notices import Event
from ...options import ConvertOptions
from ...plugin.extension import extension_of
from ..login import Login
from .middlewares import Component

_PROGRAMS = (
    *"chromium chromium-browser google-chrome google-chrome-stable chrome microsoft-edge".split(),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_QUIET_MILLISECONDS = 8000
_RENDERING = (
    "playwright_page_init_callback",
    "playwright_page_methods",
    "playwright_context_kwargs",
)


def browser_settings() -> dict[str, Any]:
    if find_spec("scrapy_playwright") is None:
        raise click.ClickException(
            '--browser needs the "browser" extra: pip install "scrapy-boilerstrip[browser]"'
        )
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None and not _has_playwrights_own():
        raise click.ClickException(
            "--browser found no Chromium: install it with your system's packages, "
            "or run `playwright install chromium`"
        )
    return {
        "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
        "PLAYWRIGHT_LAUNCH_OPTIONS": {"handle_sigint": False, "executable_path": program},
        "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
        "PLAYWRIGHT_ABORT_REQUEST": _is_needless,
    }


def _has_playwrights_own() -> bool:
    from playwright.sync_api import sync_playwright

    def look() -> bool:
        with sync_playwright() as playwright:
            return Path(playwright.chromium.executable_path).exists()

    with ThreadPoolExecutor(1) as thread:  # it starts an event loop, which must not be Scrapy's
        return thread.submit(look).result()


class BrowserMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rendered_sites: set[str] = set()

    def process_request(self, request: Request) -> None:
        from scrapy_playwright.page import PageMethod

        spider = self.spider
        is_known = spider.plan.always_renders or site_of(request.url) in self._rendered_sites
        if request.meta.get("playwright") or (is_known and request.callback == spider.parse_page):
            request.meta.update(
                playwright=True,
                playwright_page_init_callback=partial(_log_in, spider.plan.login),
                playwright_page_methods=[PageMethod(_wait_for_quiet)],
                playwright_context_kwargs={"user_agent": self.crawler.settings["USER_AGENT"]},
            )

    def process_response(self, request: Request, response: Response) -> Request | Response:
        self._tidy(request)
        spider = self.spider
        if request.meta.get("playwright") or request.callback not in (
            spider.parse_page,
            spider.parse_start,
        ):
            return response
        page: HtmlResponse | bytes | None = None
        if response.status == 200 and isinstance(response, HtmlResponse):
            page = response
        elif response.status == 304 and (history := extension_of(self.crawler).history):
            page = ((copy := history.database.copy(url_key(request.url))) and copy.body) or None
        if page is None or b"<urlset" in response.body[:2000]:
            return response
        if not (spider.plan.always_renders or _is_shell(page)):
            return response
        self._rendered_sites.add(site_of(request.url))
        return request.replace(dont_filter=True, meta=request.meta | {"playwright": True})

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._tidy(request)

    def _tidy(self, request: Request) -> None:
        """A retry may be written to JOBDIR, where the login must not go."""
        for key in _RENDERING:
            request.meta.pop(key, None)


def _is_shell(page: HtmlResponse | bytes) -> bool:
    with suppress(BoilerstripError):
        return any(
            n.event is Event.SHELL for n in convert_page(page, None, ConvertOptions()).notices
        )
    return False


def _is_needless(request: Any) -> bool:
    return request.resource_type in ("image", "media", "font")


async def _wait_for_quiet(page: Any) -> None:
    """A page that polls its server is never quiet, and is taken as it is by then."""
    from playwright.async_api import TimeoutError as Timeout

    with suppress(Timeout):
        await page.wait_for_load_state("networkidle", timeout=_QUIET_MILLISECONDS)


async def _log_in(login: Login, page: Any, _request: Request) -> None:
    """Playwright would send added headers along a redirect, so these requests are made for it."""
    from playwright.async_api import Error

    async def fetch(route: Any) -> None:
        request = route.request
        try:
            headers = await request.all_headers()
            added = login.headers_for(request.url, headers.get("cookie", ""))
            if added and not _is_needless(request):
                headers |= {name.lower(): value for name, value in added.items()}
                await route.fulfill(response=await route.fetch(headers=headers, max_redirects=0))
            else:
                await route.fallback()
        except Error:  # its message lists the request's headers, so it must not be logged
            with suppress(Error):
                await route.abort()

    if login:
        await page.route("**/*", fetch)
