"""An item gets its own page's Markdown, or the crawl says why not."""

import pytest

from .pages import anchors, article, linked_site

pytestmark = pytest.mark.crawl


@pytest.mark.parametrize("settings", [{}, {"JOBDIR": "job"}, {"BOILERSTRIP_HOLD": False}])
def test_a_spider_names_the_response_of_an_item(crawl, serve, settings):
    server = serve(linked_site(3))
    done = crawl(server.url, "Fetching", **settings)
    headlines = {item["page"]: item["markdown"].partition("\n")[0][-1] for item in done.items}
    assert headlines == {
        "unnamed": "0",
        "unnamed again": "0",
        "same": "0",
        "named": "1",
        "carried": "0",
    }
    assert [item["url"] for item in done.items if item["page"] == "named"] == [f"{server.url}p1"]
    assert done.stat("items_with_other_url") == 2
    assert done.log.count("markdown_of(response)") == 1


@pytest.mark.parametrize(
    "component",
    [
        {"SPIDER_MIDDLEWARES": {"tests.spiders.Copying": 5}},
        {"ITEM_PIPELINES": {"tests.spiders.Copying": 0}},
    ],
)
def test_a_copied_item_is_filled(crawl, serve, component):
    done = crawl(serve(linked_site(20)).url, **component)
    done.assert_clean(20)
    assert any("copied" in item for item in done.items)
    assert all(item["url"] == item["page"] for item in done.items)


def test_an_item_that_cannot_be_traced_gets_one_warning(crawl, serve):
    done = crawl(serve(linked_site(4)).url, ITEM_PIPELINES={"tests.spiders.Rewriting": 0})
    assert [set(item) for item in done.items] == [{"page"}] * 4
    assert done.stat("items_unfilled/unknown_page") == 4
    assert done.log.count("its page is unknown") == 1


def test_empty_defaults_are_filled_and_a_missing_field_is_named(crawl, serve):
    done = crawl(serve({"/": article(1)}).url, "WithDefaults")
    filled = [item for item in done.items if item]
    assert ["Mark1p0x" in item["markdown"] for item in filled] == [True] * 3
    assert [(i["title"], i["canonical_url"]) for i in filled if "title" in i] == [("mine", "")]
    assert done.stat("items_unfilled/no_field") == 2
    assert done.log.count("Bare has no field 'markdown'") == 1


def test_the_content_type_counts_too(crawl, serve):
    pages = {
        "/": article(0, links=anchors(["/a"])),
        "/a": (200, {"Content-Type": "text/csv"}, "a,b"),
    }
    done = crawl(serve(pages).url, DOWNLOADER_MIDDLEWARES={"tests.spiders.HtmlForAll": 900})
    assert sorted("markdown" in item for item in done.items) == [False, True]
    assert done.stat("pages_sampled") == 1


def test_a_failing_stats_collector_costs_no_item(crawl, serve):
    done = crawl(serve(linked_site(12)).url, STATS_CLASS="tests.spiders.BrokenStats")
    done.assert_clean(12)
    assert done.log.count("The stats collector failed") == 1


def test_a_page_that_fails_does_not_reach_a_feed_as_an_empty_one(crawl, serve, tmp_path):
    feeds = {"mddir:out": {"format": "markdown"}}
    done = crawl(
        serve({"/": article(1)}).url, "WithDefaults", FEEDS=feeds, BOILERSTRIP_MAX_BYTES=99
    )
    assert done.stat("errors") == 1
    assert not list(tmp_path.rglob("*.md"))
