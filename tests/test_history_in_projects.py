"""In a Scrapy project, a history must not change what the spider gets."""

import json
import subprocess
import sys

import pytest

from .crawling import ENVIRONMENT
from .nights.answers import challenge
from .nights.checks import json_lines
from .pages import anchors, article, linked_site
from .server import PATIENCE, redirect, with_etag

pytestmark = pytest.mark.crawl
JSON = {"Content-Type": "application/json"}
HISTORY = {"BOILERSTRIP_HISTORY": "history", "BOILERSTRIP_CHANGES": "changes.jsonl"}
MIRROR = HISTORY | {
    "BOILERSTRIP_WHOLE_SITE": True,
    "BOILERSTRIP_PRUNE": True,
    "FEEDS": {"mddir:out": {"format": "markdown"}},
}


def conditional(server):
    asked = zip(server.requested, server.headers, strict=True)
    return [path for path, headers in asked if "If-None-Match" in headers]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", [JSON, {}], ids=["JSON", "HTML"])
def test_pages_that_a_header_links_are_all_read_on_the_second_night(crawl, serve, kind):
    def part(n):
        following = {"X-Next": f"/{n + 1}"} if n < 2 else {}
        return with_etag(json.dumps([n]) if kind else article(n), kind | following)

    server = serve({"/": part(0), "/1": part(1), "/2": part(2)})
    first, second = (crawl(server.url, "ByHeader", **HISTORY).items for _ in range(2))
    assert ([item["status"] for item in first], second) == ([200] * 3, first)
    assert conditional(server) == ([] if kind else ["/", "/1", "/2"])


def test_a_request_that_opts_out_is_left_alone(crawl, serve, tmp_path):
    server = serve({path: with_etag(html) for path, html in linked_site(2).items()})
    crawl(server.url, **MIRROR)
    before = files(tmp_path / "out")
    del server.pages["/p1"]
    assert crawl(server.url, "OptingOut", **MIRROR).items == [{"page": server.url}]
    assert (conditional(server), files(tmp_path / "out")) == ([], before)


def test_a_post_never_gets_the_markdown_of_another(crawl, serve):
    server = serve({"POST /p1 q=a": article(1), "POST /p1 q=b": "<title>None</title><ul></ul>"})
    (found,), (nothing,) = (crawl(server.url, "Posting", QUERY=q, **HISTORY).items for q in "ab")
    assert ("Mark1" in found["markdown"], nothing["markdown"]) == (True, "")


@pytest.mark.parametrize(
    "answer", [(404, {}, ""), redirect("/p2"), article(9)], ids=["404", "302", "200"]
)
def test_a_post_says_nothing_about_the_page_at_its_url(crawl, serve, tmp_path, answer):
    server = serve(linked_site(3))
    crawl(server.url, **MIRROR)
    before = files(tmp_path / "out")
    server.pages["POST /p1 q=a"] = answer
    for spider in ("Posting", "PostingAndGetting"):
        assert crawl(server.url, spider, QUERY="a", **MIRROR).stat("changes/unchanged") == 3
        assert files(tmp_path / "out") == before


def test_a_page_that_only_a_post_gives_is_mirrored_and_reported(crawl, serve, tmp_path):
    server = serve({})
    for seed, status in ((1, "new"), (2, "changed")):
        server.pages["POST /p1 q=a"] = article(seed)
        crawl(server.url, "Posting", QUERY="a", **MIRROR)
        assert f"Mark{seed}p0x".encode() in files(tmp_path / "out")["p1.md"]
        assert [line["status"] for line in json_lines(tmp_path / "changes.jsonl")] == [status]


def test_a_listing_that_gives_no_item_is_judged_too(crawl, serve):
    server = serve(linked_site(4))
    assert crawl(server.url, "WithoutHome", **MIRROR).stat("changes/new") == 3
    server.pages["/"] = challenge()
    assert crawl(server.url, "WithoutHome", **MIRROR).stat("changes/unchanged") == 3
    server.pages |= {p: article(n, links=anchors(["/p1"])) for n, p in enumerate(["/", "/p1"])}
    assert crawl(server.url, "WithoutHome", **MIRROR).stat("changes/removed") == 2


@pytest.mark.parametrize(
    "words", ["shell -c response.status", "parse --spider plain --pipelines", "fetch --headers"]
)
def test_scrapys_commands_for_trying_things_leave_it_alone(crawl, serve, tmp_path, words):
    server = serve({path: with_etag(html) for path, html in linked_site(3).items()})
    crawl(server.url, **HISTORY)
    before = files(tmp_path / "history"), (tmp_path / "changes.jsonl").read_bytes()
    settings = HISTORY | {
        "ADDONS": {"scrapy_boilerstrip.Addon": 500},
        "SPIDER_MODULES": ["one_spider"],
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    (tmp_path / "one_spider.py").write_text(
        "import tests.spiders\nclass Plain(tests.spiders.Plain): pass"
    )
    (tmp_path / "project.py").write_text(f"globals().update({settings!r})")
    done = subprocess.run(
        [sys.executable, "-m", "scrapy", *words.split(), f"{server.url}p1"],
        cwd=tmp_path,
        env=ENVIRONMENT | {"SCRAPY_SETTINGS_MODULE": "project"},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, "ERROR" in done.stderr) == (0, False), done.stderr
    assert (server.requested.count("/p1"), conditional(server)) == (2, [])
    assert (files(tmp_path / "history"), (tmp_path / "changes.jsonl").read_bytes()) == before


def test_a_page_that_is_fetched_twice_is_written(crawl, serve, tmp_path):
    assert crawl(serve(linked_site(4)).url, "WithStartUrls", **MIRROR).stat("changes/new") == 4
    assert b"Mark0p0x" in files(tmp_path / "out")["index.md"]


def test_a_depth_limit_removes_nothing(crawl, serve):
    server = serve(linked_site(4, chain=True))
    crawl(server.url, **MIRROR)
    assert crawl(server.url, DEPTH_LIMIT=1, **MIRROR).stat("changes/unchanged") == 4


def test_another_hosts_404_removes_nothing(crawl, serve):
    server, other = serve(linked_site(3)), serve({})
    crawl(server.url, **MIRROR)
    server.pages["/p1"] = redirect(other.url)
    assert crawl(server.url, **MIRROR).stat("changes/unchanged") == 3


def test_a_dropped_item_changes_no_chunk(crawl, serve, tmp_path):
    server = serve(linked_site(3))
    crawl(server.url, BOILERSTRIP_CHUNKS=True, **MIRROR)
    before = files(tmp_path / "out")
    server.pages["/p1"] = article(1, "<p>An addition that must not be published.</p>")
    dropping = {"tests.spiders.Replacing": 500}
    crawl(server.url, BOILERSTRIP_CHUNKS=True, ITEM_PIPELINES=dropping, **MIRROR)
    assert files(tmp_path / "out") == before


def test_a_probe_keeps_the_spiders_headers_to_their_origin(crawl, serve, monkeypatch):
    plain, with_token = "http://site.test/", "http://www.site.test/"
    proxy = serve({plain: article(1), with_token: article(2)})
    monkeypatch.setitem(ENVIRONMENT, "http_proxy", proxy.url)
    monkeypatch.setitem(ENVIRONMENT, "no_proxy", "")
    crawl(f"{plain} {with_token}", "WithToken", **MIRROR)
    crawl(with_token, "WithToken", **MIRROR)
    asked = zip(proxy.requested, proxy.headers, strict=True)
    assert [headers["X-Token"] for url, headers in asked if url == plain] == [None, None]
