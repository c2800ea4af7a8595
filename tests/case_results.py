"""Prints the whole result of each case, so that two builds can be compared."""

import json
from pathlib import Path

from scrapy_boilerstrip import convert

from .pages import page_of

if __name__ == "__main__":
    for path in sorted(Path(__file__).parent.glob("*_cases.json")):
        for case in json.loads(path.read_bytes()):
            result = convert(page_of(case), url="https://example.org/a/b")
            print(ascii([result, result.html, result.chunks()]))
