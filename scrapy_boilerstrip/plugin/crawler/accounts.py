"""Enters into the ledger what happens to a URL outside of the spider's callbacks."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from ...base.identity import url_key
from ..extension import PAGE_CONVERTED, extension_of
from ..nightly.history import Provenance
from ..powers.twins import TwinDropped
from ..support.failures import describe
from ..support.item_sources import ConvertedPage
from ..support.responses import redirected_from
from .ledger import Ledger, Outcome, OutOfScope, WouldLogOut


class Accounts:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self.ledger = Ledger()
        self.pages = 0  # that were given to `parse`
        self.has_sound_page = False
        self.is_resumed = False
        self.close_reason = "shutdown"  # until it closes in good order
        self.remark: str | None = None  # why a start gave no page, if the ledger cannot say
        self.walls: dict[str, str] = {}  # the sign-in pages that it was led to, each with its error
        self.unconverted: set[str] = set()  # the URLs whose conversion failed, as was logged
        self._led_to: dict[str, str] = {}
        crawler.signals.connect(self._on_repeated_request, signals.request_dropped)
        crawler.signals.connect(self._on_error, signals.spider_error)
        crawler.signals.connect(self._on_error, signals.item_error)
        crawler.signals.connect(self._on_dropped_item, signals.item_dropped)
        crawler.signals.connect(self._on_converted, PAGE_CONVERTED)

    def note_failure(self, request: Request, error: BaseException | None) -> None:
        if isinstance(error, OutOfScope):
            self.note_redirects(request, request.url, Outcome.OUTSIDE)
            return
        self.note_redirects(request, request.url)
        if isinstance(error, WouldLogOut):
            self.ledger.note(request.url, Outcome.LOGS_OUT)
        elif isinstance(error, HttpError):
            self.ledger.note(request.url, Outcome.FAILED, f"HTTP {error.response.status}")
        elif isinstance(error, IgnoreRequest) and "Forbidden by robots" in str(error):
            self.ledger.note(request.url, Outcome.FORBIDDEN)
        else:
            self.ledger.note(request.url, Outcome.FAILED, describe(error))

    def note_redirects(
        self, request: Request | None, target: str, outcome: Outcome = Outcome.DUPLICATE
    ) -> None:
        for url in redirected_from(request):
            self._led_to[url_key(url)] = url_key(target)
            if url_key(url) != url_key(target) and self.ledger.outcome(url) is Outcome.NOT_FETCHED:
                self.ledger.note(url, outcome, f"it redirects to {target}")

    def close(self) -> None:
        """Once the history has closed: some outcomes change when the whole night is known."""
        extension = extension_of(self._crawler)
        for line in self.ledger.having(*Outcome):
            key = url_key(line.url)
            wall = self.walls.get(self._led_to.get(key, key))
            if error := extension.history.false_answer(key) or wall:
                self.ledger.note(line.url, Outcome.FAILED, error)
        mirror = next(iter(extension.folders.mirrors.values()), None)
        if mirror and self.ledger.having(Outcome.DUPLICATE):
            self.ledger.follow(mirror.entries)

    def _on_converted(
        self, response: Response, page: ConvertedPage | None, failure: str | None
    ) -> None:
        if page is not None and page.provenance is not Provenance.LAST_GOOD:
            self.has_sound_page = True
            return
        if failure:
            self.unconverted.add(response.url)
        error = extension_of(self._crawler).history.false_answer(response.url)
        cause = page.result.warnings[-1] if page else failure or "it could not be converted"
        self.ledger.note(response.url, Outcome.FAILED, error or cause)

    def _on_dropped_item(self, exception: BaseException) -> None:
        if isinstance(exception, TwinDropped):
            self.ledger.note(exception.url, Outcome.DUPLICATE, str(exception))

    def _on_error(self, failure: Failure, response: object) -> None:
        if isinstance(response, Response):
            self.ledger.note(response.url, Outcome.FAILED, repr(failure.value))

    def _on_repeated_request(self, request: Request) -> None:
        if "redirect_urls" in request.meta:
            self.note_redirects(request, request.url)
        elif self.is_resumed and self.ledger.outcome(request.url) is Outcome.NOT_FETCHED:
            self.ledger.forget(request.url)
