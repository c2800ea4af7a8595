"""Realistic sites, each with the Markdown that a page outside its sample must give."""

from pathlib import Path

import pytest

from scrapy_boilerstrip import ConvertOptions, convert, learn

from .sites import templates


@pytest.mark.parametrize("kind", ["shop", "forum", "news", "docs", "listing"])
@pytest.mark.parametrize("sample", [range(10), range(12, 17)], ids=["ten pages", "five others"])
def test_markdown(kind, sample, renderer):
    page = getattr(templates, kind)
    options = ConvertOptions(removals=learn(map(page, sample)), renderer=renderer)
    expected = Path(templates.__file__).with_name(f"{kind}.md").read_text(encoding="utf-8")
    assert convert(page(11), options, url="https://site.example/11").content + "\n" == expected
