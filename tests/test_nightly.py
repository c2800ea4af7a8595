"""Crawling one site night after night."""

import json

import pytest

from .crawling import started_command
from .pages import PROMO, anchors, article, linked_site, listing, paragraphs, prose
from .released import released_mirror
from .server import redirect, wait_until, with_etag

pytestmark = pytest.mark.crawl
ERROR = (500, {}, "Oops")


def test_an_unchanged_site_gives_an_unchanged_folder(nights):
    def site(token):
        def page(n):
            html = (listing if n < 10 else article)(n, links=anchors([f"/{n + 1}"] * (n < 23)))
            return f"{html}<!-- {token} -->"

        return {f"/{n or ''}": page(n) for n in range(24)}

    night = nights(site(1))
    assert set(night.run().values()) == {"new"}
    before = night.files()
    assert PROMO.encode() in before["10.md"] and PROMO.encode() not in before["23.md"]
    night.pages.update(site(2))
    assert (night.run(), night.files()) == ({}, before)
    assert "0 new, 0 changed, 24 unchanged, 0 removed" in night.err
    assert night.run("--remove", "h1").keys() == night.pages.keys()


def test_each_kind_of_change(nights):
    def home(*paths):
        return article(0, links=anchors(paths))

    paths = [f"/p{n}" for n in range(1, 9)]
    night = nights(
        {"/": home(*paths), "/deep": article(20)} | {p: article(n) for n, p in enumerate(paths, 1)}
    )
    night.pages["/p6"] = article(6, links=anchors(["/deep"]))
    night.run("--chunks", "--chunk-size", 400)
    first = night.lines
    night.pages |= {
        "/": home(*paths[:-1], "/new"),
        "/new": article(30),
        "/p1": article(1, f"<h2>Added</h2>{paragraphs('added', 1)}"),
        "/p2": (410, {}, ""),
        "/p3": redirect("/p4"),
        "/p5": night.pages["/p7"],
        "/p6": ERROR,
    }
    removed = dict.fromkeys(["/p2", "/p3", "/p5", "/p8"], "removed")
    assert night.run("--chunks", "--chunk-size", 400) == {"/new": "new", "/p1": "changed"} | removed
    lines, url = night.lines, night.server.url
    assert (lines["/p3"]["same_as"], lines["/p5"]["same_as"]) == (f"{url}p4", f"{url}p7")
    assert (lines["/p6"]["error"], lines["/deep"]["status"]) == ("HTTP 500", "unchanged")
    assert (len(lines["/p1"]["chunks_added"]), lines["/p1"]["chunks_removed"]) == (1, [])
    assert lines["/p2"]["chunks_removed"] == first["/p2"]["chunks_added"] != []
    in_file = {
        json.loads(line)["id"]
        for line in (night.folder / "out/chunks.jsonl").read_text().splitlines()
    }
    added, gone = (
        {i for line in (*first.values(), *lines.values()) for i in line[key]}
        for key in ("chunks_added", "chunks_removed")
    )
    assert in_file == added - gone
    (night.folder / "out" / lines["/p8"]["file"]).write_text("Edited")
    assert night.run("--prune") == {}
    assert {"p2.md", "p3.md", "p5.md", "p8.md"} & night.files().keys() == {"p8.md"}


@pytest.mark.parametrize(
    "flags", [("--max-pages", 2), ("--exclude", "p2"), ("-s", "DEPTH_LIMIT=1")]
)
def test_a_shorter_crawl_removes_nothing(nights, flags):
    night = nights(linked_site(5, chain=True))
    night.run()
    assert (night.run("--prune", *flags), len(night.files())) == ({}, 5)


def test_removing_most_of_a_site_must_be_insisted_on(nights):
    night = nights(linked_site(22))
    night.run()
    for n in range(5, 22):
        del night.pages[f"/p{n}"]
    assert (night.run("--prune"), night.code, len(night.files())) == ({}, 1, 22)
    assert "--force-removal" in night.err
    assert (len(night.run("--prune", "--force-removal")), night.code, len(night.files())) == (
        17,
        0,
        5,
    )


def test_an_unchanged_page_is_not_downloaded_again(nights):
    night, sent = nights({}), []
    night.pages |= {p: with_etag(html, sent=sent) for p, html in linked_site(4, chain=True).items()}
    night.run()
    night.pages["/p3"] = with_etag(article(33), sent=sent)
    assert (night.run(), len(sent)) == ({"/p3": "changed"}, 5)


NOTICE = (
    "<title>Back soon</title><h1>Maintenance</h1><p>We are making things better. Try later.</p>"
)
SHELL = '<div id="app"></div><script src="a.js"></script>'


@pytest.mark.parametrize(
    ("paths", "answer"),
    [(["/p1"], ""), (["/"], SHELL), (None, NOTICE), (None, redirect("/down"))],
    ids=["blank", "shell", "maintenance", "redirect to maintenance"],
)
def test_a_bad_night_spoils_nothing(nights, paths, answer):
    night = nights(linked_site(4, chain=True))
    night.run()
    before = night.files()
    night.pages |= dict.fromkeys(paths or night.pages, answer) | {"/down": NOTICE}
    assert (night.run("--prune"), night.files()) == ({}, before)
    assert "the last good copy is kept" in night.err
    night.pages |= linked_site(4, chain=True)
    assert (night.run("--prune"), night.files()) == ({}, before)


