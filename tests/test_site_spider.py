"""The command's powers in a Scrapy project: `SiteSpider`, and a setting for any spider."""

import json
from itertools import count

import pytest

from .endless import Dynamic, counter, mark, months, page, text

pytestmark = pytest.mark.crawl
MIRROR = {"mddir:out": {"format": "markdown", "item_export_kwargs": {"local_links": True}}}
PICTURE = 200, {"Content-Type": "image/png"}, b"\x89PNG"


def paths_of(crawl, field="url"):
    return sorted(f"/{item[field].split('/', 3)[3]}" for item in crawl.items)


@pytest.mark.parametrize("addons", [{}, {"scrapy_boilerstrip.Addon": 500}], ids=["alone", "add-on"])
def test_a_name_and_start_urls_are_enough(serve, crawl, addons):
    links = ["/docs/tides?utm_source=a", "/docs/tides", "/docs/2026/06", "/docs/hidden", "/blog"]
    reads = count(100)
    real = {
        "/docs/": page("Home", links),
        "/docs/hidden": page("Hidden", head='<meta name="robots" content="noindex">'),
        **dict.fromkeys(links[:2], lambda _: page("Tides", body=text("Tides") + counter(reads))),
    }
    server = serve(Dynamic(real, months(path="/docs/{}/{:02}")))
    done = crawl(f"{server.url}docs/", "Whole", ADDONS=addons)
    real_paths = [path for path in paths_of(done) if not path.startswith("/docs/20")]
    assert real_paths == ["/docs/", "/docs/hidden", "/docs/tides"]
    assert sum(mark("Tides") in item["markdown"] for item in done.items) == 1
    assert not {"/blog", "/robots.txt"} & set(server.requested)
    assert len(server.requested) < 100
    assert (done.stat("urls_left"), done.stat("items_dropped/twin")) == (2, 1)
    assert "WARNING: The trap guard left 2" in done.log
    assert "ERROR" not in done.log


@pytest.mark.parametrize("spider", ["Choosy", "ChoosyCoroutine"])
def test_a_subclass_says_what_it_follows_and_yields(serve, crawl, spider):
    button = '<button data-next="more">More</button>'
    real = {
        "/": page("Home", ["/private", "/calendar/2026/06"], text("Home") + button),
        "/more": page("More"),
    }
    server = serve(Dynamic(real, months()))
    done = crawl(server.url, spider)
    assert [
        (item["heading"], mark(item["heading"]) in item["markdown"]) for item in done.items
    ] == [
        ("Home", True),
        ("More", True),
    ]
    assert "/private" not in server.requested
    assert 60 < len(server.requested) < 100


def test_a_depth_limit_and_the_referrer_hold_for_links_that_waited(serve, crawl):
    server = serve(Dynamic({"/": page("Home", ["/calendar/2026/06"])}, months()))
    done = crawl(server.url, "Whole", DEPTH_LIMIT=15)
    assert len(done.items) == 1 + 29
    last = server.requested.index("/calendar/2027/08")
    assert server.headers[last]["Referer"] == f"{server.url}calendar/2027/07"


def test_the_settings_of_the_commands_flags(serve, crawl, tmp_path):
    def with_key(html):
        return lambda headers: html if headers.get("X-Key") == "s3cret" else (403, {}, "")

    server = serve({"/": with_key(page("Home", ["/skip"])), "/unlinked": with_key(page("Other"))})
    server.pages["/robots.txt"] = f"Sitemap: {server.url}s.txt"
    server.pages["/s.txt"] = 200, {"Content-Type": "text/plain"}, f"{server.url}unlinked"
    done = crawl(
        server.url,
        "Whole",
        BOILERSTRIP_HEADERS=["X-Key: s3cret"],
        BOILERSTRIP_EXCLUDE_URLS=["skip"],
        BOILERSTRIP_SITEMAPS=True,
        BOILERSTRIP_URL_LIST="urls.jsonl",
    )
    assert paths_of(done) == ["/", "/unlinked"]
    assert (tmp_path / "urls.jsonl").read_text().count("written") == 2
    assert "s3cret" not in done.log


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BOILERSTRIP_EXCLUDE_URLS", ["("]),
        ("BOILERSTRIP_MAX_PAGES", -1),
        ("BOILERSTRIP_POLITE", "very"),
        ("BOILERSTRIP_DOWNLOAD_IMAGES", True),
        ("BOILERSTRIP_IMAGE_HOSTS", ["no host"]),
        ("BOILERSTRIP_ENABLED", False),
    ],
)
def test_a_bad_setting_is_named(crawl, name, value):
    assert name in crawl("http://127.0.0.1:1/", "Whole", **{name: value}).all_stats["refusal"]


