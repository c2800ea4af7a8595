"""Steers one page in the browser: its redirects, its login, and the files that never arrive.

Playwright shows a route only the first hop of a redirect, and sends added headers along the rest
to any host. So requests with a login are made here, one hop at a time, and the browser is given
their answers. All others stay the browser's own.
"""

import asyncio
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urldefrag, urljoin, urlsplit

from playwright.async_api import APIResponse, Error, Page, Request, Route

from ...history.readings import NOTICE_WORDS
from ...inputs.login import Login, keeps_login
from ..support.responses import REDIRECT_STATUSES

_QUIET_MILLISECONDS = 8000
_LOAD_MILLISECONDS = 22_000  # more, for a page that has no text yet
_MOST_RELOADS = 2
_MOSTREDIRECT_STATUSES = 20
_NEEDLESS = ("image", "media", "font")
_HOLD_UP_LOADING = ("document", "script", "stylesheet")
_KEEP_THEIR_METHOD = (307, 308)
_FOUND = 302
_BLANK_TYPE = {"name": "Content-Type", "value": "text/html"}
_COUNT_WORDS = "(document.body?.innerText ?? '').split(/\\s+/).length"
# A script that shortens a text may cut an emoji in two, and half of one cannot be encoded.
_MEND_SURROGATES = """() => {
  const half = /\\p{Surrogate}/gu, walker = document.createTreeWalker(document);
  for (let node = walker.nextNode(); node; node = walker.nextNode())
    for (const part of [node, ...(node.attributes ?? [])])
      if (part.nodeValue?.match(half)) part.nodeValue = part.nodeValue.replace(half, "");
}"""


class Rendering:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._pending: set[Request] = set()
        self._given_up: set[str] = set()
        self._has_navigated = False
        # The status and the target, if the page leads elsewhere. Scrapy follows that, and so it
        # is held to the crawl's scope and to robots.txt.
        self.redirect: tuple[int, str] | None = None
        self.failure = ""

    async def prepare(self, page: Page, request: Any) -> None:
        self._page = page
        if self._login.headers_for(request.url):
            await _allow_own_network(page, request.url)
        page.on("request", lambda request: self._pending.add(request))
        page.on("requestfinished", lambda request: self._pending.discard(request))
        page.on("requestfailed", lambda request: self._pending.discard(request))
        await page.route("**/*", self._route)
        # Chromium's own protocol does show a redirect before it is followed.
        self._session = session = await page.context.new_cdp_session(page)
        self._frame_id = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        session.on("Fetch.requestPaused", self._check_document)
        documents = {"resourceType": "Document", "requestStage": "Response"}
        await session.send("Fetch.enable", {"patterns": [documents]})

    async def settle(self, page: Page) -> None:
        await self._load(page)
        with suppress(Error):
            await page.evaluate(_MEND_SURROGATES)

    async def _load(self, page: Page) -> None:
        """A page that waits for a file is loaded again without it, so that it can finish."""
        for _ in range(_MOST_RELOADS):
            await self._wait()
            missing = {request.url for request in self._pending if self._holds_up(request)}
            if self.redirect or not missing or await self._is_loaded():
                return
            self._given_up |= missing
            self._pending.clear()
            await page.reload(wait_until="commit")
        await self._wait()

    async def _wait(self) -> None:
        """A page that polls its server is never quiet, and is taken as it is by then."""
        page = self._page
        with suppress(Error):
            if self.redirect is None:
                await page.wait_for_load_state("networkidle", timeout=_QUIET_MILLISECONDS)
        with suppress(Error):
            if self.redirect is None and await page.evaluate(_COUNT_WORDS) < NOTICE_WORDS:
                await page.wait_for_load_state("load", timeout=_LOAD_MILLISECONDS)

    async def _is_loaded(self) -> bool:
        return bool(await self._page.evaluate("document.readyState") == "complete")

    def _holds_up(self, request: Request) -> bool:
        return request.resource_type in _HOLD_UP_LOADING and not self._is_for_page(request)

    def _is_for_page(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    async def _check_document(self, event: dict[str, Any]) -> None:
        headers = {h["name"].lower(): h["value"] for h in event.get("responseHeaders", ())}
        status, paused = event.get("responseStatusCode", 0), {"requestId": event["requestId"]}
        target = _target_of(event["request"]["url"], status, headers)
        with suppress(Error):  # the page has been closed
            if target and event["frameId"] == self._frame_id:
                self.redirect = self.redirect or (status, target)
                blank = {"responseCode": 200, "responseHeaders": [_BLANK_TYPE], "body": ""}
                await self._session.send("Fetch.fulfillRequest", paused | blank)
            else:
                await self._session.send("Fetch.continueRequest", paused)

    async def _route(self, route: Route) -> None:
        request = route.request
        try:
            if request.resource_type in _NEEDLESS or request.url in self._given_up:
                await route.abort()
            elif self._is_for_page(request) and self._leaves_the_page(request):
                self.redirect = self.redirect or (_FOUND, request.url)
                await route.fulfill(content_type="text/html", body="")
            elif self._login.headers_for(request.url):
                await self._fetch_with_login(route)
            else:
                await route.fallback()
        except (Error, ValueError) as error:
            # The later lines list the request's headers, so they must not be shown.
            if self._is_for_page(request):
                self.failure = str(error).partition("\n")[0]
            with suppress(Error):
                await route.abort()

    def _leaves_the_page(self, request: Request) -> bool:
        """As a script or a refresh makes it do."""
        is_first, self._has_navigated = not self._has_navigated, True
        is_reload = urldefrag(request.url).url == urldefrag(self._page.url).url
        return request.method == "GET" and not (is_first or is_reload)

    async def _fetch_with_login(self, route: Route) -> None:
        """A redirect to another origin is left to the browser, which has no login to send."""
        url, method = route.request.url, route.request.method
        for _ in range(_MOSTREDIRECT_STATUSES):
            response = await self._fetch(route, url, method)
            target = _target_of(url, response.status, response.headers)
            if target is None:
                return await route.fulfill(response=response)
            if self._is_for_page(route.request):
                self.redirect = self.redirect or (response.status, target)
                return await route.fulfill(content_type="text/html", body="")
            if not keeps_login(url, target):
                return await route.fulfill(status=response.status, headers={"location": target})
            url, method = target, method if response.status in _KEEP_THEIR_METHOD else "GET"
        return await route.abort()

    async def _fetch(self, route: Route, url: str, method: str) -> APIResponse:
        request = route.request
        headers = await request.all_headers()
        cookies = await self._page.context.cookies(url)
        session = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in cookies)
        headers.pop("cookie", None)
        headers |= {name.lower(): v for name, v in self._login.headers_for(url, session).items()}
        body: dict[str, Any] = {} if method == request.method else {"post_data": ""}
        return await route.fetch(url=url, method=method, headers=headers, max_redirects=0, **body)


async def _allow_own_network(page: Page, url: str) -> None:
    """Chromium takes a page that it is handed for a public one, which may not call local hosts."""
    parts = urlsplit(url)
    with suppress(Error, OSError, ValueError):
        found = await asyncio.get_running_loop().getaddrinfo(parts.hostname, None)
        if all(ip_address(address[0]).is_private for *_, address in found):
            origin = f"{parts.scheme}://{parts.netloc}"
            await page.context.grant_permissions(["local-network-access"], origin=origin)


def _target_of(url: str, status: int, headers: dict[str, str]) -> str | None:
    location = headers.get("location")
    return urljoin(url, location) if location and status in REDIRECT_STATUSES else None
