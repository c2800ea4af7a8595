"""The `boilerstrip` command."""

import gzip
import json
import signal
import socket

import pytest

from .crawling import QUICK, command, started_command
from .pages import PROMO, anchors, article, articles, linked_site
from .server import PATIENCE, redirect, wait_until


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "pages" / "sub").mkdir(parents=True)
    for n, page in enumerate(articles(4)):
        (tmp_path / "pages" / ("sub/P3.HTM" if n == 3 else f"p{n}.html")).write_text(page)
    return tmp_path


def test_learn_then_convert(saved):
    assert command("learn", "pages", "-o", "r.json", cwd=saved)[0] == 0
    code, out, _ = command("convert", "pages/p1.html", "--removals", "r.json", cwd=saved)
    assert (code, out[:12], PROMO in out) == (0, "# Article 1\n", False)
    command("convert", "pages", "-o", "out", "-f", "text", "--workers", 2, cwd=saved)
    assert (saved / "out" / "sub" / "P3.txt").read_text().startswith("Article 3")


def test_standard_input_in_any_locale():
    page = '<p>café <a href="b">日本</a></p>'.encode()
    env = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert (
        command("convert", "--url", "http://a/", stdin=page, env=env)[1]
        == "café [日本](http://a/b)\n"
    )
    assert command("convert", "-", "--no-links", stdin=page)[1] == "café 日本\n"


