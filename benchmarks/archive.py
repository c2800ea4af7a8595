"""The rate and the memory of `boilerstrip archive`, on the pages of many sites, shuffled."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import psutil
from warcio import StatusAndHeaders, WARCWriter

from .pages import page
from .quality import corpus


def write_archive(path, pages):
    """`pages` are pairs of a URL and its HTML. The records are like those of Common Crawl."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, html in pages:
            kind = [("Content-Type", "text/html; charset=utf-8")]
            headers = StatusAndHeaders("200 OK", kind, protocol="HTTP/1.1")
            body = html.encode(errors="replace")
            about = {"WARC-Identified-Payload-Type": "text/html"}
            record = writer.create_warc_record(
                url,
                "response",
                BytesIO(body),
                len(body),
                http_headers=headers,
                warc_headers_dict=about,
            )
            writer.write_record(record)


def shuffled(pages):
    pages = list(pages)
    return random.Random(0).sample(pages, len(pages))


def small_pages(sites):
    order = shuffled((site, number) for site in range(sites) for number in range(10))
    return ((f"http://{s}.example/{n}", page(n, site=s, sections=2, topics=8)) for s, n in order)


def real_pages(data):
    return shuffled(
        (f"http://{site.name}.example/{number}", each.html)
        for site in corpus.sites(data / "sites")
        for number, each in enumerate(site.pages)
    )


def peak_memory(process):
    """Waits for its end. The bytes are those of the process and its children together."""
    peak = 0
    while psutil.wait_procs([process], timeout=0.5)[1]:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
    return peak


def convert_archive(path, workers, name):
    """Gives the seconds, the peak of memory, and the lines that were written, in order of text."""
    output = path.with_name(f"{name}.jsonl")
    command = [sys.executable, "-m", "scrapy_boilerstrip", "archive", path, "-o", output]
    start = time.monotonic()
    process = psutil.Popen([*command, "--workers", str(workers)], stderr=subprocess.DEVNULL)
    peak = peak_memory(process)
    return time.monotonic() - start, peak, sorted(output.read_bytes().splitlines())


def compare(path, workers, *, with_ceiling):
    alone, peak, lines = convert_archive(path, 0, "alone")
    print(f"One process: {len(lines) / alone:.0f} pages a second, {peak / 2**20:.0f} MB")
    seconds, peak, same = convert_archive(path, workers, "workers")
    assert same == lines
    print(f"{workers} workers: {alone / seconds:.2f} times as fast, {peak / 2**20:.0f} MB")
    if not with_ceiling:
        return
    # Cores may share a cache or a processor, so that they are slower when all are busy.
    with ThreadPoolExecutor(workers) as threads:
        runs = threads.map(lambda name: convert_archive(path, 0, name), range(workers))
        slowest = max(seconds for seconds, _, _ in runs)
    print(f"{workers} separate runs at once: {workers * alone / slowest:.2f} times as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=10_000, help="of ten small pages each")
    parser.add_argument("--data", type=Path, help="take its real sites instead")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--ceiling", action="store_true", help="time separate runs at once too")
    arguments = parser.parse_args()
    pages = real_pages(arguments.data) if arguments.data else small_pages(arguments.sites)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pages.warc")
        write_archive(path, pages)
        for _ in range(arguments.repeats):
            compare(path, arguments.workers, with_ceiling=arguments.ceiling)


if __name__ == "__main__":
    main()
