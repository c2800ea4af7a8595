"""Each kind of page, and each kind of bad input."""

import subprocess
import sys
import time

import pytest
from lxml import etree
from parsel import Selector
from scrapy.http import HtmlResponse

import scrapy_boilerstrip as sb
from scrapy_boilerstrip import ConvertOptions, LearnOptions, convert, convert_many, learn

from .pages import article, articles, within_prose

URL = "https://acme.example/docs/page"


def test_every_kind_of_page_gives_the_same(tmp_path):
    html = article(1, '<p><a href="next">Next thing</a> is café</p>')
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    response = HtmlResponse(URL, body=html, encoding="utf-8")
    kinds = [html, html.encode(), tmp_path / "page.html", Selector(text=html)]
    results = [*convert_many([(page, URL) for page in kinds]), convert(response)]
    assert all(result == results[0] for result in results)
    assert "[Next thing](https://acme.example/docs/next) is café" in results[0].content


def test_the_callers_tree_is_not_changed():
    selectors = [Selector(text=html) for html in articles()]
    before = [etree.tostring(selector.root) for selector in selectors]
    convert_many(
        selectors, ConvertOptions(removals=learn(selectors), css_selectors_to_remove=["p"])
    )
    assert before == [etree.tostring(selector.root) for selector in selectors]


@pytest.mark.parametrize(
    ("text", "encoding", "head"),
    [
        ("café “quoted”", "cp1252", ""),
        ("日本語のページ", "shift_jis", '<META CHARSET="Shift_JIS">'),
        ("Привет", "utf-16", ""),
        ("Привет", "utf-8-sig", ""),
    ],
)
def test_encodings(text, encoding, head):
    result = convert(within_prose(f"<p>{text}</p>\r\n", head).encode(encoding))
    assert text in result.content
    assert result.warnings == []


def test_invalid_bytes_warn_or_fail():
    page = within_prose("<p>@</p>", '<meta charset="utf-8">').encode().replace(b"@", b"\xff")
    assert "U+FFFD" in convert(page).warnings[0]
    with pytest.raises(sb.EncodingError):
        convert(page, ConvertOptions(strict_encoding=True))


@pytest.mark.parametrize(
    "html",
    [
        '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">'
        "<body><p>one two</p></body></html>",
        "<title>t</title><main><p>one two</p></main>",
        "<html><body><p>one</p></body></html><p>two</p>",
        "<P>one <wbr>two",
        "<p>one <embed src=x> two\x0b</p>",
    ],
)
def test_broken_markup_loses_nothing(html):
    assert convert(html).text.split() == ["one", "two"]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x89PNG\r\n", "an image"),
        (bytes(range(1, 9)) * 50, "binary"),
        (7, "not int"),
        ("saved/page.html", "give a Path"),
    ],
)
def test_what_is_no_page(page, cause):
    with pytest.raises(sb.PageError, match=cause):
        convert(page)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(sb.PageError, match="No such file"):
        convert(tmp_path / "gone.html")
    with pytest.raises(sb.PageError, match="folder"):
        convert(tmp_path)


@pytest.mark.parametrize("page", ["", b" \n", "<html><body></body></html>"])
def test_empty_page(page):
    result = convert(page)
    assert result.content == ""
    assert "empty" in result.warnings[0]


def test_javascript_shell():
    page = '<div id="root"></div><noscript>Enable JavaScript.</noscript><script></script>'
    assert "JavaScript shell" in convert(page).warnings[0]


@pytest.mark.parametrize(
    ("page", "limit", "error"),
    [
        ("<p>" + "é" * 600, {"max_bytes": 1000}, sb.PageTooLargeError),
        ("<div>" * 30 + "x", {"max_depth": 20}, sb.PageTooDeepError),
        ("<pre>" + "<b>" * 30 + "x", {"max_depth": 20}, sb.PageTooDeepError),
        ("<template>" + "<b>" * 30 + "x", {"max_depth": 20}, sb.PageTooDeepError),
        ("<p>x</p>" * 3000, {"timeout": 1e-6}, sb.PageTimeoutError),
    ],
    ids=["size", "depth", "depth in code", "depth unseen", "time"],
)
def test_limits_hold_wherever_a_page_comes_in(page, limit, error):
    (name,) = limit
    with pytest.raises(error, match=name):
        convert(page, ConvertOptions(**limit))
    with pytest.raises(error, match=f"page 0.*{name}"):
        learn([page, page], LearnOptions(**limit))
    with pytest.raises(error, match=name):
        sb.Processor(ConvertOptions(**limit)).extract_links(page)


@pytest.mark.parametrize("holder", ["div", "pre"])
def test_the_depth_limit_is_exact(holder):
    page = f"<html><body><{holder}>" + "<b>" * 17 + "x"
    assert convert(page, ConvertOptions(max_depth=20)).content == convert(page).content
    with pytest.raises(sb.PageTooDeepError):
        convert(page, ConvertOptions(max_depth=19))


def test_a_document_that_the_parser_cuts_short_is_refused():
    with pytest.raises(sb.PageTooDeepError):
        convert("<font>word " * 3000 + "<p>the end</p>")


def test_a_tag_with_endless_attributes_is_refused():
    with pytest.raises(sb.PageTooLargeError, match="attributes"):
        convert("<p>a</p><p " + " ".join(f"a{n}=1" for n in range(500_000)) + ">x")


@pytest.mark.parametrize("tag", ["div", "blockquote", "ul><li", "b", "table><tr><td"])
def test_deep_nesting_within_the_limit(tag, renderer):
    page = f"<{tag}>" * (1500 // (tag.count("<") + 1)) + "bottom"
    assert "bottom" in convert(page, ConvertOptions(renderer=renderer)).content


def test_a_slow_renderer_runs_out_of_time():
    options = ConvertOptions(renderer=lambda html: time.sleep(0.05) or html, timeout=0.01)
    with pytest.raises(sb.PageTimeoutError):
        convert("<p>x</p>", options)


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
def test_refusals_under_a_cap_on_memory(tmp_path):
    with (tmp_path / "huge.html").open("wb") as file:
        file.truncate(8 << 30)
    script = """
import resource, pathlib, scrapy_boilerstrip as sb
resource.setrlimit(resource.RLIMIT_AS, (800 << 20, 800 << 20))
spans = "<table>" + '<tr><td colspan="9999" rowspan="9999">x' * 2000
for page in pathlib.Path("huge.html"), "<div>" * 2_000_000, spans:
    try:
        print(sb.convert(page).content.count("x"))
    except sb.LimitError as error:
        print(type(error).__name__)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
    )
    assert done.stdout.split() == [b"PageTooLargeError", b"PageTooDeepError", b"2000"]


@pytest.mark.parametrize("workers", [0, 2])
def test_convert_many_keeps_order_and_names_the_bad_page(workers):
    assert convert_many(articles(), workers=workers) == [convert(page) for page in articles()]
    with pytest.raises(sb.PageError, match="page 2"):
        convert_many([*articles(2), b"%PDF-1.4"], workers=workers)


def test_the_library_does_not_import_scrapy():
    script = "import sys, scrapy_boilerstrip; print('scrapy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


@pytest.mark.parametrize("href", ["a.html", "../a.html", "/a.html"])
def test_a_link_stays_as_it_is_under_an_unknown_scheme(href):
    result = convert(f'<link rel="canonical" href="{href}">', url="s3://bucket/key/page.html")
    assert result.canonical_url == href
