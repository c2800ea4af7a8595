"""Readers' comments are left out unless they are asked for."""

import pytest

from scrapy_boilerstrip import ConvertOptions, convert, learn

from .crawling import command
from .pages import FOOTER, anchors, framed, paragraphs


def post(n, title="Kitchen garden", count=3, links=""):
    entries = "".join(
        f'<li class="comment"><div class="comment-author">Reader {n}{k} says:</div>'
        f'<div class="comment-content">{paragraphs(f"{n}c{k}", 1)}</div></li>'
        for k in range(count)
    )
    comments = (
        f'<div id="comments"><h2>{count} comments</h2><ol class="comment-list">{entries}</ol></div>'
    )
    text = f"<article><h1>{title} {n}</h1>{paragraphs(n, 4)}</article>"
    return framed(f"{title} {n}", f"<main>{text}{comments * bool(count)}</main>", links=links)


@pytest.fixture(
    params=[None, 0, 3], ids=["unlearned", "a sample without any", "a sample with some"]
)
def removals(request):
    return (
        None if request.param is None else learn([post(n, count=request.param) for n in range(8)])
    )


@pytest.mark.parametrize("title", ["Kitchen garden", "Community garden"])
def test_they_go_by_default(removals, title):
    text = convert(post(9, title), ConvertOptions(removals=removals)).text
    assert "Mark9p3x" in text
    assert "Mark9c" not in text


@pytest.mark.parametrize("option", [{"include_comments": True}, {"content_selectors": ["main"]}])
def test_they_come_back(removals, option):
    text = convert(post(9), ConvertOptions(removals=removals, **option)).text
    assert all(part in text for part in ("Mark9p3x", "Mark9c0p0x", "Mark9c2p0x", "Reader 91"))
    assert removals is None or FOOTER not in text


def test_the_flag():
    assert "Mark9c0p0x" in command("convert", "--include-comments", stdin=post(9).encode())[1]


@pytest.mark.crawl
@pytest.mark.parametrize("flags", [(), ("--keep", "#comments")], ids=["dropped", "kept"])
def test_the_review_does_not_take_them_for_lost_content(nights, flags):
    # In a chain, so that the page with comments comes after the sample.
    pages = {f"/{n or ''}": post(n, count=0, links=anchors([f"/{n + 1}"])) for n in range(12)}
    night = nights(pages | {"/12": post(12, count=12)})
    assert len(night.run("--review", "review.jsonl", *flags)) == 13
    assert not (night.folder / "review.jsonl").read_text()
