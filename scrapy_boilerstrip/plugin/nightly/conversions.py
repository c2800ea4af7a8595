"""Converts a page so that its Markdown changes only when its content does."""

import re
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any, NamedTuple

from scrapy.http import TextResponse

from ...conversion import Conversion
from ...history.editions import Editions
from ...history.memory import Memory, stored_form
from ...history.publisher import stored_chunks
from ...history.readings import content_of
from ...mirror.documents import digest
from ...mirror.names import url_key
from ...options import ConvertOptions, PageOptions
from ...result import basis_of
from ...store.record import options_digest
from ..crawl_processor import CrawlProcessor
from ..settings import Config
from ..sites.site import Site

RESULT_KINDS = ("conversion", "result", "chunks")


@dataclass(frozen=True)
class _Record:
    """How a page's stored result came about."""

    input: str = ""  # the digest of the HTML and the options
    edition: str = ""  # changes when the user changes the site's removals
    removals: str = ""  # the digest of those that converted it
    content: str = ""
    size: int = 0  # of its Markdown
    doubt: float = 0.0


class Steady(NamedTuple):
    conversion: Conversion
    earlier_size: int
    entries: dict[str, Any]  # for the memory; none if the stored result was used


class SteadyConversions:
    def __init__(self, config: Config, processor: CrawlProcessor, memory: Memory) -> None:
        self._config, self._processor, self._memory = config, processor, memory
        self.editions = Editions(memory.database, afresh=config.crawl.relearn)

    async def convert(self, response: TextResponse, site: Site) -> Steady:
        key, options = url_key(response.url), self._processor.options_for(response, site)
        known = self._memory.database.get("conversion", key, lambda v: _Record(**v)) or _Record()
        edition, removals = self.editions.of(site.name, options.removals)
        edition += options_digest(self._config.learn)
        given = digest(f"{edition} {self._settings(options)} ".encode() + response.body)
        if known.input == given and (last := self.last_good(key, options)):
            self._processor.counts.add("pages_reused")
            return Steady(replace(last, doubt=known.doubt), known.size, {})
        conversion = None
        if known.edition == edition and known.removals != removals:
            earlier = replace(options, removals=self._memory.removals(known.removals))
            trial = await self._processor.trial(response, earlier)
            if content_of(trial.result) == known.content:
                conversion, removals = replace(trial, fits=True), known.removals
                self._processor.count(conversion, earlier, 0.0)
        conversion = conversion or await self._processor.convert(response, site)
        result, config = conversion.result, self._config
        size, doubt = len(result.content), conversion.doubt
        entries = {
            "conversion": asdict(
                _Record(given, edition, removals, content_of(result), size, doubt)
            ),
            "result": stored_form(result),
            "chunks": stored_chunks(config.chunk_lines(result)) if config.has_chunks else {},
        }
        return Steady(conversion, known.size, entries)

    def last_good(self, key: str, options: ConvertOptions) -> Conversion | None:
        result = self._memory.result(key)
        if result is None:
            return None
        basis_of(result).renderer = options.renderer
        return Conversion(result, [], fits=True, page_bytes=0)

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
