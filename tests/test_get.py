"""`boilerstrip get`, and `explain`, which fetches the same way."""

import gzip
import json
import subprocess
import sys

import pytest

from .crawling import ENVIRONMENT, QUICK, command
from .documents import HEAD, MARKDOWN_TYPE, PDF_TYPE, manual
from .pages import MENU, PROMO, anchors, article, linked_site, prose
from .server import redirect

SHELL = '<div id="app"></div><script>app.innerHTML = {}</script>'
SIGN_IN = '<h1>Sign in</h1><form><input type="password"></form>'


def test_one_page(serve):
    server = serve(linked_site(3))
    code, out, err = command("get", f"{server.url}p1#part")
    assert (code, err, server.requested) == (0, "", ["/p1"])
    assert out.startswith("# Article 1\n") and MENU not in out


def test_it_takes_the_flags_of_convert(serve, tmp_path):
    server = serve({"/": article(0), "/m.pdf": (200, PDF_TYPE, manual())})
    assert json.loads(command("get", server.url, "--format", "json")[1])["url"] == server.url
    command("get", f"{server.url}m.pdf", "--chunks", "-o", "c.jsonl", cwd=tmp_path)
    chunks = list(map(json.loads, (tmp_path / "c.jsonl").read_text().splitlines()))
    assert chunks[-1]["url"] == f"{server.url}m.pdf#page=4" and HEAD not in chunks[-1]["text"]
    command("get", server.url, f"{server.url}m.pdf", "-o", "out", cwd=tmp_path)
    assert {file.name for file in tmp_path.glob("out/*/*")} == {"index.md", "m.pdf.md"}


def test_several_come_in_order_and_a_bad_one_costs_only_itself(serve):
    server = serve(linked_site(3))
    code, out, err = command("get", *(server.url + path for path in ("p2", "gone", "p1")))
    assert code == 1 and err.count("\n") == 1 and "gone: cannot download it: HTTP 404" in err
    assert out.index("# Article 2") < out.index("# Article 1")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}, article(1)), "HTTP 500"),
        (redirect("/"), "in a circle"),
        (redirect("file:///etc/hostname"), "not allowed"),
        (redirect("ftp://127.0.0.1:1/"), "only http and https"),
        ('<meta http-equiv="refresh" content="0; url=ftp://127.0.0.1:1/">', "only http and https"),
        (redirect("/login"), "password form"),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG"), "image/png"),
        ((200, {"Content-Length": "99999"}, article(1)), "cut short"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 10**6)), "max_bytes"),
        ((200, PDF_TYPE, b"%PDF-1.4 nothing"), "damaged"),
        (SHELL.format("''"), "--browser"),
        ("", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 22 else "",
)
def test_a_failure_is_one_line(serve, answer, cause):
    server = serve({"/": answer, "/login": SIGN_IN})
    code, out, err = command("get", server.url, "--max-bytes", 100_000)
    assert (code, out, err.count("\n")) == (1, "", 1) and cause in err, err


def test_it_follows_redirects_and_refreshes_and_unpacks(serve):
    members = article(1).encode().partition(b"<h1>")
    packed = 200, {"Content-Encoding": "gzip"}, b"".join(map(gzip.compress, members))
    refresh = '<meta http-equiv="refresh" content="0; url=/end">'
    server = serve({"/": redirect("/next"), "/next": refresh, "/end": packed})
    result = json.loads(command("get", server.url, "-f", "json")[1])
    assert (result["url"], result["headline"]) == (f"{server.url}end", "Article 1")


def test_a_login_stays_on_its_origin(serve):
    other = serve({"/": article(1)})
    server = serve({"/": redirect(other.url)})
    url = server.url.replace("//", "//ann:secret@")
    code, out, _ = command("get", url, "--header", "X-Key: k", "--cookie", "a=b", "-f", "json")
    assert code == 0 and "secret" not in out
    for name in ("Authorization", "X-Key", "Cookie"):
        assert name in server.headers[0] and name not in other.headers[0]


