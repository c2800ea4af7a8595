"""The parts of made-up pages. `data-is` marks content, boilerplate and readers' comments."""

import random

_WORDS = (
    "the of and a to in is for with on that it as are at from by this when each after before "
    "river stone engine garden window letter market winter bridge signal paper timber kettle "
    "ladder valley station pattern measure journey cabinet morning village balance current "
    "opens keeps turns holds carries needs follows returns small early quiet heavy plain ready"
).split()
_SYLLABLES = "ka lo mi ne ru sta ver pol din gor the an ex ul bra tion ment ly ic or".split()
_SECTIONS = "Home|News|Shop|Docs|About us|Contact|Blog|Pricing|Support|Careers|Guides".split("|")
_UNLUCKY = (
    "menu|menu-list|sidebar|cookie-jar|cookie-types|share-price|social-embed|related-work|feedback|header|"
    "banner|ad-hoc|popular-dishes|tags|widget|elementor-widget|promo-terms|comment-syntax|hero"
).split("|")
_VERBS = ("edit this", "share it", "log in", "read more", "next step")
_POST = "https://twitter.com/someone/status/1"
_HEADINGS = (
    "Parameters|Returns|Examples|Notes|Ingredients|Downloads|See also|Details|Related work|"
    "Cookies|Comments|Questions|Sources|Feedback|Next steps"
).split("|")


def boilerplate(html: str) -> str:
    return html.replace(">", ' data-is="boilerplate">', 1)


