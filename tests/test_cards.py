"""Cards, their repeated fields, and pictures."""

import re

import pytest

from scrapy_boilerstrip import ConvertOptions, convert, learn

from .pages import framed, paragraphs, prose, within_prose

NAMES = "Anchor Block Cleat Davit Ensign Fender Gaff Halyard Inhaul Jib Keel Lanyard".split()


def tiles(n, count, price="£{}.00"):
    return "".join(
        f'<li class="product"><a href="/p/{n}/{k}"><img src="/tile-{n}-{k}.jpg">'
        f"<h2>{NAMES[k]} of {NAMES[n]} pattern</h2></a><span>{price.format(k + n + 5)}</span> "
        f'<a class="button" href="?add={n}{k}">Add to cart</a></li>'
        for k in range(count)
    )


def shelf(n, **how):
    return framed(f"Shelf {n}", f"<h1>Shelf {n}</h1><ul>{tiles(n, 8, **how)}</ul>")


def product(n):
    gallery = f'<div class="gallery"><img src="/main-{n}.jpg" width="800"><div>1 / 4</div></div>'
    about = f'<div class="summary"><h1>Winch {n}</h1><p>£{n}9.00</p>{paragraphs(n)}</div>'
    others = f"<section><h2>Customers also viewed</h2><ul>{tiles(n, 4)}</ul></section>"
    logo = '<a href="/"><img src="/logo.png" width="200"></a>'
    return framed(f"Winch {n}", f"{logo}<div>{gallery}{about}</div>{others}")


@pytest.fixture(params=[False, True], ids=["unlearned", "learned"])
def converted(request):
    def converted(page, *others):
        sample = [make(n) for make in (page, *others) for n in range(5)]
        return convert(page(9), ConvertOptions(removals=learn(sample) if request.param else None))

    return converted


@pytest.mark.parametrize("price", ["£{}.00", "£7.00"], ids=["own prices", "one price"])
def test_a_category_keeps_its_products_without_their_buttons(converted, price):
    result = converted(lambda n: shelf(n, price=price), product)
    assert all(f"{name} of Jib" in result.text for name in NAMES[:8])
    assert (result.text.count("£"), result.content.count("![")) == (8, 8)
    assert "cart" not in result.text


def test_linked_prices_and_facts_stay_though_they_repeat(converted):
    def moorings(n):
        cards = "".join(
            f'<div class="berth"><h3><a href="/b/{n}{k}">{name} berth at {NAMES[n]} quay</a></h3>'
            f'<p class="cost"><a href="/b/{n}{k}">€{40 + 5 * (k % 2)} a night</a></p>'
            f'<p>{prose(f"{n}{k}", 10)}</p><p><a href="/find?m={k % 2}">{8 + k % 2} metres</a></p>'
            f'<p><a href="tel:5550142">555 0142</a> <a class="btn" href="#">Add to trip</a></p>'
            "</div>"
            for k, name in enumerate(NAMES[:6])
        )
        return framed(f"Quay {n}", f"<h1>Quay {n}</h1><div>{cards}</div>")

    text = converted(moorings).text
    assert [text.count(part) for part in ("€", "metres", "555 0142", "trip")] == [6, 6, 6, 0]


