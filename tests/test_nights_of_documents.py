"""What a mirror believes, night by night, of documents, an `llms.txt` and negotiated Markdown."""

import shutil

import pytest

from scrapy_boilerstrip import read_mirror

from .documents import MARKDOWN_TYPE, PDF_TYPE, body, docx, manual, pdf
from .pages import anchors, article, framed, linked_site, prose
from .server import redirect, with_etag
from .test_crawled_documents import ANY_FILE, PLAIN, negotiating, statuses

pytestmark = pytest.mark.crawl

FLAGS = ("--documents", "--prune")
GUIDE = "# Guide\n\n" + "\n\n".join(prose(f"g{n}", 50) for n in range(20)) + " See [more](more.md)."
LISTING = "\n".join(f"- [Page {n}](/p{n}): All about it" for n in (2, 3))
SHEETS = [body("s0"), [], [], *(body(f"s{n}", count=20) for n in range(1, 6))]


def site_with(documents):
    pages = linked_site(4) | documents
    pages["/"] = article(0, links=anchors(pages))
    return pages | {"/more.md": (200, MARKDOWN_TYPE, prose("more", 120) + "\n")}


def with_length(text, headers=MARKDOWN_TYPE):
    return 200, headers | {"Content-Length": str(len(text))}, text


def by_accept(markdown, html):
    return lambda headers: markdown if "markdown" in headers["Accept"] else html


def error_of(night, path):
    return next(line["error"] for line in night.changes if line["url"].endswith(path))


def test_false_answers_replace_and_remove_nothing(serve, mirrored):
    notice = framed("Maintenance", f"<h1>Down for maintenance</h1><p>{prose('down', 110)}</p>")
    nights = {
        "/walled.txt": ((200, PLAIN, prose("a", 45) + "\n"), notice),
        "/moved.txt": ((200, PLAIN, prose("b", 45) + "\n"), redirect("/")),
        "/guide.md": ((200, MARKDOWN_TYPE, GUIDE), (200, MARKDOWN_TYPE, GUIDE[:1500])),
        "/m.pdf": ((200, PDF_TYPE, pdf(SHEETS)), (200, PDF_TYPE, pdf([*SHEETS[:4], [], [], []]))),
    }
    server = serve(site_with({path: sound for path, (sound, _) in nights.items()}))
    first = mirrored(server, *FLAGS)
    server.pages |= {path: false for path, (_, false) in nights.items()}
    assert len(first.files) == 9 and mirrored(server, *FLAGS).files == first.files


def test_a_challenge_does_not_replace_a_short_text_without_an_ending(serve, mirrored):
    pages = {"/llms.txt": (200, PLAIN, "- [Install](/install)\n- [One](/p1)\n"), "/p1": article(1)}
    server = serve(pages | {"/install": (200, PLAIN, prose("install", 8) + "\n")})
    first = mirrored(server, start="/llms.txt")
    server.pages["/install"] = f"<html><h1>Checking your browser</h1>{prose('wall', 110)}</html>"
    assert mirrored(server, start="/llms.txt").files == first.files


def test_real_changes_are_taken(serve, mirrored):
    def heights(days):
        return 200, PLAIN, "Heights\n\n" + "".join(f"03-{n:02} {n / 7:.2f}\n" for n in range(days))

    nights = {
        "/tides.txt": (heights(20), heights(25)),
        "/version.txt": ((200, PLAIN, "1.2.3\n"), (200, PLAIN, "1.2.4\n")),
        "/short.md": (with_length(GUIDE[:3000]), with_length(GUIDE[:2000])),
        "/gaps.pdf": ((200, PDF_TYPE, pdf(SHEETS)), (200, PDF_TYPE, pdf(SHEETS[:-2]))),
        "/a.docx": tuple((200, ANY_FILE, docx(prose("a", words))) for words in (300, 200)),
        "/m.pdf": ("<h1>Checking your browser</h1><p>Wait.</p>", (200, PDF_TYPE, manual())),
        "/contact": ((200, PLAIN, "Too many requests"), framed("Us", f"<p>{prose('us', 60)}</p>")),
    }
    server = serve(site_with({path: old for path, (old, _) in nights.items()}))
    mirrored(server, *FLAGS)
    server.pages |= {path: new for path, (_, new) in nights.items()}
    assert statuses(mirrored(server, *FLAGS)) == {path[1:]: "changed" for path in nights}


