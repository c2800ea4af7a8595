"""Puts made-up pages together, and a site from them."""

from benchmarks.quality.corpus import Page, Site

from . import decks, texts
from .parts import Parts, boilerplate, marked

_TEMPLATE = {
    "content": ['[data-is="content"]'],
    "optional": ['[data-is="comments"]', '[data-is="optional"]'],
    "drop": ['[data-is="boilerplate"]'],
}
_LENGTHS = (1, 1, 2, 3, 8, 12)
_KINDS = (
    "article article article article article article docs docs docs product product product "
    "listing listing listing catalogue thread thread record record live reference"
).split()
_PAGE_KINDS = {
    "article": "single",
    "product": "single product",
    "listing": "archive",
    "catalogue": "archive product",
    "thread": "topic",
}
# The phrases and the names of what readers write under a page.
_FEEDBACK = {"article": ("comments", "comment"), "product": ("reviews", "review|comment")}
_INDEXES = ("listing", "catalogue")


def made_site(seed: int, *, is_learned: bool = True) -> Site:
    """Without `is_learned`, it has no boilerplate that only other pages could give away."""
    p = Parts(seed)
    kind = p.rng.choice(_KINDS)
    index = "catalogue" if kind == "product" else "listing"
    copies = p.rng.choice([1, 1, 1, 1, 3, 5]) if is_learned else 1
    pages = []
    for number in range(12 if is_learned else 5):
        is_index = p.has("indexes", 0.3) and p.sometimes(0.4)
        html = _PageBuilder(p, is_learned, number // copies).page(index if is_index else kind)
        pages.append(Page(f"https://made.example/{number}", html, _TEMPLATE))
    return Site(f"made-{seed}", "made", pages)


class _PageBuilder:
    def __init__(self, parts: Parts, is_learned: bool, topic: int) -> None:
        self._parts, self._is_learned, self._topic = parts, is_learned, topic
        self._title = parts.fixed(f"title {topic}", lambda: parts.words(1, 6))

    def page(self, kind: str) -> str:
        p = self._parts
        body = getattr(self, f"_{kind}")()
        if p.has("body box", 0.4):
            body = p.box("text", body)
        comments = self._comments(kind) if kind in _FEEDBACK else ""
        before, after = self._trail(), self._extras(kind) + comments
        if kind == "article" and p.has("feed above", 0.12):
            before = boilerplate(p.box("related|list|widget", decks.feed(p))) + before
        is_inside = p.has("extras inside", 0.5)
        content = before * is_inside + self._heading() + body + after * is_inside
        content = p.box("main|text|article", content, p.pick("tag", ["main", "article"]))
        content = marked(content, "content")
        if not is_inside:
            content = before + content + after
        if p.has("emblem", 0.1):
            emblem = p.fixed("emblem", lambda: p.link(p.picture("logo"), "/"))
            content = emblem + content
        if p.has("wrapper", 0.4):
            content = p.box("main", content)
        name = p.pick("site name", [f"{self._title} - Made", f"{self._title} | Made", "Made", ""])
        top, bottom = p.fixed("frame", self._frame)
        says = _PAGE_KINDS.get(kind, "") * p.has("says its kind", 0.6 if kind == "thread" else 0.3)
        body = f'<body class="{says}">{top}{content}{bottom}</body>'
        return f"<html><head><title>{name}</title></head>{body}</html>"

    def _heading(self) -> str:
        p = self._parts
        tag = p.pick("headline's tag", ["h1"] * 7 + ["h2", "h2", "div"])
        title = p.link(self._title) if p.has("linked headline", 0.15) else self._title
        has_headline = p.has("headline", 0.8 if self._is_learned else 0.6)
        heading = f"<{tag}>{title}</{tag}>" * has_headline
        if heading and p.has("lead", 0.2):
            facts = f"<dl><dt>{p.words(1, 3)}</dt><dd>{p.words(2, 5)}</dd></dl>"
            lead = p.rng.choice([p.paragraph(), facts, f"<span>{p.price()} {p.words(1, 2)}</span>"])
            return p.box("header|summary", heading + lead)
        return heading + texts.figure(p) * p.has("lead picture", 0.15)

    def _frame(self) -> tuple[str, str]:
        p = self._parts
        if not self._is_learned and p.sometimes(0.4):
            return "", ""
        top = p.box("menu", p.menu(2, p.rng.choice([4, 8, 25])), "nav")
        if p.sometimes(0.5):
            name = p.rng.choice(["", f"<div>{p.words(1, 3)}</div>", p.link(p.picture("logo"), "/")])
            if self._is_learned and p.sometimes(0.3):
                name = f"<h1>{p.words(1, 4)}</h1>"
            top = p.box("header", name + top, "header")
        elif p.sometimes(0.4):
            top += p.link(p.picture(p.rng.choice(["logo", "banner"])), "/")
        side = p.box("sidebar", f"<h3>{p.words(1, 2)}</h3>{p.menu(3, 12)}", "aside")
        side *= p.sometimes(0.3)
        legal = f"{p.phrase('legal')} {p.words(1, 4)}"
        if self._is_learned and p.sometimes(0.5):
            legal = p.sentence().rstrip(p.rng.choice(". "))
        legal = p.rng.choice([legal, f"<p>{legal}</p>"]) + p.menu(2, 5) * p.sometimes(0.3)
        bottom = p.box("footer", legal + p.picture("badge") * p.sometimes(0.2), "footer")
        bottom += texts.notice(p) * p.sometimes(0.2)
        return (top + side, bottom) if p.sometimes(0.5) else (top, side + bottom)

    def _trail(self) -> str:
        p = self._parts
        home = p.fixed("home", lambda: p.link(p.words(1, 1), "/"))
        last = p.pick("trail end", [self._title, self._title, p.label("pager", 0)])
        trail = p.pick("trail mark", [" › ", " » ", " / "]).join(
            (home, p.link(p.words(1, 2)), last)
        )
        return boilerplate(p.box("trail", trail)) * p.has("trail", 0.25)

    def _extras(self, kind: str) -> str:
        p = self._parts
        pager = f"{p.link(f'← {p.words(1, 4)}')} | {p.link(f'{p.words(1, 4)} →')}"
        invitation = f"{p.label('comments', 0.5, 'form')} {self._title * p.has('names page', 0.4)}"
        extras = {
            "related": self._related(kind),
            "pager": pager,
            "reply|signup": f"<h4>{invitation}</h4><textarea></textarea>",
            "signup": f"{p.label('control')}? <button>{p.label('cart', 0)}</button>",
            "share": p.share_links(),
            "review|comment": f"<h2>{p.label(p.pick('empty', ['reviews', 'comments']))}</h2>",
            "widget|byline": self._counter() * self._is_learned,
            "widget|tags": f"<h4>{p.label('member')}</h4>{self._cloud()}",
        }
        chosen = [
            p.box(key, html)
            for key, html in extras.items()
            if html and p.has(key, 0.35 if key == "related" else 0.14)
        ]
        return "".join(map(boilerplate, chosen)) + boilerplate(f"<p>{pager}</p>") * p.has(
            "bare", 0.12
        )

    def _counter(self) -> str:
        p = self._parts
        count = f"{p.fixed('count', p.sentence)} {p.rng.randrange(99)}"
        return f"<h3>{p.label('member')}</h3><p>{count}</p>"

    def _cloud(self) -> str:
        p = self._parts
        return p.items(lambda: p.link(p.words(1, 1)), 8, 40, "span")

    def _related(self, kind: str) -> str:
        p = self._parts
        if kind in _INDEXES:
            return ""
        is_plain = self._is_learned or p.naming == "telling"
        makers = [
            lambda: f"<ul>{p.items(p.link, 3, 5)}</ul>",
            lambda: f"<ul>{p.items(p.link, 3, 5)}</ul>",
            lambda: decks.teasers(p, 3, 6),
            lambda: decks.feed(p),
        ]
        cards = (
            decks.products(p, 3, p.pick("many", [4, 8, 40]))
            if kind == "product"
            else p.pick("related", makers)()
        )
        return f"<h3>{p.label('related', 0.6 if is_plain else 1)}</h3>{cards}"

    def _comments(self, kind: str) -> str:
        p = self._parts
        phrases, names = _FEEDBACK[kind]
        if not (p.has("comments", 0.4) and p.sometimes(0.7)):
            return ""
        # With a heading and a long text above them, they need no telling name.
        has_heading = p.has("comments' heading", 0.7)
        is_unnamed = has_heading and p.pick("length", _LENGTHS) > 2
        naming, p.naming = p.naming, p.naming if is_unnamed else "telling"
        count = f"{p.rng.randint(1, 9)} " * p.has("comment count", 0.5)
        heading = f"<h2>{count}{p.label(phrases, 1)}</h2>" * has_heading
        groups = f"thread|{names}" if is_unnamed else names
        most = p.pick("most comments", [9, 9, 30])
        posts = decks.posts(p, groups, 1, most) if p.has("posts", 0.8) else p.paragraph()
        area = p.box(f"{groups}|comment", heading + posts, "section")
        p.naming = naming
        return marked(area, "comments")

    def _text(self, low: int, high: int) -> str:
        return texts.text(self._parts, self._topic, low, high, is_learned=self._is_learned)

    def _article(self) -> str:
        p = self._parts
        text = self._text(0, p.pick("length", _LENGTHS))
        if p.has("link section", 0.35):
            heading = p.fixed("link section", lambda: f"<h2>{p.words(1, 3)}</h2>")
            name = p.pick("list", ["", ' class="c1"'])
            return f"{text}{heading}<ul{name}>{p.items(self._own_link, 2, 4)}</ul>"
        if p.has("voices", 0.25):
            regular = p.fixed("regular", lambda: p.words(1, 1))
            for name in (regular, p.words(1, 1), p.words(1, 1)):
                text += p.box("title", p.link(name, "/u")) + p.paragraph()
        elif p.has("stock list", 0.2):
            usual = p.fixed("stock list", lambda: p.items(lambda: p.words(1, 2), 2, 5))
            heading = p.fixed("stock heading", p.heading)
            text += p.box("facts", f"{heading}<ul>{usual}<li>{p.words(1, 2)}</li></ul>")
        return text

    def _own_link(self) -> str:
        """The links of such a section often differ only in a word or a number."""
        p = self._parts
        own = p.pick("own word", [p.words(1, 1), str(p.rng.randrange(99))])
        start, end = p.fixed("link", lambda: (p.words(1, 2), p.words(1, 4).lower()))
        return p.link(f"{start} {own} {end}" * p.has("alike", 0.6))

    def _docs(self) -> str:
        p = self._parts
        lead = p.label("cart", 0, "file")
        file = (
            f"{p.label('cart', 0, 'name')}-{p.rng.randrange(30)}.{p.pick('type', ['zip', 'pdf'])}"
        )
        line = p.pick("line", [p.link(f"{lead} {file}", file), f"{lead} {p.link(file, file)}"])
        ending = p.box("facts", line) if p.has("file box", 0.4) else f"<p>{line}</p>"
        contents = f"<b>{p.label('more', 0)}</b><ul>{p.items(p.link, 5, 12)}</ul>"
        contents = p.box("toc", contents) * p.has("contents", 0.15)
        return contents + self._text(0, 5) + ending * p.has("file", 0.5)

    def _product(self) -> str:
        p = self._parts
        price = p.fixed("price", p.price) if p.has("one price", 0.5) else p.price()
        price = f"{p.label('cart', 0, 'price')}: " * p.has("price label", 0.5) + price
        price += f" {p.control('cart')}" * p.has("inline cart", 0.4)
        offer = p.box("price", price, p.pick("price tag", ["div", "p"]))
        offer += f"<div>{p.control('cart')}</div>" * p.has("cart", 0.5)
        offer = f"<form>{offer}</form>" if p.has("form", 0.3) else offer
        counter = boilerplate(f"<div>1 / {p.rng.randint(2, 9)}</div>") * p.has("counter", 0.4)
        gallery = p.box("figure|slider", p.items(p.picture, 1, 3, "div") + counter)
        text = p.box("summary", self._text(0, 3)) + self._facts() * p.has("facts", 0.5)
        text = self._tabs() * p.has("tabs", 0.3) + text
        offer = self._rating() * p.has("rating", 0.35) + offer
        body = offer + text if p.has("price first", 0.6) else text + offer
        return gallery * p.has("gallery", 0.6) + body

    def _rating(self) -> str:
        """It speaks of reviews, though the description is still to come."""
        p = self._parts
        rating = f"{p.rng.randint(1, 400)} {p.label('reviews', 1, 'rating').lower()}"
        return marked(p.box("review|byline", rating), "optional")

    def _tabs(self) -> str:
        p = self._parts
        labels = (p.label("more", 0, "first tab"), p.label("reviews", 1, "tab"))
        if p.has("linked tabs", 0.5):
            labels = tuple(p.link(label, f"#t{n}") for n, label in enumerate(labels))
        return boilerplate(p.box("panel", "".join(f"<div>{label}</div>" for label in labels)))

    def _catalogue(self) -> str:
        p = self._parts
        sorting = f"{p.label('sorting')} <select><option>{p.words(1, 2)}</option></select>"
        sorting = boilerplate(p.box("form", sorting)) * p.has("sorting", 0.5)
        return self._filters() + sorting + self._list_heading() + decks.products(p, 1, 16)

    def _filters(self) -> str:
        p = self._parts
        options = p.fixed("filters", lambda: [p.words(1, 2) for _ in range(p.rng.randint(3, 12))])
        box = '<input type="checkbox">' * p.has("checkboxes", 0.5)
        if not box and p.has("linked filters", 0.6):
            options = [p.link(name, f"/category/{n}") for n, name in enumerate(options)]
        counts = "".join(f"<li>{box}{name} ({p.rng.randrange(30)})</li>" for name in options)
        return boilerplate(p.box("form|sidebar|widget", f"<ul>{counts}</ul>")) * p.has(
            "filters", 0.4
        )

    def _listing(self) -> str:
        p = self._parts
        tiles = " ".join(p.link(p.words(1, 3)) for _ in range(p.rng.randint(4, 12)))
        links = f"<ul>{p.items(p.link, 6, 25)}</ul>"
        entries = p.pick("entries", [decks.teasers(p, 3, 12)] * 4 + [links, tiles, decks.feed(p)])
        tag = "nav" if entries == links and p.has("nav", 0.3) else "div"
        introduction = p.pick("introduction", ["", p.paragraph(), f"<p>{p.words(4, 9)}.</p>"])
        entries = self._list_heading() + p.box("list", entries, tag)
        return self._filters() + introduction + self._views() + entries

    def _views(self) -> str:
        p = self._parts
        views = p.fixed("views", lambda: p.menu(2, 5))
        return boilerplate(p.box("form|menu|panel", views)) * p.has("views", 0.2)

    def _list_heading(self) -> str:
        """Under an article, the same words would announce boilerplate."""
        p = self._parts
        return f"<h2>{p.label('related', 0.7, 'own list')}</h2>" * p.has("list's heading", 0.3)

    def _thread(self) -> str:
        return decks.thread(self._parts)

    def _record(self) -> str:
        p = self._parts
        facts, text = (
            self._facts(),
            p.paragraphs(0, 2) + self._amenities() * p.has("amenities", 0.3),
        )
        if p.has("facts apart", 0.4):
            heading = f"<h3>{p.label('more', 0, 'facts')}</h3>" * p.has("facts' heading", 0.7)
            facts, text = p.box("facts|panel", heading + facts, "section"), p.box("summary", text)
        return facts + text if p.has("facts first", 0.5) else text + facts

    def _facts(self) -> str:
        """Their labels are the same on every page, and their values often are."""
        p = self._parts
        forms = [
            "<div><b>{0}:</b> {1}</div>",
            "<dl><dt>{0}</dt><dd>{1}</dd></dl>",
            "<p><span>{0}:</span> <span>{1}</span></p>",
            "<li><strong>{0}</strong>: {1}</li>",
            "<li>{0}: {1}</li>",
            "<div><div>{0}</div><div>{1}</div></div>",
            "<div><i></i> {1}</div>",
        ]

        def fact(name: str) -> str:
            own = p.pick(name, [p.words(1, 5), p.date(), str(p.rng.randrange(999))])
            usual = p.fixed(f"{name} {p.rng.randrange(3)}", lambda: p.words(1, 3))
            value = usual if p.has(f"{name} is usual", 0.5) else own
            value = p.link(value) if p.has(f"{name} is linked", 0.25) else value
            return p.pick("fact", forms).format(name, value)

        names = p.fixed("facts", lambda: [p.words(1, 2) for _ in range(p.rng.randint(1, 7))])
        tag = "ul" if p.pick("fact", forms).startswith("<li>") else "div"
        return p.box("facts|facts|facts|byline", "".join(map(fact, names)), tag)

    def _amenities(self) -> str:
        p = self._parts
        usual = p.fixed("amenities", lambda: [f"<li>{p.words(1, 3)}</li>" for _ in range(16)])
        heading = f"<h3>{p.label('more', 0, 'amenities')}</h3>"
        return p.box("facts|list", f"{heading}<ul>{''.join(p.rng.sample(usual, 8))}</ul>")

    def _reference(self) -> str:
        return self._parts.paragraphs(0, 1) + decks.panels(self._parts)

    def _live(self) -> str:
        p = self._parts
        entry = "<article><header><time>1{}:05</time><h2>{}</h2></header>{}</article>"
        return "".join(entry.format(n, p.words(1, 4), p.paragraphs(1, 2)) for n in range(3))
