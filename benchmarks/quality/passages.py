"""Scores text by passages that it must and must not have. Run it to score trafilatura."""

import argparse
from collections import Counter
from pathlib import Path

from lxml import html

from .corpus import Page, passage_pages

_BLOCKS = "p li td th br pre div h1 h2 h3 h4 h5 h6".split()


def text_of(clean_html: str) -> str:
    root = html.fromstring(f"<div>{clean_html}</div>")
    for block in root.iter(*_BLOCKS):
        block.tail = f" {block.tail or ''}"
    return root.text_content()


def passage_counts(page: Page, text: str) -> Counter[str]:
    names = {(True, True): "kept", (True, False): "lost", (False, True): "noise"}
    text = " ".join(text.split())
    found = ((wanted, " ".join(p.split()) in text) for p, wanted in page.passages.items())
    return Counter(names[outcome] for outcome in found if outcome in names)


def passage_figures(counts: Counter[str]) -> dict[str, float]:
    kept, lost, noise = counts["kept"], counts["lost"], counts["noise"]
    figures = {
        "f1": 2 * kept / (2 * kept + lost + noise),
        "precision": kept / (kept + noise),
        "recall": kept / (kept + lost),
    }
    return {name: round(value, 4) for name, value in figures.items()}


def main() -> None:
    from trafilatura import extract

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder or an archive of the passages")
    counts: Counter[str] = Counter()
    for site in passage_pages(parser.parse_args().data):
        (page,) = site.pages
        counts += passage_counts(page, extract(page.html, page.url, include_comments=False) or "")
    print("trafilatura", passage_figures(counts))


if __name__ == "__main__":
    main()
