"""The headline, author, dates and site name."""

import json
import pickle

import pytest
import yaml

from scrapy_boilerstrip import ConvertOptions, ConvertResult, Processor, convert, learn

from .crawling import command
from .pages import article, paragraphs

POST = {
    "@context": "https://schema.org",
    "@graph": [
        {"@type": "WebSite", "name": "The Quay"},
        {"@type": "Person", "@id": "#a", "name": "Ada Okafor"},
        {
            "@type": "NewsArticle",
            "author": [{"@id": "#a"}, {"name": "Jonas Berg"}],
            "datePublished": "2024-03-05T10:00:00Z",
            "dateModified": "2024-04-01",
        },
    ],
}


def page(byline="", head="", lang="en", title="Spring tides | The Quay"):
    body = f"<article><h1>Spring tides</h1>{byline}{paragraphs(1, 3)}</article>"
    return f'<html lang="{lang}"><head><title>{title}</title>{head}</head><body>{body}'


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


def test_json_ld():
    html = page(head=script("{broken") + script(json.dumps(POST)))
    result = pickle.loads(pickle.dumps(convert(html)))
    expected = {
        "title": "Spring tides | The Quay",
        "headline": "Spring tides",
        "author": "Ada Okafor, Jonas Berg",
        "published": "2024-03-05T10:00:00+00:00",
        "modified": "2024-04-01",
        "site_name": "The Quay",
        "json_ld": [POST],
    }
    assert {name: getattr(result, name) for name in expected} == expected
    assert json.loads(Processor().extract_json(html)).items() >= expected.items()


@pytest.mark.parametrize(
    ("byline", "lang", "author", "published"),
    [
        (
            '<p>By <a href="/author/a">Ada Okafor</a> '
            'on <time datetime="2024-03-05">Tue</time></p>',
            "en",
            "Ada Okafor",
            "2024-03-05",
        ),
        ("<p>Von Jonas Berg, 5. März 2024</p>", "de", "Jonas Berg", "2024-03-05"),
        ('<div class="date">5 марта 2024</div>', "ru", None, "2024-03-05"),
        ('<div class="date">2024年3月5日</div>', "ja", None, "2024-03-05"),
        ('<div class="date">05/03/2024</div>', "fr", None, "2024-03-05"),
        ('<div class="date">05/03/2024</div>', "en", None, None),
        (
            '<span itemprop="author">Wen Li</span>'
            '<meta itemprop="datePublished" content="2024-03-05">',
            "en",
            "Wen Li",
            "2024-03-05",
        ),
        ("<p>By the time it was 2024, the wall had gone.</p>", "en", None, None),
    ],
)
def test_bylines(byline, lang, author, published):
    result = convert(page(byline, lang=lang))
    assert (result.author, result.published) == (author, published)


@pytest.mark.parametrize("attribute", ["itemprop", "itemProp", "ITEMPROP"])
def test_microdata_is_read_in_any_letter_case(attribute):
    byline = f'<meta {attribute}="author" content="Wen Li">'
    assert convert(page(byline)).author == "Wen Li"


@pytest.mark.parametrize("kind", ["ld+json", "LD+JSON", "ld&#x2B;json"])
def test_json_ld_is_read_in_any_spelling_of_its_type(kind):
    script = (
        f'<script type="application/{kind}">{{"@type": "Article", "author": "Wen Li"}}</script>'
    )
    assert convert(page(script)).author == "Wen Li"


def test_a_date_in_the_url():
    assert convert(page(), url="https://a.example/2024/03/05/tides").published == "2024-03-05"


def test_what_every_page_has_is_the_sites():
    def dated(n):
        return article(n).replace("</h1>", '</h1><div class="date">March 5, 2024</div>')

    assert convert(dated(9)).published == "2024-03-05"
    result = convert(dated(9), ConvertOptions(removals=learn(map(dated, range(5)))))
    assert (result.published, result.site_name, result.headline) == (None, "Acme", "Article 9")


def test_the_hash_follows_the_markdown():
    hashes = [convert(html).content_hash for html in (page(), page(title="Other"), article(1))]
    assert hashes[0] == hashes[1] != hashes[2]


def test_a_result_made_by_hand():
    result = ConvertResult("Tea", author="Ada")
    assert (result.author, result.published, result.json_ld) == ("Ada", None, [])
    assert [chunk.text for chunk in result.chunks()] == ["Tea"]


@pytest.mark.crawl
def test_front_matter_has_it_only_on_request(serve, tmp_path):
    server = serve({"/": page(head=script(json.dumps(POST)))})
    for flags, author in (((), None), (("--metadata",), "Ada Okafor, Jonas Berg")):
        command("crawl", server.url, "-o", tmp_path / "o.md", *flags)
        assert (
            yaml.safe_load((tmp_path / "o.md").read_text().split("---\n")[1]).get("author")
            == author
        )
