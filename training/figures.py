"""Scores each site through `learn` and `convert`, with the weights of a fold that never saw it."""

import argparse
import json
import random
import shutil
import sys
from collections import Counter, defaultdict
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks.quality import corpus, replay
from benchmarks.quality.metric import Score, rendered_words, score
from benchmarks.quality.passages import passage_counts, passage_figures, text_of
from benchmarks.quality.pictures import picture_scores
from benchmarks.quality.tools import SAMPLE, ours
from scrapy_boilerstrip import ConvertOptions, convert, convert_sites, learn
from scrapy_boilerstrip.base.favors import FAVORS
from scrapy_boilerstrip.engine.content import model
from scrapy_boilerstrip.engine.conversion import convert_page
from scrapy_boilerstrip.output.review import Review

from . import data
from .mending import before_and_after

PACKAGE = Path(__file__).parent.parent / "scrapy_boilerstrip"
WEIGHTS = PACKAGE / "engine/content/model/weights.npz"
FOLD_WEIGHTS = Path(__file__).parent.parent / "build" / "folds"
FIGURES = Path(__file__).with_name("figures.json")
SETS = (
    "sites",
    "disguised",
    "versioned",
    "single",
    "unlearned",
    "precision",
    "recall",
    "passages",
    "pictures",
    "steady",
    "crawl",
    "review",
    "archive",
    "datatrove",
    "mending",
)


@cache
def _networks_of(fold: int) -> dict[str, model.Network]:
    return model.networks_in(np.load(FOLD_WEIGHTS / f"{fold}.npz"))


def out_of(fold: int):
    return patch.object(model, "shipped_networks", lambda: _networks_of(fold))


def _scores(name: str, fold: int, entry: Path | corpus.Site) -> tuple[str, str, list[Score]]:
    site = data.read_site(entry) if isinstance(entry, Path) else entry
    site = getattr(corpus, name)(site) if name in ("disguised", "versioned") else site
    options = {"favor": name} if name in FAVORS else {}
    with out_of(fold):
        outputs, _ = ours(site.pages, learns=name != "unlearned", **options)
    pairs = zip(outputs, site.pages, strict=True)
    return site.name, site.kind, [score(text, *page.labelled_words[:2]) for text, page in pairs]


def _pictures(fold: int, path: Path) -> tuple[list[float], list[bool]]:
    pages = data.read_site(path).pages
    with out_of(fold):
        return picture_scores(pages, ours(pages)[0])


def _passages(favor: str, fold: int, site: corpus.Site) -> Counter[str]:
    (page,) = site.pages
    with out_of(fold):
        result = convert(page.html, ConvertOptions(favor=favor), url=page.url)
    return passage_counts(page, text_of(result.html))


def _steadiness(fold: int, path: Path) -> tuple[list[bool], list[bool]]:
    """Whether two samples agree on each page, and whether a page's comments were kept."""
    pages = data.read_site(path).pages
    with out_of(fold):
        first, last = ours(pages)[0], ours(pages[::-1])[0][::-1]
    leaks = [
        4 * ((rendered_words(text) - wanted) & comments).total() > comments.total()
        for text, (wanted, _, comments) in zip(
            first, (p.labelled_words for p in pages), strict=True
        )
        if comments.total() > 60
    ]
    return list(map(str.__eq__, first, last)), leaks


def _crawled(fold: int, paths: list[Path]) -> list[tuple[bool, Score]]:
    pages = [entry for path in paths for entry in enumerate(data.read_site(path).pages)]
    with out_of(fold):
        items = replay.crawl([page for _, page in pages])
    assert sorted(item["index"] for item in items) == list(range(len(pages)))
    return [
        (position < SAMPLE, score(item.get("markdown") or "", *page.labelled_words[:2]))
        for item in items
        for position, page in [pages[item["index"]]]
    ]


def _reviewed(fold: int, path: Path) -> list[tuple[float, bool]]:
    """How much the review suspects each page, and whether it is damaged."""
    pages, review, damaged = data.read_site(path).pages, Review(), {}
    with out_of(fold):
        options = ConvertOptions(removals=learn([page.html for page in pages[:SAMPLE]]))
        for number, page in enumerate(pages):
            url, done = f"http://site.example/{number}", convert_page(page.html, page.url, options)
            review.add(url, done)
            damaged[url] = score(done.result.content, *page.labelled_words[:2]).damaged
    suspicion = {suspect.url: suspect.score for suspect in review.suspects()}
    return [(suspicion.get(url, 0.0), is_damaged) for url, is_damaged in damaged.items()]


def _mending(fold: int, path: Path) -> list[tuple[Score, Score]]:
    with out_of(fold):
        return before_and_after(data.read_site(path).pages)


