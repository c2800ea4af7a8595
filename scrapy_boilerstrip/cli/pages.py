"""`learn` and `convert`: the commands for saved pages."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..files import write_atomically
from ..learning.learner import learn_skipping_bad_pages
from ..mirror.documents import OPTIONAL_FIELDS, Document
from ..mirror.names import folded
from ..options import ConvertOptions, LearnOptions
from ..removals import Removals
from ..result import ConvertResult, chunk_lines, result_json
from ..service.processor import each_outcome
from . import options
from .inputs import Saved, check_apart, saved_pages, why_no_page
from .terminal import complain, counted, say

_FORMATS: dict[str, tuple[str, Callable[[ConvertResult], str]]] = {
    "markdown": (".md", lambda result: result.content),
    "text": (".txt", lambda result: result.text),
    "json": (".json", result_json),
}
_FORMAT_OF_SUFFIX = {suffix: name for name, (suffix, _) in _FORMATS.items()} | {".jsonl": "json"}
# More pages teach next to nothing more, and all of them are in memory at once.
_SAMPLE = 100


@click.command()
@click.argument("pages", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="Where to write.  [standard output]")
@click.option(
    "--pattern",
    "boilerplate_patterns",
    multiple=True,
    metavar="TEXT",
    help="A phrase that marks a repeated snippet as boilerplate. Repeatable.",
)
@options.limits
def learn(pages: Sequence[str], output: str | None, **flags: Any) -> None:
    """Learn a site's boilerplate from saved PAGES: files and folders."""
    check_apart(output, pages)
    removals = learned_from(pages, LearnOptions(**options.given(flags)))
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
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    help="[from the suffix of OUT, else markdown]",
)
@click.option("--url", help="The URL of the page, or of the folder, to resolve links against.")
@options.chunks_and_metadata
@options.workers
@options.conversion
def convert(
    pages: Sequence[str],
    output: str | None,
    kind: str | None,
    url: str | None,
    workers: int,
    **flags: Any,
) -> int:
    """Convert saved PAGES: files, folders, or - for standard input."""
    sizes = options.given(
        {"max_size": flags.pop("chunk_size"), "overlap": flags.pop("chunk_overlap")}
    )
    has_chunks, fields = flags.pop("chunks"), OPTIONAL_FIELDS if flags.pop("metadata") else ()
    chosen = ConvertOptions(**options.given(flags))
    check_apart(output, pages)
    saved = saved_pages(pages, url, chosen.max_bytes)
    named = _FORMAT_OF_SUFFIX.get(Path(output or "").suffix.lower())
    kind = kind or named or "markdown"
    suffix, render = _FORMATS[kind]
    if has_chunks:
        ConvertResult().chunks(**sizes)  # refuses bad sizes before any page is read
        kind, suffix, render = "json", ".jsonl", partial(_chunk_lines, sizes)
    folder = Path(output) if output and _is_folder(output, len(saved) > 1 and not named) else None
    taken: set[str] = set()
    texts, done = [], 0
    for page, result in _converted(saved, chosen, workers):
        done += 1
        text = f"{render(result)}\n"
        if has_chunks and text.isspace():
            continue
        if kind == "markdown" and (fields or (len(saved) > 1 and folder is None)):
            more = {name: getattr(result, name) for name in fields}
            text = Document(
                page.url or page.name, result.content, result.title, result.lang, metadata=more
            ).text()
        if folder is not None:
            write_output(str(folder / _free_name(page.relative, suffix, taken)), text)
            continue
        text += "\n" if len(saved) > 1 and kind != "json" else ""
        if output in (None, "-"):
            write_output(None, text)
        else:
            texts.append(text)
    if texts:
        write_output(output, "".join(texts))
    return int(done < len(saved))


def _chunk_lines(sizes: dict[str, Any], result: ConvertResult) -> str:
    return chunk_lines(result, result.chunks(**sizes)).removesuffix("\n")


def learned_from(arguments: Sequence[str], chosen: LearnOptions) -> Removals:
    saved = saved_pages(arguments, None, chosen.max_bytes)
    if missing := [
        page for page in saved if isinstance(page.page, Path) and not page.page.exists()
    ]:
        raise click.ClickException(f"cannot read {missing[0].name}: No such file or directory")
    saved = saved[:: -(-len(saved) // _SAMPLE)]
    removals = learn_skipping_bad_pages(
        (page.page for page in saved),
        chosen,
        lambda position, error: complain(f"left out {_about(saved[position], error)}", "warning"),
    )
    if removals == Removals():
        complain("nothing was learned: the pages are copies of one another, or empty", "warning")
    return removals


def _converted(
    saved: Sequence[Saved], chosen: ConvertOptions, workers: int
) -> Iterator[tuple[Saved, ConvertResult]]:
    refusals = [why_no_page(page.page) for page in saved]
    for page, why in zip(saved, refusals, strict=True):
        if why:
            complain(_about(page, why))
    saved = [page for page, why in zip(saved, refusals, strict=True) if not why]
    done = each_outcome(((page.page, page.url) for page in saved), chosen, workers)
    for page, outcome in zip(saved, done, strict=True):
        if isinstance(outcome, ConvertResult):
            for warning in outcome.warnings:
                complain(_about(page, warning), "warning")
            yield page, outcome
        else:
            complain(_about(page, outcome))


def _about(page: Saved, problem: object) -> str:
    is_named = str(problem).startswith("cannot read")
    return str(problem) if is_named else f"{page.name}: {problem}"


def _is_folder(output: str, by_default: bool) -> bool:
    return output != "-" and (by_default or output.endswith(("/", os.sep)) or Path(output).is_dir())


def _free_name(relative: Path, suffix: str, taken: set[str]) -> Path:
    name, number = relative.with_suffix(suffix), 1
    while folded(str(name)) in taken:
        number += 1
        name = relative.with_name(f"{relative.stem}-{number}{suffix}")
    taken.add(folded(str(name)))
    return name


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
