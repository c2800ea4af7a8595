"""WARC files, and any other stream of pages from many sites."""

import gzip
import json
import os
import random
import subprocess
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from scrapy_boilerstrip import ConversionError, ConvertOptions, PageError, convert_sites

from .conftest import program
from .crawling import command
from .pages import PROMO, article, linked_site, listing

HTML = [("Content-Type", "text/html; charset=utf-8")]


def record(url, body, headers=HTML, status="200 OK"):
    writer = WARCWriter(file := BytesIO(), gzip=False)
    http = StatusAndHeaders(status, headers, protocol="HTTP/1.1")
    body = body.encode() if isinstance(body, str) else body
    writer.write_record(
        writer.create_warc_record(url, "response", BytesIO(body), len(body), http_headers=http)
    )
    return file.getvalue()


def mixed_pages(count=12):
    pages = [
        (article(n, look=look), f"https://{look}.example/{n}")
        for look in "abc"
        for n in range(count)
    ]
    random.Random(0).shuffle(pages)
    return pages


def converted(folder, *files_and_flags):
    code, _, err = command("archive", *files_and_flags, "-o", "o.jsonl", cwd=folder)
    lines = map(json.loads, (folder / "o.jsonl").read_text(encoding="utf-8").splitlines())
    return code, {line["url"]: line["markdown"] for line in lines}, err


@pytest.mark.parametrize("workers", [0, 2])
def test_the_function(workers, tmp_path):
    pages = [*mixed_pages(), (b"%PDF-1.4", "https://a.example/pdf"), article(1)]
    results = dict(convert_sites(iter(pages), workers=workers, store=tmp_path))
    assert all(isinstance(results.pop(url), PageError) for url in ("https://a.example/pdf", None))
    assert [PROMO in r.content or "Mark" not in r.content for r in results.values()] == [False] * 36
    ((_, result),) = convert_sites(
        [(article(50, look="b"), "https://b.example/50")], store=tmp_path
    )
    assert PROMO not in result.content


def test_another_template_does_not_cost_the_stored_one(tmp_path):
    def contents(numbers, look):
        pages = [(article(n, look=look), f"https://a.example/{n}") for n in numbers]
        return [result.content for _, result in convert_sites(pages, store=tmp_path)]

    contents(range(10), "a")
    (record_file,) = tmp_path.glob("*.json")
    before = json.loads(record_file.read_bytes())["cssSelectorsToRemove"]
    contents(range(10, 13), "b")
    after = json.loads(record_file.read_bytes())["cssSelectorsToRemove"]
    assert set(before) < set(after)


def listings_then_articles():
    """One site, whose sample has only the first of its two templates."""
    pages = [*map(listing, range(10)), *map(article, range(10, 22))]
    return [(html, f"https://news.example/{n}") for n, html in enumerate(pages)]


def test_a_site_is_learned_again_for_pages_that_do_not_fit():
    has_promo = [PROMO in result.content for _, result in convert_sites(listings_then_articles())]
    assert has_promo[10:] == [True] * 4 + [False] * 8


def test_workers_change_neither_the_results_nor_their_order():
    pages = [*listings_then_articles(), article("without a URL"), *mixed_pages(14)]
    alone, helped = (
        [(url, getattr(result, "content", None)) for url, result in convert_sites(pages, workers=n)]
        for n in (0, 2)
    )
    assert helped == alone


def test_among_small_pages_one_that_fails_or_kills_its_worker_costs_only_itself():
    def renderer(html):
        if "Article 13<" in html:
            os._exit(1)
        if "Article 31<" in html:
            raise ValueError("not this one")
        return html

    pages = [(article(n), f"https://a.example/{n}") for n in range(60)]
    results = dict(convert_sites(pages, ConvertOptions(renderer=renderer), workers=2))
    failed = [url for url, result in results.items() if isinstance(result, ConversionError)]
    assert (len(results), failed) == (60, ["https://a.example/13", "https://a.example/31"])


