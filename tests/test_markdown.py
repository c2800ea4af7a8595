"""Each case is judged by what its Markdown renders to, with each renderer."""

import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from parsel import Selector

from scrapy_boilerstrip import ConversionError, ConvertOptions, MarkdownConverter, convert

from .pages import page_of
from .test_properties import ROUNDS, block

CASES = [
    case
    for name in ("markdown", "more_markdown", "modern", "reported")
    for case in json.loads(
        Path(__file__).with_name(f"{name}_cases.json").read_text(encoding="utf-8")
    )
]
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
URL = "https://site.example/docs/guide/page.html"


def squeezed(node):
    return " ".join(node.xpath("string()").get().split())


def raw_tags(markdown):
    tokens = [
        token for block in PARSER.parse(markdown) for token in (block, *(block.children or ()))
    ]
    raw = "".join(token.content for token in tokens if token.type.startswith("html_"))
    return set(re.findall(r"<([a-z]\w*)", raw))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, renderer):
    markdown = convert(page_of(case), ConvertOptions(renderer=renderer), url=URL).content
    assert raw_tags(markdown) <= {"br", "sub", "sup", "em", "strong", "del"}
    rendered = Selector(text=f"<body>{PARSER.render(markdown)}</body>")
    for expected in case["expect"]:
        found = rendered.css(expected.get("css", "body"))
        match expected:
            case {"texts": texts}:
                assert [squeezed(node) for node in found] == texts
            case {"exact": texts}:
                assert [node.xpath("string()").get() for node in found] == texts
            case {"attr": name, "values": values}:
                assert [node.attrib.get(name) for node in found] == values
            case {"count": count}:
                assert len(found) == count
            case _:
                ((key, needle),) = expected.items()
                haystack = markdown if key.startswith("markdown") else squeezed(rendered)
                assert (needle in haystack) == key.endswith("_has"), markdown


def test_the_default_writes_what_the_converter_class_does():
    made = (block(rng) + block(rng) for rng in map(random.Random, range(ROUNDS)))
    for page in (*map(page_of, CASES), *made):
        result = convert(page, ConvertOptions(content_selectors=["body"]), url=URL)
        assert result.content == MarkdownConverter()(result.html), result.html


OPTION_PAGE = (
    '<h1>T</h1><p>a<br><b>b</b> <a href="http://a.example/">http://a.example/</a></p>'
    "<ul><li>one two three</li></ul><pre>x</pre><p>four five six</p>"
)


@pytest.mark.parametrize(
    ("option", "written"),
    [
        ({"newline_style": "backslash"}, "a\\\n"),
        ({"code_language": "sh"}, "```sh"),
        ({"code_language_callback": lambda pre: pre.name}, "```pre"),
        ({"autolinks": True}, "<http://a.example/>"),
        ({"default_title": True}, ' "http://a.example/")'),
        ({"bullets": "+"}, "+ one"),
        ({"heading_style": "underlined"}, "T\n="),
        ({"strong_em_symbol": "_"}, "__b__"),
        ({"strip": ["li"]}, "- one two three"),
        ({"convert": ["p"]}, "ab http"),
        ({"wrap": True, "wrap_width": 9}, "four five\nsix"),
    ],
)
def test_markdownifys_options(option, written):
    options = ConvertOptions(renderer=MarkdownConverter(**option), content_selectors=["body"])
    assert written in convert(OPTION_PAGE, options).content


@pytest.mark.parametrize(
    "name", ["escape_asterisks", "escape_misc", "sub_symbol", "table_infer_header"]
)
def test_an_option_that_cannot_work_is_named(name):
    with pytest.warns(UserWarning, match=name) as caught:
        converter = MarkdownConverter(**{name: True})
        convert(OPTION_PAGE, ConvertOptions(renderer=converter))
    assert len(caught) == 1


class Underlined(MarkdownConverter):
    def convert_em(self, el, text, parent_tags):
        return f"_{el.get_text()}_"


@pytest.mark.parametrize("choice", [Underlined, Underlined(), f"{__name__}.Underlined"])
def test_a_subclass_as_renderer(choice):
    assert convert("<p>a <i>b</i></p>", ConvertOptions(renderer=choice)).content == "a _b_"


def test_a_function_gets_clean_html():
    page = '<div class="x" onclick="a()"><span>a</span> <b>b</b></div>'
    assert convert(page, ConvertOptions(renderer=str)).content == "<p>a <strong>b</strong></p>"


@pytest.mark.parametrize("broken", [len, lambda html: 1 / 0])
def test_a_broken_renderer(broken):
    with pytest.raises(ConversionError):
        convert("<p>a</p>", ConvertOptions(renderer=broken))


def test_the_fast_extra_is_missing():
    script = "import sys; sys.modules['turbohtml'] = None;"
    script += "import scrapy_boilerstrip as sb; sb.ConvertOptions(renderer='turbohtml')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert b"scrapy-boilerstrip[fast]" in done.stderr