def test_markdown_that_may_be_cut_keeps_the_pages_that_it_linked(serve, mirrored):
    server = serve(site_with({"/guide.md": (200, MARKDOWN_TYPE, GUIDE)}))
    mirrored(server, *FLAGS)
    server.pages["/guide.md"] = with_etag(GUIDE[:-5], MARKDOWN_TYPE)
    for _ in range(2):
        assert "more.md.md" in mirrored(server, *FLAGS).files
    server.pages["/guide.md"] = with_length(GUIDE.partition(" See")[0])
    assert "more.md.md" not in mirrored(server, *FLAGS).files


def test_a_document_that_is_not_read_names_the_real_cause(serve, mirrored):
    server = serve(site_with({"/get": with_length(manual(60), PDF_TYPE)}))
    first = mirrored(server, *FLAGS)
    assert "max_bytes" in error_of(mirrored(server, *FLAGS, "--max-bytes", 20_000), "/get")
    night = mirrored(server, "--prune")
    assert "takes no documents" in error_of(night, "/get") and night.files == first.files


def test_only_a_sound_llms_txt_removes_pages(serve, mirrored):
    pages = linked_site(4) | {"/llms.txt": (200, PLAIN, "- [One](/p1)\n- [Part](a/llms.txt)\n")}
    server = serve(pages | {"/a/llms.txt": (200, PLAIN, LISTING)})
    first = mirrored(server, start="/llms.txt")
    server.pages["/busy.txt"] = 200, PLAIN, "Too many requests\n"
    for answer in (
        (200, PLAIN, LISTING.partition("bout")[0]),
        (200, PLAIN, "Too many requests:\nhttp://localhost:1/limits\n"),
        (200, PLAIN, "We are down. See [the news](/p1).\n"),
        (200, PLAIN, "*** Down ***\n\n- Soon\n\nSee [the news](/p1).\n"),
        redirect("/busy.txt"),
    ):
        server.pages["/a/llms.txt"] = answer
        assert mirrored(server, "--prune", start="/llms.txt").files == first.files
    server.pages["/a/llms.txt"] = 200, PLAIN, "## [Page 2](/p2)\r"
    assert statuses(mirrored(server, "--prune", start="/llms.txt")) == {"p3": "removed"}


def test_an_llms_txt_may_redirect_to_a_file_of_another_name(serve, mirrored):
    pages = {"/llms.txt": redirect("/top-3f2a.txt"), "/a/llms.txt": redirect("/a-3f2a.txt")}
    pages["/top-3f2a.txt"] = 200, PLAIN, "- [One](/p1)\n- [Part](a/llms.txt)\n"
    pages["/a-3f2a.txt"] = 200, PLAIN, LISTING
    night = mirrored(serve(linked_site(4) | pages), start="/llms.txt")
    assert set(night.files) == {"p1.md", "p2.md", "p3.md"}


def test_a_document_stays_a_page_though_a_linked_llms_txt_leads_to_it(serve, mirrored):
    pages = {"/llms.txt": redirect("/guide.md"), "/guide.md": with_length(GUIDE)}
    pages |= {"/": article(0, links=anchors(["/llms.txt"]))}
    assert "guide.md.md" in mirrored(serve(pages), *FLAGS).files


@pytest.mark.parametrize(
    "answer", [redirect("/own.md"), redirect("/"), (404, {}, ""), (406, {}, "")]
)
def test_a_page_is_gone_or_has_moved_only_if_its_html_has(serve, mirrored, answer):
    pages = linked_site(4, chain=True) | {"/own.md": (200, MARKDOWN_TYPE, prose("own") + "\n")}
    server = serve(pages)
    first = mirrored(server)
    server.pages["/p1"] = by_accept(answer, pages["/p1"])
    assert mirrored(server, "--prefer-markdown", "--prune").files == first.files
    del server.pages["/p3"]
    assert statuses(mirrored(server, "--prefer-markdown", "--prune"))["p3"] == "removed"


def test_a_renamed_hub_whose_html_fails_removes_nothing(serve, mirrored):
    server = serve(linked_site(4, chain=True))
    mirrored(server)
    server.pages["/"] = article(0, links=anchors(["/hub"]))
    server.pages["/hub"] = by_accept((406, {}, ""), (200, {"Content-Length": "999"}, "<html>"))
    assert len(mirrored(server, "--prefer-markdown", "--prune").files) == 4


def test_menus_are_found_behind_a_redirect_for_the_markdown_alone(serve, mirrored):
    server = serve(linked_site(3, chain=True))
    to_markdown = 302, {"Location": "/?as=md", "Set-Cookie": "seen=1"}, ""
    server.pages["/"] = by_accept(to_markdown, server.pages["/"])
    server.pages["/?as=md"] = 200, MARKDOWN_TYPE, prose("0p0") + "\n"
    assert "p2.md" in mirrored(server, "--prefer-markdown").files


