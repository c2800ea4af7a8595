"""Runs the command on one site, night after night."""

import signal
from urllib.parse import urlsplit

from ..crawling import QUICK, command, started_command
from ..server import PATIENCE, wait_until
from .checks import json_lines


class Nights:
    def __init__(self, server, folder, start):
        self.server, self.pages, self.folder = server, server.pages, folder
        self.start_at(server.url + start[1:])
        self.env = {}

    def start_at(self, url):
        self.arguments = ("crawl", url, "-o", "out", "--changes", "changes.jsonl", *QUICK)

    def run(self, *flags):
        """Gives the status of each page that is not simply unchanged."""
        self.code, _, self.err = command(*self.arguments, *flags, cwd=self.folder, env=self.env)
        assert "Traceback" not in self.err
        return self.statuses()

    def stop_at(self, path, *flags):
        """Ctrl-C while the crawl waits for this page."""
        log = self.folder / "log"
        log.write_text("")
        self.server.requested.clear()
        self.server.gate(path)
        arguments = (*self.arguments, *flags, "-s", "LOG_FILE=log")
        with started_command(*arguments, cwd=self.folder) as process:
            with self.server.stalled_at(path):
                process.send_signal(signal.SIGINT)
                wait_until(lambda: "Closing spider" in log.read_text())
            assert process.wait(PATIENCE) != 0
        return self.statuses()

    @property
    def lines(self):
        lines = json_lines(self.folder / "changes.jsonl")
        return {urlsplit(line["url"]).path: line for line in lines}

    def statuses(self):
        return {
            p: line["status"] for p, line in self.lines.items() if line["status"] != "unchanged"
        }

    def errors(self):
        return {path: line["error"] for path, line in self.lines.items() if "error" in line}

    def files(self):
        return {path.name: path.read_bytes() for path in (self.folder / "out").rglob("*.md")}

    def has(self, seed):
        """Whether a file has the text of `article(seed)`."""
        return any(f"Mark{seed}p0x".encode() in text for text in self.files().values())
