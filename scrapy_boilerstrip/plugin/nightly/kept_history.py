"""The `History` of a crawl that keeps one: it turns Scrapy's events into a night's answers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest
from scrapy.http import Response, TextResponse

from ...base.errors import BoilerstripError
from ...base.identity import digest, url_key
from ...base.removals import Removals
from ...engine.documents.kinds import kind_by_label
from ...history.decision import FALSE_ANSWERS, GONE_STATUSES, SAYS_NOT_FOUND
from ...history.night import Answer, Ending, key_for
from ...history.night_run import NightRun
from ...history.publisher import Outputs
from ...history.readings import Reading, is_named_as_sitemap
from ...sites.site import Site
from ..cache import SiteCache
from ..support.close_limits import seconds_to_wait
from ..support.crawl_processor import CrawlProcessor
from ..support.folders import folder_feeds
from ..support.not_found import NotFoundPages
from ..support.responses import (
    content_type_of,
    is_opted_out,
    is_page,
    is_spiders,
    is_successful,
    redirected_from,
)
from ..support.scrapy_compat import in_background
from .conversions import RESULT_KINDS, SteadyConversions
from .history import Converted, History, Provenance
from .probes import Probes
from .requests import REFUSAL, is_for_page, key_of, reading_of
from .revalidation import COPY_KINDS, Revalidation

_KEY = "boilerstrip_key"  # in a request's meta, which a redirect inherits
_WHOLE_ANSWERS = (200, 203)
_LINKS_VERSION = b"2"  # change it when the spider finds other links in the same body


class KeptHistory(History):
    def __init__(
        self,
        crawler: Crawler,
        processor: CrawlProcessor,
        sites: SiteCache,
        not_found: NotFoundPages | None,
    ) -> None:
        super().__init__(processor, not_found)
        self._crawler = crawler
        self._config = config = processor.config
        assert config.history is not None
        self._sites = sites
        self._counts = processor.counts
        crawl = config.crawl
        job = crawler.settings.get("JOBDIR")
        outputs = Outputs(
            changes=config.changes,
            prune=crawl.prune,
            fields=config.fields.names,
            chunk_lines=config.fields.chunk_lines if config.has_chunks else None,
            has_chunks_file=crawl.chunks,
        )
        overrides = {"is_forced": crawl.force_removal, "accepts_new_look": crawl.relearn}
        self.night_run: NightRun = NightRun(config.history, outputs, self._counts, job, **overrides)
        self._memory, self._decision = self.night_run.memory, self.night_run.decision
        max_bytes = config.convert.max_bytes
        self._revalidation = Revalidation(crawler, self._memory, self._counts, max_bytes)
        self._conversions = SteadyConversions(processor, self._memory)
        self._probes = Probes(crawler, self.night_run, self._read)
        self._has_mirror = bool(folder_feeds(crawler.settings))
        self._patience = seconds_to_wait(crawler.settings, crawl)
        self._depth_limit = crawler.settings.getint("DEPTH_LIMIT")
        self._covers: Callable[[str], bool] = lambda _: True
        self._unlinked: list[str] | None = None  # found when the crawl first goes idle
        crawler.signals.connect(self._note_redirect, signals.request_scheduled)
        crawler.signals.connect(self._note_callback_error, signals.spider_error)
        crawler.signals.connect(self._check_unlinked, signals.spider_idle)

    def survey(self, covers: Callable[[str], bool], *, has_login: bool) -> None:
        self._covers = covers
        self._decision.has_login = has_login

    def keep_starts(self, urls: Iterable[str]) -> None:
        self.night_run.keep_starts(map(url_key, urls))

    def note_start(self, request: Request) -> None:
        super().note_start(request)
        self._decision.night.starts |= {key_of(request), url_key(request.url)}

    def restored(self, request: Request, response: Response) -> Request | Response:
        return self._revalidation.restored(request, response)

    def answered(self, request: Request, response: Response) -> None:
        self._revalidation.keep(request, response)
        key, status = self._key_to_judge(request), response.status
        if key is None:
            return
        if request.method == "GET" and url_key(response.url) != key:  # a browser has followed it
            source, key = key, url_key(response.url)
            self._add_redirect(source, key)
        is_known = key in self._memory.known
        is_sitemap = not is_known and (is_opted_out(request) or is_named_as_sitemap(key))
        is_success = status in _WHOLE_ANSWERS if is_known else is_successful(response)
        if not is_success:
            is_gone = status in GONE_STATUSES and request.method == "GET" and not is_sitemap
            self.night_run.note(key, Answer(failure=f"HTTP {status}", is_gone=is_gone))
        elif is_known and (refusal := self._refusal_of(key, request, response)):
            self.night_run.note(key, Answer(failure=refusal))
        elif not (is_for_page(request) and is_page(response, request)):
            reading = reading_of(response, self._memory.reading(key))
            self.night_run.note(key, Answer(reading=reading))
        else:
            self._probes.imitate(request)  # the page itself is read once its callback has run

    def failed(self, request: Request, error: BaseException) -> None:
        if key := self._key_to_judge(request):
            is_unasked = isinstance(error, IgnoreRequest)
            failure = str(error) if is_unasked and str(error) else type(error).__name__
            self.night_run.note(key, Answer(failure=failure, is_unasked=is_unasked))

    def note_links(self, response: Response, links: Iterable[Request | str]) -> None:
        keys = set()
        for link in links:
            keys |= {url_key(link)} if isinstance(link, str) else {key_of(link), url_key(link.url)}
        self._memory.add_links(self._key_of(response), keys)
        depth = response.request.meta.get("depth", 0) if response.request else 0
        if 0 < self._depth_limit <= depth:  # Scrapy has dropped its requests
            self._decision.night.faults.setdefault(self._key_of(response), "")

    def note_fault(self, response: Response, reason: str) -> None:
        faults = self._decision.night.faults
        faults[self._key_of(response)] = reason
        # If the redirect is new, last night's links are known under the URL that was asked for.
        for url in redirected_from(response.request):
            faults.setdefault(url_key(url), "")

    def note_learned(self, site: str, removals: Removals) -> None:
        self._conversions.editions.note_learned(site, removals)

    def remembered(
        self, response: Response, find: Callable[[], list[list[str]]]
    ) -> list[list[str]]:
        key, body = url_key(response.url), digest(_LINKS_VERSION + response.body)
        stored = self._memory.database.get("page links", key)
        if not stored or stored["body"] != body:
            stored = {"body": body, "found": find()}
            self._memory.database.put("page links", key, stored)
        found: list[list[str]] = stored["found"]
        return found

    async def convert(self, response: TextResponse, site: Site) -> Converted | None:
        key = url_key(response.url)
        if not self._is_answer_to_get(response):
            return await super().convert(response, site)
        if key in self._memory.known and response.status not in _WHOLE_ANSWERS:
            return self._last_good(response, site, f"HTTP {response.status}")
        try:
            with self._converting():
                converted, entries = await self._conversions.convert(response, site)
        except BoilerstripError as error:
            self.night_run.note(key, Answer(failure=str(error)))
            raise
        reading = reading_of(response, self._memory.reading(key))
        if entries or not reading.content:
            reading = reading.with_result(converted.conversion.result)
        is_missing = await self._says_not_found(response, site, converted.conversion.result)
        is_repeat = self.night_run.has_page(key)
        answer = Answer(reading=reading, is_page=True, says_not_found=is_missing)
        is_settled = self.night_run.note(key, answer)
        if is_repeat:
            return Converted(converted.conversion)
        if not is_settled:
            for each in self._keys_behind(response):
                await self._probes.wait_for_the_crawl(each, self._patience)
                await self._probes.look_beside(each)
            if error_text := self.false_answer(response.url):
                return self._last_good(response, site, error_text)
        if is_missing:  # and it is taken to be gone
            return None
        if reading.is_empty:  # after a 304, a browser could not tell that it is a shell
            entries |= dict.fromkeys(COPY_KINDS)
        # Until the page is offered, a later pipeline may still drop its item.
        self._memory.save(key, dict.fromkeys(RESULT_KINDS) | entries, is_staged=True)
        if not self._has_mirror:
            self.night_run.offer(converted.conversion.result.url or key, reading.content, None)
        return converted

    async def pass_over(self, response: Response, *, says_noindex: bool = False) -> None:
        key, night = url_key(response.url), self._decision.night
        earlier = night.answers.get(key)
        is_plain_page = is_page(response, response.request) and self._is_answer_to_get(response)
        is_read = earlier is not None and not (earlier.failure or earlier.redirect)
        if is_read or not is_plain_page:
            return
        # Its text costs a conversion, and matters only if a page may be removed for it.
        keys = set(self._keys_behind(response))
        matters = self._config.crawl.whole_site or any(each in self._memory.known for each in keys)
        if response.status in _WHOLE_ANSWERS and (matters or not night.starts.isdisjoint(keys)):
            reading = await self._read(response)
            failure = "" if reading else "it could not be converted"
            answer = Answer(reading=reading, failure=failure, says_noindex=says_noindex)
            self.night_run.note(key, answer)

    async def is_wall(self, response: Response) -> bool:
        keys = self._keys_behind(response)
        if not any(map(self._memory.reading, keys[1:])):
            return False
        await self.pass_over(response)
        for key in keys:
            await self._probes.look_beside(key)
        return self.false_answer(response.url) is not None

    def unlinked(self) -> list[str]:
        return self.night_run.unlinked(replace(self._ending("finished"), limits_removals=False))

    def close(self, reason: str) -> None:
        self.night_run.close(self._ending(reason))

    def knows_page(self, url: str) -> bool:
        return url_key(url) in self._memory.known

    def false_answer(self, url: str) -> str | None:
        verdict = self.night_run.verdict(url_key(url))
        if verdict.detail == SAYS_NOT_FOUND:
            return SAYS_NOT_FOUND
        return verdict.error if verdict.finding in FALSE_ANSWERS else None

    def _ending(self, reason: str) -> Ending:
        return Ending(
            is_stopped=reason == "shutdown",
            is_finished=reason == "finished" and not self._unlinked,
            is_whole_site=self._config.crawl.whole_site,
            covers=self._covers,
        )

    def _key_to_judge(self, request: Request) -> str | None:
        """None if the answer must not count for or against anything."""
        key = key_of(request)
        is_hands_off = is_opted_out(request) and key in self._memory.known
        return key if is_spiders(request) and not is_hands_off else None

    def _refusal_of(self, key: str, request: Request, response: Response) -> str:
        """Why a known document is not read tonight, though it has kept its type."""
        if refusal := request.meta.get(REFUSAL):
            return str(refusal)
        if self._config.powers.documents or is_page(response, request):
            return ""
        last, kind = self._memory.reading(key), kind_by_label(key, content_type_of(response))
        is_same_kind = last is not None and last.kind == kind
        return f"it is {kind}, and this crawl takes no documents" if is_same_kind else ""

    def _key_of(self, response: Response) -> str:
        request = response.request
        return key_of(request) if request and request.method != "GET" else url_key(response.url)

    def _is_answer_to_get(self, response: Response) -> bool:
        if not is_successful(response):
            return False
        if response.request is None:  # it has waited in a JOBDIR
            return key_for(response.url, "POST") not in self._decision.night.answers
        return response.request.method == "GET"

    def _keys_behind(self, response: Response) -> list[str]:
        """Its own key, and those of the URLs that led to it."""
        return list(map(url_key, (response.url, *redirected_from(response.request))))

    def _last_good(self, response: TextResponse, site: Site, error: str) -> Converted | None:
        key = url_key(response.url)
        last = self._conversions.last_good(key, self._processor.options_for(response, site))
        if last is None or key not in self._memory.known:
            return None
        self._counts.add("pages_kept_from_before")
        last.result.warnings.append(f"{error}, so the last good copy is kept")
        return Converted(last, Provenance.LAST_GOOD)

    async def _read(self, response: Response) -> Reading | None:
        """For a page that is not converted for an item."""
        reading = reading_of(response, self._memory.reading(url_key(response.url)))
        if reading.content or not reading.is_page or not isinstance(response, TextResponse):
            return reading
        try:
            with self._converting():
                options = self._processor.options_for(response, await self._sites.get(response.url))
                return reading.with_result((await self._processor.trial(response, options)).result)
        except BoilerstripError:
            return None

    @contextmanager
    def _converting(self) -> Iterator[None]:
        self._probes.conversions_under_way += 1
        try:
            yield
        finally:
            self._probes.conversions_under_way -= 1

    def _note_redirect(self, request: Request) -> None:
        """By now a redirected POST has become a GET, so its key is passed on in the meta."""
        source, earlier = request.meta.get(_KEY), redirected_from(request)
        key = request.meta[_KEY] = key_of(request)
        if not (source and earlier) or source == key:
            return
        # A callback that hands its meta on repeats an old redirect, of another URL.
        if source.partition(" ")[0] != url_key(earlier[-1]):
            return
        if is_opted_out(request) and source in self._memory.known:
            self._memory.add_links(source, [key])
        else:
            self._add_redirect(source, key)

    def _add_redirect(self, source: str, target: str) -> None:
        self._memory.add_links(source, [target])
        self.night_run.note(source, Answer(redirect=target))

    def _note_callback_error(self, response: object) -> None:
        if isinstance(response, Response):
            self.note_fault(response, "its callback raised an error")

    def _check_unlinked(self) -> None:
        assert self._crawler.engine is not None
        # The spider may just have answered this signal with more requests.
        if self._unlinked is None and self._crawler.engine.spider_is_idle():
            self._unlinked = self.night_run.unlinked(self._ending("finished"))
            if self._unlinked:
                in_background(self._probe_unlinked(self._unlinked))
        if self._unlinked:
            raise DontCloseSpider

    async def _probe_unlinked(self, keys: list[str]) -> None:
        try:
            await self._probes.look_at(keys)
        finally:
            self._unlinked = []
