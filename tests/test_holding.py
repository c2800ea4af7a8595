"""However a crawl ends, each item comes out once, and the first as clean as the rest."""

import os
import signal

import pytest

from .pages import PROMO, linked_site

pytestmark = pytest.mark.crawl


@pytest.mark.parametrize(("count", "chain"), [(3, False), (3, True), (13, True)])
def test_small_and_sequential_crawls(crawl, serve, count, chain):
    done = crawl(serve(linked_site(count, chain=chain)).url, CONCURRENT_REQUESTS=1)
    done.assert_clean(count)
    assert done.stat("items_released/quiet") == (count if count < 10 else 0)


def test_a_site_of_one_page(crawl, serve):
    done = crawl(serve(linked_site(1)).url)
    done.assert_each_once(1)
    assert done.stat("pages_converted/without_removals") == done.stat("cache/misses") == 1


def test_later_pipelines_see_each_item_once(crawl, serve):
    done = crawl(serve(linked_site(5)).url, ITEM_PIPELINES={"tests.spiders.Replacing": 300})
    assert [item["later"] > 0 for item in done.items] == [True] * 4
    assert done.all_stats["item_dropped_count"] == 1


@pytest.mark.parametrize(
    ("spider", "limit", "reason"),
    [
        ("Plain", {"CLOSESPIDER_PAGECOUNT": 4}, "closespider_pagecount"),
        ("Raising", {"CLOSESPIDER_ERRORCOUNT": 3}, "closespider_errorcount"),
        ("Raising", {}, "finished"),
        ("Closing", {}, "on purpose"),
        ("Plain", {"CLOSESPIDER_PAGECOUNT_NO_ITEM": 4}, "finished"),
    ],
)
def test_every_way_to_close(crawl, serve, spider, limit, reason):
    server = serve(linked_site(9, chain=True))
    done = crawl(server.url, spider, CONCURRENT_REQUESTS=1, **limit)
    done.assert_each_once()
    assert done.all_stats["finish_reason"] == reason


def test_closing_on_a_time_limit(start_crawl, serve):
    server = serve(linked_site(9, chain=True))
    server.gate("/p3")
    running = start_crawl(server.url, CLOSESPIDER_TIMEOUT=2)
    running.wait_for_log("Closing spider")
    server.gates["/p3"].set()
    running.finish().assert_each_once()
    assert running.all_stats["finish_reason"] == "closespider_timeout"


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ({"CLOSESPIDER_TIMEOUT_NO_ITEM": 8}, "close_limit"),
        ({"BOILERSTRIP_HOLD_SECONDS": 0.05}, "age"),
        ({"BOILERSTRIP_HOLD_BYTES": 20_000}, "bytes"),
    ],
)
def test_items_come_out_while_their_site_stalls(start_crawl, serve, setting, reason):
    server = serve(linked_site(6, chain=True))
    server.gate("/p5")
    running = start_crawl(server.url, LOG_LEVEL="DEBUG", **setting)
    running.wait_for_log("Scraped from")
    server.gates["/p5"].set()
    running.finish().assert_each_once()
    assert running.stat(f"items_released/{reason}") > 0


def test_itemcount_overshoots_no_more_than_without_the_plugin(crawl, serve):
    url = serve(linked_site(12, chain=True)).url
    without = crawl(url, CLOSESPIDER_ITEMCOUNT=3, BOILERSTRIP_ENABLED=False)
    done = crawl(url, CLOSESPIDER_ITEMCOUNT=3)
    done.assert_clean()
    assert 3 <= len(done.items) <= max(len(without.items), 4)


def test_learning_beside_workers_trips_no_limit(crawl, serve):
    done = crawl(
        serve(linked_site(120)).url,
        BOILERSTRIP_WORKERS=2,
        CLOSESPIDER_PAGECOUNT_NO_ITEM=30,
        SCRAPER_SLOT_MAX_ACTIVE_SIZE=20_000,
        CONCURRENT_REQUESTS=4,
    )
    done.assert_each_once(120)


@pytest.mark.parametrize("workers", [0, 2])
def test_ctrl_c_then_resume(start_crawl, crawl, serve, workers):
    server = serve(linked_site(14, chain=True))
    server.gate("/p4")
    first = start_crawl(server.url, JOBDIR="job", BOILERSTRIP_WORKERS=workers)
    with server.stalled_at("/p4"):
        os.killpg(first.process.pid, signal.SIGINT)
        first.wait_for_log("Closing spider")
    first.finish().assert_clean()
    assert first.all_stats["finish_reason"] == "shutdown"
    assert "Traceback" not in first.log
    second = crawl(server.url, JOBDIR="job")
    second.assert_clean(14 - len(first.items))
    assert second.stat("items_held") == 0


def test_holding_off(crawl, serve):
    done = crawl(serve(linked_site(12, chain=True)).url, BOILERSTRIP_HOLD=False)
    done.assert_each_once(12)
    assert [PROMO in item["markdown"] for item in done.items] == [True] * 9 + [False] * 3
    assert done.stat("items_held") == 0


def test_tiny_budgets_lose_no_item(crawl, serve):
    urls = " ".join(serve(linked_site(12)).url for _ in range(3))
    crawl(urls, BOILERSTRIP_CACHE_BYTES=1, BOILERSTRIP_SAMPLE_BYTES=5000).assert_each_once(36)
