"""What `learn` removes, what it must keep, and samples that must not poison it."""

import os
import subprocess
import sys

import pytest
from parsel import Selector

from scrapy_boilerstrip import ConvertOptions, TooFewPagesError, convert, learn

from .crawling import ROOT
from .pages import FOOTER, MENU, PROMO, article, articles, framed, listing, paragraphs, prose


def text_of(page, sample):
    return convert(page, ConvertOptions(removals=learn(sample))).text


def assert_whole(text, n):
    assert all(f"Mark{n}{part}x" in text for part in ("p0", "bp0", "bp1"))
    assert text.count(f"Article {n}") == 1


@pytest.mark.parametrize("size", [2, 3, 10])
def test_boilerplate_goes_and_content_stays(size):
    text = text_of(article(99), articles(size))
    assert_whole(text, 99)
    assert not any(part in text for part in (MENU, FOOTER, PROMO))
    assert PROMO in convert(article(99)).text


def test_selectors_are_real_css():
    page = Selector(text=article(0))
    removed = "".join(page.css(", ".join(learn(articles()).css_selectors_to_remove)).getall())
    assert all(part in removed for part in (MENU, FOOTER, PROMO))
    assert "Mark" not in removed


@pytest.mark.parametrize(
    "promo",
    [
        "本月底前高级套餐半价优惠，请抓紧时间立即订购，机会难得不要错过",
        "Премиум-тариф за полцены до конца месяца, спешите",
    ],
)
def test_any_script(promo):
    assert promo not in text_of(article(9, promo=promo), articles(promo=promo))


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_pages(count):
    with pytest.raises(TooFewPagesError, match="two pages"):
        learn(articles(count))


def test_order_and_hash_seed_do_not_matter():
    script = (
        "import random, sys; from tests.pages import *; from scrapy_boilerstrip import learn;"
        "pages = articles(extra=f'<p>{NOTICE}</p>') + [listing(n) for n in range(4)];"
        "pages += [article(1)];"
        "random.Random(sys.argv[1]).shuffle(pages); print(learn(pages).to_json())"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script, seed],
            cwd=ROOT,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "123"
    }
    assert len(outputs) == 1


def teasers(n):
    links = "".join(f'<li><a href="/{n}/{k}">{prose(f"{n}r{k}", 5)}</a></li>' for k in range(3))
    return f'<div class="z1"><h3>More from us</h3><ul>{links}</ul></div>'


@pytest.mark.parametrize(
    ("boilerplate", "gone"),
    [
        (teasers, "Mark9r0x"),
        (
            lambda n: (
                f'<div class="z3"><h4>Liked part {n}? Write to us</h4><textarea></textarea></div>'
            ),
            "Liked",
        ),
        (lambda n: '<div class="z4">Helpful? <button>Yes</button></div>', "Helpful"),
        (
            lambda n: f'<p><a href="/{n}">← Before {n}</a> | <a href="/">After {n} →</a></p>',
            "Before",
        ),
    ],
    ids=["teasers", "form", "buttons", "arrows"],
)
def test_boilerplate_whose_text_changes(boilerplate, gone):
    text = text_of(article(9, boilerplate(9)), [article(n, boilerplate(n)) for n in range(6)])
    assert_whole(text, 9)
    assert gone not in text


def test_breadcrumbs():
    def page(n):
        trail = f'<div><a href="/">Start</a> › <a href="/s">Shelf{n}</a> › Here</div>'
        return article(n).replace("<h1>", f"{trail}<h1>")

    assert "Shelf9" not in text_of(page(9), map(page, range(6)))


def test_repeated_parts_of_the_text_stay():
    def page(n):
        return article(
            n,
            f'<h2 class="h">Parameters</h2><table><tr><th>Name</th><th>Meaning</th></tr>'
            f"<tr><td>p{n}</td><td>{prose(f'{n}c', 5)}</td></tr></table>"
            f'<div class="admonition"><p class="admonition-title">Caution</p>'
            f"<p>{prose(n)}</p></div>"
            "<p>This function is safe to call from several threads at the same time.</p>"
            '<div class="example"><pre>import acme  # the first line of every example</pre></div>',
        )

    text = text_of(page(9), map(page, range(6)))
    assert all(
        part in text for part in ("Parameters", "Meaning", "Caution", "threads", "import acme")
    )


def test_every_post_of_a_thread_stays():
    def page(n):
        posts = "".join(
            f'<div class="comment"><b>user{k}</b>'
            f"{paragraphs(f'{n}k{k}', 12 if k == 2 else 1)}</div>"
            for k in range(4)
        )
        return framed(f"Help {n}", f"<h1>Help {n}</h1><div>{posts}</div>")

    for text in (text_of(page(9), map(page, range(6))), convert(page(9)).text):
        assert all(f"Mark9k{k}p0x" in text for k in range(4))


