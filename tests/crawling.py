"""Real crawls, each in a process of its own, since a reactor starts only once."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from .pages import FOOTER, MENU, PROMO
from .server import PATIENCE, wait_until

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
QUICK = ("-s", "AUTOTHROTTLE_ENABLED=0")
_SETTINGS = {
    "ADDONS": {"scrapy_boilerstrip.Addon": 500},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOG_LEVEL": "INFO",
}


class Crawl:
    def __init__(self, folder, url, spider="Plain", **settings):
        self._stem = folder / uuid4().hex
        job = json.dumps([spider, url, _SETTINGS | settings, f"{self._stem}.json"])
        with Path(f"{self._stem}.log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.spiders", job],
                cwd=folder,
                env=ENVIRONMENT,
                stderr=log,
                start_new_session=True,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return Path(f"{self._stem}.log").read_text(encoding="utf-8")

    def wait_for_log(self, text):
        wait_until(lambda: text in self.log)

    def finish(self):
        self.process.wait(timeout=PATIENCE)
        outcome = json.loads(Path(f"{self._stem}.json").read_text(encoding="utf-8"))
        self.items, self.all_stats = outcome["items"], outcome["stats"]
        return self

    def stat(self, key):
        return self.all_stats.get(f"boilerstrip/{key}", 0)

    def assert_each_once(self, count=None):
        """Every item that the spider yielded reached the end, once."""
        pages = [item["page"] for item in self.items]
        assert len(pages) == len(set(pages)) == self.all_stats["yielded"], self.log
        assert count in (None, len(pages))
        assert all("Mark" in item["markdown"] for item in self.items)

    def assert_clean(self, count=None):
        self.assert_each_once(count)
        for item in self.items:
            assert not any(text in item["markdown"] for text in (MENU, FOOTER, PROMO)), item


@contextmanager
def started_command(*arguments, cwd):
    line = [sys.executable, "-m", "scrapy_boilerstrip", *map(str, arguments)]
    with subprocess.Popen(line, cwd=cwd, env=ENVIRONMENT, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def command(*arguments, stdin=b"", cwd=None, env=None):
    done = subprocess.run(
        [sys.executable, "-m", "scrapy_boilerstrip", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=ENVIRONMENT | (env or {}),
        timeout=PATIENCE,
        check=False,
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()
