"""Three steps for datatrove: sample each site, learn it, and convert its pages."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import lru_cache, partial
from itertools import islice
from urllib.parse import urlsplit

from .base import checks
from .base.errors import (
    BoilerstripError,
    MissingExtraError,
    OptionError,
    PageTimeoutError,
    RemovalsError,
    TooFewPagesError,
)
from .base.identity import site_of
from .base.options import ConvertOptions, LearnOptions, given_or_default
from .engine.conversion import convert
from .service.workers import Parcel, Runner, runner_for

try:
    checks.extra("datatrove", "datatrove", needed_by=__name__)
except MissingExtraError as error:
    raise ImportError(error) from None

from datatrove.data import Document
from datatrove.io import DataFolderLike, get_datafolder
from datatrove.pipeline.base import PipelineStep
from datatrove.pipeline.extractors.base import BaseExtractor
from datatrove.utils.logging import logger
from datatrove.utils.typeshelper import StatHints

from .shuffle import jobs
from .shuffle.packing import unpacked_size
from .shuffle.sample_table import SampleTable
from .shuffle.stage_folder import StageFolder
from .shuffle.task_file import Entry, key_of

__all__ = ["BoilerstripExtractor", "BoilerstripLearner", "BoilerstripSampler"]

_SAMPLES = "samples"
_REMOVALS = "removals"
# A remote store takes longer to answer than a page takes to convert, so it is asked for many.
_LOOKUPS_AT_ONCE = 32
_LOOKUPS_KEPT = 4096
_STEPS_OF_A_JOB = 2  # reading and learning, or converting and dating: each has the time limit


class BoilerstripSampler(PipelineStep):
    """After a reader: writes a bounded sample of each site. It passes on no documents."""

    type = "🧹 - BOILERSTRIP"
    name = "Sampler"

    def __init__(self, output_folder: DataFolderLike) -> None:
        super().__init__()
        self.output_folder = get_datafolder(output_folder)

    def run(
        self, data: Iterable[Document] | None, rank: int = 0, world_size: int = 1
    ) -> Iterator[Document]:
        with closing(SampleTable()) as table:
            for document in data or ():
                with self.track_time():
                    self._offer(document, table)
            sites = table.count_sites()
            entries = map(self._counted, table.entries())
            StageFolder(self.output_folder, _SAMPLES).write(rank, world_size, entries, sites)
        return iter(())

    def _offer(self, document: Document, table: SampleTable) -> None:
        self.stat_update(StatHints.total)
        url = _url_of(document)
        if url is None:
            self.stat_update("no_url")
        elif isinstance(document.text, str):
            table.offer(key_of(site_of(url)), url, document.text)

    def _counted(self, entry: Entry) -> Entry:
        self.stat_update("sampled")
        self.stat_update("sampled_bytes", value=len(entry.value))
        return entry


class BoilerstripLearner(PipelineStep):
    """A stage of its own: each task learns its share of the sites, and writes their removals."""

    type = BoilerstripSampler.type
    name = "Learner"

    def __init__(self, input_folder: DataFolderLike, output_folder: DataFolderLike) -> None:
        super().__init__()
        self.input_folder = get_datafolder(input_folder)
        self.output_folder = get_datafolder(output_folder)

    def run(
        self, data: Iterable[Document] | None = None, rank: int = 0, world_size: int = 1
    ) -> Iterator[Document]:
        samples = StageFolder(self.input_folder, _SAMPLES)
        samples.check_whole()
        with closing(SampleTable()) as table, closing(runner_for(1)) as runner:
            for entry in samples.share(rank, world_size):
                table.merge(entry)
            sites = table.count_sites()
            entries = self._learn_each(table, runner)
            StageFolder(self.output_folder, _REMOVALS).write(rank, world_size, entries, sites)
        return iter(())

    def _learn_each(self, table: SampleTable, runner: Runner) -> Iterator[Entry]:
        for site, pages in table.samples():
            self.stat_update("sites")
            try:
                with self.track_time(unit="site"):
                    removals = self._learn_sparing_the_rest(pages, runner)
            except TooFewPagesError:
                self.stat_update("too_few_pages")
            except BoilerstripError as error:
                self.stat_update("failed")
                logger.warning("Cannot learn the site with the key {}: {}", site.hex(), error)
            else:
                self.stat_update("learned")
                yield Entry(site, removals)

    def _learn_sparing_the_rest(self, pages: list[bytes], runner: Runner) -> bytes:
        try:
            return self._learn(pages, runner)
        except TooFewPagesError:
            raise
        except BoilerstripError:
            # The largest page is the likeliest to have taken too long, or too much memory.
            self.stat_update("bad_pages")
            return self._learn(sorted(pages, key=unpacked_size)[:-1], runner)

    def _learn(self, pages: list[bytes], runner: Runner) -> bytes:
        options = LearnOptions()
        timeout = options.timeout and options.timeout * len(pages) * _STEPS_OF_A_JOB
        removals, bad_pages = runner.run(jobs.learned, pages, options, timeout=timeout)
        self.stat_update(*["bad_pages"] * bad_pages)
        return removals


class BoilerstripExtractor(BaseExtractor):
    """Turns each document's `text` from HTML to Markdown, and adds its metadata."""

    name = "🧹 Boilerstrip"

    def __init__(
        self, removals_folder: DataFolderLike | None = None, options: ConvertOptions | None = None
    ) -> None:
        self.options = given_or_default(options, ConvertOptions)
        super().__init__(self.options.timeout)
        self.removals_folder = None if removals_folder is None else get_datafolder(removals_folder)

    def extract(self, text: str) -> str:
        """A single page, as it has no URL to tell its site."""
        return convert(text, self.options).content

    def run(
        self, data: Iterable[Document] | None, rank: int = 0, world_size: int = 1
    ) -> Iterator[Document]:
        options = Parcel(self.options)
        with closing(runner_for(1)) as runner:
            for document, removals in self._with_removals(iter(data or ())):
                self.stat_update(StatHints.total)
                with self.track_time():
                    is_kept = self._convert(document, options, removals, runner)
                self.stat_update(StatHints.forwarded if is_kept else StatHints.dropped)
                if is_kept:
                    self.update_doc_stats(document)
                    yield document

    def _with_removals(
        self, documents: Iterator[Document]
    ) -> Iterator[tuple[Document, bytes | None]]:
        if self.removals_folder is None or self.options.removals is not None:
            yield from ((document, None) for document in documents)
            return
        folder = StageFolder(self.removals_folder, _REMOVALS)
        folder.check_whole()
        look_up = lru_cache(_LOOKUPS_KEPT)(folder.value_of)

        def removals_of(document: Document) -> bytes | None:
            url = _url_of(document)
            return look_up(key_of(site_of(url))) if url else None

        with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as threads:
            while batch := list(islice(documents, _LOOKUPS_AT_ONCE)):
                yield from zip(batch, threads.map(removals_of, batch), strict=True)

    def _convert(
        self,
        document: Document,
        options: Parcel[ConvertOptions],
        removals: bytes | None,
        runner: Runner,
    ) -> bool:
        """False for a page that failed, or has no content."""
        url = _url_of(document)
        if url is None:
            self.stat_update("no_url")
        job = partial(jobs.extracted, document.text, url, options, removals)
        try:
            page = runner.run(job, timeout=self.timeout and self.timeout * _STEPS_OF_A_JOB)
        except (OptionError, RemovalsError):  # no page's fault
            raise
        except BoilerstripError as error:
            self.stat_update("timeout" if isinstance(error, PageTimeoutError) else "clean_error")
            logger.warning("Cannot convert {}: {}", url or document.id, error)
            return False
        self.stat_update("extracted", "with_removals" if removals else "single_page", *page.events)
        document.text = page.markdown
        document.metadata = page.metadata | document.metadata
        return bool(page.markdown)


def _url_of(document: Document) -> str | None:
    """None if it has none that names a site."""
    url = document.metadata.get("url")
    with suppress(ValueError):
        if isinstance(url, str) and urlsplit(url).netloc:
            return url
    return None
