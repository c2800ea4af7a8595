"""The stored form of Removals, and the guards on loaded ones."""

import json

import pytest

from scrapy_boilerstrip import ConvertOptions, Removals, RemovalsError, convert, learn

from .pages import NOTICE, PROMO, article, articles, paragraphs


def loaded(selectors=(), html=()):
    document = {"cssSelectorsToRemove": selectors, "htmlToRemove": html}
    return ConvertOptions(removals=Removals.from_json(json.dumps(document)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_round_trip(encoding):
    removals = learn(articles(extra=f"<p>{NOTICE}</p>"))
    assert Removals.from_json(removals.to_json().encode(encoding)) == removals
    assert json.loads(removals.to_json())["htmlToRemove"] == [f"<p>{NOTICE}</p>"]


def test_a_file_of_the_npm_package():
    page = article(1, "<p>Follow   us\n<b>today</b></p>")
    text = convert(page, loaded([".a5"], ["<p>\n Follow us <b>today</b> </p>"])).text
    assert PROMO not in text
    assert "Follow" not in text
    assert "Mark1p0x" in text


@pytest.mark.parametrize("selector", ["body", "html", "div", ".a2", ".a4", "p", "*"])
def test_loaded_removals_never_take_the_content(selector):
    text = convert(article(1), loaded([selector])).text
    assert all(mark in text for mark in ("Mark1p0x", "Mark1bp1x"))


def test_too_little_left_falls_back_with_a_warning():
    parts = "".join(f'<div class="c{n}">{paragraphs(n, 1)}</div>' for n in range(5))
    result = convert(f"<div><h1>Title</h1>{parts}</div>", loaded([f".c{n}" for n in range(5)]))
    assert all(f"Mark{n}p0x" in result.text for n in range(5))
    assert "too little" in result.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"cssSelectorsToRemove": [', "not JSON"),
        ("[]", "object"),
        ('{"cssSelectorsToRemove": []}', "htmlToRemove"),
        ('{"cssSelectorsToRemove": ["a[["], "htmlToRemove": []}', r"a\[\["),
        ('{"cssSelectorsToRemove": "nav", "htmlToRemove": []}', "list"),
        ('{"version": 2}', "newer"),
    ],
)
def test_damaged_or_newer(text, cause):
    with pytest.raises(RemovalsError, match=cause):
        Removals.from_json(text)
