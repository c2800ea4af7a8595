"""`learn` and `convert`: the commands for saved pages."""

import os
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Any

import click

from ..base.file_names import folded
from ..base.options import ConvertOptions, LearnOptions
from ..base.removals import Removals
from ..engine.result import ConvertResult
from ..inputs.saved_pages import Saved, saved_pages, why_no_page
from ..learning.learner import learn_skipping_bad_pages
from ..output.documents import Document
from ..output.fields import Fields
from ..output.formats import PAGE_FORMATS, SITE_FORMATS, OutputPage, format_named_by
from ..service.batch import each_outcome
from . import flags
from .paths import check_apart, write_output
from .terminal import about, complain, counted, say

# More pages teach next to nothing more, and all of them are in memory at once.
_SAMPLE = 100


@click.command()
@click.argument("pages", nargs=-1, required=True)
@flags.output_file
@flags.repeated(
    "--pattern",
    "boilerplate_patterns",
    "TEXT",
    "A phrase that marks a repeated snippet as boilerplate.",
)
@flags.limits
def learn(pages: Sequence[str], output: str | None, **chosen: Any) -> None:
    """Learn a site's boilerplate from saved PAGES: files and folders."""
    check_apart(output, pages)
    removals = learned_from(pages, LearnOptions(**flags.given(chosen)))
    write_output(output, removals.to_json())
    if output not in (None, "-"):
        say(f"Wrote {counted(len(removals.css_selectors_to_remove), 'selector')} to {output}")


@click.command()
@click.argument("pages", nargs=-1)
@click.option("-o", "--output", metavar="OUT", help="A file or a folder.  [standard output]")
@click.option(
    "-f",
    "--format",
    "kind",
    type=click.Choice(list(PAGE_FORMATS), case_sensitive=False),
    help="[from the suffix of OUT, else markdown]",
)
@click.option("--url", help="The URL of the page, or of the folder, to resolve links against.")
@flags.chunks_and_metadata
@flags.workers
@flags.conversion
def convert(pages: Sequence[str], output: str | None, **chosen: Any) -> int:
    """Convert saved PAGES: files, folders, or - for standard input."""
    kind, url, workers, has_chunks = map(chosen.pop, ("kind", "url", "workers", "chunks"))
    sizes = flags.given({name: chosen.pop(name) for name in ("chunk_size", "chunk_overlap")})
    fields = Fields(names=flags.metadata_fields(chosen), **(sizes if has_chunks else {}))
    options = ConvertOptions(**flags.given(chosen))
    check_apart(output, pages)
    saved = saved_pages(pages, url, options.max_bytes)
    are_several = len(saved) > 1
    suffix = Path(output or "").suffix.lower().replace(".jsonl", ".json")
    named = format_named_by(suffix, PAGE_FORMATS)
    kind = "chunks" if has_chunks else kind or named or "markdown"
    folder = _folder(output, by_default=are_several and not named)
    is_joined = are_several and folder is None
    file_format = (SITE_FORMATS | PAGE_FORMATS)[kind]
    taken: set[str] = set()
    for_one_file = []
    done = 0
    for page, result in _converted(saved, options, workers or 0):
        done += 1
        text = file_format.text_of(OutputPage(result, fields))
        if kind == "markdown" and (fields.names or is_joined):
            text = _with_front_matter(page, result, fields)
        if is_joined and kind in ("markdown", "text"):
            text += "\n"
        if not text:  # an empty page has no chunks
            continue
        if folder is not None:
            write_output(str(folder / _free_name(page.relative, file_format.suffix, taken)), text)
        elif output in (None, "-"):
            write_output(None, text)
        else:
            for_one_file.append(text)
    if for_one_file:
        write_output(output, "".join(for_one_file))
    return int(done < len(saved))


def _with_front_matter(page: Saved, result: ConvertResult, fields: Fields) -> str:
    more = {name: getattr(result, name) for name in fields.names}
    url = page.url or page.name
    return Document(url, result.content, result.title, result.lang, metadata=more).text()


def learned_from(arguments: Sequence[str], options: LearnOptions) -> Removals:
    saved = saved_pages(arguments, None, options.max_bytes)
    for page in saved:
        if isinstance(page.page, Path) and not page.page.exists():
            raise click.ClickException(f"cannot read {page.name}: No such file or directory")
    saved = saved[:: ceil(len(saved) / _SAMPLE)]

    def leave_out(position: int, error: Exception) -> None:
        complain(f"left out {about(saved[position].name, error)}", "warning")

    removals = learn_skipping_bad_pages((page.page for page in saved), options, leave_out)
    if removals == Removals():
        complain("nothing was learned: the pages are copies of one another, or empty", "warning")
    return removals


def _converted(
    saved: Sequence[Saved], options: ConvertOptions, workers: int
) -> Iterator[tuple[Saved, ConvertResult]]:
    usable = []
    for page in saved:
        if why := why_no_page(page.page):
            complain(about(page.name, why))
        else:
            usable.append(page)
    done = each_outcome(((page.page, page.url) for page in usable), options, workers)
    for page, outcome in zip(usable, done, strict=True):
        if isinstance(outcome, ConvertResult):
            for warning in outcome.warnings:
                complain(about(page.name, warning), "warning")
            yield page, outcome
        else:
            complain(about(page.name, outcome))


def _folder(output: str | None, *, by_default: bool) -> Path | None:
    if not output or output == "-":
        return None
    is_folder = by_default or output.endswith(("/", os.sep)) or Path(output).is_dir()
    return Path(output) if is_folder else None


def _free_name(relative: Path, suffix: str, taken: set[str]) -> Path:
    name, number = relative.with_suffix(suffix), 1
    while folded(str(name)) in taken:
        number += 1
        name = relative.with_name(f"{relative.stem}-{number}{suffix}")
    taken.add(folded(str(name)))
    return name
