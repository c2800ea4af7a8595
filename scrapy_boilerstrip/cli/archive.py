"""`boilerstrip archive`: converts the pages of WARC files."""

import signal
import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import Any

import click

from ..base.capture import Capture
from ..base.errors import BoilerstripError
from ..base.files import Spool
from ..engine.documents.conversion import readable_kinds
from ..history.database import STORE_FOLDER
from ..inputs.warc.parts import Parts
from ..inputs.warc.records import Damage
from ..inputs.warc.responses import Failed, Found, Part, Wanted, read_warc
from ..output.containers import ContainerFile, Sink, StandardOutput
from ..output.encoding import EncodedPage, Encoder
from ..output.mirror.folder import FolderOptions
from ..output.mirror.manifest import HISTORY_FOLDER
from ..output.originals import Originals
from ..output.writers import FileWriter, FolderWriter
from ..plugin.settings import Config, read_config
from ..service.processes import WorkerProcess
from ..service.statistics import Counts
from ..service.workers import runner_for
from ..sites.conversions import Arrival, Conversions
from ..sites.policy import SitePolicy
from ..sites.stream import SiteStream
from .chosen import as_settings, changed_settings, folder_options
from .paths import SiteOutput, check_apart, check_writable, site_output
from .terminal import TERMINATED, complain, counted, say, show_progress

_DEFAULTS = {"BOILERSTRIP_MERGE_TWINS": True}
_NO_PAGE = "the files hold no successful HTML response"


def archive(
    files: Sequence[Path], name: str, chosen: dict[str, Any], started: Sequence[WorkerProcess]
) -> int:
    output = site_output(name, chunks=bool(chosen["chunks"]))
    check_writable(output.path, is_file=not output.folder)
    check_apart(name, list(map(str, files)))
    for_folder = folder_options(chosen)
    changed = changed_settings(chosen.pop("settings"))
    if output.folder and not chosen["store"]:
        chosen["store"] = output.folder / HISTORY_FOLDER / STORE_FOLDER
    settings = as_settings(chosen, changed, Capture._fields)
    config = read_config(_DEFAULTS | settings | changed)
    # As an exception, so that a file that is not whole gets deleted.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    with ExitStack() as stack:
        run = _Run(output, config, for_folder, stack)
        run.convert(files, _stream_for(output, config, started))
    return _summarise(run.counts, output)


def _stream_for(
    output: SiteOutput, config: Config, started: Sequence[WorkerProcess]
) -> SiteStream[EncodedPage]:
    of_folder = "chunks" if config.crawl.chunks else None
    encoder = Encoder(config.fields, output.format_name or of_folder, bool(output.folder))
    runner = runner_for(config.crawl.workers, started)
    policy = SitePolicy(config.crawl, config.learn, config.convert.removals, Counts())
    conversions = Conversions(runner, config.options_for, encoder, config.scorer)
    return SiteStream(policy, conversions, config.store)


class _Run:
    """Counts each record under what became of it."""

    def __init__(
        self, output: SiteOutput, config: Config, for_folder: FolderOptions, stack: ExitStack
    ) -> None:
        self._output, self._config, self._for_folder = output, config, for_folder
        self._stack = stack
        self.counts: Counter[str] = Counter()
        self._read = 0
        self._writer: FileWriter | FolderWriter | None = None
        spool = stack.enter_context(closing(Spool()))
        self._parts = Parts(spool)
        self._why_partial: deque[str] = deque()  # for the parts under way, in their order
        merges_twins = config.powers.merge_twins
        self._originals = Originals(self._opened, spool, self.counts, merges_twins=merges_twins)

    def convert(self, files: Sequence[Path], stream: SiteStream[EncodedPage]) -> None:
        originals = self._originals
        streamed = stream.convert(self._whole_pages(files), originals.has, self._lone_parts())
        for url, outcome, target in self._stack.enter_context(closing(streamed)):
            if url and self._why_partial:
                self._add_part(url, outcome)
            elif isinstance(outcome, BoilerstripError):
                self._fail(url, outcome)
            elif url and target:
                self.counts["redirecting"] += 1
                originals.stand_ins[url] = target
            else:
                originals.add(outcome)
            self._show_progress()
        originals.finish()
        if isinstance(self._writer, FolderWriter):
            self._writer.finish(originals.stand_ins)

    def _whole_pages(self, files: Sequence[Path]) -> Iterator[Arrival]:
        kinds = readable_kinds() if self._config.powers.documents else frozenset()
        wanted = Wanted(self._config.convert, kinds)
        for entry in chain.from_iterable(read_warc(path, wanted) for path in files):
            if isinstance(entry, Found):
                self._read += 1
                self._show_progress()
                yield Arrival(*entry)
            elif isinstance(entry, Part):
                self._parts.add(entry)
            elif isinstance(entry, Failed):
                self._fail(*entry)
            elif isinstance(entry, Damage):
                self.counts["damaged"] += 1
                complain(entry.message)
            else:
                self.counts[entry.reason] += 1

    def _lone_parts(self) -> Iterator[Arrival]:
        self._originals.write_waiting()  # or a part could become the original of a whole twin
        for found, _, cause in self._parts:
            if self._originals.has_content(found.url):
                self.counts["superseded"] += 1
            else:
                self._read += 1
                self._why_partial.append(cause)
                yield Arrival(*found)

    def _add_part(self, url: str, outcome: EncodedPage | BoilerstripError) -> None:
        cause = self._why_partial.popleft()
        content = None if isinstance(outcome, BoilerstripError) else outcome.result.content
        if self._originals.supersedes(url, content):
            self.counts["superseded"] += 1
            return
        complain(f"{url}: the capture is partial: {cause}", "warning")
        if isinstance(outcome, BoilerstripError):
            self._fail(url, outcome)
        else:
            self._originals.add(outcome)

    def _fail(self, url: str | None, error: BoilerstripError) -> None:
        self.counts["failed"] += 1
        complain(f"{url}: {error}")

    def _opened(self) -> FileWriter | FolderWriter:
        """Nothing is opened before the first page, so a failed run spares an earlier result."""
        if self._writer is None and self._output.folder:
            with_chunks = self._config.crawl.chunks
            self._writer = FolderWriter(
                self._output.folder, self._for_folder, with_chunks=with_chunks
            )
        elif self._writer is None:
            self._writer = FileWriter(self._opened_file())
        return self._writer

    def _opened_file(self) -> Sink:
        path, format_name, container = self._output
        if path is None:
            return StandardOutput()
        if container and format_name:
            file = ContainerFile(path, container, format_name, self._config.fields.names)
            return self._stack.enter_context(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        return self._stack.enter_context(path.open("wb"))

    def _show_progress(self) -> None:
        show_progress(f"{self.counts['written']:,} pages written of {self._read:,} read")


def _summarise(counts: Counter[str], output: SiteOutput) -> int:
    written = counts.pop("written", 0)
    others = (f"{number:,} {reason}" for reason, number in sorted(counts.items()) if number)
    say(", ".join([counted(written, "page"), *others]))
    if not written:
        cause = "none could be converted" if counts["failed"] else _NO_PAGE
        raise click.ClickException(f"got no page: {cause}")
    say(f"Written to {output}")
    return int(counts["failed"] + counts["damaged"] > 0)
