"""The stored form of Removals, and the guards on loaded ones."""

import json

import pytest

from scrapy_boilerstrip import ConvertOptions, Removals, RemovalsError, convert, learn

from .pages import FOOTER, MENU, NOTICE, PROMO, article, articles, paragraphs, prose
from .released import RELEASED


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
        ('{"version": 3}', "newer"),
    ],
)
def test_damaged_or_newer(text, cause):
    with pytest.raises(RemovalsError, match=cause):
        Removals.from_json(text)


def test_a_file_of_format_version_1_opens_whole_and_serves():
    stored = (RELEASED / "removals.json").read_bytes()
    removals = Removals.from_json(stored)
    assert json.loads(removals.to_json()) == json.loads(stored) | {"version": 2}
    text = convert(article(9, f"<p>{NOTICE}</p>"), ConvertOptions(removals=removals)).text
    assert all(f"Mark9{part}x" in text for part in ("p0", "bp0", "bp1"))
    assert not any(part in text for part in (MENU, FOOTER, PROMO, NOTICE))


def edited(key, change):
    document = json.loads(learn(articles(extra=f"<p>{NOTICE}</p>")).to_json())
    document[key] = change(document[key])
    options = ConvertOptions(removals=Removals.from_json(json.dumps(document)))
    return convert(article(9, f'<p>{NOTICE}</p><p class="z">{prose("z")}</p>'), options).text


@pytest.mark.parametrize(("selector", "back"), [("div.a5", PROMO), ("div.a1", MENU)])
def test_deleting_a_learned_selector_withdraws_its_verdict(selector, back):
    text = edited("cssSelectorsToRemove", lambda selectors: list({*selectors} - {selector}))
    assert [part for part in (MENU, FOOTER, PROMO, NOTICE) if part in text] == [back]


def test_deleting_a_snippet_withdraws_its_verdict():
    assert NOTICE in edited("htmlToRemove", lambda _: [])


def test_adding_a_selector_removes_its_matches():
    assert "Markzx" in edited("cssSelectorsToRemove", list)
    assert "Markzx" not in edited("cssSelectorsToRemove", lambda selectors: [*selectors, ".z"])
