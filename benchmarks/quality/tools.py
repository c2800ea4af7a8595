"""One adapter per tool: pages in, Markdown and CPU seconds out.

Tools that learn see the first SAMPLE pages. The seconds cover conversion alone,
parsing included.
"""

import json
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .corpus import Page

SAMPLE = 10
Run = tuple[list[str], float]


def timed(convert: Callable[[Page], str | None], pages: list[Page]) -> Run:
    assert all(page.shown is not None for page in pages)  # made before the clock starts
    start = time.process_time()
    return [convert(page) or "" for page in pages], time.process_time() - start


def ours(pages: list[Page], *, learns: bool = True, **options: object) -> Run:
    from scrapy_boilerstrip import ConvertOptions, convert, learn

    sample = [page.shown for page in pages[:SAMPLE]]
    removals = learn(sample) if learns and len(sample) > 1 else None
    settings = ConvertOptions(removals=removals, **options)
    return timed(lambda page: convert(page.shown, settings, url=page.url).content, pages)


def learning(pages: list[Page]) -> Run:
    """As `ours`, but the seconds are those of `learn`, scaled to compare page for page."""
    from scrapy_boilerstrip import learn

    sample = [page.shown for page in pages[:SAMPLE]]
    start = time.process_time()
    learn(sample)
    seconds = time.process_time() - start
    return ours(pages)[0], seconds / len(sample) * len(pages)


def boilerstrip(pages: list[Page]) -> Run:
    """The npm package; NODE_PATH must name a node_modules folder that holds it."""
    done = subprocess.run(
        ["node", Path(__file__).with_name("boilerstrip.cjs"), str(SAMPLE)],
        input=json.dumps([page.shown for page in pages]).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    markdown, seconds = json.loads(done.stdout)
    return markdown, seconds


def trafilatura(pages: list[Page]) -> Run:
    from trafilatura import extract

    return timed(lambda page: extract(page.shown, url=page.url, output_format="markdown"), pages)


def resiliparse(pages: list[Page]) -> Run:
    from resiliparse.extract.html2text import extract_plain_text

    def text(page: Page) -> str:
        plain = extract_plain_text(page.shown, main_content=True, alt_texts=False)
        return plain.replace("<", " ")  # plain text, so nothing in it may pass for a tag

    return timed(text, pages)


TOOLS: dict[str, Callable[[list[Page]], Run]] = {
    "ours": ours,
    "ours-fast": partial(ours, renderer="turbohtml"),
    "ours-unlearned": partial(ours, learns=False),
    "ours-learning": learning,
    "boilerstrip": boilerstrip,
    "trafilatura": trafilatura,
    "resiliparse": resiliparse,
}
