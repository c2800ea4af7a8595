"""The Processor of a crawl: options that differ by site and request, and worker processes."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import fields, replace
from functools import partial

from scrapy.http import TextResponse

from .. import checks
from ..conversion import Conversion
from ..errors import BoilerstripError, OptionError
from ..notices import Event
from ..options import ConvertOptions
from ..service.audit import AuditEntry
from ..service.processor import Processor
from ..service.statistics import StatsCollector
from ..service.workers import WorkerPool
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
        self._by_domain = config.selectors_by_domain
        self.counts = self._counts
        self.pool = WorkerPool(config.crawl.workers) if config.crawl.workers else None

    def start(self, response: TextResponse, site: Site) -> Future[Conversion]:
        """Without workers, the future is done when this returns."""
        self.counts.add("cache/misses" if site.removals is None else "cache/hits")
        future: Future[Conversion] = Future()
        try:
            options = self.options_for(response, site)
            if self.pool is not None:
                return self.pool.submit(partial(self._convert, response, None, options, self.pool))
            future.set_result(self._convert(response, None, options, None))
        except BoilerstripError as error:
            future.set_exception(error)
        return future

    def options_for(self, response: TextResponse, site: Site) -> ConvertOptions:
        options = replace(
            self._options,
            removals=site.removals,
            content_selectors=self._selectors_for(site.name) or self._options.content_selectors,
        )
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

    def audit_learned(self, site: Site) -> None:
        if site.record is not None:
            selectors = len(site.record.removals.css_selectors_to_remove)
            self._write(
                AuditEntry(
                    event=Event.LEARNED.value,
                    message=f"learned {site.name} from {site.record.pages} pages",
                    details={"site": site.name, "pages": site.record.pages, "selectors": selectors},
                )
            )

    def close(self) -> None:
        if self.pool is not None:
            self.pool.close()
        super().close()

    def _selectors_for(self, site: str) -> tuple[str, ...] | None:
        """Those of the site itself, else of its host, else of the nearest domain above."""
        labels = site.rpartition(":")[0].split(".") if ":" in site else site.split(".")
        names = [site, *(".".join(labels[start:]) for start in range(len(labels)))]
        return next((self._by_domain[name] for name in names if name in self._by_domain), None)
