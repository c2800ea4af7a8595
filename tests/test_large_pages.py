"""Pages of very many elements: their memory, their limit, and that nothing of them is lost."""

import subprocess
import sys
from pathlib import Path

import pytest

from scrapy_boilerstrip import ConvertOptions, LimitError, convert, learn

from .crawling import command
from .pages import FOOTER, article, paragraphs


def table(rows):
    cells = ("".join(f"<td>{(n * 7 + c) % 1000}</td>" for c in range(10)) for n in range(rows))
    return "<table>{}</table>".format("".join(f"<tr>{row}</tr>" for row in cells))


def peak_bytes(file):
    """A small process starts the command, as a child's peak is never below its parent's size."""
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    program = Path(sys.executable).with_name("boilerstrip")
    arguments = [program, "convert", file, "-o", file.with_suffix(".md"), "--timeout", "200"]
    return int(subprocess.check_output([sys.executable, "-c", measure, *arguments])) * 1024


def test_a_large_table_takes_memory_in_proportion_to_its_size(tmp_path):
    (tmp_path / "tiny.html").write_text(article(1), encoding="utf-8")
    size = (tmp_path / "table.html").write_text(article(2, table(12_500)), encoding="utf-8")
    added = peak_bytes(tmp_path / "table.html") - peak_bytes(tmp_path / "tiny.html")
    assert (tmp_path / "table.md").read_text(encoding="utf-8").count("\n|") >= 12_500
    assert added / size < 100


@pytest.mark.parametrize("is_learned", [False, True])
def test_every_row_is_written_though_few_are_judged(is_learned):
    pages = [article(n, table(1200) + paragraphs(f"end{n}", 1)) for n in range(3)]
    options = ConvertOptions(removals=learn(pages) if is_learned else None)
    markdown = convert(pages[0], options).content
    assert markdown.count("\n|") == 1202
    assert "Markend0p0x" in markdown
    assert FOOTER not in markdown


@pytest.mark.parametrize("unit", ["<td>1", "<p a b c d e f g h>"])
def test_a_page_that_needs_too_much_is_refused(unit):
    with pytest.raises(LimitError, match="max_memory"):
        convert("<table><tr>" + unit * (45_000_000 // len(unit)))


def test_the_limit_can_be_set():
    page = article(1, table(100)).encode()
    assert command("convert", "--max-memory", 10**7, stdin=page)[0] == 0
    code, _, error = command("convert", "--max-memory", 10**5, stdin=page)
    assert (code, "max_memory" in error) == (1, True)


def test_a_title_of_many_parts():
    title = " | ".join(f"Berth {n}" for n in range(4000))
    page = article(1).replace("Article 1 - Acme", f"Article 1 | {title}")
    assert convert(page).headline == "Article 1"


def test_a_short_text_beside_a_huge_list_is_judged():
    links = "".join(f'<li><a href="/{n}">Berth {n}</a></li>' for n in range(12_000))
    text = "<h1>Berths</h1><p>These are let by the year, from the first of May.</p>"
    page = f"<div>Home</div><div>{text}</div><div><ul>{links}</ul></div><div>{FOOTER}</div>"
    assert "let by the year" in convert(page).content


def test_lines_that_alternate_with_links_are_all_kept():
    line = (
        '<p>Line {} of the long poem about the sea, sung at dusk.</p><p><a href="/s">Share</a></p>'
    )
    page = f"<article><h1>Sea</h1>{''.join(map(line.format, range(6000)))}</article>"
    assert convert(page).content.count("long poem") == 6000


def test_a_long_name_over_many_columns_is_written_once():
    header = f"<tr><th colspan=900>{'tide ' * 2000}</tr><tr>{'<th>a' * 901}</tr>"
    page = f"<table><thead>{header}</thead><tr>{'<td>1' * 901}</table>"
    assert len(convert(page).content) < 2 * len(page)
