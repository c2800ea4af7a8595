"""A page is removed only on evidence, and a wall is never written."""

import pytest

from .crawling import QUICK, command
from .nights import answers
from .nights.answers import as_xml, challenge, cut_short, notice, sign_in, sitemap, with_noindex
from .pages import anchors, article, framed, paragraphs, prose
from .server import redirect

pytestmark = pytest.mark.crawl
MENU = ["/", "/a", "/b", "/c", "/hub"]
DEEP = ["/hub/1", "/hub/2", "/hub/3"]
INNER = [*MENU[1:], *DEEP]


def site(**options):
    """Eight pages. Only /hub links to the deep ones."""
    links = {path: anchors(MENU + DEEP * (path == "/hub")) for path in MENU + DEEP}
    return {path: article(n, links=links[path], **options) for n, path in enumerate(links)}


def everywhere(paths, answer):
    return {path: answer(path) if callable(answer) else answer for path in paths}


def naming_its_page(path):
    title = prose(path, 5).partition(" ")[2]
    text = f"Your session has ended. You must sign in to read “{title}” on this site."
    return framed(title, f"<h1>{title}</h1><p>{text}</p>")


def assert_nothing_is_lost(night, bad, *flags):
    """Runs a good night, a bad one and a good one. Gives the bad night's errors, code and text."""
    good = dict(night.pages)
    night.run(*flags)
    before = night.files()
    night.pages |= bad
    assert (night.run("--prune", *flags), night.files()) == ({}, before)
    outcome = night.errors(), night.code, night.err
    night.pages |= good
    assert (night.run("--prune", *flags), night.files(), night.errors()) == ({}, before, {})
    return outcome


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (answers.JSON, "type has changed"),
        (answers.PDF, "type has changed"),
        (challenge(), "both its text and its site's template"),
        (cut_short(site()["/hub"]), "closing tag"),
        ((202, {}, ""), "HTTP 202"),
        (redirect("/login"), "password form"),
        (sign_in(links=anchors(MENU)), "password form"),
        (with_noindex(notice()), "shows a notice"),
        (redirect("/down"), "shows a notice"),
    ],
    ids=[
        "JSON",
        "PDF",
        "challenge",
        "cut",
        "202",
        "to a sign-in",
        "sign-in",
        "noindex notice",
        "to a notice",
    ],
)
def test_a_hub_that_is_not_read_whole_keeps_its_pages(nights, answer, error):
    bad = {"/hub": answer, "/login": sign_in(), "/down": notice()}
    errors, code, _ = assert_nothing_is_lost(nights(site()), bad, "--skip-noindex")
    assert (sorted(errors), error in errors["/hub"], code) == (["/hub", *DEEP], True, 0)


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (everywhere(MENU + DEEP, with_noindex(notice(links=anchors(MENU)))), 1),
        (everywhere(MENU + DEEP, notice), 1),
        (everywhere(["/hub", *DEEP], notice), 0),
        (everywhere(["/a", "/hub/3"], notice), 0),
        (everywhere(INNER, lambda path: redirect(f"/login?next={path}")), 0),
        (everywhere(INNER, redirect("/")), 0),
        (everywhere(MENU + DEEP, redirect("/login")), 1),
        (everywhere(INNER, redirect("/")) | {"/": notice()}, 1),
        (everywhere(INNER, naming_its_page), 0),
    ],
    ids=[
        "noindex",
        "notice",
        "one section",
        "two pages",
        "expired login",
        "to home",
        "no login",
        "to a landing page",
        "names each page",
    ],
)
def test_a_wall_is_no_evidence_and_is_named_once(nights, bad, code):
    logins = {f"/login{query}": sign_in() for query in ["", *(f"?next={p}" for p in INNER)]}
    _, got, err = assert_nothing_is_lost(nights(site()), bad | logins, "--skip-noindex")
    assert (got, err.count("warning"), "nothing but a wall" in err) == (code, 1, bool(code)), err
    assert "met a wall" in err


