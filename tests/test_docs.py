"""The docs' examples run, their links open, and they name every option."""

import dataclasses
import pkgutil
import re

import pytest

from scrapy_boilerstrip import ConvertOptions, LearnOptions

from .crawling import ROOT
from .pages import PROMO, articles

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
BLOCKS = {path: re.findall(r"```python\n(.*?)```", text, re.DOTALL) for path, text in PAGES.items()}
# Those for datatrove run in test_datatrove_executors.py.
EXAMPLES = {
    path: [block for block in blocks if "from datatrove" not in block]
    for path, blocks in BLOCKS.items()
}


@pytest.mark.parametrize(
    "path", [path for path in PAGES if EXAMPLES[path]], ids=lambda path: path.name
)
def test_examples(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pages").mkdir()
    for n, page in enumerate(articles()):
        (tmp_path / "pages" / f"{n}.html").write_text(page)
    names = {"__name__": "example"}
    for example in EXAMPLES[path]:
        exec(example, names)
    printed = capsys.readouterr().out
    assert ("Mark" in printed) == any("print(" in example for example in EXAMPLES[path])
    assert PROMO not in printed
    settings = {name: value for name, value in names.items() if name.isupper()}
    for name, value in settings.items():
        for component in value if name.endswith(("WARES", "SIONS", "LINES", "ADDONS")) else ():
            assert isinstance(pkgutil.resolve_name(component), type)
        if name.startswith("BOILERSTRIP_"):
            assert f"`{name}`" in PAGES[ROOT / "docs" / "settings.md"]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links(path):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
        assert anchor in [
            "",
            *(re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings),
        ]


@pytest.mark.parametrize("kind", [ConvertOptions, LearnOptions])
def test_every_option_is_documented(kind):
    for option in dataclasses.fields(kind):
        assert f"`{option.name}`" in PAGES[ROOT / "docs" / "api.md"]
        assert f"`BOILERSTRIP_{option.name.upper()}`" in PAGES[ROOT / "docs" / "settings.md"]
