"""Converts a page so that its Markdown changes only when its content does."""

import re
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.metadata import version
from typing import Any

from scrapy.http import TextResponse

from ...base.identity import digest, url_key
from ...base.options import ConvertOptions, PageOptions
from ...engine.content.model import WEIGHTS
from ...engine.conversion import Conversion
from ...engine.result import basis_of, digest_of
from ...history.changes import stored_chunks
from ...history.editions import Editions
from ...history.memory import Memory, stored_form
from ...output.fields import DATASET_FIELDS
from ...sites.site import Site, options_digest
from ..support.crawl_processor import CrawlProcessor
from .history import Converted, Provenance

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


class SteadyConversions:
    def __init__(self, processor: CrawlProcessor, memory: Memory) -> None:
        self._config, self._processor, self._memory = processor.config, processor, memory
        self.editions = Editions(memory.database, afresh=self._config.crawl.relearn)

    async def convert(self, response: TextResponse, site: Site) -> tuple[Converted, dict[str, Any]]:
        """With the entries for the memory, of which there are none if the stored result is used."""
        key, options = url_key(response.url), self._processor.options_for(response, site)
        known = self._memory.database.load("conversion", key, lambda v: _Record(**v)) or _Record()
        edition, removals = self.editions.of(site.name, options.removals)
        edition += options_digest(self._config.learn)
        given = digest(f"{edition} {self._settings(options)} ".encode() + response.body)
        if known.input == given and (last := self.last_good(key, options)):
            self._processor.counts.add("pages_reused")
            return Converted(replace(last, doubt=known.doubt), Provenance.PAGE, known.size), {}
        conversion = None
        if known.edition == edition and known.removals != removals:
            earlier = replace(options, removals=self._memory.removals(known.removals))
            trial = await self._processor.trial(response, earlier)
            if digest_of(trial.result) == known.content:
                conversion, removals = replace(trial, fits=True), known.removals
                self._processor.count(conversion, earlier, 0.0)
        conversion = conversion or await self._processor.convert(response, site)
        result, config = conversion.result, self._config
        size = len(result.content)
        record = _Record(given, edition, removals, digest_of(result), size, conversion.doubt)
        chunks = stored_chunks(config.fields.chunk_lines(result)) if config.has_chunks else {}
        entries = {"conversion": asdict(record), "result": stored_form(result), "chunks": chunks}
        return Converted(conversion, Provenance.PAGE, known.size), entries

    def last_good(self, key: str, options: ConvertOptions) -> Conversion | None:
        result = self._memory.result(key)
        if result is None:
            return None
        basis_of(result).renderer = options.renderer
        return Conversion(result, [], fits=True, page_bytes=0)

    def _settings(self, options: ConvertOptions) -> str:
        """All that can change a result, beside the page and the removals."""
        config, fields = self._config, self._config.fields
        ignored = (*vars(PageOptions()), "removals")
        values = [value for name, value in vars(options).items() if name not in ignored]
        values += (config.scorer, config.has_chunks, fields.chunk_size, fields.chunk_overlap)
        if config.has_chunks:
            values += (key for key in DATASET_FIELDS if key in fields.names)
        # An object's address differs from run to run.
        return re.sub(r" at 0x\w+", "", repr([_release(), *values, fields.chunk_measure]))


@cache
def _release() -> str:
    weights = WEIGHTS.read_bytes()
    return f"{version('scrapy-boilerstrip')} {digest(weights)}"
