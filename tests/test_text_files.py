"""Which files and piped texts are taken for plain text, Markdown or HTML."""

import pytest

from scrapy_boilerstrip import PageError, convert_document

from .crawling import command
from .documents import docx

PLAIN = "Usage\n\n  tool <file> <outdir>\n\nIt stops if a<b.\n"
FRAGMENT = "<h1>Tides</h1><p>They turn <b>twice</b> a day.</p>"
CONVERTED = "# Tides\n\nThey turn **twice** a day.\n"


@pytest.mark.parametrize("name", ["README", "notes.rst", "-"])
def test_text_without_tags_passes_through_under_any_name(name, tmp_path):
    for file in ("README", "notes.rst"):
        (tmp_path / file).write_text(PLAIN)
    assert command("convert", name, stdin=PLAIN.encode(), cwd=tmp_path) == (0, PLAIN, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_html_is_a_page_under_any_name(encoding, tmp_path):
    (tmp_path / "page.php").write_text(FRAGMENT, encoding)
    assert command("convert", "page.php", cwd=tmp_path)[1] == CONVERTED


@pytest.mark.parametrize("path", ["blob/main/README.md", "wiki/File:A.pdf", "notes.txt"])
def test_piped_html_is_a_page_under_any_url(path):
    url = f"https://example.org/{path}"
    assert command("convert", "--url", url, stdin=FRAGMENT.encode())[1] == CONVERTED


def test_a_piped_readme_may_open_and_close_with_tags():
    readme = '<p align="center">Acme</p>\n\n# Use\n\n    if (a<b)\n\n<a href="#">Top</a>\n'
    url = "https://example.org/README.md"
    assert command("convert", "--url", url, stdin=readme.encode())[1] == readme


def test_a_page_may_open_with_a_conditional_comment(tmp_path):
    html = f"<!--[if IE]><p>Old</p><![endif]--><!DOCTYPE html><html>{FRAGMENT}</html>"
    (tmp_path / "a.pdf").write_text(html)
    assert command("convert", "a.pdf", cwd=tmp_path)[1] == CONVERTED


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32"])
def test_an_encoding_that_cannot_be_read_is_named(encoding):
    with pytest.raises(PageError, match="save it as UTF-8"):
        convert_document(PLAIN.encode(encoding))


def test_a_text_of_spaces_is_empty():
    assert "is empty" in convert_document(b"  \n").warnings[0]


def test_a_slide_between_rules_is_no_front_matter():
    slides = "---\nNote: zebras graze here\n\nGiraffes do not.\n\n---\n\n# Next\n"
    assert "Giraffes" in convert_document(slides).text


def test_lock_files_are_no_documents(tmp_path):
    for name, data in {"a.docx": docx("Tides"), "~$a.docx": b"\x05Owner", "._a.PDF": b"\0"}.items():
        (tmp_path / name).write_bytes(data)
    assert command("convert", ".", cwd=tmp_path) == (0, "Tides\n", "")
