"""Worker processes, and several crawls on one real Redis."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
import redis

from .crawling import ENVIRONMENT, ROOT
from .pages import PROMO, linked_site
from .server import PATIENCE, wait_until

pytestmark = pytest.mark.crawl


def test_workers_give_the_same_output(crawl, serve):
    url = serve(linked_site(14, chain=True)).url
    alone, pooled = (
        sorted(crawl(url, BOILERSTRIP_WORKERS=count).items, key=lambda item: item["page"])
        for count in (0, 2)
    )
    assert len(alone) == 14
    assert pooled == alone


def test_a_crashing_or_slow_worker_costs_only_its_page(crawl, serve):
    done = crawl(
        serve(linked_site(12)).url,
        BOILERSTRIP_WORKERS=2,
        BOILERSTRIP_RENDERER="tests.spiders.troubled_renderer",
        BOILERSTRIP_TIMEOUT=4,
    )
    assert len(done.items) == 12
    assert sorted(item["page"][-2:] for item in done.items if "markdown" not in item) == [
        "p3",
        "p5",
    ]


@contextmanager
def running_workers(start_crawl, serve):
    server = serve(linked_site(30, chain=True))
    server.gate("/p15")
    running = start_crawl(server.url, BOILERSTRIP_WORKERS=1, LOG_LEVEL="DEBUG")
    with server.stalled_at("/p15"):
        running.wait_for_log(f"Scraped from <200 {server.url}p14>")
        workers = psutil.Process(running.process.pid).children()
        assert workers
        yield running, workers


def test_a_killed_worker_loses_nothing(start_crawl, serve):
    with running_workers(start_crawl, serve) as (running, workers):
        workers[0].kill()
    running.finish().assert_clean(30)
    assert running.log.count("A worker process died") == 1


def test_no_worker_outlives_a_killed_crawl(start_crawl, serve):
    with running_workers(start_crawl, serve) as (running, workers):
        running.process.kill()

    def is_gone(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, workers)))


def test_two_scrapy_redis_workers(serve, redis_server, tmp_path):
    server = serve(linked_site(60))
    server.gate(*server.pages)
    settings = [
        f"REDIS_URL={redis_server.url}",
        "MAX_IDLE_TIME_BEFORE_CLOSE=3",
        "CONCURRENT_REQUESTS=2",
    ]
    command = [
        sys.executable,
        "-m",
        "scrapy",
        "crawl",
        "distributed",
        *(f"-s{s}" for s in settings),
    ]
    environment = ENVIRONMENT | {
        "PYTHONPATH": str(ROOT / "example_project"),
        "SCRAPY_SETTINGS_MODULE": "example.settings",
    }
    with redis.Redis.from_url(redis_server.url) as client:
        seeds = (json.dumps({"url": f"{server.url}p{n}"}) for n in range(1, 60))
        client.lpush("distributed:start_urls", *seeds)
        workers = [subprocess.Popen(command, cwd=tmp_path, env=environment) for _ in range(2)]
        try:
            # One process has two requests under way at most, so a third is the other's.
            wait_until(lambda: len(set(server.requested) - {"/robots.txt"}) > 2)
            for gate in server.gates.values():
                gate.set()
            assert [worker.wait(timeout=PATIENCE) for worker in workers] == [0, 0]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
        record = json.loads(client.get(f"boilerstrip:127.0.0.1:{server.server_port}"))
    feeds = [path.read_text().splitlines() for path in (tmp_path / "out").glob("*.jsonl")]
    items = [json.loads(line) for feed in feeds for line in feed]
    assert [bool(feed) for feed in feeds] == [True, True]
    assert len({item["page"] for item in items}) == len(items) == 60
    assert not any(PROMO in item["markdown"] for item in items)
    assert "div.a5" in record["cssSelectorsToRemove"]


def test_crawls_end_up_with_the_first_ones_removals(start_crawl, crawl, serve, redis_server):
    server = serve(linked_site(12, chain=True))
    crawl(server.url, BOILERSTRIP_STORE=redis_server.url)
    second = crawl(server.url + "p9", BOILERSTRIP_STORE=redis_server.url)
    second.assert_clean(3)
    assert (second.stat("store/loads"), second.stat("sites_learned")) == (1, 0)


def test_a_crawl_that_dies_in_mid_learn_blocks_no_other(start_crawl, crawl, serve, redis_server):
    server = serve(linked_site(12, chain=True))
    doomed = start_crawl(server.url, "DyingWhileLearning", BOILERSTRIP_STORE=redis_server.url)
    assert doomed.process.wait(PATIENCE) == -signal.SIGKILL
    assert len(server.requested) == 10
    crawl(server.url, BOILERSTRIP_STORE=redis_server.url).assert_clean(12)


def test_redis_goes_down_and_comes_back(start_crawl, serve, redis_server):
    server = serve(linked_site(30, chain=True))
    server.gate("/p15")
    redis_server.kill()
    running = start_crawl(server.url, BOILERSTRIP_STORE=redis_server.url)
    with server.stalled_at("/p15"):
        running.wait_for_log("Cannot use the store")
        redis_server.start()
    running.finish().assert_clean(30)
    assert running.log.count("Cannot use the store") == running.log.count("works again") == 1
    with redis.Redis.from_url(redis_server.url) as client:
        assert client.exists(f"boilerstrip:127.0.0.1:{server.server_port}")


def test_scrapy_redis_keeps_the_stats(crawl, serve, redis_server):
    settings = {
        "STATS_CLASS": "tests.spiders.RedisStats",
        "REDIS_URL": redis_server.url,
        "SCHEDULER_PERSIST": True,
    }
    if not crawl(serve(linked_site(1)).url, BOILERSTRIP_ENABLED=False, **settings).items:
        pytest.skip("this Scrapy cannot use scrapy-redis's collector, even without the plugin")
    done = crawl(serve(linked_site(20)).url, **settings)
    assert [PROMO in item["markdown"] for item in done.items] == [False] * 20, done.log
    assert int(done.stat("pages_converted")) == 20


@pytest.mark.parametrize(
    "url",
    [
        "redis://127.0.0.1/0?ssl=false",
        "redis://127.0.0.1/zero",
        "redis://:hunter/seeker@127.0.0.1/0",
        "redis://127.0.0.1:4711/seeker@127.0.0.1/0",
        "redis://127.0.0.1:4711?seeker@127.0.0.1/0",
        "redis://127.0.0.1:4711#seeker@127.0.0.1/0",
        "redis://:hunter[seeker]@127.0.0.1/0",
        "redis:/:hunter@127.0.0.1/0",
    ],
)
def test_a_bad_redis_url_stops_start_up_and_shows_no_password(crawl, serve, url):
    done = crawl(serve({}).url, BOILERSTRIP_STORE=url)
    assert done.all_stats["refusal"].startswith("BOILERSTRIP_STORE")
    told = done.all_stats["refusal"] + done.log
    # The log has the addresses of objects, and these may hold any run of digits.
    assert not re.findall(r".*(?:hunter|seeker|\b4711\b).*", told)


@pytest.mark.parametrize("paused", ["WRITE", "ALL"])
def test_a_paused_redis_holds_up_no_crawl(crawl, serve, redis_server, paused):
    with redis.Redis.from_url(redis_server.url) as client:
        client.execute_command("CLIENT", "PAUSE", 2000 * PATIENCE, paused)
    done = crawl(serve(linked_site(12)).url, BOILERSTRIP_STORE=redis_server.url)
    done.assert_clean(12)
    assert done.log.count("Cannot use the store") == 1


def test_workers_import_what_their_parent_does(tmp_path):
    for module in ("random", "pickle", "struct"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('the wrong module')")
    script = (
        "import scrapy_boilerstrip as sb; print(sb.convert_many(['<p>Tea'], workers=1)[0].text)"
    )
    command = [sys.executable, "-P", "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, env=ENVIRONMENT) == b"Tea\n"
