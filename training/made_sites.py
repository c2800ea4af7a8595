"""Made-up sites. They show what the corpus has too little of: short and plain pages, content
that repeats from page to page, and content with an unlucky name."""

from benchmarks.quality.corpus import Page, Site

from .made_parts import Parts, boilerplate

_TEMPLATE = {
    "content": ['[data-is="content"]'],
    "optional": ['[data-is="comments"]'],
    "drop": ['[data-is="boilerplate"]'],
}
_APPEALS = (
    "Subscribe to our newsletter",
    "Sign up for our newsletter",
    "© All rights reserved",
    "Follow us",
    "This post has affiliate links",
    "We use cookies",
)
_LENGTHS = (1, 2, 3, 8, 12)
_KINDS = "article article article docs docs product product listing thread record live".split()


def made_site(seed: int, *, is_learned: bool = True) -> Site:
    """Without `is_learned`, it has no boilerplate that only other pages could give away."""
    parts = Parts(seed)
    kind, count = parts.rng.choice(_KINDS), 12 if is_learned else 5
    copies = parts.rng.choice([1, 1, 1, 1, 3, 5]) if is_learned else 1
    pages = []
    for number in range(count):
        is_index = parts.has("indexes", 0.3) and parts.rng.random() < 0.4
        builder = _PageBuilder(parts, is_learned, number // copies)
        html = builder.page("listing" if is_index else kind)
        pages.append(Page(f"https://made.example/{number}", html, _TEMPLATE))
    return Site(f"made-{seed}", "made", pages)


class _PageBuilder:
    def __init__(self, parts: Parts, is_learned: bool, topic: int) -> None:
        self._parts, self._is_learned, self._topic = parts, is_learned, topic
        self._title = parts.fixed(f"title {topic}", lambda: parts.words(1, 6))

    def page(self, kind: str) -> str:
        p = self._parts
        heading = f"<h1>{self._title}</h1>" * p.has("headline", 0.8 if self._is_learned else 0.6)
        if heading and p.has("lead", 0.2):
            facts = f"<dl><dt>{p.words(1, 3)}</dt><dd>{p.words(2, 5)}</dd></dl>"
            heading = p.box(
                "page-head|hero|jumbotron", heading + p.rng.choice([p.paragraph(), facts])
            )
        body = getattr(self, f"_{kind}")()
        if p.has("body box", 0.4):
            body = p.box("entry-content|body|text|content", body)
        before, after = self._before(), self._after(kind)
        is_inside = p.has("extras inside", 0.5)
        content = before * is_inside + heading + body + after * is_inside
        content = p.box("main|content|post|page", content, p.pick("tag", ["main", "article"]))
        content = content.replace(">", ' data-is="content">', 1)
        if not is_inside:
            content = before + content + after
        if p.has("wrapper", 0.4):
            content = p.box("container|wrapper|row", content)
        name = p.pick("site name", [f"{self._title} - Made", f"{self._title} | Made", "Made", ""])
        top, bottom = p.fixed("frame", self._frame)
        return f"<html><head><title>{name}</title></head><body>{top}{content}{bottom}</body></html>"

    def _frame(self) -> tuple[str, str]:
        p, rng = self._parts, self._parts.rng
        if not self._is_learned and rng.random() < 0.4:
            return "", ""
        top = p.box("nav|menu|navbar|top", p.menu(2, rng.choice([4, 8, 25])), "nav")
        if rng.random() < 0.5:
            top = p.box(
                "header|site-header",
                f"<div>{p.words(1, 3)}</div>" * rng.randint(0, 1) + top,
                "header",
            )
        side = p.box("sidebar|side", f"<h3>{p.words(1, 2)}</h3>{p.menu(3, 12)}", "aside")
        legal = rng.choice([f"© 2024 {p.words(1, 3)}. All rights reserved.", f"© {p.words(1, 3)}"])
        legal = p.sentence() if self._is_learned and rng.random() < 0.5 else legal
        legal = rng.choice([legal, f"<p>{legal}</p>"]) + p.menu(2, 5) * (rng.random() < 0.3)
        bottom = p.box("footer|site-footer|bottom", legal, "footer")
        bottom += self._cookies() * (rng.random() < 0.2)
        side *= rng.random() < 0.3
        return (top + side, bottom) if rng.random() < 0.5 else (top, side + bottom)

    def _cookies(self) -> str:
        text = f"<p>{self._parts.words(2, 5)} cookies {self._parts.sentence()}</p>"
        return boilerplate(
            f'<div class="{self._parts.rng.choice(["cookie-banner", "consent"])}">{text}</div>'
        )

    def _before(self) -> str:
        p = self._parts
        trail = f"{p.link('Home', '/')} › {p.link(p.words(1, 2))} › {self._title}"
        return boilerplate(p.box("breadcrumbs|trail", trail)) * p.has("trail", 0.25)

    def _after(self, kind: str) -> str:
        p = self._parts

        def label(key: str, *texts: str) -> str:
            return p.pick(key, [*texts, p.fixed(key, lambda: p.words(2, 4))])

        teasers = p.pick(
            "teasers", [lambda: f"<ul>{p.items(p.link, 3, 5)}</ul>", self._cards, self._feed]
        )
        more = label("more", "Related posts", "You may also like", "More from us")
        pager = f"{p.link(f'← {p.words(1, 4)}')} | {p.link(f'{p.words(1, 4)} →')}"
        form = (
            f"<h4>{label('ask', 'Leave a reply', 'Write to us')} "
            f"{self._title * p.has('t', 0.3)}</h4>"
        )
        extras = {
            "related|more-posts": f"<h3>{more}</h3>{teasers()}" * (kind != "listing"),
            "pager|pagination": pager,
            "respond|contact": f"{form}<textarea></textarea>",
            "feedback": f"{label('poll', 'Was this helpful?')} <button>Yes</button>",
            "share|social": self._share_links(),
        }
        if not self._is_learned and p.naming != "telling" and not more.startswith(("Rel", "You")):
            del extras["related|more-posts"]
        html = "".join(boilerplate(p.box(n, h)) for n, h in extras.items() if h and p.has(n, 0.17))
        if p.has("bare pager", 0.12):
            html += boilerplate(f"<p>{pager}</p>")
        if kind == "article" and p.has("comments", 0.4) and p.rng.random() < 0.7:
            # With a heading and a long text above them, they need no telling name.
            is_unnamed = self._is_learned and p.has("said", 0.7) and p.pick("length", _LENGTHS) > 2
            naming, p.naming = p.naming, p.naming if is_unnamed else "telling"
            title = p.pick("said", ["Comments", "3 comments", "Responses", "2 thoughts on this"])
            posts = (
                p.posts("post|message" if is_unnamed else "comment|comment-body", 1, 9)
                if p.has("posts", 0.8)
                else p.paragraph()
            )
            area = p.box(
                "forum|discussion" if is_unnamed else "comments|comments-area|comment-list",
                f"<h2>{title}</h2>" * p.has("said", 0.7) + posts,
                "section",
            )
            html += area.replace(">", ' data-is="comments">', 1)
            p.naming = naming
        return html

    def _share_links(self) -> str:
        targets = ("https://twitter.com/share", "https://facebook.com/share", "#")
        labels = self._parts.pick(
            "share", [("Share", "Tweet", "Email"), ("X", "Facebook", "Print")]
        )
        return " ".join(map(self._parts.link, labels, targets))

    def _text(self, low: int, high: int) -> str:
        """Pages of one topic are versions of each other, and differ in one paragraph at most."""
        p = self._parts

        def pieces() -> list[str]:
            count = p.rng.randint(low, high)
            return [p.paragraph(), *(p.rng.choice([p.paragraph, p.insert])() for _ in range(count))]

        text = p.fixed(f"text {self._topic}", pieces)
        text += [p.paragraph()] * p.has("ends in prose", 0.6)
        for key, chance, make in self._repeated():
            if p.has(key, chance) and p.rng.random() < p.pick(f"{key} share", [0.3, 0.6, 1, 1]):
                text.insert(p.pick(f"{key} place", [1, 2, 99]), p.fixed(key, make))
        if self._is_learned and p.has("promo", 0.35):
            promo = boilerplate(p.box("promo|box|callout-box", p.fixed("promo", p.sentence)))
            text.insert(p.pick("promo place", [1, 1, 99]), promo if "class" in promo else "")
        if p.has("stray", 0.25 if self._is_learned else 0.5):
            stray = p.fixed("stray", self._stray) if self._is_learned else self._stray()
            text.insert(p.pick("stray place", [1, 1, 99]), stray)
        return "".join(text)

    def _stray(self) -> str:
        """Boilerplate that stands amid the text, and says by its name what it is."""
        p = self._parts
        label = p.rng.choice([p.words(1, 2), self._share_links()])
        share = p.rng.choice(["share-buttons", "social-share", "sharing"])
        if p.rng.random() < 0.15:
            return f'<div id="comments" data-is="comments">{p.paragraphs(1, 2)}</div>'
        strays = (
            f"<nav>{p.menu(3, 9)}{p.rng.choice(['', p.words(1, 1)])}</nav>",
            f'<div class="{share}">{label}</div>',
            f"<footer>{p.paragraph()}</footer>",
            '<div class="ad">Advertisement</div>',
        )
        return p.rng.choice([self._cookies(), *map(boilerplate, strays)])

    def _repeated(self):
        p = self._parts
        mention = p.pick(
            "mention", ["subscribe()", "the copyright holder", "cookie", "share", "", ""]
        )
        appeal = p.pick("appeal", _APPEALS)
        return (
            ("caution", 0.3, lambda: f"<p>{p.words(1, 3)} {mention} {p.sentence().lower()}</p>"),
            (
                "note",
                0.15,
                lambda: f'<div class="admonition warning"><p>Warning</p>{p.paragraph()}</div>',
            ),
            ("example", 0.15, lambda: f'<div class="example">{p.code()}</div>'),
            ("section", 0.3, p.heading),
            (
                "members",
                0.15,
                lambda: "".join(f"<h3>{p.words(1, 1)}()</h3>{p.paragraph()}" for _ in "abc"),
            ),
            (
                "appeal",
                0.2 * self._is_learned,
                lambda: boilerplate(f"<p>{appeal} {p.sentence().lower()}</p>"),
            ),
        )

    def _article(self) -> str:
        p = self._parts
        text = self._text(0, p.pick("length", _LENGTHS))
        if p.has("link section", 0.3):
            text += (
                f"{p.fixed('link section', p.heading)}<ul{p.pick('list', ['', ' class=c1'])}>"
                f"{p.items(self._own_link, 2, 4)}</ul>"
            )
        elif p.has("voices", 0.25):
            names = (p.rng.choice([p.pick("regular", "AB") * 5, p.words(1, 1)]) for _ in range(3))
            text += "".join(p.box("speaker", p.link(name, "/u")) + p.paragraph() for name in names)
        return text

    def _own_link(self) -> str:
        """The links of such a section often differ only in a word or a number."""
        p = self._parts
        is_alike = p.has("alike", 0.5)
        return p.link(
            f"{p.words(1, 1)} {p.fixed('link', lambda: p.words(2, 5)).lower()}" * is_alike
        )

    def _docs(self) -> str:
        p = self._parts
        file = f"{p.pick('file', ['release', 'tool'])}-{p.rng.randrange(30)}.zip"
        ending = p.pick(
            "ending",
            [
                f"<p>{p.link(f'Download {file}', file)}</p>",
                f"<p>Download {p.link(file, file)}</p>",
                "",
                "",
            ],
        )
        if p.has("download box", 0.4):
            ending = ending and p.box("download|files", ending.replace("p>", "span>"))
        contents = p.box("toc|sections", f"<b>Sections</b><ul>{p.items(p.link, 5, 12)}</ul>")
        return contents * p.has("contents", 0.1) + self._text(1, 5) + ending

    def _product(self) -> str:
        p = self._parts
        price = p.fixed("price", p.price) if p.has("one price", 0.5) else p.price()
        price = p.pick(
            "offer", ["{}", "{}", "Price: {}", 'Our price: {} <a href="/cart">Add to cart</a>']
        ).format(price)
        offer = p.box("price|product-price", price, p.pick("price tag", ["div", "p"]))
        offer += boilerplate("<div><button>Add to cart</button></div>") * p.has("cart", 0.6)
        offer = f'<form action="/cart">{offer}</form>' if p.has("form", 0.3) else offer
        text = p.box("description|product-description", self._text(0, 2))
        return offer + text if p.has("price first", 0.7) else text + offer

    def _cards(self) -> str:
        return "".join(self._parts.card() for _ in range(self._parts.rng.randint(3, 6)))

    def _feed(self) -> str:
        """Teasers that outweigh the text above them."""
        p = self._parts
        count = p.pick("feed", [8, 12, 20])
        entry = "<li><div>{} May</div><div><h3>{}</h3><p>{}</p></div></li>"
        entries = (entry.format(p.rng.randint(1, 28), p.link(), p.sentence()) for _ in range(count))
        return f"<ul>{''.join(entries)}</ul>"

    def _listing(self) -> str:
        p = self._parts
        links = f"<ul>{p.items(p.link, 6, 25)}</ul>"
        entries = p.pick(
            "entries", [self._cards(), self._cards() + self._cards(), links, self._feed()]
        )
        tag = "nav" if entries == links and p.has("nav", 0.3) else "div"
        options = p.fixed("filters", lambda: [p.words(1, 2) for _ in range(p.rng.randint(3, 12))])
        counts = "".join(f"<li>{name} ({p.rng.randrange(30)})</li>" for name in options)
        filters = boilerplate(p.box("filters|facets", f"<ul>{counts}</ul>")) * p.has("filters", 0.3)
        return (
            filters
            + p.paragraph() * p.has("introduction", 0.3)
            + p.box("list|grid|posts", entries, tag)
        )

    def _thread(self) -> str:
        return self._parts.posts("post|message|answer|comment|reply", 2, 7)

    def _record(self) -> str:
        p = self._parts
        row = p.pick(
            "row",
            [
                "<div><b>{}:</b> {}</div>",
                "<dl><dt>{}</dt><dd>{}</dd></dl>",
                "<div><div>{}</div><div>{}</div></div>",
            ],
        )
        names = p.fixed("fields", lambda: [p.words(1, 2) for _ in range(p.rng.randint(3, 7))])
        values = (p.rng.choice([p.words(1, 5), p.fixed(n, lambda: p.words(1, 2))]) for n in names)
        return p.box("fields|details", "".join(map(row.format, names, values))) + p.paragraphs(0, 2)

    def _live(self) -> str:
        p = self._parts
        entry = "<article><header><time>1{}:05</time><h2>{}</h2></header>{}</article>"
        return "".join(entry.format(n, p.words(1, 4), p.paragraphs(1, 2)) for n in range(3))
