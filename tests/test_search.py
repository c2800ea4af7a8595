"""`boilerstrip search`, `read_mirror`, and the docs' recipe for an index of one's own."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from uuid import UUID

import pytest

from scrapy_boilerstrip import Chunk, OptionError, convert, read_mirror

from .crawling import QUICK, ROOT, command
from .documents import PDF_TYPE, manual
from .pages import anchors, article, framed, paragraphs
from .released import released_mirror, unpack_nightly_folder
from .server import Server

pytestmark = pytest.mark.crawl


def site():
    def page(title, html):
        return framed(title, f"<h1>{title}</h1>{paragraphs(title[:3], 3)}{html}", links=links)

    links = anchors(["/title", "/heading", "/text", "/zh", "/ja", "/m.pdf"])
    section = f'<h2 id="s-1">Calibrating the barometer</h2>{paragraphs("c", 3)}'
    mention = '<p>Wipe the barometer, the <a href="/heading#s-1">mast</a> and the café’s bell.</p>'
    return {
        "/": article(0, links=links),
        "/title": page("Anemometer", ""),
        "/heading": page("Care", section),
        "/text": page("Log", f"{mention}<p>An anemometer calls <code>os.path.join</code>.</p>"),
        "/zh": page("Chinese", "<p>潮汐表每天早上更新，请在出海之前查看最新的数据。</p>"),
        "/ja": page("Japanese", "<p>センサーの電池は半年ごとに交換してください。</p>"),
        "/m.pdf": (200, PDF_TYPE, manual()),
    }


def crawl_into(folder, server, *flags):
    code, _, err = command("crawl", server.url, "-o", folder, "--documents", *flags, *QUICK)
    assert code == 0, err


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search") / "mirror"
    with Server(site()) as server:
        crawl_into(folder, server, "--chunks", "--metadata")
    return folder


@pytest.fixture
def mirror(crawled, tmp_path):
    return shutil.copytree(crawled, tmp_path / "mirror")


def found(mirror, query, *flags):
    code, out, err = command("search", mirror, "--json", *flags, "--", query)
    assert code == 0, err
    return ["/" + json.loads(line)["url"].split("/", 3)[3] for line in out.splitlines()]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("barometer", ["/heading#s-1", "/text"]),
        ("anemometer", ["/title", "/text"]),
        ("How should I calibrate my xylophone?", ["/heading#s-1"]),
        ("CAFE", ["/text"]),
        ("WİPE", ["/text"]),
        ("what is the zeppelin", []),
        ("and", ["/text"]),
        ("os.path.join()", ["/text"]),
        ("潮汐", ["/zh"]),
        ("出海之前要看什么", ["/zh"]),
        ("電池を交換する", ["/ja"]),
        ("Marks3l2x", ["/m.pdf#page=3"]),
        ('wipe" OR NEAR(x y) AND NOT title: -z ^* {a}', ["/text"]),
        ('" * ( -', []),
        ("127 http", []),
    ],
)
def test_queries(crawled, query, best):
    assert found(crawled, query) == best


def test_what_it_prints(crawled):
    _, out, _ = command("search", crawled, "calibrating", "barometer", "--limit", 1)
    assert re.match(r"1\. Care - Acme > Care > Calibrating the barometer\n +http.*#s-1\n", out)
    assert "Markcp0x" in out and "2. " not in out
    assert len(found(crawled, "harbour lantern")) == 10


def test_the_index_follows_the_nights(serve, tmp_path):
    server = serve(site())
    crawl_into(tmp_path, server)
    assert found(tmp_path, "wipe") == ["/text"]
    server.pages["/text"] = server.pages["/text"].replace("Wipe", "Polish")
    del server.pages["/zh"]
    crawl_into(tmp_path, server)
    assert [found(tmp_path, word) for word in ("wipe", "polish", "潮汐")] == [[], ["/text"], []]


def test_edited_and_deleted_files(mirror):
    assert found(mirror, "潮汐")
    next(mirror.rglob("zh.md")).unlink()
    file = next(mirror.rglob("ja.md"))
    file.write_text(file.read_text("utf-8") + "\nZeppelin\n", "utf-16", newline="\r\n")
    assert (found(mirror, "潮汐"), found(mirror, "zeppelin")) == ([], ["/ja"])


@pytest.mark.parametrize("obstacle", ["junk", "damaged inside", "in the way"])
def test_an_index_that_cannot_be_used(mirror, obstacle):
    index = mirror / ".boilerstrip" / "search.sqlite"
    found(mirror, "wipe")
    if obstacle == "junk":
        index.write_bytes(b"junk" * 999)
    elif obstacle == "damaged inside":
        with closing(sqlite3.connect(index)) as database, database:
            database.execute("UPDATE words_data SET block = x'ffffffffffff'")
    else:
        index.unlink()
        index.mkdir()
    assert found(mirror, "wipe") == ["/text"]


def test_a_folder_that_is_no_mirror(tmp_path):
    code, out, err = command("search", tmp_path, "tides")
    assert code and not out and "is not a mirror" in err and not list(tmp_path.iterdir())
    with pytest.raises(OptionError, match="is not a mirror"):
        read_mirror(tmp_path)


@pytest.mark.parametrize("history", ["there", "in use", "gone"])
def test_read_mirror_gives_the_crawls_own_chunks(mirror, history):
    lines = list(map(json.loads, (mirror / "chunks.jsonl").read_text("utf-8").splitlines()))
    with closing(sqlite3.connect(mirror / ".boilerstrip" / "history.sqlite")) as database:
        if history == "in use":
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        if history == "gone":
            shutil.rmtree(mirror / ".boilerstrip")
        pages = list(read_mirror(str(mirror)))
    chunks = [
        asdict(chunk) | {name: getattr(page, name) for name in ("title", "published", "lang")}
        for page in pages
        for chunk in page.chunks()
    ]
    assert chunks == [{name: line[name] for name in chunks[0]} for line in lines]
    assert pages[0].meta["description"] == "About Article 0"
    assert re.search(r"\[mast\]\(http://.*/heading#s-1\)", pages[-3].content)


def test_the_mirrors_of_earlier_releases(serve, tmp_path):
    released_mirror(tmp_path / "first", serve({"/p3": article(3)}))
    unpack_nightly_folder(tmp_path)
    for folder in (tmp_path / "first", tmp_path / "out"):
        assert len(list(read_mirror(folder))) >= 12
        assert found(folder, "Mark2p0x") == ["/p2"]


def test_a_chunks_uuid_and_context():
    html = f"<title>Care</title><h1>Upkeep</h1>{paragraphs('a')}<h2>Mast</h2>{paragraphs('b')}"
    chunks = convert(html).chunks(400)
    assert len({UUID(chunk.uuid) for chunk in chunks}) == len(chunks)
    last = chunks[-1]
    assert last.context == f"Care > Upkeep > Mast\n\n{last.text}"
    assert Chunk("other", [], None, last.id).uuid == last.uuid


def recipes():
    return re.findall(r"```py\n(.*?)```", (ROOT / "docs/search.md").read_text("utf-8"), re.DOTALL)


def test_the_recipe_embeds_only_what_is_new(serve, tmp_path, monkeypatch):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from qdrant_client import QdrantClient

    embedded = []

    class Counting(DeterministicFakeEmbedding):
        def embed_documents(self, texts):
            embedded.extend(texts)
            return super().embed_documents(texts)

    def level():
        """Gives the texts that it embeds."""
        embedded.clear()
        exec(recipes()[0], {"embeddings": Counting(size=8)})
        with closing(QdrantClient(path="index")) as client:
            points, _ = client.scroll("guide", limit=999)
        wanted = {c.uuid: c.url for page in read_mirror("guide") for c in page.chunks()}
        assert {point.id: point.payload["metadata"]["source"] for point in points} == wanted
        return list(embedded)

    monkeypatch.chdir(tmp_path)
    server = serve(site())
    crawl_into(tmp_path / "guide", server)
    assert len(level()) > 10 and level() == []
    # It misses one night.
    del server.pages["/zh"]
    server.pages["/heading"] = server.pages["/heading"].replace('"s-1"', '"s-2"')
    crawl_into(tmp_path / "guide", server)
    server.pages["/ja"] = server.pages["/ja"].replace("半年", "一年")
    crawl_into(tmp_path / "guide", server)
    [text] = level()
    assert text.startswith("Japanese - Acme > Japanese\n\n") and "一年" in text


def test_the_lines_for_langchain_and_llamaindex(crawled):
    chunks = [chunk for page in read_mirror(crawled) for chunk in page.chunks()]
    names = {"chunks": chunks}
    exec(recipes()[1], names)
    documents = [(each.id, each.page_content) for each in names["documents"]]
    nodes = [(each.node_id, each.get_content()) for each in names["nodes"]]
    assert documents == nodes == [(chunk.uuid, chunk.context) for chunk in chunks]