def _streamed(fold: int, paths: list[Path]) -> list[Score]:
    """The fold's sites, shuffled into one stream."""
    pages = {
        f"http://{path.stem}.example/{number}": page
        for path in paths
        for number, page in enumerate(data.read_site(path).pages)
    }
    urls = random.Random(fold).sample(list(pages), len(pages))
    with out_of(fold):
        results = convert_sites((pages[url].html, url) for url in urls)
        return [score(result.content, *pages[url].labelled_words[:2]) for url, result in results]


def _on_datatrove(fold: int, paths: list[Path]) -> list[Score]:
    """Its steps start processes, which no patch reaches. They import a copy of the package."""
    from benchmarks import cluster

    with TemporaryDirectory() as name, patch.object(sys, "path", [name, *sys.path]):
        folder = Path(name)
        copy = shutil.copytree(PACKAGE, folder / PACKAGE.name)
        shutil.copy(FOLD_WEIGHTS / f"{fold}.npz", copy / WEIGHTS.relative_to(PACKAGE))
        pages = cluster.write_shuffled(map(data.read_site, paths), folder)
        for stage in cluster.STAGES:
            cluster.run_stage(stage, folder)
        return cluster.scores(folder / "extract", pages)


def means(scores: list[Score]) -> dict[str, float]:
    names = ("f1", "clean", "whole", "damaged")
    return {"pages": len(scores)} | {
        n: round(fmean(getattr(s, n) for s in scores), 4) for n in names
    }


def _mean_shares(**by_site) -> dict[str, float]:
    return {name: round(fmean(np.concatenate(shares)), 4) for name, shares in by_site.items()}


def _measure(name: str, folder: Path) -> dict:
    paths = data.site_paths(folder)
    # A reactor starts only once, so each crawl needs a new process.
    with get_context("spawn").Pool(
        data.PROCESSES, maxtasksperchild=1 if name == "crawl" else None
    ) as pool:
        if name == "steady":
            same, leaks = zip(*pool.starmap(_steadiness, paths, 2), strict=True)
            return _mean_shares(same=same, comments=leaks)
        if name == "pictures":
            kept, furniture = zip(*pool.starmap(_pictures, paths, 2), strict=True)
            return _mean_shares(kept=kept, furniture=furniture)
        if name == "passages":
            pages = data.passage_pages(folder)
            counts = {f: pool.starmap(_passages, [(f, *page) for page in pages]) for f in FAVORS}
            return {favor: passage_figures(sum(own, Counter())) for favor, own in counts.items()}
        if name == "review":
            ranked = [page for site in pool.starmap(_reviewed, paths, 2) for page in site]
            damaged = [is_damaged for _, is_damaged in sorted(ranked, key=lambda page: -page[0])]
            return {"damaged": sum(damaged), "in the worst 5%": sum(damaged[: len(damaged) // 20])}
        if name == "mending":
            pairs = [pair for site in pool.starmap(_mending, paths, 1) for pair in site]
            unclean = [after.clean for before, after in pairs if not before.clean]
            clean = [not after.clean for before, after in pairs if before.clean]
            return _mean_shares(mended=[unclean], spoiled=[clean]) | {"unclean": len(unclean)}
        folds = [(n, [path for fold, path in paths if fold == n]) for n in range(data.FOLDS)]
        if name in ("archive", "datatrove"):
            run = _streamed if name == "archive" else _on_datatrove
            return means([found for fold in pool.starmap(run, folds, 1) for found in fold])
        if name == "crawl":
            pages = [page for crawled in pool.starmap(_crawled, folds, 1) for page in crawled]
            first = [found for is_first, found in pages if is_first]
            return {"all": means([found for _, found in pages]), "first ten": means(first)}
        entries = data.single_pages(folder) if name == "single" else paths
        sites = pool.starmap(_scores, [(name, *entry) for entry in entries], 2)
    by_kind = defaultdict(list)
    for _, kind, scores in sites:
        by_kind["all"] += scores
        by_kind[kind] += scores
    found = {kind: means(scores) for kind, scores in sorted(by_kind.items())}
    if name in ("sites", "unlearned"):
        found["f1 by site"] = {site: means(scores)["f1"] for site, _, scores in sites}
    return found


def store(name: str, found: dict) -> None:
    print(name, found.get("all", found), flush=True)
    figures = json.loads(FIGURES.read_bytes()) if FIGURES.exists() else {}
    FIGURES.write_text(json.dumps(figures | {name: found}, indent=1) + "\n", encoding="utf-8")


def write(folder: Path, names: list[str]) -> None:
    for name in names:
        store(name, _measure(name, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="+", choices=SETS)
    arguments = parser.parse_args()
    write(arguments.data, arguments.sets)
