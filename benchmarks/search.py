"""Measures the ranking and the speed of `boilerstrip search` on a manual in HTML.

python -m benchmarks.search /usr/share/doc/python3.11/html MIRROR [QUESTIONS]

It crawls the manual into MIRROR, unless that exists. The queries are the entries of the manual's
own index, whose pages are left out of the mirror, and the lines of QUESTIONS: a question, a tab,
and the pages that answer it.
"""

import random
import re
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median
from threading import Thread
from urllib.parse import urlsplit

from parsel import Selector

from scrapy_boilerstrip import read_mirror
from scrapy_boilerstrip.retrieval.index import search

COMMAND = (sys.executable, "-m", "scrapy_boilerstrip")
INDEXES = ("genindex-all.html", "genindex.html", "bookindex.html")  # of Sphinx and of DocBook
ENTRIES = 500
LIMIT = 10
TIMED = 20


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_) -> None:
        pass


def crawl(manual: Path, mirror: Path) -> None:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=manual)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        flags = ("--exclude", "genindex|bookindex|_modules", "-s", "AUTOTHROTTLE_ENABLED=0")
        subprocess.run([*COMMAND, "crawl", url, "-o", mirror, *flags], check=True)
        server.shutdown()


def index_entries(manual: Path) -> dict[str, set[str]]:
    file = next(manual / name for name in INDEXES if (manual / name).exists())
    answers = defaultdict(set)
    for entry in Selector(text=file.read_text("utf-8"), type="html").css("td > ul > li, dt[id]"):
        term = entry.xpath("string((./text() | ./a)[1])").get().strip(" ,\n")
        for link in entry.xpath("./a[contains(@href, '.html')]/@href").getall():
            answers[term].add(link.partition("#")[0])
    terms = sorted(term for term in answers if re.search(r"\w", term))
    return {term: answers[term] for term in random.Random(0).sample(terms, ENTRIES)}


def questions_in(file: Path) -> dict[str, set[str]]:
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    return {question: set(pages.split()) for question, pages in rows}


def plain_fts5(index: sqlite3.Connection, operator: str, query: str) -> list[str]:
    """What a table with the defaults gives, with each word in quotes."""
    words = f" {operator} ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    select = "SELECT url FROM chunks WHERE chunks MATCH ? ORDER BY rank LIMIT ?"
    return [url for (url,) in index.execute(select, (words, LIMIT))]


def report(name: str, find, answers: dict[str, set[str]]) -> None:
    ranks = []
    for query, pages in answers.items():
        found = (urlsplit(url).path.removeprefix("/") in pages for url in find(query))
        ranks.append(next((rank for rank, is_right in enumerate(found, 1) if is_right), 0))
    first, among = mean(rank == 1 for rank in ranks), mean(map(bool, ranks))
    reciprocal = mean(rank and 1 / rank for rank in ranks)
    print(f"  {name:12} first {first:.1%}  among ten {among:.1%}  MRR {reciprocal:.3f}")


def seconds_for(mirror: Path, query: str) -> float:
    start = time.perf_counter()
    subprocess.run([*COMMAND, "search", mirror, "--", query], check=True, capture_output=True)
    return time.perf_counter() - start


def main(manual: Path, mirror: Path, *question_files: Path) -> None:
    if not mirror.exists():
        crawl(manual, mirror)
    (mirror / ".boilerstrip" / "search.sqlite").unlink(missing_ok=True)
    print(f"The first search, which builds the index: {seconds_for(mirror, 'index'):.1f} s")
    sets = {"index entries": index_entries(manual)}
    sets |= {file.name: questions_in(file) for file in question_files}
    with closing(sqlite3.connect(":memory:")) as plain:
        plain.execute("CREATE VIRTUAL TABLE chunks USING fts5(url UNINDEXED, text)")
        rows = [(chunk.url, chunk.text) for page in read_mirror(mirror) for chunk in page.chunks()]
        plain.executemany("INSERT INTO chunks VALUES (?, ?)", rows)
        for name, answers in sets.items():
            times = [seconds_for(mirror, query) for query in list(answers)[:TIMED]]
            print(
                f"{name}, in {len(rows):,} chunks: {median(times):.2f} s, at most {max(times):.2f}"
            )
            report("ours", lambda q: [h.chunk["url"] for h in search(mirror, q, LIMIT)], answers)
            report("any word", partial(plain_fts5, plain, "OR"), answers)
            report("every word", partial(plain_fts5, plain, "AND"), answers)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
