"""What editors and generators write, in their several versions, and what only looks like it."""

import json
import re
from pathlib import Path

import pytest

from scrapy_boilerstrip import ConvertOptions, convert

from .pages import prose, within_prose

CASES = json.loads(Path(__file__).with_name("editor_cases.json").read_text(encoding="utf-8"))
URL = "https://site.example/"


def between_prose(markdown):
    """Notes may follow the closing paragraph, which then stands as an ellipsis."""
    inner = markdown.removeprefix(prose("ap0")).replace(prose("zp0"), "…")
    return inner.removesuffix("…").strip()


@pytest.mark.parametrize("selectors", [[], ["main"]], ids=["chosen", "selected"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, selectors, renderer):
    page = within_prose(case["html"], case.get("head", ""))
    options = ConvertOptions(renderer=renderer, content_selectors=selectors)
    found = between_prose(convert(page, options, url=URL).content)
    # The renderers differ in the spaces of an empty cell.
    assert re.sub(r"\| +\|", "| |", found) == re.sub(r"\| +\|", "| |", case["markdown"])


def test_selected_paragraphs_keep_their_markers():
    page = "<p class=a>• Oars</p><p class=a>• Sails</p>"
    assert convert(page, ConvertOptions(content_selectors=[".a"])).content == "• Oars\n\n• Sails"


def test_a_repeat_that_the_user_asks_for_is_kept():
    text = prose("twin")
    page = within_prose(f'<div class="wide">{text}</div><div class="narrow">{text}</div>')
    assert convert(page).content.count(text) == 1
    assert convert(page, ConvertOptions(css_selectors_to_keep=[".narrow"])).content.count(text) == 2
