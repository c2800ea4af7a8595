"""`boilerstrip crawl` gets every page, and accounts for every URL."""

import gzip
import json
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from .crawling import QUICK, command
from .pages import anchors, article, linked_site, paragraphs
from .server import redirect

pytestmark = pytest.mark.crawl
TEXT = {"Content-Type": "text/plain"}


@pytest.fixture
def run(tmp_path):
    def run(*arguments, env=None):
        """Gives the outcome of each URL, by its path."""
        flags = ("-o", "o.jsonl", "--url-list", "urls.jsonl", *QUICK)
        run.code, _, run.err = command("crawl", *flags, *arguments, cwd=tmp_path, env=env)
        lines = map(json.loads, (tmp_path / "urls.jsonl").read_text().splitlines())
        return {f"/{line['url'].split('/', 3)[3]}": line["outcome"] for line in lines}

    return run


def written(*paths):
    return dict.fromkeys(paths, "written")


@pytest.mark.parametrize("form", ["seconds", "date", "none"])
def test_a_host_that_asks_for_a_pause_gets_it(serve, run, form):
    server, times = serve(linked_site(4, chain=True)), []
    page = server.pages["/p1"]

    def limited(_):
        times.append(time.time())
        value = {"seconds": "1", "date": formatdate(time.time() + 2, usegmt=True)}.get(form)
        return (
            page
            if len(times) > 3
            else (503 if form == "date" else 429, {"Retry-After": value} if value else {}, "")
        )

    server.pages["/p1"] = limited
    assert run(server.url) == written("/", "/p1", "/p2", "/p3")
    assert times[1] - times[0] >= 1


def test_crawl_delay(serve, run):
    times = []
    pages = {
        path: lambda _, html=html: times.append(time.monotonic()) or html
        for path, html in linked_site(4).items()
    }
    run(serve(pages | {"/robots.txt": (200, TEXT, "User-agent: *\nCrawl-delay: 0.4")}).url)
    assert [later - earlier >= 0.4 for earlier, later in pairwise(times)] == [True] * 3


def test_a_failing_robots_txt_closes_its_host_alone(serve, run):
    failing = serve(linked_site(1) | {"/robots.txt": (503, {"Retry-After": "0"}, "")})
    assert run(failing.url, serve({"/b": article(1)}).url + "b") == {"/": "failed", "/b": "written"}
    assert set(failing.requested) == {"/robots.txt"}
    assert "HTTP 503" in run.err and "--ignore-robots" in run.err
    assert run(failing.url, "--ignore-robots") == written("/")


def test_every_url_is_accounted_for(serve, run, tmp_path):
    def with_head(n, head):
        return article(n).replace("</head>", f"{head}</head>")

    pages = {
        "/wiki/Node.js": article(1),
        "/wiki/File:Map.png": article(2),
        "/live": with_head(3, '<meta http-equiv="refresh" content="45; url=/live">'),
        "/quick": with_head(4, '<meta http-equiv="refresh" content="1; url=/quick">'),
        "/a": article(5),
        "/b": lambda _: article(5),
        "/moved": redirect("/live"),
        "/private": article(6),
        "/app.js": (200, {"Content-Type": "text/javascript"}, "run()"),
        "/meta": with_head(7, '<META NAME="Robots" CONTENT="NOINDEX, follow">'),
        "/header": (200, {"X-Robots-Tag": "noindex"}, article(8)),
        "/others": (200, {"X-Robots-Tag": "otherbot: noindex"}, article(9)),
    }
    pages["/"] = article(0, links=anchors([*pages, "/paper.pdf", "/gone"]))
    server = serve(pages | {"/robots.txt": (200, TEXT, "User-agent: *\nDisallow: /private")})
    found = run(server.url, "--skip-noindex")
    assert sorted((found.pop("/a"), found.pop("/b"))) == ["duplicate", "written"]
    assert found == written(
        "/", "/wiki/Node.js", "/wiki/File:Map.png", "/live", "/quick", "/others"
    ) | {
        "/moved": "duplicate",
        "/private": "forbidden by robots.txt",
        "/gone": "failed",
        **dict.fromkeys(["/app.js", "/paper.pdf"], "not HTML"),
        **dict.fromkeys(["/meta", "/header"], "noindex"),
    }
    assert len((tmp_path / "o.jsonl").read_text().splitlines()) == 7
    assert (
        "15 (7 written, 2 duplicate, 1 failed, 1 forbidden by robots.txt, 2 not HTML, 2 noindex)"
        in run.err
    )


def test_sitemaps_of_every_kind(serve, run):
    server = serve({"/": article(0), "/a": article(1), "/b": article(2)})
    server.pages |= {
        "/robots.txt": (200, TEXT, f"Sitemap: {server.url}s.txt\nsitemap: {server.url}s.xml"),
        "/s.txt": (200, TEXT, f"\ufeff{server.url}a\r\n\r\n"),
        "/s.xml": f"<urlset><url><loc>{server.url}b</loc></url></urlset>",
    }
    assert run(f"{server.url}s.txt", f"{server.url}s.xml") == written("/a", "/b")
    assert run(server.url, "--sitemaps") == written("/", "/a", "/b")


