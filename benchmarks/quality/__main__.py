"""Scores extraction quality and CPU time per page."""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from . import corpus
from .metric import score
from .replay import crawl
from .tally import HEADER, Tally
from .tools import SAMPLE, TOOLS


def measure(
    sites: Iterable[corpus.Site], tools: list[str], by: str | None = None
) -> dict[tuple[str, str], Tally]:
    """Tallies keyed by (group, tool); the group "all" holds every page."""
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for site in sites:
        for tool in tools:
            outputs, seconds = TOOLS[tool](site.pages)
            scores = [
                score(markdown, *page.labelled_words[:2])
                for markdown, page in zip(outputs, site.pages, strict=True)
            ]
            for group in ["all", getattr(site, by)] if by else ["all"]:
                tallies[group, tool].scores += scores
                tallies[group, tool].seconds += seconds
    return tallies


def measure_crawl(sites: list[corpus.Site]) -> dict[tuple[str, str], Tally]:
    pages = [(position, page) for site in sites for position, page in enumerate(site.pages)]
    start = time.process_time()
    items = crawl([page for _, page in pages])
    seconds = (time.process_time() - start) / len(pages)
    if sorted(item["index"] for item in items) != list(range(len(pages))):
        sys.exit(f"{len(items)} items for {len(pages)} pages: each must come out once")
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for item in items:
        position, page = pages[item["index"]]
        result = score(item.get("markdown") or "", *page.labelled_words[:2])
        for group in ("all", "first pages" if position < SAMPLE else "later pages"):
            tallies[group, "plugin"].scores.append(result)
            tallies[group, "plugin"].seconds += seconds
    return tallies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["sites", "disguised", "versioned", "crawl", "single"])
    parser.add_argument("data", type=Path, help="a folder of sites, or of single pages")
    parser.add_argument("--tools", nargs="+", default=["ours"], choices=TOOLS)
    parser.add_argument("--by", choices=["kind", "name"], help="add a row per kind or per site")
    args = parser.parse_args()

    sites = (corpus.single_pages if args.set == "single" else corpus.sites)(args.data)
    if args.set in ("disguised", "versioned"):
        sites = map(getattr(corpus, args.set), sites)
    tallies = (
        measure_crawl(list(sites)) if args.set == "crawl" else measure(sites, args.tools, args.by)
    )
    print(HEADER)
    for group, tool in sorted(tallies, key=lambda key: (key[0] == "all", key[0])):
        print(tallies[group, tool].row(f"{group[:18]} {tool}"))


if __name__ == "__main__":
    main()
