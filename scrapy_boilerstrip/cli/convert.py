"""`learn` and `convert`: the commands for saved pages."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import click

from ..base.errors import PageError
from ..base.options import ConvertOptions, LearnOptions
from ..base.removals import Removals
from ..engine.documents.kinds import Document
from ..engine.result import ConvertResult
from ..inputs.saved_pages import Saved, documents_in, loaded, saved_pages
from ..learning.learner import learn_skipping_bad_pages
from ..service.batch import each_outcome
from .chosen import given
from .paths import check_apart, write_output
from .results import Results
from .terminal import Complaints, about, complain, counted, say

# More pages teach next to nothing more, and all of them are in memory at once.
_SAMPLE = 100


def learn(pages: Sequence[str], output: str | None, chosen: dict[str, Any]) -> None:
    check_apart(output, pages)
    removals = learned_from(pages, LearnOptions(**given(chosen)))
    write_output(output, removals.to_json())
    if output not in (None, "-"):
        say(f"Wrote {counted(len(removals.css_selectors_to_remove), 'selector')} to {output}")


def convert(pages: Sequence[str], output: str | None, chosen: dict[str, Any]) -> int:
    url, workers = chosen.pop("url"), chosen.pop("workers")
    results = Results(output, chosen)
    options = ConvertOptions(**given(chosen))
    check_apart(output, pages)
    documents = partial(documents_in, output=Path(output) if output else None)
    saved = saved_pages(pages, url, options.max_bytes, documents)
    results.are_several = len(saved) > 1
    for page in saved:
        results.spare(Path(page.name))
    with results:
        for page, result in _converted(saved, options, workers or 0):
            results.add(page.name, page.relative, result)
    return int(results.count < len(saved))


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
    complaints = Complaints()
    under_way: deque[Saved] = deque()

    def inputs() -> Iterator[tuple[bytes | Document, str | None]]:
        for page in saved:
            try:
                data = loaded(page, options)
            except PageError as error:
                complaints.add(page.name, error)
            else:
                under_way.append(page)
                yield data, page.url

    for outcome in each_outcome(inputs(), options, workers):
        page = under_way.popleft()
        if isinstance(outcome, ConvertResult):
            yield page, outcome
        else:
            complaints.add(page.name, outcome)
