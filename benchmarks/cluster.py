"""Our three stages for datatrove beside its `Trafilatura` step, on labelled sites in WARC files."""

import argparse
import os
import random
import tempfile
from pathlib import Path
from statistics import fmean

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.readers import JsonlReader, WarcReader
from datatrove.pipeline.writers import JsonlWriter

from scrapy_boilerstrip.datatrove import (
    BoilerstripExtractor,
    BoilerstripLearner,
    BoilerstripSampler,
)

from .archive import write_archive
from .quality import corpus
from .quality.metric import score

FILES = 16
TASKS = 4


def write_shuffled(sites, folder):
    """Gives each page by its URL."""
    pages = {
        f"http://{site.name}.example/{number}": page
        for site in sites
        for number, page in enumerate(site.pages)
    }
    urls = random.Random(0).sample(list(pages), len(pages))
    (folder / "warc").mkdir()
    for n in range(FILES):
        own = ((url, pages[url].html) for url in urls[n::FILES])
        write_archive(folder / "warc" / f"{n}.warc.gz", own)
    return pages


def run_stage(name, pipeline, folder):
    """Gives its CPU seconds, with those of the processes that it started."""
    before = sum(os.times()[:4])
    logs = str(folder / "logs" / name)
    LocalPipelineExecutor(pipeline, tasks=TASKS, workers=1, logging_dir=logs).run()
    return sum(os.times()[:4]) - before


def run_ours(folder):
    warcs, samples, removals, output = (
        str(folder / name) for name in ("warc", "samples", "removals", "ours")
    )
    stages = {
        "sample": [WarcReader(warcs), BoilerstripSampler(samples)],
        "learn": [BoilerstripLearner(samples, removals)],
        "extract": [WarcReader(warcs), BoilerstripExtractor(removals), JsonlWriter(output)],
    }
    return {name: run_stage(name, pipeline, folder) for name, pipeline in stages.items()}


def run_trafilatura(folder):
    warcs, output = str(folder / "warc"), str(folder / "trafilatura")
    return run_stage("trafilatura", [WarcReader(warcs), Trafilatura(), JsonlWriter(output)], folder)


def scores(output, pages, as_markdown=str):
    """A page that was dropped counts as empty."""
    texts = {document.metadata["url"]: document.text for document in JsonlReader(str(output))()}
    return [
        score(as_markdown(texts.get(url, "")), *page.labelled_words[:2])
        for url, page in pages.items()
    ]


def size_of(folder):
    return sum(file.stat().st_size for file in folder.iterdir())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    paths = sorted((parser.parse_args().data / "sites").iterdir())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pages = write_shuffled(map(corpus.read_site, paths), folder)
        seconds = run_ours(folder)
        seconds["all three"] = sum(seconds.values())
        seconds["trafilatura"] = run_trafilatura(folder)
        seconds["reading alone"] = run_stage("read", [WarcReader(str(folder / "warc"))], folder)
        for stage, spent in seconds.items():
            print(f"{stage}: {spent:.1f} s of CPU, {1000 * spent / len(pages):.1f} ms a page")
        for kind in ("warc", "samples", "removals"):
            print(f"{kind}: {size_of(folder / kind):,} bytes")
        # Its text is plain, so nothing in it may pass for a tag. training.figures scores ours.
        found = scores(folder / "trafilatura", pages, lambda text: text.replace("<", " "))
        for figure in ("f1", "clean", "whole", "damaged"):
            print(f"trafilatura, {figure}: {fmean(getattr(s, figure) for s in found):.4f}")


if __name__ == "__main__":
    main()
