"""`boilerstrip archive`: converts the pages of WARC files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import click
from scrapy.settings import Settings

from ..base.errors import BoilerstripError
from ..engine.documents.conversion import readable_kinds
from ..history.database import STORE_FOLDER
from ..inputs.warc import Damage, Found, Wanted, read_warc
from ..output.mirror.manifest import HISTORY_FOLDER
from ..output.page import OutputPage
from ..output.writers import FileWriter, FolderWriter
from ..plugin.settings import read_config
from ..service.statistics import Counts
from ..sites.policy import SitePolicy
from ..sites.stream import SiteStream
from .chosen import (
    as_settings,
    changed_settings,
    folder_options,
)
from .paths import check_apart, check_writable, file_format
from .terminal import complain, counted, say, show_progress


def archive(files: Sequence[Path], output: Path, chosen: dict[str, Any]) -> int:
    kind = file_format(output, chunks=bool(chosen["chunks"]))
    check_writable(output)
    check_apart(str(output), list(map(str, files)))
    for_folder = folder_options(chosen)
    changed = changed_settings(chosen.pop("settings"))
    if not (kind or chosen["store"]):
        chosen["store"] = output / HISTORY_FOLDER / STORE_FOLDER
    config = read_config(Settings(as_settings(chosen) | changed))
    policy = SitePolicy(config.crawl, config.learn, config.convert.removals, Counts())
    workers = config.crawl.workers
    stream = SiteStream(policy, config.options_for, workers, config.store, config.scorer)
    counts: Counter[str] = Counter()
    redirects: dict[str, str] = {}
    writer: FileWriter | FolderWriter | None = None
    kinds = readable_kinds() if config.powers.documents else frozenset()
    pages = _pages(files, Wanted(config.convert.max_bytes, kinds), counts)
    streamed = stream.convert(pages, lambda url: writer is not None and writer.seen.has(url))
    with ExitStack() as stack:
        for url, outcome, target in streamed:
            if isinstance(outcome, BoilerstripError):
                counts["failed"] += 1
                complain(f"{url}: {outcome}")
                continue
            # Nothing is opened before the first page, so a failed run spares an earlier result.
            if writer is None and kind:
                output.parent.mkdir(parents=True, exist_ok=True)
                writer = FileWriter(stack.enter_context(output.open("wb")), kind)
            elif writer is None:
                writer = FolderWriter(output, for_folder, with_chunks=config.crawl.chunks)
            if url and target:
                counts["redirecting"] += 1
                redirects[url] = target
            else:
                is_new = writer.write(OutputPage(outcome, config.fields))
                counts["written" if is_new else "duplicate"] += 1
            _show_progress(counts)
    if isinstance(writer, FolderWriter):
        writer.finish(redirects)
    written = counts.pop("written", 0)
    del counts["read"]
    others = (f"{number:,} {reason}" for reason, number in sorted(counts.items()))
    say(", ".join([counted(written, "page"), *others]))
    if not written:
        raise click.ClickException("got no page: the files hold no successful HTML response")
    say(f"Written to {output}")
    return int(counts["failed"] + counts["damaged"] > 0)


def _pages(files: Sequence[Path], wanted: Wanted, counts: Counter[str]) -> Iterator[Found]:
    for entry in chain.from_iterable(read_warc(path, wanted) for path in files):
        if isinstance(entry, Found):
            counts["read"] += 1
            _show_progress(counts)
            yield entry
        elif isinstance(entry, Damage):
            counts["damaged"] += 1
            complain(entry.message)
        else:
            counts[entry.reason] += 1


def _show_progress(counts: Counter[str]) -> None:
    show_progress(f"{counts['written']:,} pages written of {counts['read']:,} read")
