"""Converts a page so that it changes only when its content does, and survives a bad night."""

import logging
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import TextResponse
from scrapy.http.request import NO_CALLBACK

from ...conversion import Conversion
from ...errors import PageError
from ...history.database import Database, PageRow, stored_form
from ...history.editions import Editions
from ...history.visits import Visits
from ...mirror.documents import content_digest, digest
from ...mirror.names import url_key
from ...notices import Event
from ...options import ConvertOptions, PageOptions
from ...result import ConvertResult, basis_of, chunk_lines
from ...store.record import options_digest
from ..crawl_processor import CrawlProcessor
from ..settings import Config
from ..sites.site import Site
from .downloads import IS_PROBE

logger = logging.getLogger(__name__)

# How often in a crawl one site is asked for another page, to see if it has one answer for all.
_MOST_PROBES = 8
_NOTICE = 100  # the most words in a notice, for pages whose last text is not known
_EMPTY = {Event.SHELL: "an empty JavaScript shell", Event.EMPTY: "an empty page"}
_STAND_IN = "the same page as for other URLs, such as a maintenance notice"


class SteadyConversions:
    def __init__(
        self,
        crawler: Crawler,
        config: Config,
        processor: CrawlProcessor,
        database: Database,
        visits: Visits,
    ) -> None:
        self._crawler, self._config, self._processor = crawler, config, processor
        self._database, self._visits = database, visits
        self.editions = Editions(database, afresh=config.crawl.relearn)
        self._stand_ins: dict[str, list[set[str]]] = defaultdict(list)
        self._probes: Counter[str] = Counter()
        self._warned: set[tuple[str, str]] = set()

    async def convert(self, response: TextResponse, site: Site) -> tuple[Conversion, int]:
        """With the size of the page's Markdown in the last crawl."""
        key, options = url_key(response.url), self._processor.options_for(response, site)
        known = self._database.page(key) or PageRow(key, response.url, site.name)
        edition, removals = self.editions.of(site.name, options.removals)
        edition += options_digest(self._config.learn)
        given = digest(f"{edition} {self._settings(options)} ".encode() + response.body)
        if known.input == given and (last := self._last_good(known, options)):
            self._visits.converted.add(key)
            self._processor.counts.add("pages_reused")
            return replace(last, doubt=self._database.get("doubt", key) or 0.0), known.size
        conversion = None
        if known.edition == edition and known.removals != removals:
            earlier = replace(options, removals=self._database.removals(known.removals))
            trial = await self._processor.trial(response, earlier)
            if _content_of(trial.result) == known.content:
                conversion, removals = replace(trial, fits=True), known.removals
                self._processor.count(conversion, earlier, 0.0)
        conversion = conversion or await self._processor.convert(response, site)
        if spared := await self._spared(response, known, conversion, options):
            return spared, 0
        result = conversion.result
        row = replace(known, content=_content_of(result), size=len(result.content), input=given)
        data = [("result", key, stored_form(result)), ("doubt", key, conversion.doubt)]
        data.append(("chunks", key, self._chunks(result)))
        self._database.save_pages([replace(row, edition=edition, removals=removals)], data)
        self._visits.converted.add(key)
        return conversion, known.size

    async def _spared(
        self,
        response: TextResponse,
        known: PageRow,
        conversion: Conversion,
        options: ConvertOptions,
    ) -> Conversion | None:
        """The last good copy, if the answer is no version of the page."""
        redirects = response.request.meta.get("redirect_urls", ()) if response.request else ()
        if redirects and not known.content:
            known = self._database.page(url_key(redirects[0])) or known
        if not known.content or _content_of(conversion.result) == known.content:
            return None
        last = self._last_good(known, options)
        cause = next((_EMPTY[event] for event, _ in conversion.notices if event in _EMPTY), None)
        if cause is None and await self._is_stand_in(response, known, conversion.result, options):
            cause = _STAND_IN
        if cause is None:
            return None
        message = f"the site answered with {cause}, so the last good copy is kept"
        self._visits.errors |= dict.fromkeys((known.key, url_key(response.url)), message)
        self._processor.counts.add("pages_kept_from_before")
        is_first = (known.site, cause) not in self._warned
        self._warned.add((known.site, cause))
        logger.log(logging.WARNING if is_first else logging.DEBUG, "%s: %s", known.url, message)
        if last is None:  # a file of a folder that had no history
            raise PageError(message)
        last.result.warnings.append(message)
        return last

    async def _is_stand_in(
        self, response: TextResponse, known: PageRow, result: ConvertResult, options: ConvertOptions
    ) -> bool:
        phrases, before = _phrases(result), _phrases(self._database.result(known.key))
        if any(_are_alike(phrases, other) for other in self._stand_ins[known.site]):
            return True
        is_replaced = 2 * len(phrases & before) < len(before) if before else len(phrases) < _NOTICE
        if not is_replaced or self._probes[known.site] >= _MOST_PROBES:
            return False
        self._probes[known.site] += 1
        for other in self._database.some_pages(known.site, other_than=known.content):
            # Variants of a product change together, and a page may become another's duplicate.
            its_own = _phrases(self._database.result(other.key))
            if _are_alike(its_own, before) or _are_alike(its_own, phrases):
                continue
            answer = await self._fetched(other.url, response, options)
            if (
                answer
                and _are_alike(phrases, _phrases(answer))
                and _content_of(answer) != other.content
            ):
                self._stand_ins[known.site].append(phrases)
                return True
        return False

    async def _fetched(
        self, url: str, like: TextResponse, options: ConvertOptions
    ) -> ConvertResult | None:
        assert self._crawler.engine is not None
        meta = {IS_PROBE: True} | {
            k: v
            for k, v in (like.request.meta if like.request else {}).items()
            if k in ("playwright", "proxy", "cookiejar")
        }
        try:
            answer = await self._crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
            if answer.status != 200 or not isinstance(answer, TextResponse):
                return None
            return (await self._processor.trial(answer, options)).result
        except Exception as error:  # any failure only means that this page cannot tell
            logger.debug("Cannot compare with %s: %r", url, error)
            return None

    def _last_good(self, known: PageRow, options: ConvertOptions) -> Conversion | None:
        result = self._database.result(known.key)
        if result is None:
            return None
        basis_of(result).renderer = options.renderer
        return Conversion(result, [], fits=True, page_bytes=0)

    def _chunks(self, result: ConvertResult) -> dict[str, Any] | None:
        if not self._config.has_chunks:
            return None
        chunks = self._config.chunks_of(result)
        return {"ids": [chunk.id for chunk in chunks], "lines": chunk_lines(result, chunks)}

    def _settings(self, options: ConvertOptions) -> str:
        """All that can change a result, beside the page and the removals."""
        config = self._config
        ignored = (*vars(PageOptions()), "removals")
        values = [value for name, value in vars(options).items() if name not in ignored]
        values += (
            config.scorer,
            config.has_chunks,
            config.crawl.chunk_size,
            config.crawl.chunk_overlap,
        )
        # An object's address differs from run to run.
        return re.sub(r" at 0x\w+", "", repr([_release(), *values, config.chunk_measure]))


@cache
def _release() -> str:
    weights = files("scrapy_boilerstrip.content").joinpath("weights.npz").read_bytes()
    return f"{version('scrapy-boilerstrip')} {digest(weights)}"


def _content_of(result: ConvertResult) -> str:
    return content_digest(result.url or "", result.title, result.content)


def _phrases(result: ConvertResult | None) -> set[str]:
    """Runs of three words. None has a digit, as a challenge page has a new id each time."""
    found = re.findall(r"[\u3040-\u9fff]|\w+", result.text.lower()) if result else ()
    words = [word for word in found if word.isalpha()]
    return {" ".join(words[start : start + 3]) for start in range(len(words))}


def _are_alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) > 0.7 * len(one | other)
