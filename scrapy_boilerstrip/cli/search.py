"""`boilerstrip search`: prints a mirror's best chunks."""

from pathlib import Path

from ..base.files import json_lines
from ..retrieval import index
from ..retrieval.index import DEFAULT_LIMIT, Hit
from .paths import write_output
from .terminal import clear_progress, printable, say, show_progress


def search(folder: Path, query: str, limit: int | None, *, as_json: bool) -> int:
    hits = index.search(folder, query, limit or DEFAULT_LIMIT, _show_progress)
    clear_progress()
    if as_json:
        write_output(None, json_lines(hit.chunk | {"score": hit.score} for hit in hits))
    else:
        write_output(None, "\n".join(map(_shown, range(1, len(hits) + 1), hits)))
    if not hits:
        say("Nothing was found")
    return 0


def _shown(rank: int, hit: Hit) -> str:
    text = hit.chunk["text"].expandtabs().split("\n")
    lines = [f"{rank}. {hit.place}", f"   {hit.chunk['url']}", "", *(f"   {line}" for line in text)]
    return "".join(f"{printable(line).rstrip()}\n" for line in lines)


def _show_progress(done: int, count: int) -> None:
    show_progress(f"Indexing: {done:,} of {count:,} pages")
