"""The small parts of made-up pages. `data-is` says what each is."""

import random
from zlib import crc32

from scrapy_boilerstrip.engine.content.vocabulary import NAMES, PHRASES

_WORDS = (
    "the of and a to in is for with on that it as are at from by this when each after before "
    "river stone engine garden window letter market winter bridge signal paper timber kettle "
    "ladder valley station pattern measure journey cabinet morning village balance current "
    "opens keeps turns holds carries needs follows returns small early quiet heavy plain ready"
).split()
_SYLLABLES = "ka lo mi ne ru sta ver pol din gor the an ex ul bra tion ment ly ic or".split()
_CYRILLIC = "ра но ви ст ле ко да ми ту про ен ова ски".split()
_CHINESE = [chr(code) for code in range(0x4E00, 0x4F00, 5)]
_UNLUCKY = "menu header footer sidebar widget overlay share advert signup related tags".split()
_SHARED_ON = ("twitter.com", "facebook.com", "linkedin.com", "pinterest.com")


def marked(html: str, label: str) -> str:
    return html.replace(">", f' data-is="{label}">', 1)


def boilerplate(html: str) -> str:
    return marked(html, "boilerplate")


class Parts:
    """`fixed` gives the same on every page of the site; all else differs by page."""

    def __init__(self, seed: int) -> None:
        self.seed, self.rng = seed, random.Random(seed)
        self.naming = self.rng.choice(["telling", "telling", "opaque", "opaque", "none"])
        self._has_commas = self.rng.random() < 0.6
        syllables = self.rng.choices((_SYLLABLES, _CYRILLIC, _CHINESE), (8, 1, 1))[0]
        made = ["".join(self.rng.choices(syllables, k=self.rng.randint(2, 3))) for _ in range(60)]
        choices = [_WORDS, _WORDS + made, made] if syllables is _SYLLABLES else [made]
        self._words = self.rng.choice(choices)
        self._space = " " * (syllables is not _CHINESE)

    def fixed(self, key: str, make):
        own, self.rng = self.rng, random.Random(f"{self.seed} {key}")
        try:
            return make()
        finally:
            self.rng = own

    def has(self, key: str, chance: float) -> bool:
        return self.fixed(key, lambda: self.sometimes(chance))

    def sometimes(self, chance: float) -> bool:
        return self.rng.random() < chance

    def from_stock(self, key: str, make):
        """Some sites have so few entries that their lists show the same ones again and again."""
        stock = self.pick(f"{key} stock", [6, 15, 40, 10**6, 10**6])
        return self.fixed(f"{key} {self.rng.randrange(stock)}", make)

    def pick(self, key: str, choices):
        return self.fixed(key, lambda: self.rng.choice(choices))

    def name(self, group: str) -> str:
        """A name with a word of this group of the vocabulary, alone or with another word."""
        word, other = self.rng.choice(NAMES[group].split()), self.rng.choice(_WORDS)
        return self.rng.choice([word, f"{word}-{other}", f"{other}-{word}"])

    def unlucky_name(self) -> str:
        return self.name(self.rng.choice(_UNLUCKY))

    def box(self, groups: str, inner: str, tag: str = "div") -> str:
        """An element that is named in the site's way, for one of these groups of names."""
        if self.naming != "telling":
            is_named = self.naming == "opaque" or self.has(f"{groups} class", 0.3)
            tag = tag if self.naming == "none" else "div"
            attribute = f' class="c{self.pick(groups, range(100))}"' * is_named
            return f"<{tag}{attribute}>{inner}</{tag}>"
        tag = tag if self.has(f"{groups} tag", 0.7) else "div"
        attribute = "id" if self.has(f"{groups} id", 0.2) else "class"
        name = self.fixed(groups, lambda: self.name(self.rng.choice(groups.split("|"))))
        return f'<{tag} {attribute}="{name}">{inner}</{tag}>'

    def wrapped(self, key: str, html: str) -> str:
        """In as many plain elements as the site puts around such a thing."""
        for level in range(self.pick(f"{key} depth", [0, 0, 1, 1, 2])):
            tag = self.pick(f"{key} {level}", ["div", "div", "span", "section"])
            html = f"<{tag}>{html}</{tag}>"
        return html

    def words(self, low: int, high: int) -> str:
        words = self.rng.choices(self._words, k=self.rng.randint(low, high))
        if self.sometimes(0.2):
            words[self.rng.randrange(len(words))] += str(self.rng.randrange(99))
        return self._space.join(words).capitalize()

    def phrase(self, group: str) -> str:
        return self.rng.choice(PHRASES[group].split("|")).strip().capitalize()

    def label(self, group: str, telling: float = 0.7, key: str = "") -> str:
        """The site's words for a control or a heading. Some have no stock phrase."""

        def make() -> str:
            if not self.sometimes(telling):
                return self.words(1, 3)
            return f"{self.phrase(group)} {self.words(1, 2).lower() * self.sometimes(0.5)}".strip()

        return self.fixed(f"label {group} {key}", make)

    def sentence(self) -> str:
        second = f", {self.words(3, 10).lower()}" * (self._has_commas and self.sometimes(0.6))
        return f"{self.words(4, 14 if self._has_commas else 40)}{second}."

    def sentence_with(self, group: str) -> str:
        """It has a stock phrase, at its start or further on."""
        start = self.words(1, 5) * self.sometimes(0.5)
        phrase = self.phrase(group).lower() if start else self.phrase(group)
        rest = self.rng.choice([self.sentence(), f"{self.words(6, 13)}."]).lower()
        return f"{start} {phrase} {rest}".strip()

    def target(self) -> str:
        start = self.pick("links", ["/", "/", "", "#", "https://made.example/"])
        return f"{start}{self.rng.choice(self._words)}-{self.rng.randrange(999)}"

    def link(self, text: str = "", target: str = "") -> str:
        return f'<a href="{target or self.target()}">{text or self.words(2, 7)}</a>'

    def control(self, group: str, target: str = "", key: str = "") -> str:
        """A link or a button that does something, and says nothing about the page."""
        label = self.label(group, key=key)
        is_named = self.naming == "telling" and self.has(f"{group} named", 0.7)
        attribute = f' class="{self.fixed(group, lambda: self.name("action"))}"' * is_named
        if self.has(f"{group} button", 0.25):
            return boilerplate(f"<button{attribute}>{label}</button>")
        queried = f"?{self.pick('query', self._words)}={self.rng.randrange(999)}"
        own = f"/{self.pick('query', self._words)}/{self.rng.randrange(999)}"
        targets = ["#", queried, queried, "/cart" if group == "cart" else "#respond"]
        targets += [own] * 2 * is_named
        target = target or targets[self.pick(f"{group} target", range(len(targets)))]
        return boilerplate(f'<a href="{target}"{attribute}>{label}</a>')

    def value(self, key: str, text: str, own_target: str) -> str:
        """A fact as a link: to its card's own page, or to all that have the same."""
        search = f"{self.pick(f'{key} search', ['?q=', '/', '/tag/'])}{crc32(text.encode()) % 99}"
        target = own_target if self.has(f"{key} leads on", 0.5) else search
        name = self.pick(f"{key} class", ["", "", ' class="c7"', f' class="{key.split()[0]}"'])
        return f'<a href="{target}"{name * (self.naming != "none")}>{text}</a>'

    def share_links(self) -> str:
        def link(host: str) -> str:
            text = self.rng.choice([host.partition(".")[0].capitalize(), self.label("control")])
            return self.link(text, f"https://{host}/?u=1")

        return self.fixed("share", lambda: " ".join(map(link, self.rng.sample(_SHARED_ON, 2))))

    def picture(self, word: str = "") -> str:
        size = f' width="{self.rng.choice([300, 640, 1024])}"' * self.has("widths", 0.5)
        alt = self.words(1, 5) * self.has("alts", 0.6)
        name = f"{word or self.rng.choice(self._words)}{self.rng.randrange(9999)}"
        kind = self.rng.choice(["jpg", "jpg", "png", "png", "svg", "gif"])
        return f'<img src="/i/{name}.{kind}" alt="{alt}"{size}>'

    def items(self, make, low: int, high: int, tag: str = "li") -> str:
        return "".join(f"<{tag}>{make()}</{tag}>" for _ in range(self.rng.randint(low, high)))

    def paragraph(self) -> str:
        text = " ".join(self.sentence() for _ in range(self.rng.choice([1, 1, 1, 2, 3])))
        return f"<p>{text} {self.link()}.</p>" if self.sometimes(0.1) else f"<p>{text}</p>"

    def paragraphs(self, low: int, high: int) -> str:
        return "".join(self.paragraph() for _ in range(self.rng.randint(low, high)))

    def price(self) -> str:
        cents = f".{self.rng.choice('059')}0" * self.has("cents", 0.7)
        amount = self.rng.randint(2, self.pick("dearest", [5, 300, 300]))
        return f"{self.pick('currency', '$£€')}{amount}{cents}"

    def date(self) -> str:
        return f"{self.rng.randint(1, 28)} {self.words(1, 1)} 20{self.rng.randint(10, 26)}"

    def heading(self) -> str:
        """A section may be about cookies, comments or related matters."""
        has_phrase = self.sometimes(0.2)
        text = self.phrase(self.rng.choice(list(PHRASES))) if has_phrase else self.words(1, 5)
        return "<h{0}>{1}</h{0}>".format(self.rng.choice("2223"), text)

    def menu(self, low: int, high: int) -> str:
        def entry() -> str:
            return self.link(self.words(1, 3))

        if self.sometimes(0.3):
            return " ".join(entry() for _ in range(self.rng.randint(low, min(high, 6))))
        return f"<ul>{self.items(entry, low, high)}</ul>"