class Parts:
    """`fixed` gives the same text on every page of the site; all else differs by page."""

    def __init__(self, seed: int) -> None:
        self.seed, self.rng = seed, random.Random(seed)
        self.naming = self.rng.choice(["telling", "telling", "opaque", "opaque", "none"])
        self._has_commas = self.rng.random() < 0.7
        made = ["".join(self.rng.choices(_SYLLABLES, k=3)) for _ in range(40)]
        self._words = self.rng.choice([_WORDS, _WORDS + made, made])

    def fixed(self, key: str, make):
        own, self.rng = self.rng, random.Random(f"{self.seed} {key}")
        try:
            return make()
        finally:
            self.rng = own

    def has(self, key: str, chance: float) -> bool:
        return self.fixed(key, lambda: self.rng.random() < chance)

    def pick(self, key: str, choices):
        return self.fixed(key, lambda: self.rng.choice(choices))

    def box(self, name: str, inner: str, tag: str = "div") -> str:
        """An element that is named in the site's way. `name` may list choices between bars."""
        if self.naming != "telling":
            number = self.pick(name, range(100))
            named = self.naming == "opaque" or self.has(f"{name} class", 0.3)
            tag = tag if self.naming == "none" else "div"
            return (
                f'<{tag} class="c{number}">{inner}</{tag}>' if named else f"<{tag}>{inner}</{tag}>"
            )
        tag = tag if self.has(f"{name} tag", 0.7) else "div"
        attribute = "id" if self.has(f"{name} id", 0.2) else "class"
        return f'<{tag} {attribute}="{self.pick(name, name.split("|"))}">{inner}</{tag}>'

    def words(self, low: int, high: int) -> str:
        words = self.rng.choices(self._words, k=self.rng.randint(low, high))
        if self.rng.random() < 0.15:
            words[self.rng.randrange(len(words))] += str(self.rng.randrange(99))
        return " ".join(words).capitalize()

    def sentence(self) -> str:
        second = f", {self.words(3, 10).lower()}" * (self._has_commas and self.rng.random() < 0.6)
        return f"{self.words(4, 14 if self._has_commas else 40)}{second}."

    def link(self, text: str = "", target: str = "") -> str:
        start = self.pick("links", ["/", "/", "", "#", "https://made.example/"])
        target = target or f"{start}{self.rng.choice(self._words)}-{self.rng.randrange(99)}"
        return f'<a href="{target}">{text or self.words(2, 7)}</a>'

    def items(self, make, low: int, high: int, tag: str = "li") -> str:
        return "".join(f"<{tag}>{make()}</{tag}>" for _ in range(self.rng.randint(low, high)))

    def paragraph(self) -> str:
        text = " ".join(self.sentence() for _ in range(self.rng.choice([1, 1, 1, 2, 3])))
        return f"<p>{text} {self.link()}.</p>" if self.rng.random() < 0.1 else f"<p>{text}</p>"

    def paragraphs(self, low: int, high: int) -> str:
        return "".join(self.paragraph() for _ in range(self.rng.randint(low, high)))

    def price(self) -> str:
        return f"{self.pick('currency', '$£€')}{self.rng.randint(2, 300)}.{self.rng.choice('059')}0"

    def heading(self) -> str:
        text = self.rng.choice(_HEADINGS) if self.rng.random() < 0.4 else self.words(1, 5)
        return "<h{0}>{1}</h{0}>".format(self.rng.choice("2223"), text)

    def table(self) -> str:
        width = self.rng.randint(2, 4)

        def cell() -> str:
            return self.rng.choice([self.words(1, 3), str(self.rng.randrange(500)), self.price()])

        head = f"<tr>{self.items(lambda: self.words(1, 2), width, width, 'th')}</tr>"
        rows = self.items(lambda: self.items(cell, width, width, "td"), 1, 5, "tr")
        return f"<table>{head * (self.rng.random() < 0.8)}{rows}</table>"

    def code(self) -> str:
        lines = (f"{self.words(1, 1).lower()} = run({n})" for n in range(self.rng.randint(1, 5)))
        return "<pre>{}</pre>".format("\n".join(lines))

    def insert(self) -> str:
        """Anything but a paragraph that a text may have in it."""
        rng, words = self.rng, self.words

        def question() -> str:
            asks = rng.choice(
                ["<h3>{}?</h3>", "<button>{}?</button>", "<h3><button>{}?</button></h3>"]
            )
            return f'{asks.format(words(3, 7))}<div class="answer">{self.sentence()}</div>'

        def figures() -> str:
            return f"<span>{rng.randrange(400)}</span> <span>{words(1, 3)}</span>"

        makers = (
            *(self.paragraph, self.paragraph, self.table, self.table),
            *(self.code, self.heading, lambda: self.heading() + self.paragraph()),
            lambda: f"<ul>{self.items(lambda: words(1, 8), 1, 6)}</ul>",
            lambda: f"<ol>{self.items(self.sentence, 1, 4)}</ol>",
            lambda: f"<ul>{self.items(lambda: f'{words(1, 3)} {self.price()}', 2, 5)}</ul>",
            lambda: f"<blockquote>{self.paragraph()}<footer>{words(1, 3)}</footer></blockquote>",
            lambda: (
                f"<blockquote>{self.paragraph()}— {words(1, 2)} {self.link('3 May')}</blockquote>"
            ),
            lambda: f"<dl><dt>{words(1, 4)}</dt><dd>{words(1, 9)}</dd></dl>",
            lambda: f'<figure><img src="a.png"><figcaption>{words(2, 9)}</figcaption></figure>',
            lambda: f"<aside>{rng.choice(['', self.heading()])}{self.paragraph()}</aside>",
            lambda: (
                f"<aside>{self.heading()}<ul>{self.items(lambda: words(1, 4), 2, 6)}</ul></aside>"
            ),
            lambda: f'<div class="note"><p class="title">Note</p>{self.paragraph()}</div>',
            lambda: f'<footer class="footnotes"><p>{words(1, 12)}</p></footer>',
            lambda: f'<div class="faq">{self.items(question, 1, 3, "div")}</div>',
            lambda: f"<div>{self.items(figures, 1, 4, 'div')}</div>",
            lambda: f"<div>{words(1, 9)}</div>",
            lambda: f"<p>{words(1, 5)}{rng.choice(['', ':', '.'])}</p>",
            lambda: f"<p>{words(1, 4)} {self.link()}</p>",
            lambda: f"<p>{self.link()}</p>",
            lambda: (
                f"<p>{words(1, 3)} {self.link(rng.choice(_VERBS))} "
                f"<button>{words(1, 2)}</button></p>"
            ),
            lambda: (
                '<div class="tweet">'
                f"{self.link(f'<div>{words(2, 2)}</div>{self.sentence()}', _POST)}</div>"
            ),
            lambda: f"<div>{self.link(f'<div>{words(1, 2)}</div>{self.sentence()}')}</div>",
            lambda: f"{self.heading()}<ul>{self.items(self.link, 2, 5)}</ul>",
            lambda: f"<p><b>{words(2, 4)}:</b></p><ul>{self.items(self.link, 2, 5)}</ul>",
            lambda: f"<section>{self.heading()}{self.paragraph()}</section>",
            lambda: f"<details><summary>{words(2, 6)}</summary>{self.paragraph()}</details>",
            lambda: f"<div>{self.link(words(1, 2))} {words(1, 6)}</div>",
        )
        html = rng.choice(makers)()
        if "<a " not in html and rng.random() < 0.35:
            return f'<div class="{rng.choice(_UNLUCKY)}">{html}</div>'
        return (
            f'<div class="{rng.choice(self._words)}">{html}</div>' if rng.random() < 0.3 else html
        )

    def menu(self, low: int, high: int) -> str:
        def entry() -> str:
            return self.link(self.rng.choice([*_SECTIONS, self.words(1, 3), self.words(1, 3)]))

        if self.rng.random() < 0.3:
            return " ".join(entry() for _ in range(self.rng.randint(low, min(high, 6))))
        return f"<ul>{self.items(entry, low, high)}</ul>"

    def card(self) -> str:
        title = "<{0}>{1}</{0}>".format(self.pick("card title", ["h2", "h3", "div"]), self.link())
        picture = '<img src="a.jpg">' * self.has("card picture", 0.5)
        rest = self.pick("card", [self.paragraph, self.paragraph, lambda: f"<p>{self.price()}</p>"])
        if self.has("card is link", 0.2):
            return self.box(
                "card|col", self.link(f"<h2>{self.words(1, 4)}</h2><p>{self.words(2, 9)}</p>")
            )
        return self.box("card|item|teaser|product", picture + title + rest(), "article")

    def posts(self, name: str, low: int, high: int) -> str:
        def post() -> str:
            user = self.rng.choice([self.pick("regular", self._words), self.words(1, 1)])
            user = self.link(user, "/u/1") if self.has("user link", 0.5) else f"<b>{user}</b>"
            day = f" <time>{self.rng.randint(1, 28)} May 2024</time>" * self.has("dates", 0.6)
            head = self.box("author|meta", user + day) if self.has("post head", 0.7) else user + day
            reply = boilerplate(f"<div>{self.link('Reply', '#respond')}</div>")
            return self.box(name, head + self.paragraphs(1, 2) + reply * self.has("reply", 0.4))

        return "".join(post() for _ in range(self.rng.randint(low, high)))
