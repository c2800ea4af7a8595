"""A page under several URLs is written once, and pages that only look so are all written."""

import json
from itertools import count

import pytest

from .crawling import QUICK, command
from .endless import counter, listed, page, text
from .pages import prose

pytestmark = pytest.mark.crawl


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def counting(title, head=""):
    reads = count(100)
    return lambda _: page(title, body=text(title) + counter(reads), head=head)


def home(paths):
    entries = listed((path, f"Entry {n}") for n, path in enumerate(paths))
    return {"/": page("Home", body=text("Home") + entries)}


TWINS = {
    "tides.md": (["/print/tides", "/node/17", "/tides?print=1", "/tides"], canonical("/tides")),
    "fees.md": (
        ["/fees?utm_source=a&utm_medium=b", "/fees?gclid=X1", "/fees?ref=top", "/fees"],
        "",
    ),
    "crew/index.md": (["/crew/index.html", "/crew/"], ""),
}


def with_twins():
    pages = {}
    for file, (paths, head) in TWINS.items():
        pages |= dict.fromkeys(paths, counting(file[:4], head))
    pages["/print/tides"] = page("tide (for print)", body=text("tide"), head=canonical("/tides"))
    pages["/node/17"] = page("tide", body=text("tide") + "<p>A note.</p>", head=canonical("/tides"))
    pages["/tides"] = pages["/tides?print=1"] = page("tide", head=canonical("/tides"))
    return home(pages) | pages


def test_twins_have_one_file_to_which_all_links_lead_every_night(serve, mirrored):
    server = serve(with_twins())
    for _ in range(3):
        crawl = mirrored(server)
        assert sorted(crawl.files) == sorted(["index.md", *TWINS])
        assert [crawl.files["index.md"].count(f"]({file})") for file in TWINS] == [4, 4, 2]
        assert crawl.having("removed") == []
        assert "(4 written, 7 duplicate)" in crawl.err


def test_pages_that_name_a_canonical_url_to_which_no_link_leads(serve, mirrored):
    def topic(post):
        body = text("Topic") + listed([(f"/topic?post={post}", "This post")])
        return page("Topic", body=body, head=canonical("/topic?id=1"))

    pages = {f"/topic?post={post}": topic(post) for post in (7, 8, 9)}
    mirrored(serve(home(pages) | pages)).assert_once_each("Topic")


def test_in_one_file_with_its_changes(serve, tmp_path):
    server = serve(with_twins())
    command("crawl", server.url, "-o", "o.jsonl", "--changes", "c.jsonl", *QUICK, cwd=tmp_path)
    written, changed = (
        sorted(json.loads(line)["url"] for line in (tmp_path / name).read_text().splitlines())
        for name in ("o.jsonl", "c.jsonl")
    )
    assert written == changed
    assert len(written) == 4
    assert {f"{server.url}tides", f"{server.url}fees"} < set(written)


def test_pages_that_only_look_like_twins(serve, mirrored):
    long_text = "".join(text(f"Preface {n}") for n in range(8))

    def after_preface(body, head=""):
        return page("Ropes", body=long_text + body, head=head)

    def rates(first):
        rows = "".join(f"<tr><td>Berth</td><td>{first + n}.50</td></tr>" for n in range(3))
        return after_preface(f"<table><tr><th>For</th><th>Rate</th></tr>{rows}</table>", to_rates)

    to_log, to_rates, to_knots = map(canonical, ["/log", "/rates/summer", "/knots"])
    pages = {
        "/a": page("Part 1", body=long_text, head=canonical("/")),
        "/b": page("Part 2", body=long_text, head=canonical("/")),
        "/log": after_preface(text("First"), to_log),
        "/log?page=2": after_preface(f"<p>{prose('Second', 9)}</p>", to_log),
        "/log/page/3": after_preface(text("First") + f"<p>{prose('Third', 9)}</p>", to_log),
        "/rates/summer": rates(10),
        "/rates/winter": rates(20),
        "/knots": page("Knots", head=to_knots),
        "/print/knots": page("Knots", body=text("Knots") + text("More"), head=to_knots),
        "/rope": after_preface("<p>It costs 12 euros.</p>"),
        "/rope?size=xl": after_preface("<p>It costs 14 euros.</p>"),
        "/rope?ref=next": after_preface("<p>It is sold out.</p>"),
        "/rope?pk_id=2": after_preface("<p>It costs 16 euros.</p>"),
        "/rope?source=3": after_preface("<p>It costs 18 euros.</p>"),
        "/level/north": after_preface("<p>It stands at 3 feet.</p>", canonical("/")),
        "/level/south": after_preface("<p>It stands at 4 feet.</p>", canonical("/")),
        "/photo/3fa85f645717": after_preface('<p><img src="/media/3fa85f645717/large.jpg"></p>'),
        "/photo/b3fc2c963f66": after_preface('<p><img src="/media/b3fc2c963f66/large.jpg"></p>'),
        "/download/": after_preface('<p>Get <a href="setup.exe">it</a>.</p>'),
        "/download/old/": after_preface('<p>Get <a href="setup.exe">it</a>.</p>'),
        "/setup/": after_preface("<pre>apt install rope</pre>"),
        "/setup/mac": after_preface("<pre>brew install rope</pre>", canonical("/setup/")),
        "/rope?colour=red": after_preface("<p>It costs 13 euros.</p>", canonical("/rope")),
        "/log?after=abc": after_preface(text("First") + f"<p>{prose('Fourth', 9)}</p>", to_log),
        "/crew/": page("Crew"),
        "/crew/index.html": page("Index of the crew"),
    }
    assert len(mirrored(serve(home(pages) | pages)).files) == len(pages) + 1


def test_the_twin_that_has_the_file_keeps_it(serve, mirrored):
    twin, tidy = "/tides?utm_source=menu", "/tides"
    server = serve({"/": page("Home", [twin])} | dict.fromkeys([twin, tidy], counting("Tides")))
    names = sorted(mirrored(server).files)
    server.pages["/"] = page("Home", [tidy, twin])
    for _ in range(2):
        night = mirrored(server)
        assert (sorted(night.files), night.having("new"), night.having("removed")) == (
            names,
            [],
            [],
        )
    server.pages[twin] = 500, {}, ""
    assert sorted(mirrored(server, "-s", "RETRY_TIMES=0").files) == names


@pytest.mark.parametrize("original", [None, page("Fees")], ids=["goes", "changes"])
def test_a_twin_gets_a_file_when_it_is_one_no_more(serve, mirrored, original):
    paths = ["/tides", "/print/tides"]
    server = serve(home(paths) | dict.fromkeys(paths, counting("Tides", canonical("/tides"))))
    assert mirrored(server).files_of("Tides") == ["tides.md"]
    server.pages["/tides"] = original or (404, {}, "")
    assert mirrored(server, "--prune").files_of("Tides") == ["print/tides.md"]


def test_a_mirror_that_has_both_twins_keeps_one_under_its_name(serve, mirrored):
    server = serve(with_twins())
    before = mirrored(server, "-s", "BOILERSTRIP_MERGE_TWINS=0")
    after = mirrored(server, "--prune")
    assert len(before.files) > len(after.files) == 4
    assert after.files.keys() <= before.files.keys()
    assert "fees.md" in after.files
