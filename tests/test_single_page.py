"""The choice of content when there is nothing to learn from."""

import pytest

from scrapy_boilerstrip import convert

from .pages import paragraphs, prose, within_prose

LINKS = "".join(f'<li><a href="/{n}">Entry number {n}</a></li>' for n in range(8))


@pytest.mark.parametrize(
    "boilerplate",
    [
        f"<nav><ul>{LINKS}</ul>Noise</nav>",
        f"<footer><p>Noise {prose(1, 12)}</p></footer>",
        '<div id="cookieBanner"><p>Noise about cookies that every visitor must accept.</p></div>',
        '<div class="share-buttons">Share this: <a href="https://x.example/share">Noise</a></div>',
        '<div class="share-buttons">Noise</div>',
        f'<div id="comments"><p>Noise {prose(2)}</p></div>',
        "<div hidden>Noise</div>",
        '<p style="DISPLAY: none">Noise</p>',
    ],
)
def test_boilerplate_goes(boilerplate):
    text = convert(within_prose(boilerplate)).text
    assert "Noise" not in text
    assert "Markap0x" in text
    assert "Markzp0x" in text


@pytest.mark.parametrize(
    "page",
    [
        f'<div class="sidebar">{paragraphs("k")}</div><p>A short line.</p>',
        f"<form>{paragraphs('k')}</form>",
        f'<body style="display:none">{paragraphs("k")}</body>',
        within_prose(
            f'<section id="cookie-settings"><h2>Cookie settings</h2>{paragraphs("k", 1)}</section>'
        ),
        within_prose(f'<div class="accordion-body" hidden>{paragraphs("k", 1)}</div>'),
        f'<h1>Contents</h1><nav><ul>{LINKS * 3}<li><a href="/k">Markkp0x</a></li></ul></nav>',
    ],
    ids=["unlucky name", "form", "hidden body", "heading's id", "accordion", "only a menu"],
)
def test_content_stays(page):
    assert "Markkp0x" in convert(page).text


@pytest.mark.parametrize(
    "page",
    [
        f"<h1>T</h1><div>{paragraphs(1, 4)}</div><h2>Options</h2><pre>Kept</pre>",
        f"<h1>T</h1><div>{paragraphs(1, 4)}</div><table><tr><td>Kept<td>3</table>",
        f"<div><h1>T</h1><span>£2 Kept</span></div><div>{paragraphs(1, 4)}</div>",
        within_prose("<blockquote><p>To be.</p><footer>Kept</footer></blockquote>"),
        within_prose('<footer class="footnotes"><p>Kept</p></footer>'),
        within_prose("<aside>A remark that is Kept</aside>"),
        within_prose('<h2><button aria-expanded="false">Why?</button></h2><div hidden>Kept</div>'),
    ],
    ids=["code", "table", "price", "attribution", "footnote", "remark", "answer"],
)
def test_small_parts_of_the_content_stay(page):
    assert "Kept" in convert(page).text


@pytest.mark.parametrize("depth", [4, 400, 1500])
def test_boxes_that_only_wrap_a_paragraph_do_not_cost_it(depth):
    reply = "<p>The innermost reply is <strong>still here</strong>.</p>"
    wrapped = f"{'<div>' * depth}{reply}{'</div>' * depth}<p>The thread ends with this line.</p>"
    page = f"<main><p>{prose(1, 24)}</p>{wrapped}<p>{prose(2, 24)}</p></main>"
    assert "still here" in convert(page).text


def test_the_headline_is_kept_once():
    page = (
        "<title>Big news - Acme</title><div><h1>Big news</h1></div>"
        f"<div><ul>{LINKS}</ul></div><div><h1>Big news</h1>{paragraphs(1, 4)}</div>"
    )
    content = convert(page).content
    assert content.startswith("# Big news")
    assert content.count("Big news") == 1


def test_only_the_headline_is_dropped_when_it_is_repeated():
    headings = ["Install", "Example", "Usage", "Example"]
    page = "".join(f"<h1>{text}</h1>{paragraphs(n)}" for n, text in enumerate(headings))
    assert convert(f"<h1>Install</h1>{page}").content.count("# Example") == 2
