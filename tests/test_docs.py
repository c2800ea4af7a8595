"""The docs' examples run, their links open, and they name every option."""

import dataclasses
import re

import pytest

from scrapy_boilerstrip import ConvertOptions, LearnOptions

from .crawling import ROOT
from .pages import articles

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = {
    path: re.findall(r"```python\n(.*?)```", text, re.DOTALL) for path, text in PAGES.items()
}


@pytest.mark.parametrize(
    "path", [path for path in PAGES if EXAMPLES[path]], ids=lambda path: path.name
)
def test_examples(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages").mkdir()
    for n, page in enumerate(articles()):
        (tmp_path / "pages" / f"{n}.html").write_text(page)
    names = {"__name__": "example"}
    for example in EXAMPLES[path]:
        exec(example, names)
    assert names.keys() - {"__name__", "__builtins__"}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links(path):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


@pytest.mark.parametrize("kind", [ConvertOptions, LearnOptions])
def test_every_option_is_documented(kind):
    for option in dataclasses.fields(kind):
        assert f"`{option.name}`" in PAGES[ROOT / "docs" / "api.md"]
        assert f"`BOILERSTRIP_{option.name.upper()}`" in PAGES[ROOT / "docs" / "settings.md"]
