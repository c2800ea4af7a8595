"""The trap guard leaves what never ends, and follows to its end what only looks so."""

import json
import signal
from random import Random

import pytest

from . import endless
from .crawling import QUICK, command, started_command
from .endless import NAMES, Dynamic, chain, listed, months, page, text
from .server import PATIENCE, wait_until

pytestmark = pytest.mark.crawl
MODEST = 250  # requests
LEFT = "left by the trap guard"
REGATTA = '<p>On the 15th we hold the <a href="/events/regatta">summer regatta</a>.</p>'
CALENDARS = {
    "folders": {},
    "query": {"path": "/index.php?view=calendar&year={}&month={}"},
    "German": {"path": "/termine/{}-{:02}.html", "title": "Termine im {2} {0}", "lang": "de"},
    "grid of days": {"grid": True},
}


def with_calendar(events=None, **options):
    first = options.get("path", "/calendar/{}/{:02}").format(2026, 6)
    real = {"/": page("Home", [first, "/about"]), "/about": page("About", ["/"])}
    real["/events/regatta"] = page("Regatta", ["/"])
    return Dynamic(real, months(events or {(2027, 2): REGATTA}, **options), endless.days)


def with_shop(form, **options):
    return Dynamic({"/": page("Home", ["/shop/"])}, endless.shop(form, **options))


@pytest.mark.parametrize("form", CALENDARS)
def test_a_calendar(serve, mirrored, form):
    crawl = mirrored(serve(with_calendar(**CALENDARS[form])))
    crawl.assert_once_each("Home", "About", "Regatta")
    assert len(crawl.asked) < MODEST


def test_pages_past_the_end_of_a_listing(serve, mirrored):
    site = Dynamic({"/": page("Home", ["/log?page=1"])}, endless.pages_past_the_end)
    crawl = mirrored(serve(site))
    crawl.assert_once_each("Log 1", "Log 2", "Log 3")
    assert len(crawl.asked) < MODEST


@pytest.mark.parametrize("form", endless.FILTER_URLS)
def test_a_shops_filters(serve, mirrored, form):
    crawl = mirrored(serve(with_shop(form)))
    crawl.assert_once_each(*(f"Rope {n}" for n in range(12)))
    assert len(crawl.asked) < MODEST
    assert "/shop/" in crawl.err


def test_filters_hide_no_page_of_a_shops_listing(serve, mirrored):
    crawl = mirrored(serve(with_shop("query", products=120, per_page=6)))
    crawl.assert_once_each(*(f"Rope {n}" for n in range(120)))
    assert len(crawl.asked) < 5 * 120


@pytest.mark.parametrize("form", endless.SESSION_URLS)
def test_a_session_id_in_each_link(serve, mirrored, form):
    server = serve(Dynamic(endless.sessions(form)))
    first = mirrored(server, "--prune")
    first.assert_once_each("Home", *NAMES[:12])
    assert len(first.asked) < MODEST
    second = mirrored(server, "--prune")
    assert second.files == first.files
    assert second.having("new") == second.having("removed") == []
    assert len(second.asked) < MODEST


@pytest.mark.parametrize("size", [2, 30])
def test_a_path_that_grows(serve, mirrored, size):
    crawl = mirrored(serve(Dynamic(endless.growing(size))))
    assert sorted(crawl.files) == sorted(["index.md", *(f"{n}/index.md" for n in NAMES[:size])])
    assert len(crawl.asked) < MODEST


def table(n):
    levels = (f"{Random(f'{n} {day}').uniform(1, 6):.2f}" for day in range(2))
    rows = "".join(f"<tr><td>High water</td><td>{level}</td></tr>" for level in levels)
    return f"<table><tr><th>Tide</th><th>Metres</th></tr>{rows}</table>"


@pytest.mark.parametrize(
    "body_of",
    [
        lambda n: text(f"Log {n}"),
        table,
        lambda n: f"<ul>{''.join(f'<li>Sensor {k}: {7 * n + k}.5</li>' for k in range(3))}</ul>",
        lambda n: f'<p>A photograph.</p><p><img src="/photos/{n}.jpg" alt="The harbour"></p>',
    ],
    ids=["prose", "a table of figures", "a list of figures", "pictures"],
)
def test_a_long_series_is_followed_to_its_end(serve, mirrored, body_of):
    crawl = mirrored(serve(chain(100, body_of)))
    assert len(crawl.files) == 101
    assert LEFT not in crawl.err


def test_an_archive_that_only_links_and_has_years_without_a_post(serve, mirrored):
    posts = [n for n in range(150) if n % 50 < 5 or n == 149]
    pages = chain(150, lambda n: listed([(f"/post?id={n}", "Read")] * (n in posts)), "/month/{}")
    pages |= {f"/post?id={n}": page(f"Post {n}") for n in posts}
    mirrored(serve(pages)).assert_once_each(*(f"Post {n}" for n in posts))


def test_each_entry_of_a_list_is_fetched_though_most_are_empty(serve, mirrored):
    pages = {f"/lot?id={n}": page(f"Lot {n}", body="<p>Sold.</p>") for n in range(150)}
    pages["/lot?id=150"] = page("Lot 150")
    entries = listed((path, f"Lot number {n}") for n, path in enumerate(pages))
    crawl = mirrored(serve(pages | {"/": page("Home", body=text("Home") + entries)}))
    assert len(crawl.files) == 152


