"""What `-o` names: checks on it before any work is done, and the writing of one file."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from ..base.errors import UsageError
from ..base.files import write_atomically
from ..output.formats import SITE_FORMATS, SITE_OUTPUTS, format_named_by

_NO_FOLDER = (".json", ".csv", ".txt")  # suffixes that show that a file was meant


def file_format(output: Path, *, chunks: bool = False) -> str | None:
    """The name of one of `SITE_FORMATS`, or None for a folder."""
    kind = None if output.is_dir() else format_named_by(output.suffix, SITE_FORMATS)
    if not (chunks and kind):
        return kind
    if SITE_FORMATS[kind].suffix != SITE_FORMATS["chunks"].suffix:
        raise UsageError("--chunks needs a .jsonl file or a folder as the output")
    return "chunks"


def check_writable(output: Path, *, is_file: bool = False) -> None:
    folder = output.parent if is_file or file_format(output) else output
    if folder is output and (output.is_file() or output.suffix.lower() in _NO_FOLDER):
        raise UsageError(f"{output} must be {SITE_OUTPUTS}")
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
    if output is None or output == "-":
        click.echo(text, nl=False, color=True)
        return
    path, data = Path(output), text.encode(errors="replace")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe must not be replaced
        else:
            write_atomically(path.resolve(), data)
    except OSError as error:
        raise click.ClickException(f"cannot write {output}: {error.strerror}") from None
