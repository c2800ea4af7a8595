"""Markdown is read as cmark reads it, for its text and its chunks."""

import json
import random
import re
from pathlib import Path

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from scrapy_boilerstrip import ConvertOptions, convert, convert_document

CASES = [
    case
    for file in sorted(Path(__file__).parent.glob("*_cases.json"))
    for case in json.loads(file.read_text("utf-8"))
]
SAMPLES = [
    "Title\n===\n\nSub\n---\n\n## Closed ##\n\ntext\n***\nmore",
    "*a* __b__ ***c*** a_b_c *d **e** f* ~~g~~ 2 * 3 * 4 \\*h\\* &copy; &nope;",
    "+ one\n+ two\n  lazy\nlazier\n\n    3) a\n    4) b\n\n\t> quoted\n\n- other",
    "> a\nb\n>\n> - c\n>\n> ```sh\n> ls\n> ```",
    "~~~ python\nx = 1\n\n\ty = `2`\n~~~\n\n    indented\n\n`` a`b `` and `c",
    '[a](https://e.org/x_(y) "Title") [b][r] [r] ![c *d*](<p q.png>) <https://e.org>\n\n[R]: /r',
    "a | b\n:-|-:\n`1 \\| 2` | x<br>y",
    "one  \ntwo\\\nthree <sub>4</sub> <!-- no -->\n\n<!--\n\nnor this\n-->\nend",
    "<details>\n<summary>More</summary>\n\n**Inside**\n\n</details>",
]


def whole(result):
    return "\n\n".join(chunk.text for chunk in result.chunks(10**6))


@pytest.mark.parametrize("markdown", SAMPLES)
def test_as_cmark_reads_it(markdown):
    html = cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)
    expected = convert(f"<main>{html}</main>", ConvertOptions(content_selectors=["main"]))
    assert convert_document(markdown).html == expected.html


def test_our_own_markdown_is_read_back_exactly():
    results = [
        convert(case["html"], url="https://example.org/a") for case in CASES if "html" in case
    ]
    for result in results:
        assert whole(convert_document(result.content.encode(), url=result.url)) == whole(result)


def test_tags_that_format_nothing_stay_text():
    text = "Run tide <port> <script>alert(1)</script>"
    assert convert_document(text).text == text


def test_no_word_is_lost_in_any_soup():
    pieces = [
        "*",
        "**",
        "_",
        "`",
        "\n```\n",
        "[",
        "]",
        "\n",
        "\n\n",
        "> ",
        "- ",
        "1. ",
        "|",
        "#",
        "$",
        "\t",
    ]
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(f"{chance.choice(pieces)}{chance.choice(pieces)} w{n} " for n in range(20))
        result = convert_document(text)
        assert set(re.findall(r"w\d+", text)) <= set(re.findall(r"w\d+", result.html)), text


@pytest.mark.parametrize(
    "piece", ["[", "[a](", "*a ", "> ", "- ", "`a`` ", "<a ", "$", "<!--", "|"]
)
def test_a_flood_of_markup_stays_within_the_time_limit(piece):
    assert "end" in convert_document(f"{piece * 30_000} end").text
