"""The Processor of a crawl: options that differ by site and request, and worker processes."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from functools import partial

from scrapy.http import TextResponse

from .. import checks
from ..conversion import Conversion
from ..errors import OptionError
from ..notices import Event
from ..options import ConvertOptions
from ..removals import Removals
from ..service.audit import AuditEntry
from ..service.processor import Processor
from ..service.statistics import StatsCollector
from ..service.workers import WorkerPool
from .scrapy_compat import outcome_of
from .settings import Config
from .sites.site import Site

_OPTION_NAMES = frozenset(option.name for option in fields(ConvertOptions))


class CrawlProcessor(Processor):
    def __init__(self, config: Config, stats: StatsCollector) -> None:
        super().__init__(
            config.convert,
            scorer=config.scorer,
            audit_sink=config.audit_sink,
            stats=stats,
            cache_bytes=0,
        )
        self._config = config
        self.counts = self._counts
        self.pool = WorkerPool(config.crawl.workers) if config.crawl.workers else None

    async def convert(self, response: TextResponse, site: Site) -> Conversion:
        self.counts.add("cache/misses" if site.removals is None else "cache/hits")
        return await self._run(self._convert, response, self.options_for(response, site))

    async def trial(self, response: TextResponse, options: ConvertOptions) -> Conversion:
        """A conversion that is not counted, unless `count` is called with it."""
        return await self._run(self._convert_uncounted, response, options)

    def count(self, conversion: Conversion, options: ConvertOptions, seconds: float) -> None:
        self._count(conversion, options, seconds)

    async def _run(
        self, method: Callable[..., Conversion], response: TextResponse, options: ConvertOptions
    ) -> Conversion:
        job = partial(method, response, None, options, self.pool)
        return job() if self.pool is None else await outcome_of(self.pool.submit(job))

    def options_for(self, response: TextResponse, site: Site) -> ConvertOptions:
        options = replace(self._config.options_for(site.name), removals=site.removals)
        changes = response.request.meta.get("boilerstrip") if response.request else None
        if changes is None or changes is True:
            return options
        try:
            if not isinstance(changes, Mapping) or not changes.keys() <= _OPTION_NAMES:
                raise checks.refusal("it", "False or a mapping of ConvertOptions", changes)
            return replace(options, **changes)
        except OptionError as error:
            self.counts.add("errors")
            raise error.at('meta["boilerstrip"]') from None

    def audit_learned(self, site: str, removals: Removals, pages: int) -> None:
        details = {"site": site, "pages": pages, "selectors": len(removals.css_selectors_to_remove)}
        message = f"learned {site} from {pages} pages"
        self._write(AuditEntry(event=Event.LEARNED.value, message=message, details=details))

    def close(self) -> None:
        if self.pool is not None:
            self.pool.close()
        super().close()
