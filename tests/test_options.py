"""Each option changes the result, and a bad one is named."""

import dataclasses

import pytest

from scrapy_boilerstrip import ConvertOptions, LearnOptions, OptionError, convert, learn

from .pages import FOOTER, MENU, NOTICE, PROMO, article, articles, paragraphs, prose, within_prose

HEAD = """<title> A  title </title><link rel="canonical" href="/c"><link rel="next" href="n">
<link rel="stylesheet" href="s.css"><link rel="preload" href="f.woff">
<meta name="Author" content="Acme"><meta property="og:type" content="article">"""
PAGE = within_prose(
    '<p class="x">First <a href="/edit/1">EDIT this</a> <button>Edit now</button> here</p>'
    '<p class="x">Second <img src="i.png" alt="pic"></p>',
    HEAD,
).replace("<html>", '<html lang="fr">')


def converted(page=PAGE, **options):
    return convert(page, ConvertOptions(**options), url="https://acme.example/a/b")


def test_metadata():
    result = converted()
    assert (result.title, result.lang) == ("A title", "fr")
    assert result.canonical_url == "https://acme.example/c"
    assert result.meta == {"author": "Acme", "og:type": "article"}
    assert result.link == {
        "canonical": "https://acme.example/c",
        "next": "https://acme.example/a/n",
    }
    assert list(converted(link_rel_tokens_to_remove=["NEXT"]).link) == ["canonical"]


@pytest.mark.parametrize(
    ("option", "gone"),
    [
        ({"css_selectors_to_remove": [".x"]}, "Second"),
        ({"css_selectors_to_remove": ["main"]}, "Markap0x"),
        ({"content_selectors": [".x"]}, "Markap0x"),
        ({"link_text_content_to_remove": ["edit"]}, "EDIT this"),
        ({"link_text_content_to_remove": ["EDIT"]}, "Edit now"),
        ({"link_hrefs_to_remove": ["/edit"]}, "EDIT this"),
        ({"include_links": False}, "/edit/1"),
        ({"include_images": False}, "i.png"),
    ],
)
def test_conversion_options(option, gone):
    assert gone in converted().content
    assert gone not in converted(**option).content


def test_the_first_content_selector_that_matches_gives_all_its_matches():
    text = converted(content_selectors=["#none", ".x", "main"]).text
    assert text == "First EDIT this Edit now here\n\nSecond"


def test_no_content_selector_matches():
    result = converted(content_selectors=["#none"])
    assert result.content == converted().content
    assert "#none" in result.warnings[0]


def test_text_density():
    sparse = "".join(f"<p><span><b>word{n}</b> <i>more words</i></span></p>" for n in range(40))
    page = f"<div><div>{sparse}</div><div>{paragraphs(1, 3)}</div></div>".replace(
        "word", "<u>w</u><u>o</u>"
    )
    assert "wo7" in converted(page).text
    dense = converted(page + '<a href="x">link</a>' * 50, use_text_density_filter=True).text
    assert "Mark1p0x" in dense
    assert "wo7" not in dense


def cleaned(pages, **options):
    return convert(pages[0], ConvertOptions(removals=learn(pages, LearnOptions(**options)))).content


@pytest.mark.parametrize(
    "option",
    [
        {"boilerplate_patterns": []},
        {"boilerplate_patterns": ["something else"]},
        {"min_snippet_text_length": 100},
        {"max_snippet_text_length": 50},
    ],
)
def test_snippet_options(option):
    pages = articles(extra=f"<p>{NOTICE}</p>")
    assert NOTICE not in cleaned(pages)
    assert NOTICE in cleaned(pages, **option)


def test_own_patterns_match_in_any_case():
    line = "This sentence about Zebras stands on every single page of the site."
    pages = articles(extra=f"<p>{line}</p>")
    assert line in cleaned(pages)
    assert line not in cleaned(pages, boilerplate_patterns=["ZEBRAS"])


@pytest.mark.parametrize("copies", [2, 3])
def test_max_selector_matches_per_page(copies):
    pages = articles(extra=f'<div class="a5">{PROMO}</div><div></div>' * copies)
    assert PROMO not in cleaned(pages)
    assert PROMO in cleaned(pages, max_selector_matches_per_page=2)


@pytest.mark.parametrize(
    "option", ["min_selector_average_stable_ratio", "min_selector_per_page_stable_ratio"]
)
def test_stable_ratios(option):
    def page(n):
        second = PROMO if n else prose("date", 1)
        return article(n, f'<div class="a5">{second}</div>')

    pages = [page(n) for n in range(6)]
    assert "div.a5" in learn(pages).css_selectors_to_remove
    assert "div.a5" not in learn(pages, LearnOptions(**{option: 0.95})).css_selectors_to_remove


@pytest.mark.parametrize(
    ("kind", "option", "named"),
    [
        (ConvertOptions, {"content_selectors": ["div[["]}, r"div\[\["),
        (ConvertOptions, {"css_selectors_to_remove": "nav"}, "css_selectors_to_remove"),
        (ConvertOptions, {"css_selectors_to_remove": ["p::text"]}, "p::text"),
        (ConvertOptions, {"renderer": "pandoc"}, "pandoc"),
        (ConvertOptions, {"timeout": 0}, "timeout"),
        (ConvertOptions, {"removals": {}}, "removals"),
        (LearnOptions, {"min_selector_average_stable_ratio": 2}, "average_stable"),
        (LearnOptions, {"min_snippet_text_length": 500}, "min_snippet"),
    ],
)
def test_bad_options(kind, option, named):
    with pytest.raises(OptionError, match=named):
        kind(**option)


def test_options_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        ConvertOptions().include_links = False


@pytest.mark.parametrize("removals", [None, learn(articles())], ids=["unlearned", "learned"])
@pytest.mark.parametrize(
    ("selector", "back"), [(".a3", FOOTER), (".a1 li:first-child a", MENU), (".a5", PROMO)]
)
def test_a_selector_to_keep_brings_back_one_region(removals, selector, back):
    page = article(9).replace('class="a3"', 'class="a3" hidden')
    usual, text = (
        converted(page, removals=removals, css_selectors_to_keep=keep).text
        for keep in ([], [selector])
    )
    assert back in text
    assert text.replace(back, "").split() == usual.replace(back, "").split()