@pytest.mark.parametrize(
    "sentence",
    [
        "When the tank is full, press {}.",
        "Choose <strong>{}</strong> and then a size.",
        "Choose {}\n            and then a size.",
        "<span>Choose </span>{}<span> and then a size.</span>",
        "Press {} <b><em>before</em></b> you cast off.",
        "Press {} 3 times to reach the tides.",
        "Press {} (<kbd>F2</kbd>) to reach the tides.",
        'Press {} <a href="/tides">on this page</a>.',
        "装满后，请点击{}！",
        "Press <!-- -->{}<!-- -->.",
        'Press <a href="/menu">Menu</a> {}.',
        "Press {} <small>twice</small> and cast off.",
        "Press {}<br>and cast off.",
        "<span>Choose “</span>{}<span>” and cast off.</span>",
        "<span>Drücke die </span>{}<span> Taste.</span>",
        "Cast off (press {})",
        "Press <var>n</var> {}.",
        'Press <a href="/menu">Menu</a> {}:',
        "Press <button>Menu</button> {}.",
        "Press {} <svg></svg> and cast off.",
        "Press {} → <button>Pay</button> and go.",
        "Press {} <tt>twice</tt> and cast off.",
        "{}<span> puts the item in your basket.</span>",
        "<b>Shop</b> → {} <span>" + "<span><span>so </span></span>" * 8 + "it is yours.</span>",
    ],
)
@pytest.mark.parametrize("favor", ["balanced", "precision"])
def test_a_control_stays_in_a_sentence_and_goes_after_one(sentence, favor):
    control = '<a class="button" href="#">Add to cart</a>'
    inside = f"<p>{prose('s', 12)} {sentence.format(control)}</p>"
    after = f"<p>{prose('t', 12)} {control}</p>"
    text = convert(within_prose(after * 4 + inside), ConvertOptions(favor=favor)).text
    assert re.sub(r"<.*?>|\s", "", sentence.format(control)) in "".join(text.split())
    assert text.count("cart") == 1


@pytest.mark.parametrize(
    "icon",
    [
        "<svg><style>.a {fill: red}</style></svg>",
        "<svg><title>a basket.</title></svg>",
        "<span><svg><style>.a {fill: red}</style></svg></span>",
    ],
)
def test_what_an_icon_holds_makes_no_sentence_of_a_control(icon):
    control = '<a class="button" href="#">Add to cart</a>'
    cards = "".join(f"<p>{prose(k, 12)} <span>£5</span> {control} {icon}</p>" for k in range(5))
    text = convert(within_prose(cards)).text
    assert (text.count("£5"), text.count("cart")) == (5, 0)


@pytest.mark.parametrize(
    ("tag", "row"),
    [
        ("table", "<tr><td>{}</td><td>$8.50</td></tr>"),
        ("table", "<tr><th>$8.50</th><td>{}</td></tr>"),
        ("table", "<tr><td>{}</td><td><!-- -->$8.50</td></tr>"),
        ("table", f"<tr><td>{{}}</td><td><svg>{'<path/>' * 40}</svg>$8.50</td></tr>"),
        ("table", '<tr><td><a href="/big"><img src="pie.png"></a><td>{}<td>$8.50</tr>'),
        ("ul", "<li>{} <span>$8.50</span></li>"),
    ],
)
def test_links_with_text_beside_them_are_no_menu_whatever_their_name(tag, row):
    rows = "".join(row.format(f'<a href="/{name}">{name} pie</a>') for name in NAMES)
    page = within_prose(f'<div class="menu"><{tag}>{rows}</{tag}></div>')
    assert convert(page).text.count("$8.50") == len(NAMES)


@pytest.mark.parametrize(
    "cell",
    [
        "{}",
        "<span>{}</span>",
        " <p>{}</p> ",
        "{}<br>",
        "<!-- -->{}",
        '{} <a href="#note">1</a>',
        '{}<sup><a href="/notes">[a]</a></sup>',
        '{}<a href="/notes"><sup>[note 1]</sup></a><a href="/notes"><sup>[2]</sup></a>',
        '{}<a name="row"></a>',
        "<i></i>" * 30 + "{}",
        "<svg><title>Yes</title></svg>{}",
        " <div>" * 8 + "{}" + "</div> " * 8,
    ],
)
def test_a_sign_in_a_cell_of_its_own_is_a_value(cell):
    signs = f"<td>{cell.format('•')}<td>{cell.format('-')}"
    rows = "".join(f'<tr><td><a href="/{name}">{name} pie</a>{signs}' for name in NAMES)
    page = within_prose(
        f'<div class="menu"><table><tr><th>Dish<th>Vegan<th>Nuts{rows}</table></div>'
    )
    assert convert(page).text.count("•") == len(NAMES)


