"""The Markdown feeds, and the folder as a mirror."""

import json
import re
import subprocess
import sys
from urllib.parse import unquote

import pytest
import yaml
from markdown_it import MarkdownIt
from parsel import Selector

from .pages import anchors, article, linked_site
from .released import released_mirror
from .server import redirect

pytestmark = pytest.mark.crawl
FOLDER = {"mddir:out": {"format": "markdown"}}
MIRROR = {"mddir:out": {"format": "markdown", "item_export_kwargs": {"local_links": True}}}


def front_matter(path):
    return yaml.safe_load(path.read_text(encoding="utf-8").split("---\n")[1])


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_file_folder_and_json_lines(crawl, serve, tmp_path):
    server = serve(linked_site(3))
    feeds = {"site.md": {"format": "markdown"}, "items.jsonl": {"format": "jsonlines"}}
    crawl(server.url, "EveryType", FEEDS=feeds | {f"mddir:{tmp_path}/out": {"format": "markdown"}})
    assert (tmp_path / "site.md").read_text().count("# Article") == 3
    assert len((tmp_path / "items.jsonl").read_text().splitlines()) == 18
    pages = tmp_path / "out" / server.folder
    assert sorted(path.name for path in pages.iterdir()) == ["index.md", "p1.md", "p2.md"]
    about = {"url": f"{server.url}p1", "title": "Article 1 - Acme", "lang": "en"}
    assert front_matter(pages / "p1.md") == about | {"description": "About Article 1"}


def test_names_never_collide_or_escape(crawl, serve, tmp_path):
    paths = [
        *"/a /A /a/ /a.html /a.md /a.md/b /a?x=1 /a?x=2 /index /con".split(),
        *"/%2E%2E%2F%2E%2E%2Fup /a%00b".split(),
        *(
            "/%E6%97%A5%E6%9C%AC",
            "/" + "long" * 100,
            "/" + "long" * 101,
            "/deep" * 150,
            "/a//b",
            "/a/b",
        ),
    ]
    pages = {path: article(n) for n, path in enumerate(paths, 1)} | {
        "/": article(0, links=anchors(paths))
    }
    server = serve(pages)
    done = crawl(server.url, FEEDS=FOLDER)
    files = list((tmp_path / "out" / server.folder).rglob("*.md"))
    assert len({str(path).lower() for path in files}) == len(done.items) == len(pages)
    assert len(list(tmp_path.rglob("*.md"))) == len(pages)
    assert "日本.md" in {path.name for path in files}


def test_a_pages_text_stays_text(crawl, serve, tmp_path):
    title = 'no: "x" --- [a](b) <script> \\ \u2028 # *'
    page = article(1).replace("Article 1 - Acme", title.replace("<", "&lt;"))
    server = serve({"/": page})
    crawl(server.url, FEEDS=FOLDER)
    squeezed = " ".join(title.split())
    assert front_matter(tmp_path / "out" / server.folder / "index.md")["title"] == squeezed
    index = Selector(text=MarkdownIt().render((tmp_path / "out" / "llms.txt").read_text()))
    assert index.css("li a::text").getall() == [squeezed]


def mirror_site():
    links = '<a href="/d/b#part">B</a> <a href="/old">moved</a> '
    links += '<a href="/copy">copy</a> <a href="/gone">gone</a>'
    return {
        "/": article(0, f"<p>See {links} for all the rest of this long story.</p>"),
        "/d/b": article(1, '<p>Go back <a href="/">home</a> now.</p><pre>[x](URL)</pre>'),
        "/copy": article(1, '<p>Go back <a href="/">home</a> now.</p><pre>[x](URL)</pre>'),
        "/old": redirect("/new"),
        "/new": article(2, '<p>This leads <a href="/start">back</a> to where it all began.</p>'),
        "/start": redirect("/"),
    }


def test_mirror(crawl, serve, tmp_path):
    server = serve({})
    server.pages = {
        k: v.replace("URL", server.url) if isinstance(v, str) else v
        for k, v in mirror_site().items()
    }
    crawl(server.url, FEEDS=MIRROR)
    out = tmp_path / "out"
    files = list(out.rglob("*.md"))
    assert len(files) == 3
    targets = re.findall(r"\]\((.*?)\)", (out / server.folder / "index.md").read_text())
    assert targets.pop() == f"{server.url}gone"
    assert all((out / server.folder / unquote(t.partition("#")[0])).is_file() for t in targets)
    assert "[back](index.md)" in (out / server.folder / "new.md").read_text()
    assert targets[0].endswith(".md")  # the page has no heading for "#part"
    assert any(f"[x]({server.url})" in path.read_text() for path in files)
    assert (
        f"- [Article 2 - Acme]({server.folder}/new.md): About Article 2"
        in (out / "llms.txt").read_text()
    )

    before = snapshot(out)
    crawl(f"{server.url}copy {server.url}d/b", FEEDS=MIRROR)
    assert snapshot(out) == before

    server.pages["/new"] = article(2, "<p>One more line has been added here.</p>")
    crawl(server.url, FEEDS=MIRROR)
    changed = {path.name for path, state in snapshot(out).items() if before[path] != state}
    assert changed == {"new.md", ".boilerstrip.jsonl"}


def test_an_item_with_another_pages_url(crawl, serve, tmp_path):
    server = serve(linked_site(2))
    crawl(server.url, "WithEntries", FEEDS=FOLDER)
    pages = tmp_path / "out" / server.folder
    assert front_matter(pages / "index.md")["title"] == "Article 0 - Acme"
    assert "# Article 1" in (pages / "p1.md").read_text()


