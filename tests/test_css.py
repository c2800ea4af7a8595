"""Our own matching of simple selectors, against parsel's."""

import random

from parsel import Selector

from scrapy_boilerstrip import ConvertOptions, Removals, convert

from .pages import paragraphs
from .test_properties import ROUNDS

TAGS = ["div", "div", "section", "span", "x-y"]
NAMES = ["a", "b", "A", "a-b", "é", "-c", "_d"]


def element(rng, words, depth=0):
    tag, attributes = rng.choice(TAGS), ""
    if rng.random() < 0.6:
        gap = rng.choice([" ", "  ", "\t", "\n", "\xa0", "\u2003"])
        attributes += f' class="{gap.join(rng.choices(NAMES, k=rng.randint(0, 2)))}"'
    for name, values in (("id", NAMES), ("width", ["20%", "3"])):
        attributes += f' {name}="{rng.choice(values)}"' * (rng.random() < 0.3)
    words.append(word := f"w{len(words)}w")
    inner = "".join(element(rng, words, depth + 1) for _ in range(rng.randint(0, 3 - depth)))
    return f"<!-- c --><{tag}{attributes}> {word} {inner}</{tag}>"


def step(rng):
    name = rng.choice(NAMES)
    mark = rng.choice(["", f".{name}", f"#{name}", '[width="20%"]', ":not([class])"])
    if mark[:1] in (".", "#") and rng.random() < 0.3:
        return mark
    return rng.choice(TAGS) + mark + rng.choice(["", "", ":first-of-type", ":last-of-type"])


def test_a_selector_in_removals_takes_what_parsel_matches():
    hits = 0
    for seed in range(ROUNDS * 2):
        rng, words = random.Random(seed), []
        page = f"<main>{paragraphs(1, 3)}{element(rng, words)}{element(rng, words)}</main>"
        selector = " > ".join(step(rng) for _ in range(rng.choice([1, 1, 2, 3])))
        matched = " ".join(Selector(text=page).css(selector).xpath("string()").getall()).split()
        options = ConvertOptions(removals=Removals([selector]), content_selectors=["main"])
        assert set(words) - set(convert(page, options).text.split()) == set(matched), (
            selector,
            page,
        )
        hits += bool(matched)
    assert hits > ROUNDS // 4