@pytest.mark.parametrize("sign", ["•", "✓"])
@pytest.mark.parametrize(
    "note",
    [
        '<a href="#note">1</a>',
        '<sup><a href="/notes">[a]</a></sup>',
        '<a href="/notes"><sup>[note 1]</sup></a>',
    ],
)
def test_a_link_to_a_footnote_is_no_entry_of_a_menu(sign, note):
    rows = "".join(f'<tr><td><a href="/{n}">{n} pie</a><td>{sign}{note}' for n in NAMES)
    page = within_prose(f'<div class="menu"><table>{rows}</table></div>')
    assert convert(page).text.count("pie") == len(NAMES)


def test_each_sign_in_a_nested_table_is_a_value():
    signs = "<table><tr><td>-<td>•</table>"
    rows = "".join(
        f'<tr><td><a href="/{n}">{n} pie</a><td>{signs}<td><a href="/b">Order</a>' for n in NAMES
    )
    page = within_prose(f'<div class="menu"><table>{rows}</table></div>')
    assert convert(page).text.count("pie") == len(NAMES)


@pytest.mark.parametrize(
    "row", ['<a href="/x">{} pie</a><td><a href="/x">»</a>', '» <a onclick="go()">{} pie</a>']
)
def test_an_arrow_that_belongs_to_a_link_is_no_value(row):
    rows = "".join(f"<tr><td>{row.format(name)}" for name in NAMES)
    assert "pie" not in convert(within_prose(f'<div class="menu"><table>{rows}</table></div>')).text


def test_a_column_of_links_with_one_text_stays():
    rows = "".join(f'<tr><td>{prose(k, 2)}<td><a href="?o={k}">Open</a>' for k in range(5))
    page = within_prose(f"<table><tr><th>Berth<th>State{rows}</table>")
    assert convert(page).text.count("Open") == 5


@pytest.mark.parametrize("sign", ["", "<span>+</span>"])
def test_a_heading_stays_though_it_is_a_button_that_repeats(sign):
    sections = "".join(
        f"<h2>{name}</h2><h3><button>Shipping</button>{sign}</h3>{paragraphs(name, 1)}"
        for name in NAMES[:3]
    )
    assert convert(within_prose(sections)).text.count("Shipping") == 3


@pytest.mark.parametrize("tag", ["main", "div"])
def test_the_summary_in_a_header_stays_without_its_links(tag):
    links = "".join(f'<li><a href="/share/{name}">Share on {name}</a></li>' for name in NAMES[:6])
    header = f'<header><p>{prose("lead", 18)}</p><ul class="share">{links}</ul></header>'
    page = framed(
        "Mending a sail", f"<{tag}><h1>Mending a sail</h1>{header}{paragraphs(1)}</{tag}>"
    )
    text = convert(page).text
    assert "Markleadx" in text and "Share on" not in text


def test_notes_in_a_footer_are_footnotes(converted):
    def noted(n):
        marks = "".join(f'<sup id="r{k}"><a href="#f{k}">{k}</a></sup> so' for k in range(1, 6))
        notes = "".join(
            f'<li id="f{k}">{prose(f"{n}f{k}", 6)} <a href="#r{k}">↩</a></li>' for k in range(1, 6)
        )
        text = f"<h1>Log {n}</h1>{paragraphs(n)}<p>{prose(n)}{marks}</p>"
        return framed(f"Log {n}", f'{text}<footer class="footnotes"><ol>{notes}</ol></footer>')

    assert "[^5]: Mark9f5x" in converted(noted).content


def test_a_product_has_its_picture_and_not_its_neighbours(converted):
    content = converted(product, shelf).content
    assert all(part in content for part in ("main-9.jpg", "£99.00", "Mark9p1x"))
    assert not any(part in content for part in ("logo.png", "tile-", "Anchor", "1 / 4"))