def test_versions_of_a_manual_that_differ_in_one_page(serve, mirrored):
    versions, pages = ["stable", "latest", "legacy", "nightly"], {}
    for version in versions:
        menu = [f"/{version}/{name}" for name in NAMES]
        pages |= {f"/{version}/{name}": page(name, menu) for name in NAMES[:-1]}
        pages[menu[-1]] = page(f"Changes {version}", menu)
    pages["/"] = page("Home", [f"/{version}/{NAMES[0]}" for version in versions])
    mirrored(serve(pages)).assert_once_each(*NAMES[:-1], *(f"Changes {v}" for v in versions))


def test_what_was_left_is_named_and_can_be_followed(serve, mirrored):
    server = serve(chain(120, lambda n: "<p>No entry.</p>") | {"/log/119": page("Last")})
    crawl = mirrored(server)
    shape = server.url.removeprefix("http://") + "log/*"
    assert f"Left 1 URL like {shape}" in crawl.err and "--no-trap-guard" in crawl.err
    [line] = (line for line in crawl.urls if line["outcome"] == LEFT)
    assert (line["shape"], line["detail"][:2]) == (shape, "1 ")
    mirrored(server, "--no-trap-guard").assert_once_each("Last")
    later = mirrored(server, "--prune")
    later.assert_once_each("Last")
    assert later.having("removed") == []


def test_max_pages_is_spent_on_new_pages(serve, mirrored):
    traps = ["/calendar/2026/06", "/shop/?sort=name", "/day/2026-06-01"]
    onward = [*(f"/{name}" for name in NAMES), "/"]
    real = {f"/{name}": page(name, [*traps, onward[n + 1]]) for n, name in enumerate(NAMES)}
    real["/"] = page("Home", [*traps, onward[0]])
    site = Dynamic(real, months(), endless.days, endless.shop("query", products=0))
    mirrored(serve(site), "--max-pages", 80).assert_once_each(*NAMES)


@pytest.mark.parametrize(
    "site", [lambda: with_calendar(grid=True), lambda: with_shop("query")], ids=["days", "filters"]
)
def test_an_unchanged_site_gives_the_same_files_every_night(serve, mirrored, site):
    server = serve(site())
    first = mirrored(server, "--prune")
    for at_once in (1, 16):
        settings = (f"CONCURRENT_REQUESTS{end}={at_once}" for end in ("", "_PER_DOMAIN"))
        night = mirrored(server, "--prune", *(f"--set={setting}" for setting in settings))
        assert night.files == first.files
        assert {line["status"] for line in night.changes} == {"unchanged"}


def test_a_later_night_goes_further_where_there_is_news_and_still_removes(serve, mirrored):
    events = {(2027, 2): REGATTA}
    site = with_calendar(events)
    server = serve(site)
    first = mirrored(server, "--prune")
    last = max(name for name in first.files if name.startswith("calendar"))
    year, month = map(int, last.removesuffix(".md").split("/")[1:])
    site.sites[0]["/"] = page("Home", ["/calendar/2026/06"])
    assert mirrored(server, "--prune").having("removed") == [f"{server.url}about"]
    events |= {(year, month): text("Dinner"), (year + 1, month): text("Race")}
    mirrored(server, "--prune").assert_once_each("Dinner", "Race")


def test_a_page_behind_what_was_left_is_not_removed(serve, mirrored):
    server = serve({"/": page("Home", ["/story"]), "/story": page("Story")})
    mirrored(server, "--prune")
    server.pages |= chain(120, lambda n: "<p>No entry.</p>") | {
        "/log/119": page("Last", ["/story"])
    }
    for _ in range(2):
        night = mirrored(server, "--prune")
        assert LEFT in night.err
        night.assert_once_each("Story")
    del server.pages["/story"]
    assert mirrored(server, "--prune").having("removed") == [f"{server.url}story"]


def test_a_paused_crawl_keeps_the_links_that_wait(serve, tmp_path):
    pages = {f"/lot?id={n}": page(f"Lot {n}") for n in range(150)}
    server = serve(pages | {"/": page("Home", pages)})
    server.gate("/lot?id=30")
    arguments = ("crawl", server.url, "-o", "site.jsonl", "-s", "JOBDIR=job", *QUICK)
    one_by_one = ("-s", "CONCURRENT_REQUESTS=1", "-s", "LOG_FILE=log")
    with started_command(*arguments, *one_by_one, cwd=tmp_path) as first:
        with server.stalled_at("/lot?id=30"):
            first.send_signal(signal.SIGINT)
            wait_until(lambda: "Closing spider" in (tmp_path / "log").read_text())
        assert first.wait(PATIENCE) == 130
    assert command(*arguments, cwd=tmp_path)[0] == 0
    lines = (tmp_path / "site.jsonl").read_text().splitlines()
    urls = sorted(json.loads(line)["url"] for line in lines)
    assert urls == sorted(server.url + path[1:] for path in server.pages)
