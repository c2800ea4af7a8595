"""Where chunks are cut in prose, tables and lists, and where DocBook's link to."""

import pickle

import pytest

from scrapy_boilerstrip import ConvertOptions, convert

URL = "https://quayside.example/manual/roof.html"
OPENING = (
    "<p>The old lifeboat shed had stood empty for nineteen years when the rowing club took on the"
    " lease, and the first job was to find out where the rain came in.</p>"
)


def chunks(html, max_size):
    result = convert(f"<main>{html}</main>", ConvertOptions(content_selectors=["main"]), url=URL)
    return pickle.loads(pickle.dumps(result)).chunks(max_size)


def texts(html, max_size):
    return [chunk.text for chunk in chunks(html, max_size)]


def test_an_abbreviation_does_not_end_a_sentence():
    sentences = [
        "The launch was put off until the wind had dropped.",
        "The boat was surveyed by Dr. Okafor of the marine college, who passed her.",
        "Her hull needs a hard paint, e.g. Harbour Red, before she goes afloat.",
    ]
    assert texts(f"<p>{' '.join(sentences)}</p>", 115) == sentences


def test_a_sentence_ends_after_its_note_mark_or_its_link():
    html = (
        "<p>The lock gates are shut every night at ten.<sup>1</sup> Boats that arrive later must"
        ' lie outside, as set out in <a href="/b">the bylaws.</a> The keeper lets them in at six'
        " on the following morning, tide permitting.</p>"
    )
    starts = [text.split()[0] for text in texts(html, 125)]
    assert starts == ["The", "Boats", "The"]


def test_chinese_and_japanese_are_cut_at_the_ends_of_sentences():
    japanese = "この窯は毎朝六時に火を入れ，昼までに温度を上げる．" * 6
    chinese = "今天的潮水什么时候最高?请先看码头的告示牌再决定出发!" * 5
    assert {text[-1] for text in texts(f"<p>{japanese}</p>", 70)} == {"．"}
    assert {text[-1] for text in texts(f"<p>{chinese}</p>", 60)} <= {"?", "!"}


def test_each_part_of_a_long_table_has_every_header_row():
    rows = "".join(f"<tr><td>{n}</td><td>06:{n + 10}</td><td>4.{n}</td></tr>" for n in range(1, 20))
    html = (
        '<table><thead><tr><th rowspan="2">Day</th><th colspan="2">High water</th></tr>'
        f"<tr><th>Time</th><th>Height</th></tr></thead><tbody>{rows}</tbody></table>"
    )
    parts = texts(html, 200)
    assert len(parts) > 1
    assert all("High water" in part and "Time" in part and "Height" in part for part in parts)


def test_a_caption_stays_with_its_table():
    rows = "".join(f"<tr><td>{n} m</td><td>{n * 40}</td></tr>" for n in range(4, 12))
    table = f"<table><caption>Mooring fees</caption><tr><th>Length</th><th>Fee</th></tr>{rows}"
    parts = texts(f"{OPENING}{table}</table>", 220)
    assert "Mooring fees" in next(part for part in parts if "| 4 m" in part)


def test_a_list_item_stays_with_the_first_of_its_sub_items():
    items = "".join(f"<li>Chisel, {n} mm wide</li>" for n in range(10, 26))
    parts = texts(f"<ul><li>Hand tools<ul>{items}</ul></li></ul>", 150)
    assert "Hand tools" in next(part for part in parts if "10 mm" in part)


def test_a_docbook_section_links_to_the_anchor_before_its_title_page():
    html = "".join(
        f'<div class="sect1"><a name="{name}"></a><div class="titlepage"><div><div>'
        f'<h2 class="title">{title}</h2></div></div></div>{OPENING}</div>'
        for name, title in [("roof-slates", "Slates"), ("roof-battens", "Battens")]
    )
    links = [chunk.url for chunk in chunks(html, 200)]
    assert links == [f"{URL}#roof-slates", f"{URL}#roof-battens"]


@pytest.mark.parametrize(
    "second",
    [
        "She was built by J. R. Hale of Looe, in the spring.",
        "She was built by J. A. Hale of Looe, in the spring.",
        "She is shown in Fig. 3 of the survey, on p. 12 too.",
        "She was sold to the U.S. Navy in St. Louis, Missouri.",
        "Sie lief am 4. März aus, z.B. Richtung Kiel bzw. Bonn.",
    ],
)
def test_more_stops_that_end_no_sentence(second):
    sentences = ["The boat has a long history, and more.", second]
    assert texts(f"<p>{' '.join(sentences)}</p>", 80) == sentences


@pytest.mark.parametrize("place", ["the U.S.", "Fore St."])
def test_a_sentence_may_end_in_an_abbreviation(place):
    sentences = [f"She was sold to a yard in {place}", "The new owner had her cut down to a barge."]
    assert texts(f"<p>{' '.join(sentences)}</p>", 60) == sentences


@pytest.mark.parametrize("rows", [8, 40])
@pytest.mark.parametrize("size", range(200, 420, 20))
def test_a_caption_stays_with_the_row_beside_it(rows, size):
    cells = "".join(f"<tr><td>{n} m</td><td>{n * 40}</td></tr>" for n in range(100, 100 + rows))
    table = f"<table><tr><th>Length</th><th>Fee</th></tr>{cells}</table>"
    caption = "<figcaption>Mooring fees, in pounds for each month</figcaption>"
    for figure, row in ((caption + table, 100), (table + caption, 99 + rows)):
        parts = texts(f"{OPENING}<figure>{figure}</figure>{OPENING}", size)
        assert f"| {row} m" in next(part for part in parts if "Mooring fees" in part)


def test_a_doubtful_end_is_a_better_cut_than_a_gap_between_words():
    sentences = ["Limes are very rich in vitamin C.", "Sailors were given one on each day at sea."]
    assert texts(f"<p>{' '.join(sentences)}</p>", 60) == sentences


@pytest.mark.parametrize(
    "caption", ["<table><caption>Mooring fees</caption>", "<p>Table 2: Mooring fees</p><table>"]
)
def test_a_caption_after_another_table_stays_with_its_own(caption):
    rows = "<tr><th>Length<th>Fee<tr><td>4 m<td>160<tr><td>5 m<td>200</table>"
    parts = texts(f"<table>{rows}{caption}{rows}", 100)
    assert ["Mooring fees" in part for part in parts] == [False, True]
