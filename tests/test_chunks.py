"""Chunks: where they are cut, what they keep, and how they are addressed."""

import json
import random
import re
from collections import Counter

import pytest
from markdown_it import MarkdownIt
from parsel import Selector

from scrapy_boilerstrip import ConvertOptions, MarkdownConverter, OptionError, convert, convert_many

from .crawling import command
from .pages import article, linked_site, paragraphs, prose
from .test_properties import ROUNDS, block

URL = "https://site.example/a"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def result_of(html, **options):
    return convert(
        f"<main>{html}</main>", ConvertOptions(content_selectors=["main"], **options), url=URL
    )


def rendered(markdown):
    return Selector(text=f"<body>{PARSER.render(markdown)}")


def letters(markdown):
    return Counter(filter(str.isalnum, rendered(markdown).xpath("string()").get()))


def test_no_word_is_lost_and_the_size_always_wins():
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        parts = (rng.choice([block(rng), block(rng), paragraphs(n, 1)]) for n in range(4))
        result, size = result_of("".join(parts)), rng.choice([1, 12, 40, 90, 200, 600])
        chunks = result.chunks(size, overlap=rng.choice([0, 0, size // 3]))
        assert all(0 < len(chunk.text) <= size for chunk in chunks), seed
        assert len({chunk.id for chunk in chunks}) == len(chunks)
        found = sum((letters(chunk.text) for chunk in chunks), Counter())
        assert size < 40 or not letters(result.content) - found, seed


def test_paths_and_links():
    html = (
        f'<h1 id="top">Guide</h1>{paragraphs(1)}'
        f'<section id="set-up"><h2>Set <em>up</em></h2>{paragraphs(2)}'
        f'<a name="old name"></a><h3>Linux</h3>{paragraphs(3)}<h3>BSD</h3>{paragraphs(4)}</section>'
        f'<h2><a id="use" href="#use">¶</a>Use</h2>{paragraphs(5)}'
    )
    assert [(c.heading_path, c.url.removeprefix(URL)) for c in result_of(html).chunks(800)] == [
        (["Guide"], "#top"),
        (["Guide", "Set up"], "#set-up"),
        (["Guide", "Set up", "Linux"], "#old%20name"),
        (["Guide", "Set up", "BSD"], "#set-up"),
        (["Guide", "Use"], "#use"),
    ]
    assert [c.url for c in result_of(f"<h1>Guide</h1>{paragraphs(1)}").chunks()] == [URL]


def test_short_neighbours_are_joined_and_no_heading_ends_a_chunk():
    short = "".join(f"<h2>Part {n}</h2><p>Short {n}.</p>" for n in range(3))
    chunks = result_of(f"<h1>T</h1>{short}<h2>Empty</h2><h2>Long</h2>{paragraphs(1, 5)}").chunks(
        400
    )
    assert all(f"Short {n}" in chunks[0].text for n in range(3))
    assert chunks[0].heading_path == ["T"]
    assert not any(chunk.text.splitlines()[-1].startswith("#") for chunk in chunks)


def test_ids_depend_on_the_chunk_alone():
    def ids(first):
        same = f"<h2>Same</h2>{paragraphs('s')}"
        return [c.id for c in result_of(f"<h1>T</h1>{first}{same}{same}").chunks(700)]

    before, after = ids(paragraphs(1)), ids(paragraphs(2, 4))
    assert before[-2:] == after[-2:]
    assert before[-1] == f"{before[-2]}-2"
    assert before[0] not in after


def test_code_is_cut_at_lines_and_fenced_again():
    lines = [f"    call({n})" for n in range(40)]
    chunks = result_of('<pre class="language-py">{}</pre>'.format("\n".join(lines))).chunks(150)
    blocks = [rendered(chunk.text).css("pre code.language-py::text").get() for chunk in chunks]
    assert len(blocks) > 3
    assert "".join(blocks).splitlines() == lines


def test_a_table_gets_its_header_again_and_a_list_its_numbers():
    rows = "".join(f"<tr><td>r{n}<td>{n}" for n in range(30))
    tables = [
        rendered(c.text) for c in result_of(f"<table><tr><th>Name<th>N{rows}</table>").chunks(120)
    ]
    assert {tuple(table.css("th::text").getall()) for table in tables} == {("Name", "N")}
    assert [cell for t in tables for cell in t.css("td:first-child::text").getall()] == [
        f"r{n}" for n in range(30)
    ]
    items = "".join(f"<li>item {n}</li>" for n in range(1, 30))
    text = "\n".join(chunk.text for chunk in result_of(f"<ol>{items}</ol>").chunks(60))
    assert text.splitlines() == [f"{n}. item {n}" for n in range(1, 30)]


@pytest.mark.parametrize(
    "sentence", ["One tide follows another. ", "潮は満ちて、また引く。", "पानी चढ़ता है। "]
)
def test_long_text_is_cut_between_sentences(sentence):
    texts = [chunk.text for chunk in result_of(f"<p>{sentence * 40}</p>").chunks(100)]
    assert len(texts) > 3
    assert all(text == (sentence * text.count(sentence.strip())).strip() for text in texts)


def test_a_footnote_goes_with_its_citation():
    cited = '<p>Tides<sup><a href="#n">1</a></sup> rise.</p>'
    chunks = result_of(f'{cited}{paragraphs(1, 4)}<ol><li id="n">Twice a day.</li></ol>').chunks(
        400
    )
    assert ["[^1]: Twice a day." in chunk.text for chunk in chunks] == [True] + [False] * (
        len(chunks) - 1
    )


def test_a_size_function_and_overlap():
    def words(text):
        return len(text.split())

    result = result_of("<p>{}</p>".format(" ".join(prose(n, 5) for n in range(30))))
    marks = [re.findall(r"Mark\d+", c.text) for c in result.chunks(30, size=words, overlap=6)]
    assert max(map(len, marks)) == 5
    assert [found[0] for found in marks[1:]] == [found[-1] for found in marks[:-1]]
    with pytest.raises(OptionError, match="overlap"):
        result.chunks(10, overlap=10)


def test_chunks_use_the_results_renderer_also_from_a_worker():
    options = ConvertOptions(renderer=MarkdownConverter(strong_em_symbol="_"))
    (result,) = convert_many(["<p>Hot <b>tea</b></p>"], options, workers=1)
    assert [chunk.text for chunk in result.chunks()] == ["Hot __tea__"]


def test_the_convert_command():
    code, out, _ = command(
        "convert", "--chunks", "--chunk-size", 400, "--url", URL, stdin=article(1).encode()
    )
    lines = [json.loads(line) for line in out.splitlines()]
    assert (code, len(lines) > 2) == (0, True)
    assert {(line["url"], line["title"], line["headline"]) for line in lines} == {
        (URL, "Article 1 - Acme", "Article 1")
    }


@pytest.mark.crawl
def test_the_feed_and_the_field(crawl, serve, tmp_path):
    done = crawl(
        serve(linked_site(12)).url,
        FEEDS={"chunks.jsonl": {"format": "chunks"}},
        BOILERSTRIP_CHUNK_SIZE=400,
    )
    lines = [json.loads(line) for line in (tmp_path / "chunks.jsonl").read_text().splitlines()]
    assert len({line["page_url"] for line in lines}) == 12
    assert len({line["id"] for line in lines}) == len(lines) > 24
    assert {(line["lang"], line["site_name"]) for line in lines} == {("en", "Acme")}
    assert "chunks" not in done.items[0]
    (item,) = crawl(serve(linked_site(1)).url, BOILERSTRIP_FIELDS={"chunks": "parts"}).items
    assert [part["heading_path"] for part in item["parts"]] == [["Article 0"]]
