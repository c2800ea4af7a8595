"""`favor` moves the line between what is kept and dropped, and never empties a page."""

import pytest

from scrapy_boilerstrip import ConvertOptions, OptionError, convert, learn

from .crawling import command
from .pages import MENU, article, linked_site, listing, paragraphs, within_prose
from .sites import templates

FIGURE = '<figure><img src="/a.jpg"><figcaption>Nets drying on the quay</figcaption></figure>'


def texts(page, removals=None):
    favors = ("precision", "balanced", "recall")
    return [convert(page, ConvertOptions(removals=removals, favor=f)).text for f in favors]


@pytest.mark.parametrize("is_learned", [False, True])
def test_precision_leaves_out_a_caption(is_learned):
    def page(n):
        figure = FIGURE.replace("Nets", f"Mark{'abcdefghij'[n]} nets")
        return article(n, figure + paragraphs(f"{n}c", 1))

    precise, balanced, _ = texts(page(9), learn(map(page, range(6))) if is_learned else None)
    assert "Markj" in balanced and "Markj" not in precise
    assert all(f"Mark9{part}x" in precise for part in ("p0", "bp0", "bp1"))


@pytest.mark.parametrize("kind", ["shop", "forum", "news", "docs", "listing"])
@pytest.mark.parametrize("is_learned", [False, True])
def test_each_keeps_what_the_stricter_one_does(kind, is_learned):
    page = getattr(templates, kind)
    found = texts(page(11), learn(map(page, range(10))) if is_learned else None)
    precise, balanced, full = (set(text.split()) for text in found)
    assert precise <= balanced <= full
    assert 2 * len(precise) > len(balanced)


def test_recall_still_drops_a_menu_and_precision_keeps_an_index():
    precise, _, full = texts(listing(1))
    assert MENU not in full
    assert all(f"Mark1t{k}x" in precise for k in range(6))


def test_comments_that_were_asked_for_do_not_push_out_a_short_text():
    comments = "".join(f'<div class="comment">{paragraphs(f"c{n}", 3)}</div>' for n in range(4))
    note = "<h1>The slipway</h1><div>Shut for tarring.</div><div>Back in use from the ninth</div>"
    page = f'<title>The slipway</title><div>{note}</div><div id="comments">{comments}</div>'
    alone, with_comments = (
        convert(page, ConvertOptions(favor="precision", include_comments=includes)).text
        for includes in (False, True)
    )
    assert "The slipway" in alone and with_comments.startswith(alone)
    assert "Markc3p2x" in with_comments


def test_another_value_is_refused():
    with pytest.raises(OptionError, match=r"favor must be .*not 'speed'"):
        ConvertOptions(favor="speed")


def test_the_flag():
    page = within_prose(FIGURE).encode()
    assert "Nets" in command("convert", stdin=page)[1]
    assert "Nets" not in command("convert", "--favor", "Precision", stdin=page)[1]


@pytest.mark.crawl
def test_the_setting(serve, tmp_path):
    flags = ("-o", "o.jsonl", "-s", "BOILERSTRIP_FAVOR=precision")
    command("crawl", serve(linked_site(1, extra=FIGURE)).url, *flags, cwd=tmp_path)
    written = (tmp_path / "o.jsonl").read_text()
    assert "Mark0p0x" in written and "Nets" not in written
