"""Documents in a crawl and in an archive, `llms.txt`, and a site's own Markdown."""

import json
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from scrapy_boilerstrip import read_mirror

from .crawling import QUICK, command
from .documents import HEAD, MARKDOWN_TYPE, PDF_TYPE, body, docx, lines, manual, pdf
from .pages import PROMO, anchors, article, linked_site, prose
from .server import with_etag
from .test_documents import without_extra

pytestmark = pytest.mark.crawl

ANY_FILE = {"Content-Type": "application/octet-stream"}
PLAIN = {"Content-Type": "text/plain"}
NOTES = (
    f"# Notes\n\n* {prose('notes', 120)} See [one](p1), [more](more.md).\n\nAs\n\n    a[0](p2)\n"
)


@pytest.fixture
def site(serve):
    pages = linked_site(11)
    pages["/manual.pdf"] = with_etag(manual(), PDF_TYPE)
    pages["/download?id=7"] = 200, ANY_FILE, docx(prose("docx"))
    pages["/notes.md"] = 200, PLAIN, NOTES
    pages["/blob.bin"] = 200, ANY_FILE, bytes(range(256))
    link = '<p>Read <a href="/manual.pdf#page=2">the manual</a> first.</p>'
    pages["/"] = article(0, link, links=anchors(pages))
    pages["/more.md"] = 200, MARKDOWN_TYPE, prose("more")
    return serve(pages)


def statuses(night):
    news = (line for line in night.changes if line["status"] != "unchanged")
    return {line["url"].rpartition("/")[2]: line["status"] for line in news}


def test_documents_are_skipped_unless_asked_for(site, mirrored):
    night = mirrored(site)
    assert "Left out 2 documents" in night.err
    assert "/manual.pdf" not in night.asked and night.outcomes()["/notes.md"] == "not HTML"


@pytest.mark.parametrize("workers", [0, 1])
def test_they_get_what_a_page_gets(site, mirrored, tmp_path, workers):
    night = mirrored(site, "--documents", "--chunks", "--metadata", "--workers", workers)
    assert "[the manual](manual.pdf.md)" in night.files["index.md"]
    assert 'published: "2024-03-05"' in night.files["manual.pdf.md"]
    assert HEAD not in night.files["manual.pdf.md"] and PROMO not in night.files["p1.md"]
    assert night.files["notes.md.md"].endswith(
        "[one](p1.md), [more](more.md.md).\n\nAs\n\n    a[0](p2)\n"
    )
    assert prose("docx") in "".join(night.files.values())
    assert night.outcomes()["/blob.bin"] == "not HTML"
    chunks = map(json.loads, (tmp_path / "out" / "chunks.jsonl").read_text().splitlines())
    assert f"{site.url}manual.pdf#page=3" in [chunk["url"] for chunk in chunks]


def test_the_nights_of_a_document(site, mirrored):
    flags = ("--documents", "--chunks", "--prune")
    first = mirrored(site, *flags)
    assert statuses(first)["manual.pdf"] == "new"
    assert statuses(mirrored(site, *flags)) == {}
    # A sign-in page, a notice and a damaged file do not take its place.
    for answer in (article(3), (200, PLAIN, "Back soon"), (200, PDF_TYPE, manual()[:400])):
        site.pages["/manual.pdf"] = answer
        site.pages["/notes.md"] = 200, PLAIN, "Too many requests"
        night = mirrored(site, *flags)
        assert statuses(night) == {} and night.files == first.files
    site.pages["/notes.md"] = 200, PLAIN, NOTES
    site.pages["/manual.pdf"] = 200, PDF_TYPE, manual(2, edition="new")
    assert statuses(mirrored(site, *flags)) == {"manual.pdf": "changed"}
    assert "manual.pdf.md" in mirrored(site, "--prune").files  # a night without the flag
    del site.pages["/manual.pdf"]
    night = mirrored(site, *flags)
    assert statuses(night) == {"manual.pdf": "removed"} and "manual.pdf.md" not in night.files