def test_a_thread_keeps_its_names_without_its_controls(converted):
    def thread(n):
        posts = "".join(
            f'<div class="post"><div class="author"><a href="/user/{name}">{name}</a></div>'
            f'<div>{prose(f"{n}{k}", 25)} <a class="btn" href="?quote={n}{k}">Quote</a></div></div>'
            for k, name in enumerate(["Odile", NAMES[n], "Odile", "Odile"])
        )
        return framed(f"Thread {n}", f"<h1>Thread {n}</h1><div>{posts}</div>")

    text = converted(thread).text
    assert (text.count("Odile"), text.count("Mark9"), text.count("Quote")) == (3, 4, 0)


def test_a_reference_keeps_the_links_that_its_entries_repeat(converted):
    def reference(n):
        entries = "".join(
            f'<section><h3>{name}{n}() → <a class="type" href="/int">integer</a></h3>'
            f'<p>{prose(f"{n}{name}", 12)} See <a href="/errors">Errors</a>.</p></section>'
            for name in NAMES[:5]
        )
        return framed(f"Module {n}", f"<h1>Module {n}</h1>{entries}")

    text = converted(reference).text
    assert (text.count("integer"), text.count("Errors")) == (5, 5)


def test_a_selector_to_keep_brings_back_a_field():
    options = ConvertOptions(css_selectors_to_keep=["a.button"])
    assert convert(shelf(1), options).text.count("Add to cart") == 8


@pytest.mark.parametrize("option", ["css_selectors_to_remove", "link_hrefs_to_remove"])
def test_a_long_menu_that_is_the_content_obeys_the_options(option):
    entries = "".join(f'<li><a href="{name}.html">The {name}</a></li>' for name in NAMES * 2)
    page = f"<h1>Contents</h1><nav><ul>{entries}<li hidden>Unseen</li></ul></nav>"
    value = {"css_selectors_to_remove": "[href^=Jib]", "link_hrefs_to_remove": "Jib"}[option]
    content = convert(page, ConvertOptions(**{option: [value]}), url="http://a.example/").content
    assert "- [The Keel](http://a.example/Keel.html)" in content
    assert "Jib" not in content and "Unseen" not in content


def test_a_script_in_a_long_footer_still_marks_formulas():
    links = "".join(f'<a href="{name}.html">{name}</a> ' for name in NAMES)
    footer = f'<footer>{links}<script src="mathjax.js"></script></footer>'
    content = convert(within_prose(r"<p>The sail has \(a_1\) of cloth.</p>") + footer).content
    assert "$a_1$" in content and "Keel" not in content


def test_a_header_with_the_headline_stays_beside_its_links():
    links = "".join(f'<li><a href="{name}.html">{name}</a></li>' for name in NAMES)
    page = f"<header><nav><ul>{links}</ul></nav><h1>Mending a sail</h1></header>{paragraphs(1)}"
    assert convert(page).content.startswith("# Mending a sail\n\nMark1p0x")


def test_an_emoji_is_text_unless_it_has_only_a_name():
    emoji = '<img class="emoji" alt="⛵" src="1.png"> <img class="emoji" alt=":ketch:" src="2.png">'
    emoji += ' <img class="emoji" alt=":-)" src="3.png">'
    content = convert(
        within_prose(f"<p>The launch went well {emoji} and nobody fell in.</p>")
    ).content
    assert "⛵ ![:ketch:](2.png) :-)" in content


@pytest.mark.parametrize(
    "html",
    [
        '<div style="display:none"><p>{}</p></div><p><button onclick="go()">more…</button></p>',
        '<p>It was <span style="visibility:hidden">{}</span><input type="button" value="Show"></p>',
        "<ul>" + '<li style="display:none">{0}</li>' * 6 + "</ul>",
    ],
    ids=["rest of a text", "spoiler", "paged list"],
)
def test_text_that_a_click_would_show_stays(html):
    assert "Markhx" in convert(within_prose(html.format(prose("h", 12)))).text
