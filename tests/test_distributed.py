"""Worker processes, and several crawls on one real Redis."""

import json
import subprocess
import sys

import psutil
import pytest
import redis

from .crawling import ENVIRONMENT, ROOT
from .pages import PROMO, linked_site
from .server import wait_until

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
        BOILERSTRIP_TIMEOUT=1,
    )
    assert len(done.items) == 12
    assert sorted(item["page"][-2:] for item in done.items if "markdown" not in item) == [
        "p3",
        "p5",
    ]


def running_workers(start_crawl, serve):
    server = serve(linked_site(30, chain=True))
    server.delay = 0.05
    running = start_crawl(server.url, BOILERSTRIP_WORKERS=2)
    wait_until(lambda: len(server.requested) > 14)
    workers = psutil.Process(running.process.pid).children()
    assert workers
    return running, workers


def test_a_killed_worker_loses_nothing(start_crawl, serve):
    running, workers = running_workers(start_crawl, serve)
    workers[0].kill()
    running.finish().assert_clean(30)
    assert running.log.count("A worker process died") == 1


def test_no_worker_outlives_a_killed_crawl(start_crawl, serve):
    running, workers = running_workers(start_crawl, serve)
    running.process.kill()

    def is_gone(worker):
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, workers)))


def test_two_scrapy_redis_workers(serve, redis_server, tmp_path):
    server = serve(linked_site(60))
    server.delay = 0.1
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
            assert [worker.wait(timeout=120) for worker in workers] == [0, 0]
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
    server.delay = 0.1
    doomed = start_crawl(server.url, BOILERSTRIP_STORE=redis_server.url)
    wait_until(lambda: len(server.requested) > 5)
    doomed.process.kill()
    server.delay = 0
    crawl(server.url, BOILERSTRIP_STORE=redis_server.url).assert_clean(12)


def test_redis_goes_down_and_comes_back(start_crawl, serve, redis_server):
    server = serve(linked_site(30, chain=True))
    server.delay = 0.05
    redis_server.kill()
    running = start_crawl(server.url, BOILERSTRIP_STORE=redis_server.url)
    wait_until(lambda: len(server.requested) > 14)
    redis_server.start()
    running.finish().assert_clean(30)
    assert running.log.count("Cannot use the store") == running.log.count("works again") == 1
    with redis.Redis.from_url(redis_server.url) as client:
        assert client.exists(f"boilerstrip:127.0.0.1:{server.server_port}")
