"""What `-o` names: checks on it before any work is done, and the writing of one file."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from ..base.errors import UsageError
from ..base.files import is_device_or_pipe, write_atomically
from ..output.containers import check_installed
from ..output.formats import (
    SITE_FORMATS,
    SITE_OUTPUTS,
    Container,
    container_named_by,
    format_named_by,
)

STANDARD_OUTPUT = "-"
# Suffixes that show that a file was meant. Others may be those of a host's name, or a version's.
_NO_FOLDER = frozenset(
    "7z arrow avro br bz2 csv db doc docx epub feather gz gzip h5 hdf5 htm html ipc jl json json5 "
    "jsonlines ldjson log lz4 lzma markdown mdx msgpack ndjson orc parq pdf pickle pkl pq rar rst "
    "sql sqlite sqlite3 tar text tgz toml tsv txt wacz warc xhtml xls xlsx xml xz yaml yml zip zst "
    "zstd".split()
)


class SiteOutput(NamedTuple):
    """Where `crawl` or `archive` writes."""

    path: Path | None  # None for standard output
    format_name: str | None = None  # one of `SITE_FORMATS`; None for a folder
    container: Container | None = None

    @property
    def folder(self) -> Path | None:
        return None if self.format_name else self.path

    def __str__(self) -> str:
        return str(self.path or "standard output")


def site_output(name: str, *, chunks: bool) -> SiteOutput:
    path, of_lines = Path(name), "chunks" if chunks else "jsonlines"
    if name == STANDARD_OUTPUT:
        return SiteOutput(None, of_lines)
    container = container_named_by(path.name)
    format_name = of_lines if container else format_named_by(path.suffix, SITE_FORMATS)
    if is_folder(name) or format_name is None:
        is_unknown_file = path.suffix.lower().removeprefix(".") in _NO_FOLDER
        if path.is_file() or (is_unknown_file and not is_folder(name)):
            raise UsageError(f"{path} must be {SITE_OUTPUTS}")
        return SiteOutput(path)
    if chunks and SITE_FORMATS[format_name].suffix != SITE_FORMATS["chunks"].suffix:
        raise UsageError("--chunks needs JSON Lines, Parquet or a folder as the output")
    check_installed(container)
    return SiteOutput(path, "chunks" if chunks else format_name, container)


def is_folder(name: str) -> bool:
    """True if it is one, or is plainly meant to be."""
    return name.endswith(("/", os.sep)) or Path(name).is_dir()


def check_writable(output: Path | None, *, is_file: bool) -> None:
    if output is None:
        return
    folder = output.parent if is_file else output
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        if output.is_file() or (is_file and output.is_dir()):
            output.open("ab").close()
    except OSError as error:
        raise click.ClickException(f"cannot write to {output}: {error.strerror}") from None


def check_apart(output: str | None, inputs: Sequence[str]) -> None:
    target = Path(output or "-")
    if target.is_file() and any(Path(name).is_file() and target.samefile(name) for name in inputs):
        raise UsageError(f"{output} is one of the pages, and would be overwritten")


def write_output(output: str | None, text: str) -> None:
    if output is None or output == STANDARD_OUTPUT:
        click.echo(text, nl=False, color=True)
        return
    path, data = Path(output), text.encode(errors="replace")
    try:
        if is_device_or_pipe(path):
            path.write_bytes(data)
        else:
            write_atomically(path.resolve(), data)
    except OSError as error:
        raise click.ClickException(f"cannot write {output}: {error.strerror}") from None
