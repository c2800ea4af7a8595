"""Which pages a crawl finds, and which answers it knows to be no page."""

import json

import pytest

from .endless import Dynamic, listed, page, text
from .pages import prose
from .server import redirect

pytestmark = pytest.mark.crawl
XML = {"Content-Type": "application/xml"}


@pytest.mark.parametrize("start", ["/docs/", "/docs", "/docs/index.html"])
def test_a_start_url_that_leads_deeper_keeps_its_folder(serve, mirrored, start):
    menu = ["/docs/intro/welcome", "/docs/api/knots", "/docs/faq", "/blog/news"]
    pages = {path: page(path.rpartition("/")[2], menu) for path in menu}
    crawl = mirrored(serve(pages | {start: redirect(menu[0])}), start=start)
    crawl.assert_once_each("welcome", "knots", "faq")
    assert "/blog/news" not in crawl.asked


def test_a_start_url_that_leads_sideways_has_its_targets_folder(serve, mirrored):
    pages = {f"/docs/{v}/": page(f"Version {v}", ["/docs/2/", "/docs/3/"]) for v in (2, 3)}
    crawl = mirrored(serve(pages | {"/docs/latest": redirect("/docs/3/")}), start="/docs/latest")
    assert list(crawl.files) == ["docs/3/index.md"]


def test_redirects_that_set_a_cookie(serve, mirrored):
    def after_cookie(name, way):
        def answer(headers):
            return page(name) if f"{name}=1" in headers.get("Cookie", "") else way

        return answer

    def setting(name, location):
        return 302, {"Location": location, "Set-Cookie": f"{name}=1; Path=/"}, ""

    pages = {
        "/": page("Home", ["/tides", "/fees", "/loop"]),
        "/tides": after_cookie("Tides", setting("Tides", "/tides")),
        "/fees": after_cookie("Fees", redirect("/gate")),
        "/gate": setting("Fees", "/fees"),
        "/loop": setting("Loop", "/loop"),
    }
    server = serve(pages)
    for _ in range(2):
        crawl = mirrored(server, "--prune")
        crawl.assert_once_each("Home", "Tides", "Fees")
        assert crawl.asked.count("/loop") < 30
        assert [crawl.outcomes()[path] for path in ("/fees", "/loop")] == ["written", "failed"]


def test_a_cookie_that_is_set_outside_the_scope(serve, mirrored):
    gate = "/gate?to=%2Fdocs%2Fa"
    pages = {
        "/docs/": page("Home", ["a"]),
        "/docs/a": lambda headers: page("Tides") if "Cookie" in headers else redirect(gate),
        gate: (302, {"Location": "/docs/a", "Set-Cookie": "seen=1; Path=/"}, ""),
    }
    mirrored(serve(pages), start="/docs/").assert_once_each("Tides")


def test_next_pages_and_frames(serve, mirrored):
    other = serve({"/": page("Advert")})
    frames = f'<iframe src="rules.html"></iframe><iframe src="{other.url}"></iframe>'
    pages = {
        "/": page("One", head='<LINK REL="Next" HREF="/page/2"><link rel="icon" href="/icon">'),
        "/page/2": (200, {"Link": '</icon>; rel=icon, </page/3>; rel="next"'}, page("Two")),
        "/page/3": page("Three", ["/old"], text("Three") + frames),
        "/page/rules.html": page("Rules"),
        "/old": '<html><frameset><frame src="main.html"></frameset></html>',
        "/main.html": page("Welcome"),
    }
    crawl = mirrored(serve(pages))
    crawl.assert_once_each("One", "Two", "Three", "Rules", "Welcome")
    assert ("/icon" in crawl.asked, other.requested) == (False, [])


