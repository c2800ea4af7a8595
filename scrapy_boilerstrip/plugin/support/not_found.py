"""`BOILERSTRIP_SKIP_NOT_FOUND`: knows a site's page for what is not found, sent with status 200.

A page's words only raise the suspicion. It is proven if a made-up URL gives the same page.
"""

import re
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from urllib.parse import urljoin, urlsplit, urlunsplit

from cachetools import LRUCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from ...base.addresses import address_of
from ...base.errors import BoilerstripError
from ...base.identity import is_elsewhere, is_route, site_of, url_key
from ...engine.cleanhtml.plain_text import LINK, without_tags
from ...engine.conversion import SHELL_WARNING
from ...engine.result import ConvertResult
from ...history.readings import NOTICE_WORDS
from .responses import is_page, like_the_spiders, redirected_from
from .scrapy_compat import outcome_of

_MADE_UP = "boilerstrip-0-nonesuch"
_MOST_PROBES_FOR_A_SITE = 8
_MOST_ANSWERS_KEPT = 256
_LONGEST_NOTICE = 4000  # characters of clean HTML
_STATUS = "404"
_NOT_FOUND = re.compile(
    r"\b404\b|not[\W_]?found|(?:n.t|not) (?:be found|find|exist)|no such|nothing (?:was )?found"
    r"|nicht gefunden|introuvable|non trouv|no (?:se )?encontr|non trovat|não encontrad"
    r"|niet gevonden|nie (?:znaleziono|została znaleziona)|не найден|hittades inte|bulunamadı"
    r"|見つかりません|未找到|找不到|不存在|찾을 수 없",
    re.IGNORECASE,
)
_OPENING = 200  # characters of the text, in which such a page says what it is
_PATH = re.compile(r"(?<![!-~])[!-.0-~]*/[!-~]*")
_NAME = re.compile(r"[^/]+?(?=(?:\.\w{2,5})?/?$)|(?<=/)\d+(?=/)")

Convert = Callable[[TextResponse], Awaitable[ConvertResult]]


class NotFoundPages:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._starts: dict[str, str] = {}  # the first of each site
        self._answers: LRUCache[str, Future[Response | None]] = LRUCache(_MOST_ANSWERS_KEPT)
        self._probes: Counter[str] = Counter()

    def note_start(self, url: str) -> None:
        self._starts.setdefault(site_of(url), url)

    async def includes(
        self, response: TextResponse, result: ConvertResult, convert: Convert
    ) -> bool:
        """`convert` must treat another response as it did this one."""
        request = response.request
        if request is None or request.method != "GET" or response.status != 200:
            return False
        asked = (*redirected_from(request), response.url)[0]
        says_so = _says_not_found(result, asked)
        if SHELL_WARNING in result.warnings or _is_named_for_its_text(asked, result, says_so):
            return False
        start = self._starts.get(site_of(asked), urljoin(asked, "/"))
        is_suspect = says_so or (_is_short(result) and not _is_home(asked, start))
        if not is_suspect:
            return False
        # A server may ignore the end of a URL, so one beside the page proves less.
        probes = [urljoin(start, _MADE_UP), *([_beside(asked)] if says_so else [])]
        for url in probes:
            answer = await self._answer_to(url, request)
            with suppress(BoilerstripError):
                if answer and await _is_same(answer, response, result, convert, says_so=says_so):
                    return True
        return False

    async def _answer_to(self, url: str, model: Request) -> Response | None:
        if url in self._answers:
            return await outcome_of(self._answers[url])
        if self._probes[site_of(url)] >= _MOST_PROBES_FOR_A_SITE:
            return None
        self._probes[site_of(url)] += 1
        answer = self._answers[url] = Future()
        request = like_the_spiders(model).replace(url=url)
        request.meta.update(dont_redirect=True, dont_retry=True)
        response = None
        try:
            with suppress(Exception):  # without an answer, the page counts as real
                assert self._crawler.engine is not None
                response = await self._crawler.engine.download_async(request)
        finally:
            answer.set_result(response)
        return response


async def _is_same(
    answer: Response, page: Response, result: ConvertResult, convert: Convert, *, says_so: bool
) -> bool:
    if location := answer.headers.get("Location"):
        target = answer.urljoin(location.decode("latin-1"))
        return says_so and not is_elsewhere(target, page.url)
    if answer.status != 200 or not is_page(answer, None):
        return False
    echoes = address_of(answer.url).words | address_of(page.url).words
    made_up = await convert(answer)
    if says_so and not _says_not_found(made_up, answer.url):
        return False
    return _wording(made_up, echoes, says_so=says_so) == _wording(result, echoes, says_so=says_so)


def _is_short(result: ConvertResult) -> bool:
    return 0 < len(result.html) < _LONGEST_NOTICE and result.word_count < NOTICE_WORDS


def _says_not_found(result: ConvertResult, url: str) -> bool:
    """Further down, or where the URL has it too, a 404 is just a number."""
    opening = result.text[:_OPENING] if _is_short(result) else ""
    heading, _, rest = opening.partition("\n")
    names = f"{result.title}\n{heading}"
    if _STATUS in address_of(url).words:
        names = names.replace(_STATUS, "")
    return bool(_NOT_FOUND.search(f"{names}\n{rest.replace(_STATUS, '')}"))


def _wording(result: ConvertResult, echoes: set[str], *, says_so: bool) -> object:
    """Without what such a page repeats of the URL that was asked for.

    One that says "not found" may also show an error's number, and suggest other pages.
    """
    text = without_tags(LINK.sub(" ", result.html), " ") if says_so else result.text

    def own_words(text: str) -> list[str]:
        words = (word for word in _words_of(_PATH.sub(" ", text)) if word not in echoes)
        return [word for word in words if word.isalpha() or not says_so]

    images = [address_of(image.url).untracked() for image in result.images]
    return own_words(result.title or ""), own_words(text), images


def _is_named_for_its_text(url: str, result: ConvertResult, says_so: bool) -> bool:
    """As an article on the error is, or a page that a server shows for any unknown URL."""
    address = address_of(url)
    if says_so:
        return bool(_NOT_FOUND.search(address.leaf)) and result.word_count >= NOTICE_WORDS
    names = [address.leaf.partition(".")[0], *(value for _, value in address.parameters)]
    return not set(_words_of(" ".join(names))).isdisjoint(_words_of(result.title or ""))


def _words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _is_home(url: str, start: str) -> bool:
    """Many servers show that page for any unknown URL."""
    own, first = address_of(url), address_of(start)
    is_above = first.segments[: len(own.segments)] == own.segments and not own.parameters
    return is_above or url_key(url) == url_key(start)


def _beside(url: str) -> str:
    """A URL of the same form that cannot exist."""
    parts = urlsplit(url)
    if is_route(url):
        return urlunsplit(parts._replace(fragment=f"{parts.fragment[0]}{_MADE_UP}"))
    if parts.query:
        query = re.sub(r"=[^&]*", f"={_MADE_UP}", parts.query)
        return urlunsplit(parts._replace(query=query, fragment=""))
    path = _NAME.sub(_MADE_UP, parts.path) if parts.path.strip("/") else f"/{_MADE_UP}"
    return urlunsplit(parts._replace(path=path, fragment=""))
