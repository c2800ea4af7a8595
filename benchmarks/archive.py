"""The rate and the memory of `boilerstrip archive`, on small pages of many sites, shuffled."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import psutil
from warcio import StatusAndHeaders, WARCWriter

from .pages import page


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


def convert_archive(path, workers):
    output = path.with_suffix(".jsonl")
    command = [sys.executable, "-m", "scrapy_boilerstrip", "archive", path, "-o", output]
    start, peak = time.monotonic(), 0
    process = psutil.Popen([*command, "--workers", str(workers)], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
        time.sleep(0.2)
    seconds = time.monotonic() - start
    with output.open("rb") as lines:
        count = sum(1 for _ in lines)
    print(
        f"{workers} workers: {count} pages, {count / seconds:.0f} a second, {peak / 2**20:.0f} MB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=10_000, help="of ten pages each")
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 2])
    arguments = parser.parse_args()
    order = [(site, number) for site in range(arguments.sites) for number in range(10)]
    random.Random(0).shuffle(order)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pages.warc")
        write_archive(
            path,
            ((f"http://{s}.example/{n}", page(n, site=s, sections=2, topics=8)) for s, n in order),
        )
        for workers in arguments.workers:
            convert_archive(path, workers)


if __name__ == "__main__":
    main()
