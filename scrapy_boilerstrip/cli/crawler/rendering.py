"""Steers one page in the browser: its redirects, its login, and the files that never arrive.

Playwright follows redirects on its own, and sends added headers along them to any host. So the
requests that matter are made here, one hop at a time, and the browser is given their answers.
"""

import asyncio
from contextlib import suppress
from typing import Any
from urllib.parse import urldefrag, urljoin

from playwright.async_api import APIResponse, Error, Page, Route
from playwright.async_api import TimeoutError as Timeout

from ...history.readings import NOTICE_WORDS
from ..login import Login, is_same_origin

_QUIET_MILLISECONDS = 8000
_LOAD_MILLISECONDS = 22_000  # more, for a page that has no text yet
_FETCH_MILLISECONDS = 60_000
_MOST_REDIRECTS = 20
_NEEDLESS = ("image", "media", "font")
_HOLD_UP_LOADING = ("document", "script", "stylesheet")
_REDIRECTS = (301, 302, 303, 307, 308)
_KEEP_THEIR_METHOD = (307, 308)
_FOUND = 302
_COUNT_WORDS = "() => (document.body?.innerText ?? '').split(/\\s+/).length"


class Rendering:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._pending: set[Route] = set()
        self._has_navigated = False
        self._is_past_waiting = False
        # The status and the target, if the page leads elsewhere. Scrapy follows that, and so it
        # is held to the crawl's scope and to robots.txt.
        self.redirect: tuple[int, str] | None = None
        self.failure = ""

    async def prepare(self, page: Page, _request: object) -> None:
        self._page = page
        await page.route("**/*", self._route)

    async def settle(self, page: Page) -> None:
        """A page that polls its server is never quiet, and is taken as it is by then."""
        if self.redirect is None:
            with suppress(Timeout):
                await page.wait_for_load_state("networkidle", timeout=_QUIET_MILLISECONDS)
        with suppress(Error):
            if (
                self._pending
                and not self.redirect
                and await page.evaluate(_COUNT_WORDS) < NOTICE_WORDS
            ):
                await page.wait_for_load_state("load", timeout=_LOAD_MILLISECONDS)
        # Without the files that are still missing, the browser can finish the page.
        self._is_past_waiting = True
        await asyncio.gather(*map(_abort, list(self._pending)))

    async def _route(self, route: Route) -> None:
        request = route.request
        try:
            if request.resource_type in _NEEDLESS:
                await route.abort()
            elif request.is_navigation_request() and request.frame == self._page.main_frame:
                await self._navigate(route)
            elif request.resource_type in _HOLD_UP_LOADING or self._login.headers_for(request.url):
                await self._load(route)
            else:
                await route.fallback()
        except (Error, ValueError) as error:
            # The later lines list the request's headers, so they must not be shown.
            if request.is_navigation_request() and not self.failure:
                self.failure = str(error).partition("\n")[0]
            await _abort(route)
        finally:
            self._pending.discard(route)

    async def _navigate(self, route: Route) -> None:
        request, is_first = route.request, not self._has_navigated
        self._has_navigated = True
        is_reload = urldefrag(request.url).url == urldefrag(self._page.url).url
        if not (is_first or is_reload) and request.method == "GET":  # by a script or a refresh
            self.redirect = self.redirect or (_FOUND, request.url)
            await route.fulfill(status=204)  # the browser stays where it is
            return
        response = await self._fetch(route, request.url, request.method)
        if target := _target_of(response):
            self.redirect = self.redirect or (response.status, target)
            await route.fulfill(content_type="text/html", body="<title>Moved</title>")
        else:
            await route.fulfill(response=response)

    async def _load(self, route: Route) -> None:
        """A redirect to another origin is left to the browser, which has no login to send."""
        self._pending.add(route)
        url, method = route.request.url, route.request.method
        for _ in range(_MOST_REDIRECTS):
            response = await self._fetch(route, url, method)
            target = _target_of(response)
            if target is None:
                await route.fulfill(response=response)
                return
            if not is_same_origin(url, target):
                await route.fulfill(
                    response=response, headers=response.headers | {"location": target}
                )
                return
            url, method = target, method if response.status in _KEEP_THEIR_METHOD else "GET"
        await route.abort()

    async def _fetch(self, route: Route, url: str, method: str) -> APIResponse:
        request = route.request
        headers = await request.all_headers()
        cookies = await self._page.context.cookies(url)
        session = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies)
        headers.pop("cookie", None)
        headers |= {name.lower(): v for name, v in self._login.headers_for(url, session).items()}
        body: dict[str, Any] = {} if method == request.method else {"post_data": ""}
        timeout = _QUIET_MILLISECONDS if self._is_past_waiting else _FETCH_MILLISECONDS
        return await route.fetch(
            url=url, method=method, headers=headers, max_redirects=0, timeout=timeout, **body
        )


def _target_of(response: APIResponse) -> str | None:
    location = response.headers.get("location")
    return urljoin(response.url, location) if location and response.status in _REDIRECTS else None


async def _abort(route: Route) -> None:
    with suppress(Error):  # it has been answered since, or its page is closed
        await route.abort()
