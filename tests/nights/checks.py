"""Runs a world through its nights, and checks the mirror and the changes after each."""

import json
import re
from urllib.parse import urlsplit

from .answers import WALL_WORDS

ENDINGS = ("finished",) * 5 + ("Ctrl-C", "kill", "paused")


def json_lines(path):
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def pages_in(folder):
    """The path, the seed of the text, and the edition of the title of each file."""
    pages = {}
    for file in folder.rglob("*.md"):
        text = file.read_text(encoding="utf-8")
        assert not any(words in text for words in WALL_WORDS), f"a wall was written to {file.name}"
        found = re.search(r'url: "(.*?)".*Acme (\d+).*Mark(\d+)p0x.*Mark\3bp1x', text, re.DOTALL)
        assert found, f"{file.name} is no whole page"
        pages[urlsplit(found[1]).path] = int(found[3]), int(found[2])
    return pages


def chunks_in(folder):
    chunks = json_lines(folder / "chunks.jsonl")
    return {chunk["id"]: (chunk["title"], chunk["text"]) for chunk in chunks}


class Reader:
    """Keeps an index level with the mirror, by the changes alone."""

    def __init__(self):
        self.pages, self.chunks = {}, {}

    def apply(self, changes, pages, chunks):
        for line in changes:
            path = urlsplit(line["url"]).path
            if line["status"] == "removed":
                self.pages.pop(path, None)
            elif line["status"] != "unchanged":
                self.pages[path] = pages.get(path)
            for name in line["chunks_removed"]:
                self.chunks.pop(name, None)
            self.chunks |= {name: chunks.get(name) for name in line["chunks_added"]}


def run_nights(world, crawl, folder, count):
    """`crawl(ending, after)` runs one night, and ends it so after that many requests."""
    mirror, eager, wary = folder / "out", Reader(), Reader()
    pages, protected = {}, set()
    for night in range(count):
        world.fault, ending = {}, "finished"
        if night:
            world.change()
            ending = world.random.choice(ENDINGS)
            if world.random.random() < 0.5:
                world.fail(pages)
        after = world.random.randint(1, len(world.live()))
        world.log.append(f"night {night}: {ending} after {after}")
        protected |= {page for page in world.live() if pages.get(page.path) == page.look}
        if ending == "paused":
            crawl("Ctrl-C", after, job=night)
            eager.apply(json_lines(folder / "changes.jsonl"), pages_in(mirror), chunks_in(mirror))
            crawl("finished", 0, job=night)
        else:
            crawl(ending, after, job=None)

        story = "\n".join(world.log[-25:])
        pages, chunks, live = pages_in(mirror), chunks_in(mirror), world.live()
        texts = {text for text, _ in pages.values()}
        lost = [page.path for page in live if page in protected and not page.texts & texts]
        assert not lost, f"live pages were lost: {lost}\n{story}"
        protected &= set(live)
        is_complete = ending in ("finished", "paused")
        for reader in (eager, wary) if is_complete else (eager,):
            reader.apply(json_lines(folder / "changes.jsonl"), pages, chunks)
            assert not is_complete or (reader.pages, reader.chunks) == (pages, chunks), story
        if is_complete and not world.fault:
            assert pages.items() <= {page.path: page.look for page in live}.items(), story
            assert sorted(pages.values()) == sorted({page.look for page in live}), story
            protected, world.busy = set(live), set()