def test_a_bad_document_costs_only_itself(site, mirrored):
    large = manual(60)
    site.pages["/manual.pdf"] = 200, PDF_TYPE | {"Content-Length": str(len(large))}, large
    site.pages["/download?id=7"] = 200, PDF_TYPE, manual()[:400]
    night = mirrored(site, "--documents", "--max-bytes", 20_000)
    failed = [line["detail"] for line in night.urls if line["outcome"] == "failed"]
    assert len(failed) == 2 and "damaged" in failed[0] and "max_bytes" in failed[1]
    assert len(night.files) == 13


def test_without_the_extra_it_says_so_once(site, tmp_path):
    arguments = ("crawl", site.url, "-o", "out", "--documents", *QUICK)
    code, _, err = without_extra(*arguments, cwd=tmp_path)
    assert code == 0 and err.count("[documents]") == 1
    assert list(tmp_path.rglob("notes.md.md")) and "/manual.pdf" not in site.requested


def test_any_spider_can_take_them(serve, crawl):
    server = serve(
        {"/": article(0, links=anchors(["/m.pdf"])), "/m.pdf": (200, PDF_TYPE, manual())}
    )
    items = crawl(server.url, BOILERSTRIP_DOCUMENTS=True).items
    assert sorted(item["title"] for item in items) == ["Article 0 - Acme", "Station 1"]


def test_llms_txt_is_a_start_url(site, mirrored):
    listing = "# Acme\r\n\r\n## Docs\r\n\r\n- [One](/p1): The first\r\n- [Notes](notes.md)\r\n"
    listing += "- [Part](part/llms.txt)\r\n- [Away](http://localhost:1/away)\r\n"
    site.pages["/llms.txt"] = 200, PLAIN, listing
    site.pages["/part/llms.txt"] = 200, PLAIN, f"- [Two]({site.url}p2)\n"
    for _ in range(2):
        night = mirrored(site, start="/llms.txt")
        assert set(night.files) == {"p1.md", "p2.md", "notes.md.md"}
    assert statuses(night) == {}


def test_prefer_markdown_still_finds_what_only_the_menus_link(serve, mirrored):
    def negotiated(n, html):
        own = (
            200,
            MARKDOWN_TYPE | {"Vary": "Accept"},
            f"Own {n}\n===\n\n" + "\n\n".join(prose(f"{n}{part}") for part in ("p0", "bp0", "bp1")),
        )
        return lambda headers: own if "markdown" in headers["Accept"] else html

    pages = linked_site(4)
    server = serve({path: negotiated(n, html) for n, (path, html) in enumerate(pages.items())})
    server.pages["/p3"] = pages["/p3"]
    assert "# Article 1" in mirrored(server).files["p1.md"]
    night = mirrored(server, "--prefer-markdown", "--prune")
    assert "Own 1\n===" in night.files["p1.md"] and "# Article 3" in night.files["p3.md"]
    assert len(night.files) == 4 and not night.having("removed")


def test_an_archive(tmp_path):
    answers = {"a": ("text/html", article(1).encode()), "m.pdf": ("application/pdf", manual())}
    answers |= {"bad.pdf": ("application/pdf", b"%PDF-"), "robots.txt": ("text/plain", b"Allow: /")}
    with (tmp_path / "a.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for name, (kind, data) in answers.items():
            headers = StatusAndHeaders("200 OK", [("Content-Type", kind)], protocol="HTTP/1.1")
            record = (f"https://example.org/{name}", "response", BytesIO(data), len(data))
            writer.write_record(writer.create_warc_record(*record, http_headers=headers))
    assert "1 page, 3 not HTML" in command("archive", "a.warc.gz", "-o", "out", cwd=tmp_path)[2]
    _, _, err = command("archive", "a.warc.gz", "-o", "out", "--documents", cwd=tmp_path)
    assert "2 pages, 1 failed, 1 not HTML" in err
    *_, document = read_mirror(tmp_path / "out")
    assert [chunk.url[-6:] for chunk in document.chunks()] == [f"page={n}" for n in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/manual.pdf", (200, PDF_TYPE, pdf([lines(["Your download limit is reached"])]))),
        ("/manual.pdf", (200, PDF_TYPE, pdf([body("s1"), [], [], body("s4", count=20)]))),
        ("/notes.md", (200, PLAIN, NOTES[:700])),
    ],
    ids=["a notice as a PDF", "pages lost", "cut short"],
)
def test_a_false_document_keeps_the_last_good_copy(site, mirrored, path, answer):
    first = mirrored(site, "--documents")
    site.pages[path] = answer
    assert mirrored(site, "--documents", "--prune").files == first.files