def test_after_a_redesign_a_store_does_no_worse_than_none(crawl, serve):
    server = serve(linked_site(12))
    crawl(server.url, BOILERSTRIP_STORE="store")
    promo = "A brand new banner that the redesign has put into every article"
    pages = linked_site(12, look="b", promo=promo, menu="Shop", footer="New footer")
    server.pages = {path: page.replace('"b2"', '"a2"') for path, page in pages.items()}
    fresh, stored = (
        {item["page"]: item["markdown"] for item in crawl(server.url, **settings).items}
        for settings in ({}, {"BOILERSTRIP_STORE": "store"})
    )
    assert stored == fresh
    assert not any(promo in markdown for markdown in stored.values())


def test_after_a_kill_the_next_run_reports_it_all(nights):
    night = nights(linked_site(14, chain=True))
    night.run()
    night.pages["/p1"] = article(1, paragraphs("added"), links=anchors(["/p2"]))
    night.server.requested.clear()
    night.server.gate("/p5")
    with (
        started_command(*night.arguments, cwd=night.folder) as process,
        night.server.stalled_at("/p5"),
    ):
        wait_until(lambda: b"Markaddedp0x" in night.files()["p1.md"])
        process.kill()
    assert night.run() == {"/p1": "changed"}


def test_edited_removals_and_learning_afresh_apply(nights):
    night = nights(linked_site(12))
    night.run()
    (path,) = (night.folder / "out/.boilerstrip/store").iterdir()
    record = json.loads(path.read_text())
    record["cssSelectorsToRemove"].remove("div.a5")
    path.write_text(json.dumps(record))
    assert len(night.run()) == 12
    assert all(PROMO.encode() in page for page in night.files().values())
    assert len(night.run("--relearn")) == 12
    assert not any(PROMO.encode() in page for page in night.files().values())


def test_a_released_folder_carries_on(nights):
    night = nights(linked_site(12))
    files = released_mirror(night.folder / "out", night.server)
    # The digests in the fixture were made for another port, so every page counts as changed.
    assert list(night.run("--prune").values()) == ["changed"] * 13
    assert set((night.folder / "out").rglob("*.md")) == files


@pytest.mark.parametrize(("whole_site", "removed"), [(False, 1), (True, 2)])
def test_in_a_scrapy_project(crawl, serve, tmp_path, whole_site, removed):
    server = serve(linked_site(5, chain=True))
    settings = {
        "BOILERSTRIP_HISTORY": "history",
        "BOILERSTRIP_CHANGES": "changes.jsonl",
        "BOILERSTRIP_PRUNE": True,
    }
    settings |= {
        "BOILERSTRIP_WHOLE_SITE": whole_site,
        "FEEDS": {"mddir:out": {"format": "markdown"}},
    }
    assert crawl(server.url, **settings).stat("changes/new") == 5
    del server.pages["/p3"]
    done = crawl(server.url, **settings)
    done.assert_clean(3)
    assert (done.stat("changes/removed"), done.stat("pages_reused")) == (removed, 3)
    assert len(list((tmp_path / "out").rglob("*.md"))) == 5 - removed


def test_the_pages_worth_a_look(nights):
    night = nights(linked_site(8))
    night.run()
    night.pages["/p3"] = article(3).replace(paragraphs("3b"), "")
    night.run("--review", "review.jsonl")
    (line,) = map(json.loads, (night.folder / "review.jsonl").read_text().splitlines())
    assert (line["url"], "last time" in line["reasons"][0]) == (f"{night.server.url}p3", True)
    assert f"Worth a look: {line['url']}" in night.err


def test_a_page_that_is_only_short_ranks_below_one_in_doubt(nights):
    pages = {
        path: page.replace("</h1>", f"</h1>{paragraphs(path, 9)}")
        for path, page in linked_site(8).items()
    }
    pages["/p3"] = article(3).replace(paragraphs("3b"), "")
    teasers = "".join(
        f'<div><a href="#{n}">{prose(n, 4)}</a><p>{prose(f"e{n}", 12)}</p></div>' for n in range(40)
    )
    related = f'<aside class="related"><h2>Related posts</h2>{teasers}</aside>'
    pages["/p5"] = pages["/p5"].replace("</body>", f"{related}</body>")
    night = nights(pages)
    night.run("--review", "review.jsonl")
    doubted, short = map(json.loads, (night.folder / "review.jsonl").read_text().splitlines())
    assert (doubted["url"], short["url"]) == (f"{night.server.url}p5", f"{night.server.url}p3")
    assert ["in doubt" in reason for reason in doubted["reasons"]] == [True]
    assert ["usually have" in reason for reason in short["reasons"]] == [True]
