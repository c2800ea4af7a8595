"""The history looks after itself, and its changes keep a reader level with the folder."""

import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from .crawling import ENVIRONMENT
from .nights.answers import JSON, challenge
from .nights.checks import Reader, chunks_in
from .pages import anchors, article, linked_site
from .released import NIGHTLY_FLAGS, PROXIED, proxied_site, unpack_nightly_folder
from .server import with_etag

pytestmark = pytest.mark.crawl
LONG_AGO = "Mon, 02 Mar 2020 10:00:00 GMT"


def history_of(night):
    return night.folder / "out/.boilerstrip/history.sqlite"


def applied(night, chunks):
    """The chunks of a reader that had these, and has applied the changes."""
    reader = Reader()
    reader.chunks = dict(chunks)
    reader.apply(night.lines.values(), {}, chunks_in(night.folder / "out"))
    return reader.chunks


def test_a_page_that_came_back_is_kept_through_a_pause(nights):
    night = nights(linked_site(5, chain=True))
    night.pages["/"] = article(0, links=anchors(["/x", "/p1"]))
    night.pages["/x"] = page = article(9)
    night.run()
    del night.pages["/x"]
    assert night.run("--prune") == {"/x": "removed"}
    night.pages |= {"/x": page, "/p1": article(11, links=anchors(["/p2"]))}
    night.stop_at("/p3", "--prune", "-s", "JOBDIR=job")
    assert night.run("--prune", "-s", "JOBDIR=job") == {"/x": "new", "/p1": "changed"}
    assert (night.has(9), night.has(11), night.errors()) == (True, True, {})


def test_what_a_stopped_crawl_reported_is_taken_back(nights):
    night = nights(linked_site(5, chain=True))
    night.run("--chunks")
    first, page = chunks_in(night.folder / "out"), night.pages["/p1"]
    night.pages["/p1"] = page.replace("Mark1bp1x", "A mistake")
    assert night.stop_at("/p3", "--chunks") == {"/p1": "changed"}
    second = applied(night, first)
    night.pages["/p1"] = page
    assert night.run("--chunks") == {"/p1": "changed"}
    assert applied(night, first) == applied(night, second) == first != second


def test_a_new_title_reaches_the_chunks_and_keeps_their_ids(nights):
    night = nights(linked_site(3))
    night.run("--chunks")
    before = chunks_in(night.folder / "out")
    night.pages["/p1"] = night.pages["/p1"].replace("- Acme", "- Zenith")
    night.pages["/p2"] = night.pages["/p2"].replace("About Article", "All about")
    assert night.run("--chunks") == {"/p1": "changed", "/p2": "changed"}
    after = chunks_in(night.folder / "out")
    assert (applied(night, before), after.keys()) == (after, before.keys())
    assert after != before


@pytest.mark.parametrize("flags", [(), ("--exclude", "copy")], ids=["seen", "not seen"])
def test_a_duplicate_gets_the_file_when_its_owner_goes(nights, flags):
    night = nights({"/": article(0, links=anchors(["/a", "/copy"])), "/a": article(1)})
    night.run()
    night.pages["/copy"] = article(1)
    assert night.run() == {}
    del night.pages["/a"]
    assert night.run("--prune", *flags) == {"/a": "removed", "/copy": "new"}
    assert (sorted(night.files()), night.has(1)) == (["copy.md", "index.md"], True)


def test_images_are_refreshed_and_pruned(nights):
    def showing(n, *names):
        return article(n, "".join(f'<p>See <img src="/{name}"></p>' for name in names))

    def saved():
        return sorted(file.read_bytes() for file in (night.folder / "out/_images").iterdir())

    png, sent = {"Content-Type": "image/png"}, []
    night = nights({"/": article(0, links=anchors(["/a", "/b"]))})
    night.pages |= {"/a": showing(1, "own", "both"), "/b": showing(2, "both")}
    night.pages |= {f"/{name}": with_etag(name, png, sent) for name in ("own", "both")}
    night.run("--download-images")
    night.pages["/both"] = with_etag("new", {"Content-Type": "image/gif"}, sent)
    night.run("--download-images", "--prune")
    assert (saved(), sorted(sent)) == ([b"new", b"own"], ["both", "new", "own"])
    assert b".gif)" in night.files()["b.md"]
    night.pages |= {"/a": JSON, "/both": challenge()}
    night.run("--download-images", "--prune")
    assert saved() == [b"new", b"own"]
    del night.pages["/a"]
    night.run("--download-images", "--prune")
    assert saved() == [b"new"]


def test_a_damaged_entry_costs_at_most_one_download(nights):
    sent = []
    night = nights({p: with_etag(html, sent=sent) for p, html in linked_site(12).items()})
    night.run("--chunks")
    before, chunks = night.files(), chunks_in(night.folder / "out")
    with closing(sqlite3.connect(history_of(night))) as database, database:
        query = "SELECT kind FROM data WHERE key = ?"
        kinds = database.execute(query, [f"{night.server.url}p1"]).fetchall()
        for n, (kind,) in enumerate(kinds, 1):
            query = "UPDATE data SET value = ? WHERE kind = ? AND key = ?"
            database.execute(query, [b"x\x01 damaged", kind, f"{night.server.url}p{n}"])
    sent.clear()
    assert "removed" not in night.run("--chunks", "--prune").values()
    assert (night.code, night.files(), applied(night, chunks)) == (0, before, chunks)
    assert (len(kinds) >= 8, len(sent), len(set(sent))) == (True, 2, 2)
    night.pages |= {f"/p{n}": article(n + 20) for n in range(1, 12)}
    assert list(night.run().values()) == ["changed"] * 11