def test_a_sitemap_that_robots_txt_names_on_another_host(serve, mirrored):
    site, store, third = (
        serve({"/": page("Home"), "/unlinked": page("Unlinked")}),
        serve({}),
        serve({}),
    )
    site.pages["/robots.txt"] = 200, {"Content-Type": "text/plain"}, f"Sitemap: {store.url}all.xml"
    parts = "".join(f"<sitemap><loc>{host.url}part.xml</loc></sitemap>" for host in (store, third))
    urls = "".join(f"<url><loc>{host.url}unlinked</loc></url>" for host in (site, store))
    store.pages["/all.xml"] = 200, XML, f"<sitemapindex>{parts}</sitemapindex>"
    store.pages["/part.xml"] = 200, XML, f"<urlset>{urls}</urlset>"
    mirrored(site, "--sitemaps").assert_once_each("Home", "Unlinked")
    assert ("/unlinked" in store.requested, third.requested) == (False, [])
    store.pages["/part.xml"] = 500, {}, ""
    mirrored(site, "--sitemaps", "--prune").assert_once_each("Unlinked")


FEEDS = {
    "RSS": ("<rss><channel><link>/</link>{}</channel></rss>", "<item><link> {} </link></item>"),
    "RSS with ids": ("<rss><channel>{}</channel></rss>", "<item><guid>{}</guid></item>"),
    "RSS 1.0": (
        '<rdf:RDF xmlns:rdf="urn:rdf" xmlns="urn:rss">{}</rdf:RDF>',
        "<item><link><![CDATA[{}]]></link></item>",
    ),
    "Atom": (
        '<feed xmlns="http://www.w3.org/2005/Atom"><title>Été & more</title>{}</feed>',
        '<entry><link rel="edit" href="/edit"/><link href="{}#top"/></entry>',
    ),
}


@pytest.mark.parametrize("kind", FEEDS)
def test_a_feed_serves_as_a_sitemap_and_its_old_entries_stay(serve, mirrored, kind):
    server = serve({f"/news/{name}": page(name) for name in ("launch", "regatta", "dinner")})
    whole, entry = FEEDS[kind]

    def publish(*names):
        feed = whole.format("".join(entry.format(f"{server.url}news/{name}") for name in names))
        encoded = f'<?xml version="1.0" encoding="UTF-16"?>\r\n{feed}'.encode("utf-16")
        server.pages["/feed"] = 200, XML, encoded
        return mirrored(server, "--prune", start="/feed")

    assert sorted(publish("launch", "regatta").files) == ["news/launch.md", "news/regatta.md"]
    publish("regatta", "dinner").assert_once_each("launch", "regatta", "dinner")


DEAD_LINKS = ["/old-prices", "/crew/2019", "/item.php?id=9"]
NOT_FOUND = {
    "quoting the path": lambda path: page("Page not found", body=f"<p>Sorry, {path} is gone.</p>"),
    "in its own words": lambda _: page("Hoppla", body="<p>Diese Seite ist davongesegelt.</p>"),
    "with suggestions": lambda path: page(
        "404 - Boatyard", body="<p>Try one of these.</p>" + listed([("/hours", prose(path))])
    ),
    "behind a redirect": lambda path: (
        page("Not found", body="<p>Sorry.</p>") if path == "/404.html" else redirect("/404.html")
    ),
}


@pytest.mark.parametrize("kind", NOT_FOUND)
def test_not_found_with_status_200(serve, mirrored, kind):
    real = {
        "/": page("Home", ["/hours", "/help/404", "/help/missing", *DEAD_LINKS]),
        "/hours": page("Opening hours", body="<p>We open at nine.</p>"),
        "/help/404": page("404 - Boatyard"),
        "/help/missing": page("404 Page not found: what it means"),
        "/robots.txt": (404, {}, ""),
    }
    crawl = mirrored(serve(Dynamic(real, NOT_FOUND[kind])))
    assert sorted(crawl.files) == ["help/404.md", "help/missing.md", "hours.md", "index.md"]
    assert [crawl.outcomes()[path] for path in DEAD_LINKS] != ["written"] * 3
    assert "not found, sent with status 200" in crawl.err