def with_every_fault():
    reads, tries = count(100), count()
    body = text("Home") + '<p>See <img src="/map.png"> and <a href="/tides?gclid=1">this</a>.</p>'
    pages = {
        "/": page("Home", ["/tides", "/hidden", "/busy", "/gone"], body),
        "/hidden": page("Hidden", ["/behind"], head='<meta name="robots" content="noindex">'),
        "/behind": page("Behind"),
        "/busy": lambda _: page("Busy") if next(tries) > 3 else (429, {"Retry-After": "0"}, ""),
        "/map.png": PICTURE,
        "/robots.txt": (404, {}, ""),
    }
    pages["/tides"] = lambda _: page("Tides", body=text("Tides") + counter(reads))
    pages["/tides?gclid=1"] = pages["/tides"]
    return Dynamic(pages, lambda _: page("Page not found", body="<p>Sorry.</p>"))


def test_the_powers_are_off_unless_set(serve, crawl):
    server = serve(with_every_fault())
    paths = paths_of(crawl(server.url, FEEDS=MIRROR))
    assert paths == ["/", "/behind", "/gone", "/hidden", "/tides", "/tides?gclid=1"]
    assert set(server.requested) == {*paths, "/busy"}


@pytest.mark.parametrize("history", [None, "history"])
def test_the_powers_work_with_any_spider(serve, crawl, tmp_path, history):
    server = serve(with_every_fault())
    powers = ["POLITE", "SKIP_NOINDEX", "SKIP_NOT_FOUND", "MERGE_TWINS", "DOWNLOAD_IMAGES"]
    settings = {f"BOILERSTRIP_{power}": True for power in powers}
    done = crawl(server.url, FEEDS=MIRROR, BOILERSTRIP_HISTORY=history, **settings)
    assert paths_of(done) == ["/", "/behind", "/busy", "/tides"]
    assert [done.stat(f"items_dropped/{why}") for why in ("noindex", "not_found", "twin")] == [
        1
    ] * 3
    home = (tmp_path / "out" / server.folder / "index.md").read_text()
    assert "](tides.md)" in home and "](../_images/" in home


@pytest.mark.parametrize("spider", ["Plain", "WithFrozenItems"])
def test_without_a_folder_images_go_to_the_files_store(serve, crawl, tmp_path, spider):
    settings = {"BOILERSTRIP_DOWNLOAD_IMAGES": True, "FILES_STORE": "files"}
    done = crawl(serve(with_every_fault()).url, spider, **settings)
    [[file]] = (item["image_files"] for item in done.items if item.get("image_files"))
    assert (tmp_path / "files" / file["path"]).read_bytes() == PICTURE[2]


def test_the_browser_renders_any_spiders_pages_and_not_its_data(serve, crawl, chromium):
    view = json.dumps(f'<main><h1>Home</h1>{text("Home")}<a href="/data">Data</a></main>')
    shell = f'<!doctype html><div id="app"></div><script>app.innerHTML = {view}</script>'
    server = serve({"/": shell, "/data": (200, {"Content-Type": "application/json"}, "[]")})
    home, data = sorted(crawl(server.url, BOILERSTRIP_BROWSER=True).items, key=lambda i: i["page"])
    assert mark("Home") in home["markdown"]
    assert data == {"page": f"{server.url}data"}