def test_a_gzipped_sitemap_is_read_up_to_its_damage(serve, run):
    server = serve({"/a": article(1), "/b": article(2)})
    first, second = (f"<urlset><url><loc>{server.url}{n}</loc></url></urlset>" for n in "ab")
    server.pages |= {
        "/signed.gz": (200, {}, gzip.compress(first.encode()) + b"<!-- cached -->"),
        "/cut.gz": (200, {}, gzip.compress(second.encode())[:-6]),
    }
    assert run(f"{server.url}signed.gz", f"{server.url}cut.gz") == written("/a", "/b")


def test_the_target_of_a_slow_refresh_is_followed_as_a_link(serve, run):
    tag = '<META HTTP-EQUIV="Refresh" CONTENT="600; URL=\'next\'">'
    server = serve({"/": tag + article(0), "/next": article(1)})
    assert run(server.url) == written("/", "/next")


def test_each_start_url_has_its_own_scope(serve, run, tmp_path):
    links = anchors(["/a/1", "/b/1", "/c/1"])
    server = serve(
        {
            path: article(n, links=links)
            for n, path in enumerate(["/a/", "/b/", "/a/1", "/b/1", "/c/1"])
        }
    )
    (tmp_path / "starts.txt").write_text(f"# Docs\r\n{server.url}b/\r\n", encoding="utf-16")
    assert run(f"{server.url}a/", "--start-urls", "starts.txt") == written(
        "/a/", "/a/1", "/b/", "/b/1"
    )


def behind_login(html):
    def answer(headers):
        cookies = set(headers.get("Cookie", "").split("; "))
        is_known = headers.get("X-Key") == "s3cret" and {"a=s3cret", "b=s3cret"} <= cookies
        return html if is_known else (403, {}, "")

    return answer


def test_a_login_goes_to_its_own_host_alone(serve, tmp_path):
    other = serve({"/": article(9)})
    server = serve({path: behind_login(html) for path, html in linked_site(3).items()})
    server.pages["/away"] = redirect(other.url)
    (tmp_path / "cookies.txt").write_text("# Netscape\n127.0.0.1\tFALSE\t/\tFALSE\t0\tb\ts3cret\n")
    flags = (
        "--cookie",
        "a=s3cret",
        "--cookie-file",
        "cookies.txt",
        "-s",
        "LOG_LEVEL=DEBUG",
        "-s",
        "JOBDIR=job",
    )
    env = {"BOILERSTRIP_HEADERS": "X-Key: s3cret"}
    _, _, err = command(
        "crawl", server.url, f"{server.url}away", "-o", "out", *flags, *QUICK, cwd=tmp_path, env=env
    )
    assert "4 pages, 0 failed" in err
    assert "s3cret" not in err + "".join(map(str, other.headers))
    files = (path for path in tmp_path.glob("*/**/*") if path.is_file())
    assert not any(b"s3cret" in path.read_bytes() for path in files)


APP = """<!doctype html><title>App</title><div id="root"></div><script>
fetch("/api" + location.pathname).then(answer => answer.text()).then(html => {
  document.getElementById("root").innerHTML = html;
  fetch("/away", {mode: "no-cors"}).catch(() => {});
});</script>"""


def test_a_single_page_app_is_rendered_and_a_plain_site_is_not(serve, run, tmp_path, chromium):
    other, plain = (
        serve({"/": "seen"}),
        serve({"/plain": article(5, '<script src="/a.js"></script>')}),
    )
    views = {
        "/": f"<h1>Home</h1>{paragraphs(1)}{anchors(['/two'])}",
        "/two": f"<h1>Two</h1>{paragraphs(2)}",
    }
    app = serve({"/away": redirect(other.url)} | dict.fromkeys(views, APP))
    app.pages |= {f"/api{path}": behind_login(html) for path, html in views.items()}
    run(app.url)
    assert "--browser" in run.err
    login = ("--header", "X-Key: s3cret", "--cookie", "a=s3cret; b=s3cret")
    assert run(app.url, f"{plain.url}plain", "--browser", *login) == written("/", "/two", "/plain")
    assert all(f"Mark{n}p1x" in (tmp_path / "o.jsonl").read_text() for n in (1, 2))
    assert "/a.js" not in plain.requested
    assert "/away" in app.requested
    assert not any("X-Key" in headers for headers in other.headers)


@pytest.mark.parametrize("history", [(), ("-s", "BOILERSTRIP_HISTORY=")], ids=["history", "none"])
def test_images(serve, tmp_path, history):
    picture = (200, {"Content-Type": "image/png"}, b"\x89PNG small")
    allowed, other = serve({"/a.png": picture}), serve({"/o.png": picture})
    sources = [
        "/i.png",
        "/large.png",
        "/gone.png",
        "/away.png",
        f"{allowed.url}a.png",
        f"{other.url}o.png",
    ]
    server = serve(
        linked_site(3, extra="<p>See {}</p>".format("".join(f'<img src="{s}">' for s in sources)))
    )
    server.pages |= {
        "/i.png": picture,
        "/large.png": (*picture[:2], b"x" * 999),
        "/away.png": redirect(f"{other.url}o.png"),
    }
    flags = ("--download-images", "--max-image-bytes", 100, "--image-host", allowed.url)
    command("crawl", server.url, "-o", tmp_path, *flags, *history, *QUICK)
    page = tmp_path / server.folder / "p1.md"
    targets = [part.partition(")")[0] for part in page.read_text().split("![](")[1:]]
    assert ["://" not in target for target in targets] == [True, False, False, False, True, False]
    assert (page.parent / targets[0]).read_bytes() == picture[2]
    assert (server.requested.count("/i.png"), other.requested) == (1, [])
