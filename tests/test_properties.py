"""Seeded property tests. `FUZZ_ROUNDS=20000` runs them at length."""

import json
import os
import random
from contextlib import suppress
from html import escape
from urllib.parse import urljoin

import cmarkgfm
from cmarkgfm.cmark import Options
from parsel import Selector

from scrapy_boilerstrip import (
    BoilerstripError,
    ConversionError,
    ConvertOptions,
    Processor,
    Removals,
    convert,
    learn,
)

from .pages import article, articles, listing

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "300"))
TEXTS = [
    *"* ** _ __ ` ``` ~ ~~ # ## - + = === --- | \\ [ ] ( ) ! < > & : ^ . , \" ' 1. 2)".split(),
    *"word a_b 2*3 é 日本 。 「 [x] [a](b) ![a](b) [^1] [a]:".split(),
    *"&amp; &#35; <b> </p> <!-- <a@b.c>".split(),
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    *[" "] * 12,
]
INLINE = ["b", "i", "del", "code", "span", "sub", "sup", 'a href="/x(y"', 'a href="javascript:a()"']
BLOCKS = ["p", "p", "div", "h2", "blockquote", "pre", "ul", "ol", "table", "dl"]


def inline(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 4)):
        if depth < 2 and rng.random() < 0.3:
            tag = rng.choice(INLINE)
            parts.append(f"<{tag}>{inline(rng, depth + 1)}</{tag.split()[0]}>")
        else:
            parts.append("<br>" if rng.random() < 0.05 else escape(rng.choice(TEXTS)))
    return "".join(parts)


def block(rng, depth=0):
    def some(tag):
        count = rng.randint(1, 3)
        return "".join(f"<{tag}>{inner()}</{tag}>" for _ in range(count))

    def inner():
        return block(rng, depth + 1) if depth < 2 and rng.random() < 0.3 else inline(rng)

    match tag := rng.choice(BLOCKS):
        case "ul" | "ol":
            return f"<{tag}>{some('li')}</{tag}>"
        case "table":
            return f"<table><tr>{some(rng.choice(['th', 'td']))}</tr><tr>{some('td')}</tr></table>"
        case "dl":
            return f"<dl><dt>{inline(rng)}</dt>{some('dd')}</dl>"
        case "div" | "blockquote":
            return f"<{tag}>{inner()}{inner()}</{tag}>"
    return f"<{tag}>{inline(rng)}</{tag}>"


def visible(html):
    return "".join(Selector(text=f"<body>{html}").xpath("string()").get().split())


def test_text_stays_text(renderer):
    options = ConvertOptions(renderer=renderer, content_selectors=["main"])
    flags = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        html = block(rng) + block(rng)
        if "<table" in html and ("<ul" in html or "<ol" in html):
            continue  # in a cell, a list's markers become text
        markdown = convert(f"<main>{html}</main>", options).content
        rendered = cmarkgfm.markdown_to_html_with_extensions(
            markdown, flags, ["table", "strikethrough", "tasklist"]
        )
        assert visible(rendered) == visible(html), (seed, html, markdown)
        assert not Selector(text=rendered).css("script, img, [href^=javascript]"), (seed, markdown)


SCRAPS = [
    *(
        f"<{tag}>"
        for tag in "table tr td li ul ol dl dd pre code math svg nav h1 a body".split()
        + "head select noscript sup details".split()
    ),
    *("</div>", "</html>", "<!--", "\0", "\ud800", "\x01", "&#0;", "<td colspan=-1 rowspan=0>"),
    *(
        '<ol start="²" reversed>',
        '<a href="http://[">',
        '<base href="//[">',
        '<img srcset=",, 1x">',
    ),
    *(
        '<sup><a href="#f">1</a></sup>',
        '<li id="f">',
        '<div role="tablist">',
        '<div role="tabpanel">',
    ),
    *(
        '<span class="katex">',
        "<mfrac>",
        '<div class="highlight"><div class="line">',
        "<div hidden>",
    ),
    *(
        '<meta charset="utf-7">',
        '<meta charset="hex">',
        '<a:b class="\\ 1">',
        '<div class="a5" id="é">',
    ),
]


def mutated(rng, text, scraps):
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 0, 1, 40]) :]
    return text


def test_only_our_errors_escape():
    document = learn(articles()).to_json()
    done = 0
    for seed in range(ROUNDS // 3):
        rng = random.Random(seed)
        pages = [mutated(rng, rng.choice([article, listing])(n), SCRAPS) for n in range(3)]
        pages[0] = pages[0].encode(errors="surrogatepass")
        damaged = json.loads(document) | {
            rng.choice(list(json.loads(document))): rng.choice(
                [None, 1.5, "", [1], ["\0"], ["a|b"], [":not("], ["<"], ["\ud800"], {}, "zz", ["*"]]
            )
        }
        attempts = [
            (learn, pages),
            (Removals.from_json, json.dumps(damaged)),
            (Removals.from_json, mutated(rng, document, TEXTS)),
        ]
        for make, source in attempts:
            removals = None
            with suppress(BoilerstripError):
                removals = make(source)
            try:
                processor = Processor(ConvertOptions(removals=removals), cache_bytes=0)
                page, url = rng.choice(pages), rng.choice([None, "http://a/b", "http://[", ""])
                done += bool(processor.extract_json(page, url=url))
                processor.extract_links(page, url=url)
            except BoilerstripError as error:
                # That type would wrap a fault of our own, as no user's code runs here.
                assert not isinstance(error, ConversionError), seed
    assert done > ROUNDS // 2


def test_relative_links_lead_where_the_standard_library_says():
    rng = random.Random(0)
    steps = ["../", "../", "./", "/k", "a/", "b.c/", ".d/", "..e", "f.html", "?g=../h", "#i/../j"]
    bases = ["https://a.example", "https://a.example/b/c/d.html?e=/f/", "http://a.example:81/b/"]
    for _ in range(ROUNDS):
        base, href = rng.choice(bases), "".join(rng.choices(steps, k=rng.randint(1, 4)))
        result = convert(f'<link rel="canonical" href="{href}">', url=base)
        assert result.canonical_url == urljoin(base, href), (base, href)
