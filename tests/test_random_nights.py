"""Random nights: no live page is ever lost, and after a good night the mirror equals the site."""

import os
import signal

import pytest

from scrapy_boilerstrip.history.decision import KEEP, REMOVE, TONIGHT, Finding, Rule

from .crawling import QUICK, started_command
from .nights.checks import run_nights
from .nights.simulation import Simulation
from .nights.world import World
from .server import PATIENCE, wait_until

WORLDS = int(os.environ.get("FUZZ_ROUNDS", 200)) // 10
NIGHTS = 20


def simulate(seed, folder):
    world = World(seed)
    run_nights(world, Simulation(world, folder), folder, NIGHTS)


@pytest.mark.parametrize("seed", range(WORLDS))
def test_the_decision(seed, tmp_path):
    simulate(seed, tmp_path)


@pytest.mark.parametrize(
    ("finding", "old_rule"),
    [
        (Finding.OTHER_TYPE, Rule(KEEP, TONIGHT)),  # a hub that sent JSON had no links
        (Finding.CUT_SHORT, Rule(KEEP, TONIGHT)),  # half a sitemap was all of it
        (Finding.UNRECOGNISED, Rule(KEEP, TONIGHT)),  # so was a challenge
        (Finding.WALL, Rule(REMOVE, TONIGHT)),  # any redirect or noindex removed its page
        (Finding.SITE_DOWN, Rule(REMOVE, TONIGHT)),  # and so did any 404
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_model_catches_what_75004ab_did(finding, old_rule, tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "_value_", old_rule)
    with pytest.raises(AssertionError, match=r"live pages were lost|no whole page|a wall was"):
        for seed in range(100):
            simulate(seed, tmp_path / str(seed))


class RealCrawl:
    """Stands between the world and its server, to end the command after some requests."""

    def __init__(self, world, folder):
        self._world, self._folder, self._left = world, folder, 0

    def get(self, path, default):
        self._left -= path != "/robots.txt"
        if self._left == 0 and self._signal:
            self._process.send_signal(self._signal)
            self._signal = None
            wait_until(lambda: self._process.poll() or "Closing spider" in self._log.read_text())
        return self._world.get(path, default)

    def __call__(self, ending, after, job):
        world, self._log = self._world, self._folder / "log"
        self._log.write_text("")
        self._signal = {"Ctrl-C": signal.SIGINT, "kill": signal.SIGKILL}.get(ending)
        self._left = after
        flags = ["--changes", "changes.jsonl", "--prune", "--chunks", "--skip-noindex", *QUICK]
        flags += [
            "-s",
            "LOG_FILE=log",
            "-s",
            "RETRY_TIMES=0",
            *["-s", f"JOBDIR=job{job}"] * bool(job),
        ]
        start = world.url + world.start[1:]
        with started_command("crawl", start, "-o", "out", *flags, cwd=self._folder) as process:
            self._process = process
            process.wait(PATIENCE)
        assert "Traceback" not in self._log.read_text()


@pytest.mark.crawl
@pytest.mark.parametrize("seed", range(WORLDS // 7 + 1))
def test_real_crawls(seed, serve, tmp_path):
    server = serve({})
    world = World(seed, server.url)
    server.pages = RealCrawl(world, tmp_path)
    run_nights(world, server.pages, tmp_path, 8)
