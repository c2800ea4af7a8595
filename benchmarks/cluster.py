"""Our three stages for datatrove beside its `Trafilatura` step, on labelled sites in WARC files."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import psutil
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.readers import JsonlReader, WarcReader
from datatrove.pipeline.writers import JsonlWriter

from scrapy_boilerstrip.datatrove import (
    BoilerstripExtractor,
    BoilerstripLearner,
    BoilerstripSampler,
)

from .archive import peak_memory, write_archive
from .quality import corpus
from .quality.metric import score

FILES = 16
TASKS = 4
STAGES = ("sample", "learn", "extract")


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


def pipeline_of(stage, folder):
    warcs, samples, removals = (str(folder / name) for name in ("warc", "samples", "removals"))
    writer = JsonlWriter(str(folder / stage))
    pipelines = {
        "sample": lambda: [WarcReader(warcs), BoilerstripSampler(samples)],
        "learn": lambda: [BoilerstripLearner(samples, removals)],
        "extract": lambda: [WarcReader(warcs), BoilerstripExtractor(removals), writer],
        "trafilatura": lambda: [WarcReader(warcs), Trafilatura(), writer],
    }
    return pipelines[stage]()


def run_stage(stage, folder):
    logs = str(folder / "logs" / stage)
    LocalPipelineExecutor(pipeline_of(stage, folder), TASKS, workers=1, logging_dir=logs).run()


def measure_stage(stage, folder):
    """The CPU seconds and the peak of memory, in a new process and in those that it starts."""
    script = f"from {__spec__.name} import *; run_stage({stage!r}, Path({str(folder)!r}))"
    before = os.times()
    peak = peak_memory(psutil.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL))
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, peak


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
        for stage in (*STAGES, "trafilatura"):
            seconds, peak = measure_stage(stage, folder)
            print(f"{stage}: {1000 * seconds / len(pages):.1f} ms a page, {peak / 2**20:.0f} MB")
        _, sampler = json.loads((folder / "logs" / "sample" / "stats.json").read_bytes())
        print("sampled pages:", sampler["stats"]["sampled"])
        for kind in ("warc", "samples", "removals"):
            print(f"{kind}: {size_of(folder / kind):,} bytes")
        # Its text is plain, so nothing in it may pass for a tag. training.figures scores ours.
        found = scores(folder / "trafilatura", pages, lambda text: text.replace("<", " "))
        for figure in ("f1", "clean", "whole", "damaged"):
            print(f"trafilatura, {figure}: {fmean(getattr(s, figure) for s in found):.4f}")


if __name__ == "__main__":
    main()
