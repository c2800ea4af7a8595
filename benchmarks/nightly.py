"""Crawls twice into one folder: what the second night rewrites, and what it costs."""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from .crawls import Files, served
from .quality import corpus

_UNTHROTTLED = ("-s", "AUTOTHROTTLE_ENABLED=0", "-s", "DOWNLOAD_DELAY=0")


class Shuffled(BaseHTTPRequestHandler):
    """Each visit gets the sitemap in another order, and the pages with another token."""

    def __init__(self, pages, *arguments):
        self.pages = pages
        super().__init__(*arguments)

    def do_GET(self):
        kind, body = "text/plain", ""
        if self.path == "/sitemap.txt":
            paths = random.sample(list(self.pages), len(self.pages))
            body = "".join(f"http://{self.headers['Host']}{path}\n" for path in paths)
        elif self.path in self.pages:
            kind, body = "text/html", f"{self.pages[self.path]}<!-- {time.time()} -->"
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(body.encode(errors="replace"))

    def log_message(self, *_):
        pass


def night(url, folder):
    """The statuses, the files and the CPU seconds."""
    changes = folder / "changes.jsonl"
    command = [sys.executable, "-m", "scrapy_boilerstrip", "crawl", url, "-o", folder / "pages"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*command, "--changes", changes, *_UNTHROTTLED], check=True, capture_output=True)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    statuses = Counter(json.loads(line)["status"] for line in changes.read_bytes().splitlines())
    return dict(statuses), {file: file.read_bytes() for file in folder.rglob("*.md")}, seconds


def twice(name, handler, start):
    with served(handler) as url, tempfile.TemporaryDirectory() as folder:
        (_, files, first), (statuses, later, second) = (
            night(url + start, Path(folder)) for _ in range(2)
        )
    differing = sum(files.get(file) != later.get(file) for file in files | later)
    print(
        f"{name}: {len(files)} files, {differing} differ, {statuses}, "
        f"{first:.1f} s and then {second:.1f} s of CPU",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=["folder", "shuffled"])
    parser.add_argument("paths", type=Path, nargs="+", help="folders of HTML, or labelled sites")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if arguments.run == "folder":
            twice(path.name, partial(Files, directory=path), "/")
        else:
            pages = {f"/{n}.html": page.html for n, page in enumerate(corpus.read_site(path).pages)}
            twice(path.name, partial(Shuffled, pages), "/sitemap.txt")


if __name__ == "__main__":
    main()