def test_a_bad_page_spoils_no_other(saved):
    (saved / "pages" / "a.html").write_bytes(b"%PDF-1.4")
    code, out, err = command("convert", "pages", "-f", "json", "--content", "h1", cwd=saved)
    assert [json.loads(line)["text"] for line in out.splitlines()] == [
        f"Article {n}" for n in range(4)
    ]
    assert (code, err.count("\n"), "a.html" in err) == (1, 1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("convert gone.html", "gone.html"),
        ("convert pages --remove a[[", "a[["),
        ("convert pages --removals pages/p0.html", "not JSON"),
        ("convert pages/p0.html -o pages/p1.html/x.md", "cannot write"),
        ("convert pages/p0.html -o pages/p0.html", "overwritten"),
        ("crawl {closed} -o out -s DOWNLOAD_DELAY=abc", "DOWNLOAD_DELAY"),
        ("learn pages/p0.html", "two pages"),
        ("explain pages/p0.html pages/p1.html", "--learn-from"),
        ("crawl ftp://x -o out", "http"),
        ("crawl {closed} -o pages/p0.html/out", "cannot write"),
        ("crawl {closed} -o out --include (", "regular expression"),
        ("crawl {closed} -o out --content a[[", "a[["),
        ("crawl {closed} -o out -s BOILERSTRIP_HODL=1", "BOILERSTRIP_HOLD"),
        ("crawl {closed} -o out", "refused"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_a_mistake_gets_one_line(saved, arguments, cause):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        code, _, err = command(*arguments.format(closed=url).split(), cwd=saved)
    assert code != 0
    assert err.count("\n") == 1, err
    assert cause in err


def urls_in(path, server):
    lines = path.read_text(encoding="utf-8").splitlines()
    return sorted(json.loads(line)["url"].removeprefix(server.url) for line in lines)


@pytest.mark.crawl
def test_crawl_stays_in_scope(serve, tmp_path):
    other = serve({"/": article(9)})
    links = ["a", "private", "gone", "data", "away", "up", "/blog", other.url, "skip-me"]
    server = serve(
        {
            "/robots.txt": (
                200,
                {"Content-Type": "text/plain"},
                "User-agent: *\nDisallow: /docs/private",
            ),
            "/start": redirect("/docs/"),
            "/docs/": article(0, links=anchors(links)),
            "/docs/data": (200, {"Content-Type": "application/zip"}, "PK"),
            "/docs/away": redirect(other.url),
            "/docs/up": redirect("/blog"),
            **{
                path: article(n)
                for n, path in enumerate(["/docs/a", "/docs/private", "/blog", "/docs/skip-me"], 1)
            },
        }
    )
    code, _, err = command(
        "crawl", server.url + "start", "-o", tmp_path / "o.jsonl", "--exclude", "skip"
    )
    assert urls_in(tmp_path / "o.jsonl", server) == ["docs/", "docs/a"]
    assert other.requested == []
    assert not {"/blog", "/docs/private"} & set(server.requested)
    assert (code, "2 pages, 1 failed" in err, "Stripped" in err) == (0, True, True)


@pytest.mark.crawl
def test_crawl_a_sitemap(serve, tmp_path):
    server = serve(linked_site(6))
    xml = {"Content-Type": "application/xml"}
    entries = "".join(f"<url><loc>{server.url}p{n}</loc></url>" for n in (1, 2, 3))
    server.pages["/s/all.xml"] = (
        200,
        xml,
        f"<sitemapindex><sitemap><loc>{server.url}1.gz</loc></sitemap></sitemapindex>",
    )
    server.pages["/1.gz"] = (
        200,
        {"Content-Type": "application/gzip"},
        gzip.compress(f"<urlset>{entries}</urlset>".encode()),
    )
    command(
        "crawl", server.url + "s/all.xml", "-o", tmp_path / "o.jsonl", "--include", "p[12]", *QUICK
    )
    assert urls_in(tmp_path / "o.jsonl", server) == ["p1", "p2"]


@pytest.mark.crawl
def test_max_pages_into_one_file(serve, tmp_path):
    command(
        "crawl", serve(linked_site(30)).url, "-o", tmp_path / "100%.md", "--max-pages", 5, *QUICK
    )
    text = (tmp_path / "100%.md").read_text()
    assert (text.count("# Article"), PROMO in text) == (5, False)


@pytest.mark.crawl
@pytest.mark.parametrize("flags", [(), ("--absolute-links",)])
def test_crawl_into_a_folder(serve, tmp_path, flags):
    server = serve({"/": article(0, '<p>Read <a href="b">this</a> next.</p>'), "/b": article(1)})
    command("crawl", server.url, "-o", tmp_path, *flags, *QUICK)
    target = f"{server.url}b" if flags else "b.md"
    assert f"[this]({target})" in (tmp_path / server.folder / "index.md").read_text()


@pytest.mark.crawl
@pytest.mark.parametrize(
    ("pages", "why"),
    [
        ({}, "HTTP 404"),
        ({"/": article(1), "/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt"),
        ({"/": (200, {"Content-Type": "application/pdf"}, "%PDF-")}, "neither"),
    ],
)
def test_a_crawl_without_a_page_says_why(serve, tmp_path, pages, why):
    (tmp_path / "o.md").write_text("earlier")
    code, _, err = command("crawl", serve(pages).url, "-o", tmp_path / "o.md", *QUICK)
    assert (code, why in err, (tmp_path / "o.md").read_text()) == (1, True, "earlier")


@pytest.mark.crawl
@pytest.mark.parametrize("name", ["site.md", "site.jsonl"])
@pytest.mark.parametrize("count", [1, 30], ids=["on closing", "on writing"])
def test_a_full_disk_is_an_error(serve, tmp_path, name, count):
    (tmp_path / name).symlink_to("/dev/full")
    code, _, err = command("crawl", serve(linked_site(count)).url, "-o", name, *QUICK, cwd=tmp_path)
    assert (code, "Written" in err, "not all could be written" in err) == (1, False, True)


@pytest.mark.crawl
def test_a_resumed_crawl_writes_each_page_once(serve, tmp_path):
    server = serve(linked_site(8, chain=True))
    server.gate("/p3")
    arguments = ("crawl", server.url, "-o", "site.jsonl", "-s", "JOBDIR=job", *QUICK)
    with started_command(*arguments, "-s", "LOG_FILE=log", cwd=tmp_path) as first:
        with server.stalled_at("/p3"):
            first.send_signal(signal.SIGINT)
            wait_until(lambda: "Closing spider" in (tmp_path / "log").read_text())
        assert first.wait(PATIENCE) == 130
    assert [command(*arguments, cwd=tmp_path)[0] for _ in range(2)] == [0, 0]
    assert urls_in(tmp_path / "site.jsonl", server) == ["", *(f"p{n}" for n in range(1, 8))]