def test_text_that_no_encoding_can_hold_stops_nothing():
    pages = [*mixed_pages(2), ("<p>Tea \udc80</p>", "https://a.example/odd")]
    results = dict(convert_sites(pages))
    assert (len(results), results["https://a.example/odd"].content[:3]) == (7, "Tea")


def test_a_second_capture_of_a_url_does_not_cost_another_page(tmp_path):
    captures = [("/a", 1), ("/a", 2), ("/b", 2)]
    records = (record(f"http://a.example{path}", article(n)) for path, n in captures)
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    assert list(converted(tmp_path, "a.warc")[1]) == ["http://a.example/a", "http://a.example/b"]


def test_a_site_that_was_forgotten_for_want_of_memory_comes_back(tmp_path):
    (tmp_path / "a.warc").write_bytes(b"".join(record(url, html) for html, url in mixed_pages(14)))
    code, pages, _ = converted(tmp_path, "a.warc", "-s", "BOILERSTRIP_CACHE_BYTES=1")
    assert (code, [PROMO in page for page in pages.values()]) == (0, [False] * 42)


def refreshing(target, html="<p>This page has moved.</p>"):
    return f'<meta http-equiv="refresh" content="0; url={target}">{html}'


def test_a_stub_stands_for_the_page_that_it_leads_to(tmp_path):
    stubs = {
        "/oldest": refreshing("/older"),
        "/older": refreshing("/old"),
        "/old": refreshing("/1"),
    }
    pages = {
        "/0": article(0, '<p>See <a href="/oldest">the first one</a> too.</p>'),
        "/1": article(1),
        "/long": refreshing("/1", article(2)),
    }
    by_url = {f"https://a.example{path}": html for path, html in (stubs | pages).items()}
    (tmp_path / "a.warc").write_bytes(b"".join(record(*page) for page in by_url.items()))
    _, written, err = converted(tmp_path, "a.warc")
    assert list(written) == [f"https://a.example{path}" for path in pages]
    assert "3 pages, 3 redirecting" in err
    command("archive", "a.warc", "-o", "out", cwd=tmp_path)
    assert "[the first one](1.md)" in (tmp_path / "out/a.example/0.md").read_text()
    results = dict(convert_sites((html, url) for url, html in by_url.items()))
    assert results.keys() == by_url.keys()


def test_a_stub_that_leads_to_no_page_is_written(tmp_path):
    targets = {"/get": "/app.zip", "/join": "call://42", "/a": "/b", "/b": "/c", "/c": "/a"}
    records = (
        record(f"http://a.example{path}", refreshing(target, f"<p>Notes on {path}</p>"))
        for path, target in targets.items()
    )
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    code, pages, _ = converted(tmp_path, "a.warc")
    assert (code, list(pages.values())) == (0, [f"Notes on {path}" for path in targets])


def test_each_capture_of_a_stub_has_its_own_target(tmp_path):
    captures = [("/1", article(1)), ("/a", refreshing("/a.zip", "Notes")), ("/a", refreshing("/1"))]
    records = (record(f"http://a.example{path}", html) for path, html in captures)
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    assert converted(tmp_path, "a.warc")[1]["http://a.example/a"] == "Notes"


def test_a_stub_leads_no_further_than_the_first_real_page(tmp_path):
    captures = [
        ("/0", article(0, '<p>See <a href="/old">the first one</a> too.</p>')),
        ("/1", refreshing("/2")),
        ("/1", article(1)),
        ("/2", article(2)),
        ("/old", refreshing("/1")),
    ]
    records = (record(f"http://a.example{path}", html) for path, html in captures)
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    command("archive", "a.warc", "-o", "out", cwd=tmp_path)
    assert "[the first one](1.md)" in (tmp_path / "out/a.example/0.md").read_text()