def test_a_record_that_is_not_found_on_a_site_with_real_404s(serve, mirrored):
    def item(path):
        if path.startswith("/item.php"):
            return page("Shop", body="<p>That product could not be found.</p>")
        return None

    real = {
        "/": page("Home", ["/item.php?id=1", "/item.php?id=9", "/poems/7"]),
        "/item.php?id=1": page("Rope"),
        "/poems/7": page("Page not found", body="<p>I looked for you in the harbour.</p>"),
    }
    crawl = mirrored(serve(Dynamic(real, item)))
    assert [path for path, is_ in crawl.outcomes().items() if is_ != "written"] == [
        "/item.php?id=9"
    ]


def test_a_page_whose_number_is_404_is_kept(serve, mirrored):
    def item(path):
        return page(f"Item {path.rpartition('/')[2]}", body="<p>In stock.</p>")

    server = serve(Dynamic({"/": page("Home", ["/item/404"])}, item))
    assert "item/404.md" in mirrored(server).files


def test_a_listing_that_happens_to_show_a_404_is_kept(serve, mirrored):
    def listing(path):
        first = 404 if path == "/list?from=b" else 1
        entries = listed((f"#{n}", f"Lot {n}") for n in range(first, first + 3))
        return page("Lots", body=f"<p>From lot {first} on.</p>{entries}")

    crawl = mirrored(serve(Dynamic({"/": page("Home", ["/list?from=b"])}, listing)))
    assert crawl.outcomes()["/list?from=b"] == "written"


def test_a_short_page_that_the_server_shows_for_any_url_is_kept(serve, mirrored):
    intro = page("Intro", ["/", "/intro"], "<p>Welcome aboard.</p>")
    crawl = mirrored(serve(Dynamic({"/": page("Home", ["/intro"])}, lambda _: intro)))
    assert sorted(crawl.files) == ["index.md", "intro.md"]


def test_a_known_page_that_says_not_found_keeps_its_file_until_forced(serve, mirrored):
    real = {"/": page("Home", ["/tides"]), "/tides": page("Tides"), "/robots.txt": (404, {}, "")}
    server = serve(Dynamic(real, NOT_FOUND["quoting the path"]))
    mirrored(server)
    del real["/tides"]
    night = mirrored(server, "--prune")
    night.assert_once_each("Tides")
    assert "--force-removal" in night.err
    assert list(mirrored(server, "--prune", "--force-removal").files) == ["index.md"]


def test_an_image_without_a_type_and_with_a_query(serve, mirrored):
    body = f'{text("Home")}<p><img src="/chart.png?v=3" alt="A chart"></p>{text("More")}'
    picture = 200, {"Content-Type": "application/octet-stream"}, b"\x89PNG"
    crawl = mirrored(
        serve({"/": page("Home", body=body), "/chart.png?v=3": picture}), "--download-images"
    )
    assert "![A chart](../_images/" in crawl.files["index.md"]


# As docsify has them: `#/guide` is a page, and `#/guide?id=more` a section, which the title names.
APP = """<!doctype html><title>Manual</title><div id="app"></div><script>
const views = %s, route = location.hash.slice(1).split("?")[0] || "/", [title, text] = views[route];
const menu = Object.keys(views).map(r => `<a href="#${r}?id=more">More</a><a href="#${r}">Go</a>`);
document.title = (location.hash.includes("?") ? "More - " : "") + title;
app.innerHTML = `<nav>${menu}</nav><main><h1>${title}</h1><p id="cut"></p>${text}</main>`;
cut.title = cut.textContent = (title + ": Fair winds \\u{1F30A}").slice(0, -1);
</script>"""


def test_the_routes_of_an_app_and_half_a_character(serve, mirrored, chromium):
    titles = {"/": "Home", "/guide": "Guide", "/api/knots": "Knots"}
    views = {route: [title, text(title)] for route, title in titles.items()}
    crawl = mirrored(serve({"/": APP % json.dumps(views)}), "--browser")
    names = [crawl.files_of(title) for title in titles.values()]
    assert names == [["index.md"], ["guide.md"], ["api/knots.md"]]
    assert "Fair winds" in crawl.files["guide.md"]
