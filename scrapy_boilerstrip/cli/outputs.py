"""What `-o` may name for `crawl` and `archive`, and the settings that their flags stand for."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..mirror.documents import OPTIONAL_FIELDS
from . import options

_FILE_FORMATS = {".md": "markdown", ".jsonl": "jsonlines"}
HISTORY_FOLDER = ".boilerstrip"


def file_format(output: Path, *, chunks: bool = False) -> str | None:
    """None for a folder."""
    kind = None if output.is_dir() else _FILE_FORMATS.get(output.suffix.lower())
    if chunks and kind == "markdown":
        raise click.UsageError("--chunks needs a .jsonl file or a folder as the output")
    return "chunks" if chunks and kind else kind


def check_writable(output: Path, *, is_file: bool = False) -> None:
    folder = output.parent if is_file or file_format(output) else output
    if folder is output and (
        output.is_file() or output.suffix.lower() in (".json", ".csv", ".txt")
    ):
        raise click.UsageError(f"{output} must be a folder, a .md file or a .jsonl file")
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
        if output.is_file() or (is_file and output.is_dir()):
            output.open("ab").close()
    except OSError as error:
        raise click.ClickException(f"cannot write to {output}: {error.strerror}") from None


def settings_of(flags: dict[str, Any], *, metadata: bool) -> dict[str, Any]:
    fields = ("description", *(OPTIONAL_FIELDS if metadata else ()))
    settings = {
        f"BOILERSTRIP_{name.upper()}": value for name, value in options.given(flags).items()
    }
    return settings | {"BOILERSTRIP_FIELDS": {name: name for name in fields}}


def changed_settings(changes: Sequence[str]) -> dict[str, str]:
    if any("=" not in change for change in changes):
        raise click.UsageError(
            f"-s takes NAME=VALUE, not {next(c for c in changes if '=' not in c)!r}"
        )
    return dict(change.split("=", 1) for change in changes)
