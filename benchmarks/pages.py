"""Generated pages of about 50 kB, with a long menu and forty sections."""

import random

_WORDS = "tide gauge sensor harbour level moon wave pier cable reading datum surge chart".split()


def page(number, *, site=0, sections=40, topics=150, links=()):
    rng = random.Random(f"{site} {number}")

    def words(count):
        return " ".join(rng.choices(_WORDS, k=count))

    menu = "".join(
        f'<li class="entry"><a href="#m{n}"><span>Topic {n} of site {site}</span></a></li>'
        for n in range(topics)
    )
    body = "".join(
        f'<section><h2>{words(4)}</h2><p>{words(70)} <a href="#s{n}">{words(3)}</a> {words(30)}</p>'
        f"<ul><li>{words(8)}</li><li><code>{words(2)}</code> {words(8)}</li></ul></section>"
        for n in range(sections)
    )
    onward = "".join(f'<a class="next" href="{link}"></a>' for link in links)
    return (
        f'<html lang="en"><head><title>Page {number}</title></head><body>'
        f'<div class="left"><ul>{menu}</ul></div>'
        f'<div class="middle"><h1>Page {number}</h1>{body}</div>'
        f'<div class="bottom">All of this belongs to site {site}.{onward}</div></body></html>'
    )
