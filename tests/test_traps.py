"""The trap guard leaves what never ends, and follows to its end what only looks so."""

import json
import signal
from itertools import count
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
    server = serve(Dynamic(endless.sessions(form, size=24)))
    first = mirrored(server, "--prune")
    first.assert_once_each("Home", *NAMES[:24])
    assert len(first.asked) < MODEST
    second = mirrored(server, "--prune")
    assert second.files == first.files
    assert second.having("new") == second.having("removed") == []
    assert len(second.asked) < MODEST


@pytest.mark.parametrize(("form", "counters"), [("query", 3), ("own name", 0)])
def test_session_ids_on_pages_that_count_their_visits(serve, mirrored, form, counters):
    site, reads = endless.sessions(form, size=5), count(100)

    def counting(path):
        rows = "".join(f"<tr><td>Thread</td><td>{next(reads)}</td></tr>" for _ in range(counters))
        more = f"<table><tr><th>Name</th><th>Views</th></tr>{rows}</table>{endless.counter(reads)}"
        return site(path) and site(path).replace("</main>", f"{more}</main>")

    crawl = mirrored(serve(Dynamic(counting)))
    crawl.assert_once_each("Home", *NAMES[:5])
    assert len(crawl.asked) < MODEST


@pytest.mark.parametrize("size", [2, 30])
def test_a_path_that_grows(serve, mirrored, size):
    crawl = mirrored(serve(Dynamic(endless.growing(size))))
    assert sorted(crawl.files) == sorted(["index.md", *(f"{n}/index.md" for n in NAMES[:size])])
    assert len(crawl.asked) < MODEST


def table(n):
    levels = (f"{Random(f'{n} {day}').uniform(1, 6):.2f}" for day in range(2))
    rows = "".join(f"<tr><td>High water</td><td>{level}</td></tr>" for level in levels)
    return f"<table><tr><th>Tide</th><th>Metres</th></tr>{rows}</table>"


def gates(n):
    states = ("shut" if n >> bit & 1 else "open" for bit in range(7))
    rows = "".join(f"<tr><td>Gate</td><td>{state}</td></tr>" for state in states)
    return f"<table><tr><th>Lock</th><th>State</th></tr>{rows}</table>"


