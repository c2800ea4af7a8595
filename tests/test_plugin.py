"""Items, settings and stats, in real crawls."""

import json

import pytest

from .pages import PROMO, anchors, article, linked_site, listing

pytestmark = pytest.mark.crawl
PLUGIN = "scrapy_boilerstrip.plugin"
BY_HAND = {
    "ADDONS": {},
    "EXTENSIONS": {f"{PLUGIN}.BoilerstripExtension": 500},
    "DOWNLOADER_MIDDLEWARES": {f"{PLUGIN}.LearnMiddleware": 540},
    "SPIDER_MIDDLEWARES": {f"{PLUGIN}.HoldMiddleware": 10},
    "ITEM_PIPELINES": {f"{PLUGIN}.MarkdownPipeline": 1},
}
OTHER_REACTOR = {
    "TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor",
    "BOILERSTRIP_WORKERS": 1,
}


@pytest.mark.parametrize(
    "settings", [{}, BY_HAND, OTHER_REACTOR], ids=["add-on", "by hand", "select"]
)
def test_an_unchanged_spider_gets_clean_markdown(crawl, serve, settings):
    server = serve(linked_site(14))
    done = crawl(server.url, **settings)
    done.assert_clean(14)
    first = next(item for item in done.items if item["page"] == server.url)
    assert first.pop("markdown").startswith("# Article 0\n")
    assert first == {
        "page": server.url,
        "url": server.url,
        "title": "Article 0 - Acme",
        "lang": "en",
        "canonical_url": None,
    }
    assert (done.stat("pages_sampled"), done.stat("sites_learned")) == (10, 1)
    assert done.stat("pages_converted/with_removals") == done.stat("cache/hits") == 14
    assert done.stat("items_held") == done.stat("items_released/learned") > 0
    assert done.stat("bytes_in") > done.stat("bytes_out") > 0
    assert done.all_stats["provided"]["total_processed"] == 14
    assert isinstance(done.stat("convert_seconds"), float)
    assert "ERROR" not in done.log


def test_every_item_type_for_one_conversion(crawl, serve):
    done = crawl(serve({"/": article(1)}).url, "EveryType")
    items = {item.get("kind", "ours"): item for item in done.items}
    assert items.pop("bare") == {"kind": "bare"}
    assert len(items) == 5
    assert all("Mark1p0x" in item["markdown"] for item in items.values())
    assert (items["attrs"]["title"], items["dict"]["title"], items["dict"]["lang"]) == (
        "mine",
        "",
        "en",
    )
    assert done.stat("pages_converted") == 1


def test_fields_and_item_classes(crawl, serve):
    done = crawl(
        serve({"/": article(1)}).url,
        "EveryType",
        BOILERSTRIP_FIELDS={"markdown": "body", "word_count": "words", "url": None},
        BOILERSTRIP_ITEM_CLASSES=["builtins.dict"],
    )
    (touched,) = [item for item in done.items if item.get("body") or item.get("markdown")]
    assert set(touched) == {"kind", "body", "words", "title", "lang", "canonical_url"}


@pytest.mark.parametrize(
    ("spider", "settings"),
    [
        ("OwnSelectors", {"BOILERSTRIP_CONTENT_SELECTORS": ["p"]}),
        ("Plain", {"BOILERSTRIP_CONTENT_SELECTORS": {"other.example": ["p"], "127.0.0.1": ["h1"]}}),
        ("Plain", {"BOILERSTRIP_CONTENT_SELECTORS": "#none,h1", "BOILERSTRIP_HOLD": "0"}),
        ("Plain", {"BOILERSTRIP_SCORER": "tests.spiders.FirstHeading"}),
    ],
)
def test_choosing_the_content(crawl, serve, spider, settings):
    done = crawl(serve(linked_site(2)).url, spider, **settings)
    assert sorted(item["markdown"] for item in done.items) == ["# Article 0", "# Article 1"]


def test_request_meta(crawl, serve):
    done = crawl(serve(linked_site(4)).url, "WithMeta")
    items = {item["page"].rpartition("/")[2]: item.get("markdown") for item in done.items}
    assert items == {"p1": None, "p2": "# Article 2", "p3": None, "from start": None}
    assert "no_such_option" in done.log
    assert (done.stat("errors"), done.stat("pages_sampled")) == (1, 2)


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("BOILERSTRIP_SAMPLESIZE", 5, "did you mean BOILERSTRIP_SAMPLE_SIZE"),
        ("BOILERSTRIP_SAMPLE_SIZE", "many", "'many'"),
        ("BOILERSTRIP_CONTENT_SELECTORS", ["a[["], "a[["),
        ("BOILERSTRIP_SCORER", "no.such.Scorer", "no.such"),
        ("BOILERSTRIP_STORE", "ftp://x", "ftp"),
    ],
)
def test_a_bad_setting_stops_start_up(crawl, serve, name, value, named):
    server = serve(linked_site(1))
    refusal = crawl(server.url, **{name: value}).all_stats["refusal"]
    assert refusal.startswith(name)
    assert named in refusal
    assert server.requested == []


def test_only_distinct_successful_html_is_sampled(crawl, serve):
    pages = {
        "/": article(0, links=anchors(["/copy1", "/copy2", "/gone", "/data"])),
        "/copy1": article(1),
        "/copy2": article(1),
        "/data": (200, {"Content-Type": "application/json"}, "{}"),
        "/robots.txt": article(5),
    }
    done = crawl(serve(pages).url, ROBOTSTXT_OBEY=True)
    assert done.stat("pages_sampled") == 2
    assert [set(item) for item in done.items if item["page"].endswith("data")] == [{"page"}]


def test_a_bad_page_is_logged_and_its_item_goes_on(crawl, serve, tmp_path):
    server = serve(linked_site(4) | {"/p2": "<div>" * 3000})
    done = crawl(server.url, BOILERSTRIP_AUDIT_SINK="audit.jsonl")
    assert sorted("markdown" in item for item in done.items) == [False, True, True, True]
    assert not any(PROMO in item.get("markdown", "") for item in done.items)
    assert f"Cannot convert {server.url}p2" in done.log
    assert done.stat("errors") == 1
    lines = (tmp_path / "audit.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["event"] for line in lines) == ["limit_hit", "site_learned"]


def test_the_spiders_changes_to_its_tree_do_not_matter(crawl, serve):
    crawl(serve(linked_site(12)).url, "Mutilating").assert_clean(12)


def test_sites_are_learned_apart(crawl, serve):
    servers = [serve(linked_site(4, look=look)) for look in "ab"]
    done = crawl(" ".join(server.url for server in servers))
    done.assert_clean(8)
    assert done.stat("sites_learned") == 2


def test_index_pages_first_then_articles(crawl, serve):
    def page(n):
        return (listing if n < 10 else article)(n, links=anchors([f"/{n + 1}"]))

    done = crawl(serve({f"/{n}": page(n) for n in range(22)}).url + "0")
    done.assert_each_once(22)
    assert done.stat("sites_relearned") == 1
    assert not any(PROMO in item["markdown"] for item in done.items[-6:])


def test_selectors_to_remove_and_to_keep_by_domain(crawl, serve):
    done = crawl(
        serve(linked_site(3)).url,
        BOILERSTRIP_CSS_SELECTORS_TO_REMOVE={"127.0.0.1": ["h1"], "other.example": ["p"]},
        BOILERSTRIP_CSS_SELECTORS_TO_KEEP={"127.0.0.1": [".a5"]},
    )
    done.assert_each_once(3)
    assert all(PROMO in i["markdown"] and "Article" not in i["markdown"] for i in done.items)
