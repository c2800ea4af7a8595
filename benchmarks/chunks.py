"""Checks the chunks of a folder of HTML: their sizes, their words and their fragments."""

import argparse
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lxml import html

from scrapy_boilerstrip import ConvertOptions, convert, learn

from .quality.metric import rendered_words

MAX_SIZE = 1500


def words_of(markdown):
    """Without the marks of footnotes, which a renderer numbers anew in each chunk."""
    return rendered_words(re.sub(r"\[\^[^\]]+\]:?", " ", markdown))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.rglob("*.html"))
    options = ConvertOptions(removals=learn(files[:: max(1, len(files) // 10)][:10]))
    counts = Counter(pages=len(files))
    for file in files:
        result = convert(file, options, url=f"https://example.org/{file.name}")
        chunks = result.chunks(MAX_SIZE)
        targets = set(html.parse(file).xpath("//@id | //a/@name"))
        fragments = [unquote(urlsplit(chunk.url).fragment) for chunk in chunks]
        kept = Counter()
        for chunk in chunks:
            kept.update(words_of(chunk.text))
        if lost := words_of(result.content) - kept:
            print(file, "loses", list(lost)[:5])
        counts.update(
            chunks=len(chunks),
            with_fragment=sum(map(bool, fragments)),
            dead_fragments=sum(name not in targets for name in fragments if name),
            too_long=sum(len(chunk.text) > MAX_SIZE for chunk in chunks),
            lost_words=lost.total(),
        )
    print(dict(counts))


if __name__ == "__main__":
    main()
