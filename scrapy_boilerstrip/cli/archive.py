"""`boilerstrip archive`: converts the pages of WARC files."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any

import click

from ..archive.sites import SiteStream
from ..archive.warc import Damage, Found, read_warc
from ..mirror.documents import Document, content_digest
from ..mirror.folder import Mirror
from ..mirror.names import url_key
from ..result import ConvertResult
from . import options, outputs
from .inputs import check_apart
from .terminal import complain, counted, say, show_progress

if TYPE_CHECKING:
    from ..plugin.settings import Config


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@options.site_output
@options.workers
@options.conversion
def archive(files: Sequence[Path], output: Path, **flags: Any) -> int:
    """Convert the HTML pages of WARC FILES, plain or gzipped, learning each site from its own."""
    from scrapy.settings import Settings

    from ..plugin.settings import read_config

    kind = outputs.file_format(output, chunks=bool(flags["chunks"]))
    outputs.check_writable(output)
    check_apart(str(output), list(map(str, files)))
    folder_options = {
        "local_links": not flags.pop("absolute_links"),
        "llms_full": bool(flags.pop("llms_full")),
    }
    changed, metadata = outputs.changed_settings(flags.pop("settings")), flags.pop("metadata")
    flags["store"] = flags["store"] or (None if kind else output / outputs.HISTORY_FOLDER / "store")
    config = read_config(Settings(outputs.settings_of(flags, metadata=metadata) | changed))
    stream = SiteStream(
        config.options_for,
        config.learn,
        config.crawl.sample_size,
        config.crawl.workers,
        config.store,
        config.scorer,
    )
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        writer = _Writer(stack, output, kind, config, folder_options)
        for url, outcome in stream.convert(_pages(files, config.convert.max_bytes, counts)):
            if isinstance(outcome, ConvertResult):
                counts["written" if writer.write(outcome) else "duplicate"] += 1
            else:
                counts["failed"] += 1
                complain(f"{url}: {outcome}")
            show_progress(f"{counts['written']:,} pages written of {counts['read']:,} read: {url}")
        writer.finish()
    written, _ = counts.pop("written", 0), counts.pop("read", 0)
    say(
        "".join(
            [counted(written, "page"), *(f", {n:,} {what}" for what, n in sorted(counts.items()))]
        )
    )
    if not written:
        raise click.ClickException("got no page: the files hold no successful HTML response")
    say(f"Written to {output}")
    return int(counts["failed"] + counts["damaged"] > 0)


def _pages(files: Sequence[Path], max_bytes: int, counts: Counter[str]) -> Iterator[Found]:
    for path in files:
        try:
            with path.open("rb") as file:
                for entry in read_warc(file, max_bytes):
                    if isinstance(entry, Found):
                        counts["read"] += 1
                        show_progress(
                            f"{counts['written']:,} of {counts['read']:,} pages written: {path}"
                        )
                        yield entry
                    elif isinstance(entry, Damage):
                        counts["damaged"] += 1
                        complain(f"{path}: {entry.message}")
                    else:
                        counts[entry.reason] += 1
        except OSError as error:
            counts["damaged"] += 1
            complain(f"cannot read {path}: {error.strerror or error}")


class _Writer:
    """Nothing is opened before the first page, so a failed run spares an earlier result."""

    def __init__(
        self,
        stack: ExitStack,
        output: Path,
        kind: str | None,
        config: "Config",
        folder_options: dict[str, bool],
    ) -> None:
        self._stack, self._output, self._kind = stack, output, kind
        self._config, self._folder_options = config, folder_options
        self._mirror: Mirror | None = None
        self._file: IO[bytes] | None = None
        self._seen: set[str] = set()

    def write(self, result: ConvertResult) -> bool:
        """False for a page that was written already, under this URL or another."""
        url, config = result.url or "", self._config
        keys = {url_key(url), content_digest(url, result.title, result.content)}
        is_new = self._seen.isdisjoint(keys)
        self._seen |= keys
        if self._kind is None:
            self._mirror = self._mirror or Mirror(
                self._output, resumes=False, **self._folder_options
            )
            self._mirror.add(Document.of(result, config.fields))
        if is_new and config.crawl.chunks:
            self._append(config.chunk_lines(result))
        elif is_new and self._kind == "markdown":
            self._append(f"{Document.of(result, config.fields).text()}\n")
        elif is_new and self._kind:
            line = {name: config.value_of(key, result) for key, name in config.fields.items()}
            self._append(f"{json.dumps(line, ensure_ascii=False)}\n")
        return is_new

    def finish(self) -> None:
        if self._mirror is not None:
            self._mirror.settle({})
            if self._file is not None:
                self._file.seek(0, os.SEEK_SET)
                self._mirror.add_file("chunks.jsonl", "chunks.jsonl", self._file.read())
            self._mirror.close()

    def _append(self, text: str) -> None:
        if self._file is None:
            self._output.parent.mkdir(parents=True, exist_ok=True)
            opened: IO[bytes] = self._output.open("wb") if self._kind else TemporaryFile()  # noqa: SIM115
            self._file = self._stack.enter_context(opened)
        self._file.write(text.encode(errors="replace"))