def test_a_link_that_signs_in_is_used_once(serve, mirrored):
    entry = 302, {"Location": "/", "Set-Cookie": "session=1"}, ""
    server = serve(linked_site(2) | {"/in?token=1": redirect("/in"), "/in": entry})
    night = mirrored(server, "--prefer-markdown", start="/in?token=1")
    assert night.asked.count("/in?token=1") == night.asked.count("/in") == 1
    assert len(night.files) == 2


def test_a_cookie_does_not_make_a_page_a_link_that_signs_in(serve, mirrored):
    def with_cookie(target):
        return 302, {"Location": target, "Set-Cookie": "balancer=1"}, ""

    home, hub = article(0, links=anchors(["/hub?id=1"])), article(1, links=anchors(["/deep"]))
    server = serve({"/hub?id=1": hub, "/deep": article(2)})
    server.pages["/"] = by_accept(with_cookie("/index.md"), home)
    server.pages["/index.md"] = 200, MARKDOWN_TYPE, prose("own") + "\n"
    first = mirrored(server, "--prefer-markdown")
    server.pages["/hub?id=1"] = by_accept(with_cookie("/"), hub)
    assert len(first.files) == 3
    assert mirrored(server, "--prefer-markdown", "--prune").files == first.files


def test_a_page_that_has_moved_is_asked_for_its_markdown(serve, mirrored):
    server = serve(negotiating(3))
    server.pages |= {"/p2": redirect("/new"), "/new": server.pages["/p2"]}
    night = mirrored(server, "--prefer-markdown")
    assert night.files["new.md"].endswith(f"{prose('2p0')}\n")


def test_menus_that_cannot_be_fetched_are_reported(serve, mirrored):
    server = serve(negotiating(3))
    server.pages["/p1"] = by_accept((200, MARKDOWN_TYPE, prose("own") + "\n"), (403, {}, ""))
    night = mirrored(server, "--prefer-markdown")
    assert "HTTP 403" in night.err and "its HTML" in error_of(night, "/p1")


@pytest.mark.parametrize("is_markdown_first", [True, False])
def test_a_cut_is_seen_on_the_night_that_a_page_changes_its_form(
    serve, mirrored, is_markdown_first
):
    html = framed("Guide", "".join(f"<p>{text}</p>" for text in GUIDE.split("\n\n")[1:]))
    whole, cut = html, by_accept((200, MARKDOWN_TYPE, GUIDE[:1200]), html)
    if is_markdown_first:
        whole, cut = by_accept((200, MARKDOWN_TYPE, f"{GUIDE}\n"), html), html[:-2500]
    server = serve(site_with({"/guide": whole}))
    first = mirrored(server, "--prefer-markdown")
    server.pages["/guide"] = cut
    assert mirrored(server, "--prefer-markdown").files["guide.md"] == first.files["guide.md"]


def test_a_mirror_changes_the_links_of_a_document_and_nothing_else(serve, mirrored, tmp_path):
    links = '[a]({0}) [b](<{0}> (Title)) <a href="{0}">c</a> [d][r]\n\n  [r]:  {0}\n'
    server = serve({})
    code = f"\nCode:\n\n    f[0](p1) [x]({server.url}p1)\n\n"
    code += "- `g[1](p1)`\n\n  ~~~\n  h[2](p1)\n  ~~~\n"
    code += '\n<pre>k[3](p1)</pre>\n\n<code>m[4](p1)</code> <a href="https://example.org/?a=1&copy=2">e</a>\n'
    text = f"Write [one]({server.url}p1) to link.\n"
    documents = {"/a.md": (200, MARKDOWN_TYPE, links.format("p1") + code)}
    server.pages |= site_with(documents | {"/b.txt": (200, PLAIN, text)})
    for _ in range(2):
        files = mirrored(server, "--documents").files
        assert files["a.md.md"].endswith(links.format("p1.md") + code)
        assert files["b.txt.md"].endswith(text)
    for _ in range(2):  # from the history, and then from the files
        pages = {page.url: page.content for page in read_mirror(tmp_path / "out")}
        assert f"{pages[f'{server.url}a.md']}\n" == links.format(f"{server.url}p1") + code
        shutil.rmtree(tmp_path / "out" / ".boilerstrip", ignore_errors=True)
