"""Removals that outlive a crawl, in a folder."""

import json

import pytest

from .pages import PROMO, anchors, article, linked_site
from .released import RELEASED

pytestmark = pytest.mark.crawl
NEW_PROMO = "A brand new banner that the redesign has put into every article"
REDESIGN = {"look": "b", "promo": NEW_PROMO, "menu": "Shop", "footer": "New footer"}


@pytest.fixture
def stored(crawl, serve, tmp_path):
    server = serve(linked_site(12, chain=True))
    crawl(server.url, BOILERSTRIP_STORE="store")
    return server, tmp_path / "store" / f"{server.folder}.json"


def test_a_later_run_holds_nothing(crawl, stored):
    server, path = stored
    before = path.read_bytes()
    assert "div.a5" in json.loads(before)["cssSelectorsToRemove"]
    done = crawl(server.url, BOILERSTRIP_STORE="store")
    done.assert_clean(12)
    assert done.stat("items_held") == done.stat("pages_sampled") == 0
    assert path.read_bytes() == before


@pytest.mark.parametrize("text", ['{"cssSelec', '{"version": 99}'])
def test_a_damaged_or_newer_file_is_reported_and_left(crawl, serve, tmp_path, text):
    server = serve(linked_site(12))
    path = tmp_path / f"{server.folder}.json"
    path.write_text(text)
    done = crawl(server.url, BOILERSTRIP_STORE=".")
    done.assert_clean(12)
    assert done.log.count(path.name) == 1
    assert path.read_text() == text


def test_a_pinned_file_is_obeyed_and_never_relearned(crawl, stored):
    server, path = stored
    edited = json.dumps(
        json.loads(path.read_text()) | {"pinned": True, "cssSelectorsToRemove": [".z"]}
    )
    path.write_text(edited)
    server.pages = linked_site(12, extra='<p class="z">Unwanted</p>', **REDESIGN)
    done = crawl(server.url, BOILERSTRIP_STORE="store", BOILERSTRIP_BOILERPLATE_PATTERNS=[])
    assert all(NEW_PROMO in i["markdown"] and "Unwanted" not in i["markdown"] for i in done.items)
    assert path.read_text() == edited


def test_other_options_are_noticed(crawl, stored):
    server, path = stored
    before = json.loads(path.read_text())
    done = crawl(server.url, BOILERSTRIP_STORE="store", BOILERSTRIP_MIN_SNIPPET_TEXT_LENGTH=10)
    done.assert_clean(12)
    assert done.stat("store/stale") == 1
    assert json.loads(path.read_text())["options"] != before["options"]


def test_a_redesign_between_two_runs(crawl, stored):
    server, path = stored
    server.pages = linked_site(12, chain=True, **REDESIGN)
    done = crawl(server.url, BOILERSTRIP_STORE="store")
    done.assert_each_once(12)
    assert not any(NEW_PROMO in item["markdown"] for item in done.items)
    assert "div.b5" in path.read_text()


def test_a_redesign_of_a_site_smaller_than_the_sample(crawl, serve):
    server = serve(linked_site(6))
    crawl(server.url, BOILERSTRIP_STORE="store")
    pages = linked_site(6, **REDESIGN)
    server.pages = {path: page.replace('"b2"', '"a2"') for path, page in pages.items()}
    crawl(server.url, BOILERSTRIP_STORE="store")
    done = crawl(server.url, BOILERSTRIP_STORE="store")
    assert [NEW_PROMO in item["markdown"] for item in done.items] == [False] * 6


def test_another_template_does_not_cost_the_stored_one(crawl, stored):
    server, _ = stored
    first, server.pages = server.pages, linked_site(3, **REDESIGN)
    crawl(server.url, BOILERSTRIP_STORE="store")
    server.pages = first
    done = crawl(server.url, BOILERSTRIP_STORE="store")
    done.assert_clean(12)
    assert done.stat("items_held") == 0


def test_one_unreadable_record_is_no_outage(crawl, serve, tmp_path):
    server = serve(linked_site(3))
    (tmp_path / f"{server.folder}.json").mkdir()
    done = crawl(server.url, BOILERSTRIP_STORE=".")
    assert (done.stat("store/damaged"), done.stat("store/errors")) == (1, 0)


def test_a_redesign_in_mid_crawl(crawl, serve):
    pages = {
        f"/{n}": article(n, links=anchors([f"/{n + 1}"]), **(REDESIGN if n >= 12 else {}))
        for n in range(24)
    }
    done = crawl(serve(pages).url + "0", BOILERSTRIP_STORE="store")
    done.assert_each_once(24)
    assert done.stat("sites_relearned") == 1
    assert not any(NEW_PROMO in item["markdown"] for item in done.items[-7:])


def test_two_crawls_share_a_store(start_crawl, serve, tmp_path):
    server = serve(linked_site(30))
    for running in [start_crawl(server.url, BOILERSTRIP_STORE="store") for _ in range(2)]:
        running.finish().assert_clean(30)
    assert [path.name for path in (tmp_path / "store").iterdir()] == [f"{server.folder}.json"]


def test_an_unwritable_store_is_reported_once(crawl, serve, tmp_path):
    (tmp_path / "store").write_text("a file")
    done = crawl(" ".join(serve(linked_site(12)).url for _ in range(2)), BOILERSTRIP_STORE="store")
    done.assert_clean(24)
    assert done.log.count("Cannot use the store") == 1


def test_given_removals_are_used_without_learning(crawl, serve, tmp_path):
    (tmp_path / "r.json").write_text('{"cssSelectorsToRemove": [".a5"], "htmlToRemove": []}')
    done = crawl(serve(linked_site(3)).url, BOILERSTRIP_REMOVALS="r.json")
    assert [PROMO in item["markdown"] for item in done.items] == [False] * 3
    assert done.stat("pages_sampled") == 0


@pytest.mark.parametrize("pinned", [False, True])
def test_a_record_of_format_version_1_serves(crawl, serve, tmp_path, pinned):
    server = serve(linked_site(12))
    record = json.loads((RELEASED / "record.json").read_bytes())
    (tmp_path / f"{server.folder}.json").write_text(json.dumps(record | {"pinned": pinned}))
    done = crawl(server.url, BOILERSTRIP_STORE=".")
    done.assert_clean(12)
    assert (done.stat("store/loads"), done.stat("items_held")) == (1, 0)