def test_learn_reads_nine_pages_of_its_own_site(serve):
    other = serve({})
    pages = linked_site(14) | {"/robots.txt": "User-agent: *\nDisallow: /p3"}
    unwanted = [other.url, "/logout", "/a.zip", "/a.pdf", "/"]
    pages["/"] = article(0, links=anchors([*unwanted, *pages]))
    server = serve(pages)
    assert PROMO in command("get", server.url)[1]
    server.requested.clear()
    code, out, _ = command("get", server.url, "--learn")
    assert code == 0 and PROMO not in out and out.count("# Article") == 1
    read = {"/", "/robots.txt", *(f"/p{n}" for n in range(1, 11) if n != 3)}
    assert sorted(server.requested) == sorted(read) and not other.requested


def test_a_store_keeps_what_was_learned(serve, tmp_path):
    server = serve(linked_site(12))
    command("get", server.url, "--learn", "--store", "store", cwd=tmp_path)
    assert PROMO not in command("get", f"{server.url}p11", "--store", "store", cwd=tmp_path)[1]


@pytest.mark.crawl
def test_a_mirrors_store_is_used_and_left_as_it_is(serve, tmp_path):
    server = serve(linked_site(12))
    command("crawl", server.url, "-o", "out", *QUICK, cwd=tmp_path)
    [record] = tmp_path.glob("out/.boilerstrip/store/*")
    before = record.read_bytes()
    code, out, _ = command("get", f"{server.url}p3", "--store", "out", cwd=tmp_path)
    assert code == 0 and PROMO not in out and record.read_bytes() == before


def test_a_document_under_a_wrong_type_or_without_an_ending(serve):
    download = {"Content-Type": "application/octet-stream"}
    download["Content-Disposition"] = 'attachment; filename="Tide notes.txt"'
    server = serve({"/a.md": "* one\n* two\n", "/get": (200, download, "a  b\nc")})
    assert command("get", f"{server.url}a.md")[1] == "* one\n* two\n"
    result = json.loads(command("get", f"{server.url}get", "-f", "json")[1])
    assert (result["title"], result["content"]) == ("Tide notes.txt", "a  b\nc")


def test_a_malformed_name_for_the_download_is_passed_over(serve):
    headers = {"Content-Disposition": "inline; filename*=UTF-8''a.html; filename*0=a"}
    assert "# Article 1" in command("get", serve({"/": (200, headers, article(1))}).url)[1]


def test_prefer_markdown(serve):
    def page(headers):
        return (200, MARKDOWN_TYPE, "* Own\n") if "markdown" in headers["Accept"] else article(1)

    server = serve({"/": page})
    assert command("get", server.url, "--prefer-markdown")[1] == "* Own\n"
    assert "Article 1" in command("get", server.url)[1]


@pytest.mark.parametrize("status", [404, 406])
def test_where_markdown_is_refused_the_html_is_taken(serve, status):
    def page(headers):
        return (status, {}, "") if "markdown" in headers["Accept"] else article(1)

    assert "Article 1" in command("get", serve({"/": page}).url, "--prefer-markdown")[1]


@pytest.mark.crawl
def test_the_browser_with_a_login(serve, chromium):
    def guarded(html):
        return lambda headers: SHELL.format(json.dumps(html)) if headers["X-Key"] else (401, {}, "")

    server = serve({path: guarded(html) for path, html in linked_site(4).items()})
    code, out, err = command("get", server.url, "--browser", "--learn", "--header", "X-Key: k")
    assert (code, err) == (0, "") and prose("0p0") in out and PROMO not in out
    _, report, _ = command("explain", server.url, "--browser", "--header", "X-Key: k")
    assert prose("0p0") in report


@pytest.mark.parametrize(
    ("arguments", "unneeded"), [("get URL", "scrapy"), ("--help", "lxml"), ("get --help", "lxml")]
)
def test_it_loads_only_what_it_needs(serve, arguments, unneeded):
    arguments = arguments.replace("URL", serve({"/": article(1)}).url).split()
    line = [sys.executable, "-X", "importtime", "-m", "scrapy_boilerstrip", *arguments]
    done = subprocess.run(line, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert unneeded not in done.stderr.split() and "click" in done.stderr.split()
