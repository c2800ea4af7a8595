"""Small sites of our own making. Each page's text is its own; the boilerplate is the site's."""

import random

_WORDS = (
    "harbour lantern meadow copper violin orchard pebble glacier saddle walnut compass ribbon "
    "thistle marble canyon feather anchor barley cinder dolphin ember falcon garnet heron"
).split()
MENU = "Pricing and plans"
FOOTER = "Registered in the county of Nowhere under the number forty-two"
PROMO = "Our premium plan is half price until the end of the month, so hurry"
NOTICE = "Subscribe to our newsletter and hear about each new article first."


def prose(seed, words=40):
    chosen = random.Random(str(seed)).choices(_WORDS, k=words)
    return f"Mark{seed}x {' '.join(chosen)}."


def paragraphs(seed, count=2):
    return "".join(f"<p>{prose(f'{seed}p{n}')}</p>" for n in range(count))


def framed(title, content, *, links="", look="a", menu=MENU, footer=FOOTER):
    """No tag or name gives the boilerplate away, so only learning can remove all of it."""
    entries = "".join(
        f'<li><a href="#{n}">{text}</a></li>' for n, text in enumerate([menu, "About us", "Jobs"])
    )
    return (
        f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{title} - Acme</title>'
        f'<meta name="description" content="About {title}"></head><body>'
        f'<div class="{look}1"><ul>{entries}</ul></div>'
        f'<div class="{look}2">{content}</div>'
        f'<div class="{look}3">{footer}{links}</div></body></html>'
    )


def article(n, extra="", *, links="", look="a", promo=PROMO, **frame):
    content = (
        f'<div class="{look}4"><h1>Article {n}</h1>{paragraphs(n, 1)}'
        f'<div class="{look}5">{promo}</div>{paragraphs(f"{n}b")}{extra}</div>'
    )
    return framed(f"Article {n}", content, links=links, look=look, **frame)


def articles(count=6, **options):
    return [article(n, **options) for n in range(count)]


def listing(n, *, links=""):
    cards = "".join(
        f'<div class="a7"><h2><a href="#{n}-{k}">{prose(f"{n}t{k}", 4)}</a></h2>'
        f"<p>{prose(f'{n}e{k}', 12)}</p></div>"
        for k in range(6)
    )
    return framed(f"Index {n}", f'<div class="a6"><h1>Index {n}</h1>{cards}</div>', links=links)


def anchors(paths):
    return "".join(f'<a href="{path}"></a>' for path in paths)


def linked_site(count, *, chain=False, **options):
    """Pages by path. In a chain each links only to the next, so the crawl is sequential."""
    paths = ["/", *(f"/p{n}" for n in range(1, count))]
    return {
        path: article(n, links=anchors(paths[n + 1 : n + 2] if chain else paths), **options)
        for n, path in enumerate(paths)
    }


def within_prose(html, head=""):
    content = paragraphs("a", 1) + html + paragraphs("z", 1)
    return f"<html><head>{head}</head><body><main>{content}</main>"


def page_of(case):
    return case.get("page") or within_prose(case["html"], case.get("head", ""))