def test_a_notice_or_a_gallery_that_refreshes_is_no_stub(tmp_path):
    pages = {
        "/1": article(1),
        "/notice": refreshing("/1", f"<h1>Closed</h1><p>{'The quay is shut today. ' * 12}</p>"),
        "/gallery": refreshing("/1", '<h1>Boats</h1><p><img src="/a.jpg" alt="A ketch"></p>'),
    }
    records = (record(f"http://a.example{path}", html) for path, html in pages.items())
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    assert list(converted(tmp_path, "a.warc")[1]) == [f"http://a.example{path}" for path in pages]


def test_whole_pages_that_refresh_are_learned_from():
    pages = [
        (refreshing("https://b.example/", article(n)), f"https://a.example/{n}") for n in range(6)
    ]
    assert [PROMO in result.content for _, result in convert_sites(pages)] == [False] * 6


def test_sites_spread_over_files_of_each_kind(tmp_path):
    records = [record(url, html) for html, url in mixed_pages()]
    (tmp_path / "a.warc").write_bytes(b"".join(records[:12]))
    (tmp_path / "b.warc.gz").write_bytes(b"".join(map(gzip.compress, records[12:24])))
    (tmp_path / "c.warc.gz").write_bytes(gzip.compress(b"".join(records[24:])))
    code, pages, _ = converted(tmp_path, "a.warc", "b.warc.gz", "c.warc.gz")
    assert (code, [PROMO in page for page in pages.values()]) == (0, [False] * 36)
    assert command("archive", "a.warc", "-o", "out", "--chunks", cwd=tmp_path)[0] == 0
    assert len(list((tmp_path / "out").rglob("*.md"))) == 12
    assert (tmp_path / "out/chunks.jsonl").read_text().count("\n") == 12


def test_charset_chunking_compression_and_what_is_no_page(tmp_path):
    packed = gzip.compress("<p>Привет</p>".encode("koi8-r"))
    headers = [
        ("Content-Type", "text/html; charset=koi8-r"),
        ("Content-Encoding", "gzip"),
        ("Transfer-Encoding", "chunked"),
    ]
    records = (
        record("http://a.example/", b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed), headers),
        record("http://a.example/gone", "<p>Gone</p>", status="404 Not Found"),
        record("http://a.example/a.css", "p {}", [("Content-Type", "text/css")]),
    )
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    code, pages, err = converted(tmp_path, "a.warc")
    assert (code, pages) == (0, {"http://a.example/": "Привет"})
    assert "1 page, 1 not HTML, 1 unsuccessful" in err


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize(
    ("position", "damage"),
    [
        (2, lambda data: data[:-60] + b"\0" * 20 + data[-40:]),
        (2, lambda data: data[: len(data) // 2]),
        (0, lambda data: b"junk" * 9 + data[36:]),
        (4, lambda data: data[: len(data) // 2]),
    ],
    ids=["overwritten", "half missing", "bad start", "cut short"],
)
def test_damage_costs_only_what_is_damaged(tmp_path, pack, position, damage):
    records = [pack(record(f"http://a.example/{n}", article(n))) for n in range(5)]
    records[position] = damage(records[position])
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    code, pages, err = converted(tmp_path, "a.warc")
    assert sorted(int(url[-1]) for url in pages) == [n for n in range(5) if n != position]
    assert (code, "a.warc: the " in err) == (1, True)


def test_a_file_that_wget_wrote(serve, tmp_path):
    server = serve(linked_site(6))
    arguments = ["--quiet", "--no-proxy", "--recursive", "--warc-file=site", server.url]
    subprocess.run([program("wget"), *arguments], cwd=tmp_path, check=False)
    code, pages, _ = converted(tmp_path, "site.warc.gz")
    assert (code, [PROMO in page for page in pages.values()]) == (0, [False] * 6)


@pytest.mark.parametrize(
    "data",
    [
        record("http://a.example/", article(1)),
        gzip.compress(b"WARC/1.1\r\n"),
        b'{"url": "a", "html": "<p>"}\n',
    ],
    ids=["WARC", "gzipped", "JSON Lines"],
)
def test_convert_names_the_right_command(data):
    code, out, err = command("convert", stdin=data)
    assert (code, out, "boilerstrip archive" in err) == (1, "", True)