@pytest.mark.parametrize(
    "body_of",
    [
        lambda n: text(f"Log {n}"),
        table,
        lambda n: f"<ul>{''.join(f'<li>Sensor {k}: {7 * n + k}.5</li>' for k in range(3))}</ul>",
        lambda n: f"<table><tr><th>Height</th></tr><tr><td>{1850 + n}</td></tr></table>",
        lambda n: f"<p>Price: {100 + 3 * n} €</p>",
        lambda n: f"<p>The dollar stood at 1.{100 + n}, and the pound at 0.{800 + n}.</p>",
        gates,
        lambda n: f'<p>Read <a href="/minutes/{n}.pdf">the minutes</a>.</p>',
        lambda n: f'<p>A photograph.</p><p><img src="/photos/{n}.jpg" alt="The harbour"></p>',
    ],
    ids=[
        "prose",
        "a table of figures",
        "a list of figures",
        "figures like years",
        "prices",
        "rates",
        "a table of words",
        "files",
        "pictures",
    ],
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


def test_an_archive_that_the_start_page_lists_is_fetched_whole(serve, mirrored):
    pages = {f"/?m={n}": page("Archive", body="<p>No entry.</p>") for n in range(150)}
    pages["/?m=149"] = page("First post")
    mirrored(serve(pages | {"/": page("Home", pages)})).assert_once_each("First post")


def test_versions_of_a_manual_that_differ_in_one_page(serve, mirrored):
    versions, pages = ["stable", "latest", "legacy", "nightly"], {}
    for version in versions:
        menu = [f"/{version}/{name}" for name in NAMES]
        pages |= {f"/{version}/{name}": page(name, menu) for name in NAMES[:-1]}
        pages[menu[-1]] = page(f"Changes {version}", menu)
    pages["/"] = page("Home", [f"/{version}/{NAMES[0]}" for version in versions])
    mirrored(serve(pages)).assert_once_each(*NAMES[:-1], *(f"Changes {v}" for v in versions))


def test_many_numbered_versions(serve, mirrored):
    pages = {}
    for version in range(1, 13):
        menu = [f"/v{version}/{name}" for name in NAMES[:20]]
        pages |= {path: page(path.rpartition("/")[2], menu) for path in menu}
    pages["/"] = page("Home", [path for path in pages if path.endswith(NAMES[0])])
    pages[f"/v12/{NAMES[19]}"] = page("Changed")
    mirrored(serve(pages)).assert_once_each("Changed")


@pytest.mark.parametrize("status", [404, 500])
def test_a_run_of_failures_ends_no_shape(serve, mirrored, status):
    pages = {f"/n/{n}": page(f"Item {n}") for n in range(130)}
    pages |= {f"/n/{n}": (status, {}, "<h1>Error</h1>") for n in range(25, 120)}
    hubs = {"/": page("Home", ["/all"]), "/all": page("All", pages)}
    crawl = mirrored(serve(pages | hubs), "-s", "RETRY_TIMES=0")
    crawl.assert_once_each("Item 129")


def test_a_sitemaps_pages_are_fetched_though_they_are_linked_too(serve, mirrored):
    pages = {f"/part/{n}": page(f"Part {n}", body="<p>In stock.</p>") for n in range(120)}
    server = serve(pages | {"/": page("Home", pages)})
    server.pages["/robots.txt"] = f"Sitemap: {server.url}s.txt"
    urls = "\n".join(server.url + path[1:] for path in pages)
    server.pages["/s.txt"] = 200, {"Content-Type": "text/plain"}, urls
    assert len(mirrored(server, "--sitemaps").files) == 121


def test_a_flood_of_links_is_counted_and_crowds_out_no_other(serve, mirrored):
    junk = [f"/?sort={n}" for n in range(10_500)]
    real = {f"/doc?id={n}": page(f"Doc {n}") for n in range(30)}
    pages = {"/": page("Home", ["/all"]), "/all": page("All", [*junk, "/more"])}
    pages["/more"] = page("More", real, "<p>More.</p>")
    crawl = mirrored(serve(Dynamic(pages | real, lambda path: "sort" in path and page("Home"))))
    crawl.assert_once_each(*(f"Doc {n}" for n in range(30)))
    fetched = sum("sort" in path for path in crawl.asked)
    assert f"Left {len(junk) - fetched:,} URLs like" in crawl.err
    assert len(crawl.urls) < 10_000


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
    del site.sites[0]["/about"]
    assert mirrored(server, "--prune").having("removed") == [f"{server.url}about"]
    events |= {(year, month): text("Dinner"), (year + 1, month): text("Race")}
    mirrored(server, "--prune").assert_once_each("Dinner", "Race")


def test_a_page_behind_what_was_left_is_not_removed(serve, mirrored):
    pages = chain(120, lambda n: "<p>No entry.</p>") | {"/log/119": page("Last", ["/story"])}
    server = serve(pages | {"/": page("Home", ["/log/0", "/story"]), "/story": page("Story")})
    mirrored(server, "--prune")
    server.pages["/"] = pages["/"]
    for _ in range(2):
        night = mirrored(server, "--prune")
        assert LEFT in night.err
        night.assert_once_each("Story")
    del server.pages["/story"]
    assert mirrored(server, "--prune").having("removed") == [f"{server.url}story"]


@pytest.mark.parametrize("flags", [(), ("--no-trap-guard",)])
def test_a_paused_crawl_keeps_the_links_that_wait(serve, tmp_path, flags):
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
    assert command(*arguments, *flags, cwd=tmp_path)[0] == 0
    lines = (tmp_path / "site.jsonl").read_text().splitlines()
    urls = sorted(json.loads(line)["url"] for line in lines)
    assert urls == sorted(server.url + path[1:] for path in server.pages)
