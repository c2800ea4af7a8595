"""Content that repeats from page to page, which learning must not take for boilerplate."""

import random

import pytest

from scrapy_boilerstrip import ConvertOptions, convert, learn

from .pages import FOOTER, MENU, article, framed, paragraphs, prose


def texts_of(pages, **options):
    chosen = ConvertOptions(removals=learn(pages[:10]), **options)
    texts = [convert(page, chosen).text for page in pages]
    assert not any(part in text for text in texts for part in (MENU, FOOTER))
    return texts


def in_main(title, content):
    return framed(title, f"<main><h1>{title}</h1>{content}</main>")


@pytest.mark.parametrize("seed", range(3))
def test_versioned_docs_keep_their_unchanged_sections(seed):
    def page(topic, version):
        seeds = (f"{topic}a", f"{topic}b", f"{topic}v{version}")
        parts = (
            f'<section class="s{n}"><h2>On {s}</h2>{paragraphs(s)}</section>'
            for n, s in enumerate(seeds)
        )
        return topic, in_main(f"Topic {topic}", "".join(parts))

    pages = [page(topic, version) for topic in range(4) for version in range(3)]
    random.Random(seed).shuffle(pages)
    for (topic, _), text in zip(pages, texts_of([html for _, html in pages]), strict=True):
        assert all(f"Mark{topic}{part}p{n}x" in text for part in "ab" for n in range(2))


def product(name, colour, extra=""):
    description = f'<div class="description">{paragraphs(name)}</div>'
    return in_main(f"Kettle {name}, {colour}", f"<p>Colour: {colour}</p>{description}{extra}")


@pytest.mark.parametrize("selectors", [(), ("main",)])
def test_a_product_in_three_colours_keeps_its_description(selectors):
    pages = [product(n, colour) for n in range(4) for colour in ("red", "green", "blue")]
    for n, text in enumerate(texts_of(pages, content_selectors=selectors)):
        assert f"Mark{n // 3}p0x" in text and f"Mark{n // 3}p1x" in text


def test_inside_the_users_choice_only_what_is_nearly_certain_goes():
    links = '<a href="https://twitter.com/share">Tweet</a> <a href="https://facebook.com/share">Share</a>'
    pages = [product(n, "red", f'<div class="share">{links}</div>') for n in range(10)]
    for n, text in enumerate(texts_of(pages, content_selectors=["main"])):
        assert f"Mark{n}p1x" in text and "Tweet" not in text


def test_untranslated_pages_keep_their_text():
    pages = [
        in_main(f"Guide {n}", paragraphs(n, 3)).replace('lang="en"', f'lang="{language}"')
        for n in range(2)
        for language in ("en", "de", "fr", "es", "it")
    ]
    for n, text in enumerate(texts_of(pages)):
        assert all(f"Mark{n // 5}p{k}x" in text for k in range(3))


def test_a_post_that_tag_pages_show_in_full():
    def post(n, level):
        text = f'<div class="text">{paragraphs(n, 3)}</div>'
        return f"<article><h{level}>Post {n}</h{level}>{text}</article>"

    pages = [framed(f"Post {n}", post(n, 1)) for n in range(5)]
    pages += [framed(f"Tag {n}", f"<h1>Tag {n}</h1>{post(0, 2)}{post(n, 2)}") for n in range(1, 6)]
    assert all(f"Mark0p{k}x" in texts_of(pages)[0] for k in range(3))


def test_a_base_class_keeps_the_members_that_others_inherit():
    def members(name):
        entries = (f"<dt>{name}_{k}()</dt><dd>{prose(f'{name}{k}', 15)}</dd>" for k in range(4))
        return f'<dl class="members">{"".join(entries)}</dl>'

    inherited = f"<h2>Inherited members</h2>{members('base')}"
    pages = [in_main("Class Base", paragraphs("b", 1) + members("base"))]
    pages += [
        in_main(f"Class C{n}", paragraphs(n, 1) + members(f"c{n}") + inherited) for n in range(9)
    ]
    assert all(f"Markbase{k}x" in texts_of(pages)[0] for k in range(4))


def test_a_second_section_beside_the_learned_one():
    def page(n, count):
        parts = (
            f"<section><h1>Part {n}.{k}</h1>{paragraphs(f'{n}s{k}', 6 - 5 * k)}</section>"
            for k in range(count)
        )
        return framed(f"Part {n}.0", f'<div class="body">{"".join(parts)}</div>')

    text = texts_of([*(page(n, 1) for n in range(10)), page(10, 2)])[-1]
    assert "Part 10.1" in text and "Mark10s1p0x" in text


@pytest.mark.parametrize(
    "sentence",
    [
        "Call subscribe() before publish(), or the first messages are lost.",
        "Only the copyright holder may change the licence of a published package.",
    ],
)
def test_a_repeated_sentence_with_an_unlucky_word(sentence):
    pages = [article(n, f"<p>{sentence}</p>" * (n < 3)) for n in range(10)]
    assert all(sentence in text for text in texts_of(pages)[:3])


def test_products_that_all_cost_the_same():
    pages = [
        in_main(f"Mug {n}", f'<div class="price">$12.00</div>{paragraphs(n)}') for n in range(10)
    ]
    assert all("$12.00" in text for text in texts_of(pages))


@pytest.mark.parametrize(
    "line",
    [
        '<p><a href="/release-{0}.zip">Download release-{0}.zip</a></p>',
        '<div class="download">Download <a href="/release-{0}.zip">release-{0}.zip</a></div>',
    ],
)
def test_release_notes_keep_their_last_line(line):
    pages = [in_main(f"Release {n}", paragraphs(n) + line.format(n)) for n in range(10)]
    assert all(f"Download release-{n}.zip" in text for n, text in enumerate(texts_of(pages)))


def with_insert(html, pages_with_it):
    return [
        in_main(f"Job {n}", paragraphs(n, 3) + html * (n < pages_with_it) + paragraphs(f"{n}b", 3))
        for n in range(10)
    ]


@pytest.mark.parametrize(
    "wrapper", ["<p>{}</p>", '<div class="note">{}</div>', '<p class="warning">{}</p>']
)
@pytest.mark.parametrize(
    "sentence",
    [
        "Sign up for a berth before you launch, or the crane will not be booked.",
        "Follow us down the channel and keep the red buoys to port.",
        "Cookies set by the gateway expire after one hour, so log in again before a long upload.",
        "Warning: never run the pump dry, as the impeller melts within a minute.",
    ],
)
def test_a_sentence_that_some_pages_have_in_mid_text(wrapper, sentence):
    assert sentence in texts_of(with_insert(wrapper.format(sentence), 3))[0]


def test_a_caution_that_every_page_has():
    caution = "Disconnect the battery before you open the panel."
    assert caution in texts_of(with_insert(f'<div class="note">{caution}</div>', 10))[0]


def test_an_appeal_with_its_form_goes():
    appeal = (
        '<div class="newsletter"><p>Sign up for our weekly letter and never miss a story.</p>'
        '<form><input type="email"><button>Subscribe</button></form></div>'
    )
    assert "weekly letter" not in texts_of(with_insert(appeal, 10))[0]