@pytest.mark.parametrize(
    ("start", "walled"), [("/", INNER), ("/sitemap.xml", MENU + DEEP), ("/", MENU + DEEP)]
)
def test_redirects_to_another_host_remove_nothing(nights, serve, start, walled):
    night = nights(site(), start)
    night.pages["/sitemap.xml"] = as_xml(sitemap(night.server.url, MENU + DEEP))
    status = {f"/?from={path}": notice(links=anchors(["/help"])) for path in walled}
    other = serve(status | {"/help": article(50)})
    bad = everywhere(walled, lambda path: redirect(f"{other.url}?from={path}"))
    _, code, err = assert_nothing_is_lost(night, bad)
    assert (code, err.count("met a wall")) == (int("/" in walled), 1), err


@pytest.mark.parametrize("fault", [cut_short, lambda _: "", lambda _: challenge()])
def test_a_sitemap_that_is_not_read_whole_removes_nothing(nights, fault):
    night = nights(site(), "/sitemap.xml")
    whole = sitemap(night.server.url, MENU + DEEP)
    night.pages["/sitemap.xml"] = as_xml(whole)
    assert assert_nothing_is_lost(night, {"/sitemap.xml": fault(whole)})[0]


def test_a_renamed_hub_that_fails_keeps_its_pages(nights):
    night = nights({"/": article(0, links=anchors(["/hub"])), "/x": article(2)})
    night.pages["/hub"] = hub = article(1, links=anchors(["/x"]))
    night.run()
    night.pages |= {"/": article(0, links=anchors(["/new"])), "/new": answers.ERROR}
    night.pages["/hub"] = redirect("/new")
    assert [night.run("--prune", "-s", "RETRY_TIMES=0") for _ in range(2)] == [{}, {}]
    night.pages["/new"] = hub
    assert night.run("--prune") == {"/hub": "removed", "/new": "new"}


def test_a_new_link_that_fails_holds_pages_back_only_so_far(nights):
    def home(*paths):
        return article(0, links=anchors(paths))

    night = nights({"/": home("/a", "/b"), "/a": article(1), "/b": article(2)})
    night.pages |= dict.fromkeys(["/cart?t=1", "/cart?t=2"], (403, {}, ""))
    night.run()
    night.pages |= {"/": home("/cart?t=1"), "/a": answers.GONE}
    assert (night.run("--prune"), "/cart" in night.errors()["/b"]) == ({"/a": "removed"}, True)
    night.pages["/"] = home("/cart?t=2")
    assert night.run("--prune") == {"/b": "removed"}


def test_a_start_page_that_is_only_a_notice_is_not_sound(nights):
    bad = everywhere(INNER, answers.GONE) | {"/": notice(links=anchors(MENU))}
    assert assert_nothing_is_lost(nights(site()), bad)[1] == 1


def test_a_new_page_may_begin_as_an_error_and_end_in_xml(nights):
    night = nights({"/": article(0, links=anchors(["/pom.xml"])), "/pom.xml": answers.JSON})
    night.run()
    night.pages["/pom.xml"] = article(1)
    assert night.run() == {"/pom.xml": "new"}
    del night.pages["/pom.xml"]
    assert night.run() == {"/pom.xml": "removed"}


def test_a_page_that_has_left_the_scope_goes_only_by_force(nights):
    night = nights({"/d/": article(0, links=anchors(["/d/a"])), "/d/a": article(1)}, "/d/")
    night.run()
    night.pages |= {"/d/a": redirect("/blog/a"), "/blog/a": article(1)}
    assert (night.run(), night.run("--force-removal")) == ({}, {"/d/a": "removed"})


@pytest.mark.parametrize("fault", [answers.GONE, answers.ERROR])
def test_a_part_of_a_sitemap_index_that_fails_removes_nothing(nights, fault):
    night = nights(site(), "/index.xml")
    url, parts = night.server.url, {"/one": MENU, "/two": DEEP}
    index = sitemap(url, parts).replace("urlset", "sitemapindex").replace("url>", "sitemap>")
    night.pages |= {path: as_xml(sitemap(url, paths)) for path, paths in parts.items()}
    night.pages["/index.xml"] = as_xml(index)
    assert sorted(assert_nothing_is_lost(night, {"/two": fault})[0]) == DEEP
    # On a night without one sound page, not even a well-formed sitemap is believed.
    one, night.pages["/two"] = night.pages["/one"], as_xml(sitemap(url, []))
    night.pages["/one"] = fault
    night.run("--prune")
    night.pages |= {"/one": one, "/two": fault}
    assert (night.run("--prune"), len(night.files())) == ({}, 8)


