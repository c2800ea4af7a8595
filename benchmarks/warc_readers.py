"""The CPU that it takes to read each body of a WARC file of real sites, plain and gzipped."""

import argparse
import tempfile
import time
from pathlib import Path

import fastwarc
import warcio

from scrapy_boilerstrip import ConvertOptions
from scrapy_boilerstrip.inputs.warc.responses import Wanted, read_warc

from .archive import real_pages, write_archive


def with_warcio(path):
    with path.open("rb") as file:
        return sum(bool(record.content_stream().read()) for record in warcio.ArchiveIterator(file))


def with_fastwarc(path):
    with path.open("rb") as file:
        return sum(bool(record.reader.read()) for record in fastwarc.ArchiveIterator(file))


def with_ours(path):
    """It also checks each record's digest, and decodes its text."""
    return sum(1 for _ in read_warc(path, Wanted(ConvertOptions())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    pages = real_pages(parser.parse_args().data)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("pages.warc", "pages.warc.gz"):
            write_archive(path := Path(folder, name), pages)
            for read in (with_warcio, with_fastwarc, with_ours):
                start = time.process_time()
                count = read(path)
                each = 1000 * (time.process_time() - start) / count
                print(f"{name}, {read.__name__}: {count} pages, {each:.2f} ms each")


if __name__ == "__main__":
    main()