def test_a_mirror_follows_changes_of_the_site(crawl, serve, tmp_path):
    links = " ".join(f'<a href="/{name}">{name}</a>' for name in ("a", "b", "old", "new", "gone"))
    home = article(0, f"<p>There is more to read about all of this in {links}.</p>")
    steady = {"/": home, "/a": article(1), "/b": article(2)}
    server = serve(steady | {"/old": article(3), "/gone": article(4)})
    pages = tmp_path / "out" / server.folder
    crawl(server.url, FEEDS=MIRROR)
    server.pages = steady | {"/a": redirect("/b"), "/new": article(3)}
    (pages / "gone.md").unlink()
    crawl(server.url, FEEDS=MIRROR)
    assert "/a.md" not in (pages.parent / "llms.txt").read_text()
    server.pages = steady
    crawl(server.url, FEEDS=MIRROR)
    assert {path.stem for path in pages.iterdir()} == {"index", "a", "b", "old", "new"}
    assert "[a](a.md)" in (pages / "index.md").read_text()
    assert (
        "gone.md" not in (pages / "index.md").read_text() + (pages.parent / "llms.txt").read_text()
    )


def test_what_is_not_ours_is_never_touched(crawl, serve, tmp_path):
    server = serve(linked_site(3))
    pages = tmp_path / "out" / server.folder
    pages.mkdir(parents=True)
    mine = [pages / "p1.md", tmp_path / "out" / "llms.txt", tmp_path / "outside.md"]
    for path in mine:
        path.write_text("mine")
    (pages / "index.md").symlink_to(mine[2])
    crawl(server.url, FEEDS=MIRROR)
    mine.append(pages / "p2.md")
    mine[-1].write_text("mine")
    crawl(server.url, FEEDS=MIRROR)
    assert [path.read_text() for path in mine] == ["mine"] * 4
    assert sum("# Article" in path.read_text() for path in pages.iterdir()) == 3


def test_a_resumed_crawl_has_a_whole_index(crawl, serve, tmp_path):
    url = serve(linked_site(8, chain=True)).url
    assert len(crawl(url, FEEDS=MIRROR, JOBDIR="job", CLOSESPIDER_PAGECOUNT=3).items) < 8
    crawl(url, FEEDS=MIRROR, JOBDIR="job")
    assert (tmp_path / "out" / "llms.txt").read_text().count("- [") == 8


def test_a_folder_that_cannot_be_written_spoils_no_other_feed(crawl, serve, tmp_path):
    (tmp_path / "out").write_text("a file")
    done = crawl(serve(linked_site(3)).url, FEEDS=FOLDER | {"items.json": {"format": "json"}})
    assert len(json.loads((tmp_path / "items.json").read_text())) == 3
    assert done.log.count("Cannot write to") == 1


def test_paths_fit_windows(crawl, serve, tmp_path):
    paths = [f"/{'folder-name/' * 30}{n}" for n in "ab"] + [
        f"/{'x' * 99}/{'y' * 99}?q={n}" for n in "ab"
    ]
    pages = {path: article(n) for n, path in enumerate(paths, 1)}
    crawl(serve(pages | {"/": article(0, links=anchors(paths))}).url, FEEDS=FOLDER)
    files = [str(path.relative_to(tmp_path / "out")) for path in tmp_path.rglob("*.md")]
    assert len(files) == 5
    assert max(map(len, files)) <= 180


def test_a_folder_of_format_version_1_carries_on(crawl, serve, tmp_path):
    server = serve(linked_site(12))
    names = released_mirror(tmp_path / "out", server)
    crawl(server.url, FEEDS=MIRROR)
    assert set((tmp_path / "out").rglob("*.md")) == names
    assert max(len(str(path.relative_to(tmp_path))) for path in names) > 200
    assert (tmp_path / "out" / "llms.txt").read_text().count(".md)") == 13


def test_fragments_lead_to_the_headings_of_the_markdown(crawl, serve, tmp_path):
    links = "".join(f'<a href="/b#{name}">{name}</a> ' for name in ("s1", "s2", "none"))
    steps = (
        '<h2 id="s1">Set up: <code>a_b</code></h2><p>One.</p>'
        '<h2 id="s2">Set up a_b!</h2><p>Two.</p>'
    )
    server = serve({"/": article(0, f"<p>Read these first: {links}</p>"), "/b": article(1, steps)})
    crawl(server.url, FEEDS=MIRROR)
    text = (tmp_path / "out" / server.folder / "index.md").read_text()
    assert re.findall(r"\]\((.*?)\)", text) == ["b.md#set-up-a_b", "b.md#set-up-a_b-1", "b.md"]


def test_llms_txt_names_the_site_and_can_be_parsed(crawl, serve, tmp_path):
    def page(n, title):
        html = article(n, links=anchors(["/a", "/b"])).replace(
            f"<title>Article {n}", f"<title>{title}"
        )
        return html.replace('name="description"', "")

    server = serve(
        {"/": page(0, "Home"), "/a": page(1, "Arrays [1] and \\]"), "/b": page(2, "## (B)")}
    )
    crawl(server.url, FEEDS={"mddir:out": {"format": "markdown", "llms_full": True}})
    script = "import llms_txt, sys; f = llms_txt.parse_llms_file(sys.stdin.read());"
    script += "print(f.title, *(link.url for links in f.sections.values() for link in links))"
    index = (tmp_path / "out/llms.txt").read_text()
    parsed = subprocess.check_output([sys.executable, "-c", script], input=index, text=True)
    assert parsed.split() == [
        "Acme",
        *(f"{server.folder}/{name}.md" for name in ("a", "b", "index")),
    ]
    assert (
        "Arrays [1] and \\] - Acme"
        in Selector(text=MarkdownIt().render(index)).css("a::text").getall()
    )
    assert (tmp_path / "out/llms-full.txt").read_text().count("# Article") == 3