def test_an_expired_login_that_hides_the_links_removes_nothing(nights):
    bad = everywhere(INNER, redirect("/login")) | {"/": article(0), "/login": sign_in()}
    assert sorted(assert_nothing_is_lost(nights(site()), bad)[0]) == sorted(INNER)


def test_404s_count_only_while_the_start_page_is_sound(nights):
    night = nights(site())
    night.start_at(night.server.url)
    night.arguments += (f"{night.server.url}a",)
    assert assert_nothing_is_lost(night, everywhere(MENU + DEEP, answers.GONE))[1] == 1
    night.pages |= everywhere(["/b", "/c", "/hub/1"], answers.GONE)
    assert night.run("--prune") == dict.fromkeys(["/b", "/c", "/hub/1"], "removed")


def test_each_kind_of_evidence_counts_beside_a_page_that_fails(nights):
    box = '<aside><form><input name="user"><input type="password"></form></aside>'
    night = nights(pages := site(footer=box))
    night.run("--skip-noindex")
    night.pages |= {
        "/a": answers.ERROR,
        "/b": with_noindex(pages["/b"]),
        "/c": redirect("/d"),
        "/d": pages["/c"],
        "/hub": article(4, links=anchors(DEEP[1:]), footer=box),
    }
    removed = dict.fromkeys(["/b", "/c", "/hub/1"], "removed")
    assert night.run("--skip-noindex", "--prune") == removed | {"/d": "new"}
    assert (len(night.files()), night.errors()) == (6, {"/a": "HTTP 500"})


def test_force_accepts_a_merge(nights):
    night = nights(site())
    night.run()
    merged = article(5, paragraphs(6) + paragraphs(7))
    night.pages |= everywhere(DEEP, redirect("/all")) | {"/all": merged}
    assert (night.run("--prune"), "--force-removal" in night.err) == ({}, True)
    assert night.run("--prune", "--force-removal") == everywhere(DEEP, "removed") | {"/all": "new"}
    assert night.lines["/hub/1"]["same_as"] == f"{night.server.url}all"
    assert (night.run("--prune"), "wall" in night.err, len(night.files())) == ({}, False, 6)


def test_a_wall_is_known_while_it_lifts(nights):
    night = nights(site())
    night.run()
    before = night.files()
    night.pages |= everywhere(["/a", "/b"], notice)
    night.run()
    night.pages["/a"] = site()["/a"]
    assert (night.run("--prune"), night.files(), list(night.errors())) == ({}, before, ["/b"])


def test_a_redesign_and_rewritten_pages_are_no_wall(nights):
    night = nights(site())
    night.run()
    night.pages |= site(look="b", menu="Shop", footer="A new footer")
    assert (set(night.run("--prune").values()) <= {"changed"}, night.errors()) == (True, {})
    for n, path in enumerate(["/a", "/b", "/c"], 20):
        night.pages[path] = article(n, look="b", menu="Shop", footer="A new footer")
    assert night.run("--prune") == everywhere(["/a", "/b", "/c"], "changed")


def test_relearn_accepts_a_new_look(nights):
    night = nights(site())
    night.run()
    night.pages["/a"] = f"<h1>A landing page</h1>{paragraphs(30, 3)}"
    assert (night.run(), "--relearn" in night.err, night.has(30)) == ({}, True, False)
    night.run("--relearn")
    assert (night.has(30), night.run(), night.errors()) == (True, {}, {})


def test_a_file_gets_no_wall_either(serve, tmp_path):
    server, output = serve(site()), tmp_path / "o.jsonl"
    arguments = ("crawl", server.url, "-o", output, "--changes", tmp_path / "c.jsonl", *QUICK)
    command(*arguments)
    server.pages |= everywhere(["/a", "/hub/3"], notice)
    assert command(*arguments)[0] == 0
    before = output.read_text()
    assert ("Maintenance" in before, before.count("\n")) == (False, 8)
    server.pages |= everywhere(MENU + DEEP, notice)
    assert (command(*arguments)[0], output.read_text()) == (1, before)
