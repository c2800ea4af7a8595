"""The labelled data, and the fold that each part of it belongs to."""

import os
from pathlib import Path
from urllib.parse import urlsplit
from zlib import crc32

from benchmarks.quality import corpus

FOLDS = 5
LABELS = Path(__file__).with_name("labels")
# Each of these processes keeps one core busy, so numpy must not spread over the others.
PROCESSES = os.cpu_count() or 1


def site_paths(data: Path) -> list[tuple[int, Path]]:
    """Each with its fold."""
    paths = sorted((data / "sites").iterdir())
    return [(position % FOLDS, path) for position, path in enumerate(paths)]


def read_site(path: Path) -> corpus.Site:
    return corpus.read_site(path, LABELS)


def single_pages(data: Path) -> list[tuple[int, corpus.Site]]:
    return _by_host(corpus.single_pages, data / "wcxb-dev")


def passage_pages(data: Path) -> list[tuple[int, corpus.Site]]:
    return _by_host(corpus.passage_pages, data / "passages")


def _by_host(read, folder: Path) -> list[tuple[int, corpus.Site]]:
    """Each with its fold. Pages of one host share a fold."""
    archive = folder.with_suffix(".tar.xz")
    sites = read(archive if archive.exists() else folder)
    return [(crc32(urlsplit(site.pages[0].url).netloc.encode()) % FOLDS, site) for site in sites]