def test_a_short_document_is_kept_from_a_wall_and_a_small_edit_is_taken(site, mirrored):
    mirrored(site, "--documents")
    site.pages["/more.md"] = f"<html><h1>Down for maintenance</h1>{prose('wall', 90)}</html>"
    site.pages["/notes.md"] = 200, PLAIN, NOTES.removesuffix("\n\nAs\n\n    a[0](p2)\n")
    assert statuses(mirrored(site, "--documents")) == {"notes.md": "changed"}


def test_a_notice_on_the_first_night_gives_way_to_the_page(site, mirrored):
    page, site.pages["/p2"] = site.pages["/p2"], (200, PLAIN, "Too many requests")
    mirrored(site, "--documents")
    site.pages["/p2"] = page
    assert "Article 2" in mirrored(site, "--documents").files["p2.md"]


def test_a_bad_llms_txt_removes_nothing(site, mirrored):
    site.pages["/llms.txt"] = 200, {}, "- [One](/p1)\n- [Part](part/llms.txt)\n"
    site.pages["/part/llms.txt"] = 200, PLAIN, "- [Two](/p2)\n- [Three](/p3)"
    assert len(mirrored(site, start="/llms.txt").files) == 3
    for text in ("Too many requests\n", "- [Two](/p2)\n- [Thr"):
        site.pages["/part/llms.txt"] = 200, PLAIN, text
        assert len(mirrored(site, "--prune", start="/llms.txt").files) == 3


def negotiating(count):
    """Its Markdown has no links, and its 304 has the server's default type."""

    def page(n, html):
        own = with_etag(prose(f"{n}p0") + "\n", MARKDOWN_TYPE | {"Vary": "Accept"})
        return lambda headers: own(headers) if "markdown" in headers["Accept"] else html

    pages = linked_site(count, chain=True)
    return {path: page(n, html) for n, (path, html) in enumerate(pages.items())}


def test_neither_a_304_nor_a_wall_before_the_menus_removes_pages(serve, mirrored):
    server = serve(negotiating(4))
    first = mirrored(server, "--prefer-markdown")
    assert len(first.files) == 4 and mirrored(server, "--prefer-markdown").files == first.files
    own, wall = server.pages["/p1"], "<html><body>Checking your browser</body></html>"
    server.pages["/p1"] = lambda headers: own(headers) if "markdown" in headers["Accept"] else wall
    assert mirrored(server, "--prefer-markdown", "--prune").files == first.files


def test_another_spider_is_warned_that_markdown_has_no_menus(serve, crawl, tmp_path):
    server = serve(negotiating(3))
    settings = {"FEEDS": {"mddir:out": {"format": "markdown"}}, "BOILERSTRIP_HISTORY": "history"}
    settings |= {"BOILERSTRIP_WHOLE_SITE": True, "BOILERSTRIP_PRUNE": True}
    crawl(server.url, **settings)
    assert "came as Markdown" in crawl(server.url, BOILERSTRIP_PREFER_MARKDOWN=True, **settings).log
    assert len(list(tmp_path.glob("out/*/*.md"))) == 3


def test_documents_of_a_rendered_site(serve, mirrored, chromium):
    pages = {"/m.pdf": with_etag(manual(), PDF_TYPE), "/get?id=1": (200, PDF_TYPE, manual(2))}
    server = serve(pages | {"/": article(0, links=anchors(pages))})
    for _ in range(2):
        night = mirrored(server, "--documents", "--browser-always")
        assert set(night.outcomes().values()) == {"written"} and len(night.files) == 3
