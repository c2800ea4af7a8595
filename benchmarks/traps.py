"""What traps cost `boilerstrip crawl`, and whether large sites of one shape are crawled whole."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests import endless
from tests.endless import Dynamic, page
from tests.server import Server

PAGES = 10_000
KILOBYTES_IN_A_MEGABYTE = 1024


def numbered(path):
    """Each page links to the next two, so that the crawl cannot run ahead."""
    number = path.removeprefix("/item?id=")
    if not number.isdigit():
        return None
    onward = range(int(number) + 1, min(int(number) + 3, PAGES))
    return page(f"Item {number}", (f"/item?id={n}" for n in onward))


def sites():
    def home(*links):
        return {"/": page("Home", links)}

    yield "a calendar", [home("/calendar/2026/06"), endless.months()]
    yield (
        "a calendar with days",
        [home("/calendar/2026/06"), endless.months(grid=True), endless.days],
    )
    yield "filters for 12 products", [home("/shop/"), endless.shop("query")]
    yield "filters for 500 products", [home("/shop/"), endless.shop("query", products=500)]
    yield "session ids on 41 pages", [endless.sessions("query", size=40)]
    yield "a growing path on 41 pages", [endless.growing(40)]
    yield f"a chain of {PAGES:,} pages", [home("/item?id=0"), numbered]
    yield f"an index of {PAGES:,} pages", [home(*(f"/item?id={n}" for n in range(PAGES))), numbered]


def main():
    for name, parts in sites():
        with (
            Server(Dynamic(*parts, most=10 * PAGES)) as server,
            tempfile.TemporaryDirectory() as top,
        ):
            outputs = ["-o", f"{top}/pages.jsonl", "--url-list", f"{top}/urls.jsonl"]
            command = [sys.executable, "-m", "scrapy_boilerstrip", "crawl", server.url, *outputs]
            command += ["-s", "AUTOTHROTTLE_ENABLED=0"]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
            peak = os.wait4(process.pid, 0)[2].ru_maxrss // KILOBYTES_IN_A_MEGABYTE
            lines = Path(top, "urls.jsonl").read_text(encoding="utf-8").splitlines()
            outcomes = Counter(json.loads(line)["outcome"] for line in lines)
            print(f"{name}: {len(server.requested)} requests, peak {peak} MB, {dict(outcomes)}")


if __name__ == "__main__":
    main()
