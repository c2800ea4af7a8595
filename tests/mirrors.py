"""Runs `boilerstrip crawl` into a folder, and reads what it wrote."""

import json

from .crawling import QUICK, command
from .endless import mark


class Mirrored:
    def __init__(self, server, folder, *flags, start="/"):
        server.requested.clear()
        outputs = ("-o", "out", "--url-list", "urls.jsonl", "--changes", "changes.jsonl")
        url = server.url + start[1:]
        self.code, _, self.err = command("crawl", url, *outputs, *flags, *QUICK, cwd=folder)
        assert self.code == 0 and "Traceback" not in self.err, self.err
        self.asked = list(server.requested)
        top = folder / "out" / server.folder
        self.files = {str(f.relative_to(top)): f.read_text("utf-8") for f in top.rglob("*.md")}
        self.urls, self.changes = (
            list(map(json.loads, (folder / name).read_text("utf-8").splitlines()))
            for name in ("urls.jsonl", "changes.jsonl")
        )

    def files_of(self, title):
        return sorted(name for name, text in self.files.items() if mark(title) in text)

    def assert_once_each(self, *titles):
        assert {t: self.files_of(t) for t in titles if len(self.files_of(t)) != 1} == {}

    def having(self, status):
        return [line["url"] for line in self.changes if line["status"] == status]

    def outcomes(self):
        return {f"/{line['url'].split('/', 3)[3]}": line["outcome"] for line in self.urls}
