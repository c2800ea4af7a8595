"""The explain report."""

import os
import re
import subprocess

import pytest
from parsel import Selector

from scrapy_boilerstrip import ConvertOptions, convert

from .crawling import ROOT, command
from .pages import MENU, PROMO, article, articles, framed, linked_site, paragraphs, prose


def report_of(folder, page):
    for n, other in enumerate([page, *articles(4)]):
        (folder / f"{n}.html").write_text(other)
    arguments = (
        "0.html",
        "--learn-from",
        "1.html",
        "2.html",
        "3.html",
        "4.html",
        "-o",
        "report.html",
    )
    assert command("explain", *arguments, cwd=folder)[0] == 0
    return folder / "report.html"


def test_regions_have_their_rule_and_reason(tmp_path):
    report = Selector(text=report_of(tmp_path, article(9)).read_text(encoding="utf-8"))
    removed = [region.xpath("string()").get() for region in report.css("#page .removed")]
    assert any(PROMO in text and "learned selector: it matches div.a5" in text for text in removed)
    assert any(MENU in text for text in removed)
    assert "Mark9p0x" in report.css("#page .kept").get()
    assert report.css("#markdown::text").get().startswith("# Article 9")


def test_nothing_runs_or_loads_in_a_browser(tmp_path, serve, chromium):
    server = serve({})
    beacon = f"{server.url}beacon"
    active = f"""<script src="{beacon}"></script><script>document.title = "ran"</script>
    <img src="{beacon}" alt="&quot;&gt;&lt;img src={beacon}&gt;" onerror="document.title = 'ran'">
    <iframe src="{beacon}"></iframe><link rel="stylesheet" href="{beacon}">
    <p style="background: url({beacon})" id="&quot;&gt;&lt;img src={beacon}&gt;" hidden>x</p>
    <meta http-equiv="refresh" content="0; url={beacon}">
    <pre>&lt;/pre&gt;&lt;img src={beacon}&gt;</pre>"""
    server.pages["/"] = report_of(tmp_path, article(9, active)).read_text(encoding="utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    ).split() + ["--no-sandbox"] * (os.geteuid() == 0)
    shown = subprocess.run(
        [chromium, *flags, f"--user-data-dir={tmp_path}/profile", server.url],
        capture_output=True,
        timeout=90,
        check=True,
    )
    dom = Selector(body=shown.stdout)
    assert "Article 9" in dom.css("title::text").get()
    assert not dom.css("script, img, iframe, link, [style], [onerror]")
    assert "/beacon" not in server.requested


@pytest.mark.crawl
def test_reports_during_a_crawl(crawl, serve, tmp_path):
    crawl(serve(linked_site(12)).url, BOILERSTRIP_EXPLAIN_DIR="reports")
    reports = list((tmp_path / "reports").rglob("*.html"))
    assert len(reports) == 3
    assert all("div.a5" in path.read_text(encoding="utf-8") for path in reports)


def test_a_verdict_has_its_grounds_and_a_selector_to_copy(tmp_path):
    report = Selector(text=report_of(tmp_path, article(9)).read_text(encoding="utf-8"))
    rows = {row.css("code::text").get(): row.get() for row in report.css("#regions tr")[1:]}
    assert all(
        part in rows["div.a1"] for part in ("likely to be content", "on 4 of 4 pages", "100% links")
    )
    assert [len(Selector(text=article(9)).css(selector)) for selector in rows] == [1] * len(rows)


@pytest.mark.crawl
def test_a_url_with_the_removals_of_a_crawl(serve, tmp_path):
    server = serve(linked_site(4))
    command("crawl", server.url, "-o", "out", cwd=tmp_path)
    _, report, _ = command("explain", f"{server.url}p1", "--store", "out", cwd=tmp_path)
    markdown = Selector(text=report).css("#markdown::text").get()
    assert (tmp_path / "out" / server.folder / "p1.md").read_text().endswith(f"\n\n{markdown}\n")
    assert PROMO not in markdown


def product(n):
    """Its id and its place among its siblings differ from page to page."""
    badge = '<div class="badge">New this week</div>' * (n % 2)
    delivery = f'<div class="delivery"><p>{prose(f"{n}d", 12)}</p></div>'
    inner = f'{badge}<h1>Mug {n}</h1><div class="about">{paragraphs(n)}</div>{delivery}'
    return framed(f"Mug {n}", f'<div id="product-{n}" class="post-{n}">{inner}</div>')


@pytest.mark.parametrize("sample", [[], ["--learn-from", "1.html", "2.html", "3.html"]])
def test_a_part_of_the_content_has_a_selector_that_serves_other_pages(tmp_path, sample):
    for n in range(4):
        (tmp_path / f"{n}.html").write_text(product(n))
    report = Selector(text=command("explain", "0.html", *sample, cwd=tmp_path)[1])
    rows = report.xpath("//details//tr[td[contains(., 'Mark0dx')]]")
    options = ConvertOptions(css_selectors_to_remove=rows.css("code::text").getall()[:1])
    assert "Mark7dx" in convert(product(7)).text
    text = convert(product(7), options).text
    assert "Mark7p1x" in text and "Mark7dx" not in text


@pytest.mark.parametrize("name", [' class="tile"', ""])
def test_the_selector_of_a_control_serves_every_card(name):
    cards = "".join(
        f'<div{name}><h2><a href="/{k}">{prose(k, 3)}</a></h2>{prose(f"t{k}", 12)} '
        f'<a href="/cart?add={k}">Add to cart</a></div>'
        for k in range(5)
    )
    page = framed("Shelf", f"<h1>Shelf</h1><div>{cards}</div>")
    report = Selector(text=command("explain", "-", stdin=page.encode())[1])
    selector = report.xpath("//tr[contains(., 'like a control')]").css("code::text").get()
    assert convert(page, ConvertOptions(css_selectors_to_keep=[selector])).text.count("cart") == 5


@pytest.mark.parametrize(
    "box",
    [
        "<div>{}</div>",
        '<div class="note">{}</div>',
        '<div>{} <a href="/cart">Add to cart</a></div>',
    ],
)
def test_the_selector_of_a_control_spares_a_link_in_a_box_like_its_card(box):
    cards = "".join(
        f'<div><h2><a href="/{k}">{prose(k, 3)}</a></h2>{prose(f"t{k}", 12)} '
        f'<a href="/cart?add={k}">Add to cart</a></div>'
        for k in range(5)
    )
    note = box.format(f'{prose(7, 20)} See <a href="/returns">our terms</a> first.')
    page = framed("Shelf", f"<h1>Shelf</h1><div>{cards}{note}</div>")
    report = Selector(text=command("explain", "-", stdin=page.encode())[1])
    selector = report.xpath("//tr[contains(., 'like a control')]").css("code::text").get()
    assert "our terms" in convert(page, ConvertOptions(css_selectors_to_remove=[selector])).text


@pytest.mark.parametrize(("name", "is_warned"), [("btn", True), ("terms", False)])
def test_the_selector_of_a_control_says_if_it_takes_a_link_of_that_name(name, is_warned):
    ends = ['<a class="btn" href="#">Add to cart</a>'] * 7
    ends.append(f'See <a class="{name}" href="/terms">our terms</a> first.')
    cards = "".join(
        f'<div class="card"><h2>{prose(k, 3)}</h2>{prose(f"t{k}", 12)} {end}</div>'
        for k, end in enumerate(ends)
    )
    page = framed("Shelf", f"<h1>Shelf</h1><div>{cards}</div>")
    report = Selector(text=command("explain", "-", stdin=page.encode())[1])
    row = report.xpath("//tr[contains(., 'like a control')]")[0]
    options = ConvertOptions(css_selectors_to_remove=[row.css("code::text").get()])
    assert ("may take kept text" in row.get()) == is_warned
    assert ("our terms" not in convert(page, options).text) == is_warned


def test_a_long_grid_with_an_odd_card_costs_the_next_grid_no_selector():
    def grid(name, ends):
        cards = (
            f'<div class="{name}"><h2>{prose(k, 3)}</h2>{prose(f"{name}{k}", 12)} {end}</div>'
            for k, end in enumerate(ends)
        )
        return f"<div>{''.join(cards)}</div>"

    odd = 'See <a href="/terms">our terms</a> first.'
    long = grid("card", ['<a href="#">Add to cart</a>'] * 24 + [odd])
    page = framed(
        "Shelf", "<h1>Shelf</h1>" + long + grid("tile", ['<a href="#">Add to basket</a>'] * 7)
    )
    report = Selector(text=command("explain", "-", stdin=page.encode())[1])
    regions = report.xpath("//span[@class='region removed'][contains(., 'Add to basket')]")
    (selector,) = set(regions.css("code::text").getall())
    assert len(Selector(text=page).css(selector)) == 7


def test_a_selector_for_bare_text_says_that_it_takes_more():
    page = framed(
        "Knots", f"<div>Home » Knots » Share this page<h1>Knots</h1>{paragraphs(1)}</div>"
    )
    report = Selector(text=command("explain", "-", stdin=page.encode())[1])
    (region,) = report.xpath("//*[@class='region removed'][contains(., 'takes kept text')]")
    assert "Share this page" in region.get()


def test_the_models_verdict_cites_features_of_the_model_card():
    report = Selector(text=command("explain", "-", stdin=article(9).encode())[1])
    cited = re.findall(r'(?:high|low) "([^":]+)', " ".join(report.css(".why::text").getall()))
    card = (ROOT / "docs" / "features.md").read_text(encoding="utf-8")
    assert cited and all(f"| {name} |" in card for name in cited)