def test_a_damaged_file_is_set_aside(nights):
    night = nights(linked_site(4, chain=True))
    night.run("--chunks")
    before, chunks = night.files(), chunks_in(night.folder / "out")
    history_of(night).write_bytes(b"no database " * 500)
    night.pages["/p1"] = challenge()
    assert (night.run("--chunks", "--prune"), night.files()) == ({}, before)
    assert (night.code, "is damaged" in night.err) == (0, True)
    assert chunks_in(night.folder / "out") == chunks


def test_a_history_that_cannot_be_written_costs_no_page(nights):
    night = nights(linked_site(6))
    night.run()
    padding = f"<!-- {Random(0).randbytes(400_000).hex()} -->"
    night.pages["/p1"] = with_etag(article(1, "<p>An addition.</p>") + padding)
    del night.pages["/p2"]
    done = subprocess.run(
        [sys.executable, "-m", "scrapy_boilerstrip", *night.arguments, "--prune"],
        cwd=night.folder,
        env=ENVIRONMENT,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
    )
    assert (done.returncode, done.stderr.count(b"Cannot write the history")) == (1, 1)
    assert (b"An addition" in night.files()["p1.md"], len(night.files())) == (True, 6)
    assert night.run("--prune")["/p2"] == "removed"


def test_the_history_stops_growing(nights):
    night, sizes = nights({}), []
    for number in range(6):
        offers = {f"/offers/{number}-{n}": number * 10 + n + 1 for n in range(4)}
        night.pages.clear()
        night.pages["/"] = article(0, links=anchors(offers))
        for path, seed in offers.items():
            state = f"<!-- {Random(seed).randbytes(40_000).hex()} -->"
            night.pages[path] = with_etag(article(seed) + state)
        night.run("--prune")
        assert len(night.files()) == 5
        sizes.append(history_of(night).stat().st_size)
    assert sizes[5] < 1.1 * sizes[2], sizes


@pytest.mark.parametrize("vary", ["Accept-Language", "Cookie, accept-language", "*"])
def test_vary_is_obeyed(nights, vary):
    def negotiated(asked):
        headers = {"Vary": vary, "Last-Modified": LONG_AGO}
        answered.append(304 if asked["If-Modified-Since"] == LONG_AGO else 200)
        return answered[-1], headers, article({"en": 1, "de": 2}[asked["Accept-Language"]])

    answered, night = [], nights({"/": negotiated})
    for language in ("en", "en", "de"):
        night.run("--header", f"Accept-Language: {language}")
    assert (night.has(2), answered) == (True, [200, 200 if vary == "*" else 304, 200])


def test_the_headers_of_a_304_replace_the_stored_ones(nights):
    headers = {"ETag": '"1"', "X-Robots-Tag": "index"}
    night = nights(linked_site(2))
    night.pages["/p1"] = lambda asked: (304 if asked["If-None-Match"] else 200, headers, article(1))
    night.run("--skip-noindex")
    headers["X-Robots-Tag"] = "noindex"
    assert night.run("--skip-noindex") == {"/p1": "removed"}
    headers["X-Robots-Tag"] = "index, follow"
    assert night.run("--skip-noindex") == {"/p1": "new"}


@pytest.fixture
def released(nights):
    night = nights({})
    night.start_at(PROXIED)
    night.env = {"http_proxy": night.server.url, "no_proxy": ""}
    unpack_nightly_folder(night.folder)
    return night


def test_a_folder_and_a_history_of_75004ab_carry_on(released):
    night, sent = released, []
    night.pages |= proxied_site(sent)
    names, chunks = night.files().keys(), chunks_in(night.folder / "out")
    assert set(night.run(*NIGHTLY_FLAGS).values()) <= {"changed"}
    assert (night.files().keys(), night.errors(), sent, len(night.lines)) == (names, {}, [], 12)
    assert applied(night, chunks) == chunks_in(night.folder / "out")
    night.pages[f"{PROXIED}p2"] = article(2, links=anchors(["/p3"]))
    gone = dict.fromkeys([f"/p{n}" for n in range(5, 12)], "removed")
    night.pages[f"{PROXIED}p4"] = article(4)
    assert night.run(*NIGHTLY_FLAGS) == {"/p2": "changed"} | gone
    assert not (night.folder / "out/_images").exists()


def test_the_first_night_after_75004ab_may_be_a_bad_one(released):
    night = released
    night.pages |= proxied_site() | {f"{PROXIED}p5": challenge()}
    names = night.files().keys()
    assert "removed" not in night.run(*NIGHTLY_FLAGS).values()
    assert (night.files().keys(), night.has(5), len(night.errors())) == (names, True, 7)