def test_a_table_of_contents_stays():
    def page(n):
        links = "".join(f'<li><a href="/{n}/{k}">{prose(f"{n}s{k}", 4)}</a></li>' for k in range(9))
        body = f'<h1>Chapter {n}</h1><div class="z"><b>Sections</b><ul>{links}</ul></div>'
        return framed(f"Chapter {n}", body + paragraphs(n, 1))

    assert "Mark9s8x" in text_of(page(9), map(page, range(6)))


def ingredients(n):
    items = "".join(f"<li>{name}</li>" for name in ("salt", "two eggs", "flour", f"Own{n}"))
    return f'<div class="z"><h2>What you need for it</h2><ul>{items}</ul></div>'


def downloads(n):
    links = "".join(
        f'<li><a href="/{n}/{k}">Own{n} release {k} as a zip</a></li>' for k in range(3)
    )
    return f'<h2>Downloads</h2><ul class="z">{links}</ul>'


def authors(n):
    names = ("Regular", f"Own{n}", f"Other{n}")
    return "".join(
        f'<div class="z"><a href="/u">{name}</a></div>{paragraphs(f"{n}{name}", 1)}'
        for name in names
    )


@pytest.mark.parametrize("part", [ingredients, downloads, authors])
def test_lists_that_partly_recur_stay(part):
    text = text_of(article(9, part(9)), [article(n, part(n)) for n in range(6)])
    assert "Own9" in text.split()


def test_a_price_among_fixed_words_stays():
    def page(n):
        offer = f'<div class="z">Our price: ${n}.50 <a href="/cart">Add to your basket</a></div>'
        return article(n, offer)

    assert "$9.50" in text_of(page(9), map(page, range(6)))


def test_a_learned_selector_spares_a_pages_own_words():
    assert "Markownx" in text_of(article(9, promo=prose("own", 15)), articles())


def test_the_sites_evidence_outranks_names():
    def page(n):
        return article(n, f'<div class="sidebar">{paragraphs(f"{n}s", 1)}</div>')

    assert "Mark9sp0x" in text_of(page(9), map(page, range(6)))


def wall(n):
    return framed("Sign in", f"<h1>Sign in</h1><p>{prose('wall')}</p><p>Request {n}</p>")


@pytest.mark.parametrize(
    "sample",
    [
        [article(0)] * 10,
        [article(0, f"<p>Seen {n} times</p>") for n in range(10)],
        [article(0, f"<p>Seen {n} times</p>") for n in range(7)] + articles(3),
        [wall(n) for n in range(10)],
        [wall(n) for n in range(6)] + articles(4),
        [listing(n) for n in range(10)],
        articles(look="b"),
    ],
    ids=[
        "copies",
        "near copies",
        "mostly copies",
        "walls",
        "mostly walls",
        "indexes",
        "other site",
    ],
)
def test_a_bad_sample_costs_no_content(sample):
    for n in (0, 50):
        text = text_of(article(n), sample)
        assert_whole(text, n)
        assert MENU not in text


def test_two_templates_on_one_host():
    sample = articles(5) + [listing(n) for n in range(5)]
    assert PROMO not in text_of(article(9), sample)
    text = text_of(listing(9), sample)
    assert all(f"Mark9t{k}x" in text and f"Mark9e{k}x" in text for k in range(6))
    assert FOOTER not in text


@pytest.mark.parametrize("where", ["footer", "text"])
def test_one_site_in_several_languages(where):
    promos = [
        PROMO,
        "Unser Premium-Tarif kostet bis zum Monatsende nur die Hälfte",
        "Notre offre est à moitié prix jusqu'à la fin du mois",
    ]
    sample = [article(n, promo=promos[n % 3], footer=promos[n % 3][::-1]) for n in range(10)]
    for promo in promos:
        text = text_of(article(50, promo=promo, footer=promo[::-1]), sample)
        assert_whole(text, 50)
        assert (promo[::-1] if where == "footer" else promo) not in text


def test_a_site_without_body_tags_keeps_its_titles():
    def page(n):
        menu = '<nav><a href="/">Home</a> <a href="/tides">Tides</a></nav>'
        return f"<title>Log {n}</title>{menu}<div><h1>Log {n}</h1>{paragraphs(n)}</div>"

    result = convert(page(9), ConvertOptions(removals=learn(map(page, range(6)))))
    assert result.title == "Log 9" and "Tides" not in result.text
