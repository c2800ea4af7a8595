"""The running text of made-up pages, with all that may stand in it."""

from scrapy_boilerstrip.engine.content.vocabulary import PHRASES

from .parts import Parts, boilerplate, marked

_START, _MIDDLE, _END = 0, 1, 99  # places among a text's parts
_LAST_TOPIC = 11  # its page is in no sample, and may have its own words in a promotion's box


def text(p: Parts, topic: int, low: int, high: int, *, is_learned: bool) -> str:
    """Pages of one topic are versions of each other, and differ in one paragraph at most."""

    def own_parts() -> list[str]:
        count = p.rng.randint(low, high)
        return [
            p.paragraph(),
            *(p.paragraph() if p.sometimes(0.45) else insert(p) for _ in range(count)),
        ]

    parts = p.fixed(f"text {topic}", own_parts)
    parts += [p.paragraph()] * p.has("ends in prose", 0.7)
    parts += [figure(p)] * (p.has("ends in a figure", 0.15) and p.sometimes(0.6))
    parts += [_notes(p)] * (p.has("notes", 0.08) and p.sometimes(0.7))
    if is_learned and p.has("fixed heading", 0.3):
        parts.insert(-1, p.fixed("fixed heading", p.heading))
    if is_learned and p.has("fixed sections", 0.12):
        parts += (_fixed_section(p, number) for number in range(p.pick("sections", [2, 4, 6])))
    for key, (chance, make) in _repeated_content(p).items():
        if p.has(key, chance) and p.sometimes(p.pick(f"{key} share", [0.3, 0.3, 0.6, 1, 1])):
            place = p.pick(f"{key} place", [_START, _MIDDLE, _MIDDLE + 1, _END])
            parts.insert(place, p.fixed(key, make))
    if p.has("unlucky phrase", 0.55) and topic % p.pick("its spacing", [2, 3, 4]) == 0:
        caution = p.fixed("unlucky phrase", lambda: _caution(p, [*PHRASES, *["appeal"] * 12]))
        parts.insert(p.pick("its place", [_MIDDLE, _END]), caution)
    if is_learned and p.has("promotion", 0.45):
        promotion = boilerplate(p.box("advert|widget", _promotion(p)))
        if p.has("box is shared", 0.5) and topic == _LAST_TOPIC:
            promotion = p.box("advert|widget", p.rng.choice([p.sentence(), f"{p.words(8, 20)}."]))
        for copy in range(p.pick("promotions", [1, 1, 1, 2, 3, 4]) * ("class" in promotion)):
            parts.insert(p.pick(f"promotion {copy}", [_MIDDLE, _END]), promotion)
    if p.has("stray", 0.25 if is_learned else 0.6):
        stray = p.fixed("stray", lambda: _stray(p)) if is_learned else _stray(p)
        parts.insert(p.pick("stray place", [_MIDDLE, _MIDDLE, _MIDDLE + 1, _END]), stray)
    if is_learned and p.has("closing appeal", 0.25):
        parts.append(boilerplate(f"<p>{p.fixed('appeal', lambda: p.sentence_with('appeal'))}</p>"))
    return "".join(parts)


def _fixed_section(p: Parts, number: int) -> str:
    """Each page of a manual has the same headings, with a text of its own under each."""
    link = p.fixed("section's link", lambda: p.link(p.words(1, 1))) * p.has("linked sections", 0.4)
    title = p.fixed(f"section {number}", lambda: p.words(1, 3))
    count = f" {p.rng.randrange(99)}" * p.has("numbered sections", 0.4)
    section = "<h{0}>{1}{2} {3}</h{0}>".format(p.pick("level", "234"), title, count, link)
    section += p.paragraph()
    return p.box("text|panel", section, "section") if p.has("section boxes", 0.5) else section


def _notes(p: Parts) -> str:
    """Sources and remarks under a text."""
    sign = p.pick("way back", ["", "↑", "^", "↩", "back"])
    back = p.link(sign, f"#n{p.rng.randrange(99)}") if sign else ""
    tag = p.pick("notes' tag", ["footer", "footer", "aside", "section", "div"])
    item = p.pick("note's tag", ["li", "p"])
    notes = p.items(lambda: f"{p.words(4, 16)}. {back}", 1, 7, item)
    notes = f"<ol>{notes}</ol>" if item == "li" else notes
    return f'<{tag} class="{p.name("note")}">{notes}</{tag}>'


def _promotion(p: Parts) -> str:
    """Some sites rotate a few texts through the same box."""

    def make() -> str:
        return p.rng.choice([p.sentence(), p.words(6, 16)]).rstrip(p.pick("stop", ". "))

    number = p.rng.randrange(p.pick("rotation", [1, 2, 3, 3, 4]))
    return p.fixed(f"promotion text {number}", make)


def _caution(p: Parts, groups: list[str]) -> str:
    sentence = p.sentence_with(p.rng.choice(groups)) if p.sometimes(0.7) else p.sentence()
    name = p.name("note")
    return p.rng.choice(
        [
            f"<p>{sentence}</p>",
            f"<p>{sentence}</p>",
            f'<p class="{name}">{sentence}</p>',
            f'<div class="{name}">{sentence}</div>',
            f'<div class="{name}"><p>{p.words(1, 1)}</p><p>{sentence}</p></div>',
        ]
    )


def _repeated_content(p: Parts) -> dict:
    def members() -> str:
        return "".join(f"<h3>{p.words(1, 1)}()</h3>{p.paragraph()}" for _ in range(3))

    return {
        "caution": (0.45, lambda: _caution(p, ["legal", "control", "related", "posted"])),
        "sample": (0.15, lambda: f'<div class="{p.words(1, 1)}">{_code(p)}</div>'),
        "members": (0.15, members),
    }


def notice(p: Parts) -> str:
    return boilerplate(f'<div class="{p.name("overlay")}"><p>{p.sentence_with("legal")}</p></div>')


def _stray(p: Parts) -> str:
    """Boilerplate that stands amid the text, and says by its name or its form what it is."""
    if p.sometimes(0.12):
        return marked(f'<div id="{p.name("comment")}">{p.paragraphs(1, 2)}</div>', "comments")
    shares = p.rng.choice(
        [p.words(1, 2), p.share_links(), f"{p.label('control')}: {p.share_links()}"]
    )
    share_name = f"{p.name('share')} {p.name('action') * p.sometimes(0.6)}"
    strays = (
        f"<nav>{p.menu(3, 9)}{p.words(1, 1) * p.sometimes(0.5)}</nav>",
        f'<div class="{share_name}">{shares}</div>',
        f'<div class="{share_name}">{p.words(1, 2)}</div>',
        f"<footer>{p.paragraph()}</footer>",
        f'<div class="{p.name("advert")}">{p.phrase("appeal")}</div>',
        *[_appeal_with_form(p)] * 3,
    )
    return p.rng.choice([notice(p), *map(boilerplate, strays)])


def _appeal_with_form(p: Parts) -> str:
    plea = p.sentence_with("appeal") if p.sometimes(0.6) else f"{p.words(5, 14)}."
    title = f"{p.words(1, 5)} {p.phrase('appeal').lower() * p.sometimes(0.5)}"
    heading = "<h{0}>{1}</h{0}>".format(p.rng.choice("234"), title) * p.sometimes(0.6)
    words = f"{heading}<p>{plea}</p>"
    inputs = ['<input type="text">'] * p.rng.choice([1, 1, 1, 2, 3])
    controls = [*inputs, f"<button>{p.label('appeal')}</button>"]
    form = "".join(p.wrapped("input", control) for control in controls)
    form = p.box("form|signup", form, p.rng.choice(["form", "div"]))
    return p.box("signup", p.wrapped("appeal", p.wrapped("plea", words) + form))


def _code(p: Parts) -> str:
    lines = (f"{p.words(1, 1).lower()} = run({n})" for n in range(p.rng.randint(1, 5)))
    return "<pre>{}</pre>".format(p.rng.choice(["\n".join(lines), p.words(1, 6)]))


def _notation(p: Parts) -> str:
    """A formula or a diagram's source, which a script would draw. It has no sentence."""

    def term() -> str:
        return p.rng.choice([p.words(1, 1).lower(), str(p.rng.randrange(99)), *"abkxy"])

    signs = p.rng.choices(["+", "=", "/", "^", "-&gt;", "≤", ";"], k=p.rng.randint(1, 9))
    source = " ".join([term(), *(f"{sign} {term()}" for sign in signs)])
    start, end = p.rng.choice([("\\[", "\\]"), ("[", "]"), ("$$", "$$"), ("(", ")"), ("", "")])
    return "<{0}>{1}</{0}>".format(p.rng.choice(["div", "div", "p"]), start + source + end)


def _table(p: Parts) -> str:
    width = p.rng.randint(1, 4)
    linked = p.link(p.words(1, 1))

    def cell() -> str:
        return p.rng.choice(
            [p.words(1, 3), p.words(1, 1), str(p.rng.randrange(500)), p.price(), linked]
        )

    head = f"<tr>{p.items(lambda: p.words(1, 2), width, width, 'th')}</tr>"
    rows = p.items(lambda: p.items(cell, width, width, "td"), 1, 5, "tr")
    name = f' class="{p.unlucky_name()}"' * p.sometimes(0.2)
    return f"<table{name}>{head * p.sometimes(0.8)}{rows}</table>"


def figure(p: Parts) -> str:
    caption = marked(f"<figcaption>{p.words(2, 9)}</figcaption>", "content") * p.sometimes(0.6)
    picture = p.link(p.picture(), "/large.jpg") if p.sometimes(0.2) else p.picture()
    names = p.rng.choice(["", p.name("figure"), f"{p.name('figure')} {p.unlucky_name()}"])
    tag = p.rng.choice(["figure", "figure", "div", "p"]) if not caption else "figure"
    return f'<{tag} class="{names}">{picture}{caption}</{tag}>'


def _checklist(p: Parts) -> str:
    forms = [
        "{} {}",
        "<label>{} {}</label>",
        "<span>{}</span><div>{}</div>",
        "{}<div><p>{}</p></div>",
        "<div>{}<div>{}</div></div>",
    ]
    form, tag = p.rng.choice(forms), p.rng.choice(["li", "div"])
    tasks = p.items(lambda: form.format('<input type="checkbox">', p.words(2, 6)), 1, 4, tag)
    return f"<ul>{tasks}</ul>" if tag == "li" else f"<div>{tasks}</div>"


def _signatures(p: Parts) -> str:
    """A reference links to the same few names again and again."""
    tag = p.rng.choice(["h4", "dt", "div", "li", "p"])

    def signature() -> str:
        name = p.fixed(f"type {p.rng.randrange(2)}", lambda: p.words(1, 1).lower())
        attribute = f' class="{p.pick("type class", "abc")}"' * p.has("typed", 0.6)
        link = f'<a href="{name}.html"{attribute}>{name}</a>'
        sign = p.rng.choice([": ", "() -> ", " ", " = ", " ⇒ "])
        return f"<{tag}>{p.words(1, 3)}{sign}{link}</{tag}>"

    return "".join(signature() + p.paragraphs(0, 1) for _ in range(p.rng.randint(2, 5)))


def _steps(p: Parts) -> str:
    """Instructions name the controls that their reader should use."""
    label = p.phrase(p.rng.choice(["control", "cart", "pager", "comments"]))
    forms = [
        "<button>{}</button>",
        f'<a class="{p.name("action")}" href="#">{{}}</a>',
        p.link("{}"),
    ]
    control = p.rng.choice(forms).format(label)
    return f"<ol>{p.items(lambda: f'{p.words(2, 8)} {p.words(1, 1).lower()} {control}', 1, 4)}</ol>"


def _resources(p: Parts) -> str:
    """Each entry has the same few links, to its files or to other sites."""
    name = f' class="{p.name("action")}"' * p.sometimes(0.5)
    labels = [p.words(1, 1)[: p.rng.randint(3, 8)] for _ in range(p.rng.randint(1, 3))]
    labels = [label.upper() if len(label) < 5 else label for label in labels]
    kinds = [p.rng.choice(["/f/{}.pdf", "/f/{}.zip", "https://other.example/{}"]) for _ in labels]

    def entry() -> str:
        targets = (kind.format(p.rng.randrange(999)) for kind in kinds)
        links = (
            f'<a href="{t}"{name}>{label}</a>' for t, label in zip(targets, labels, strict=True)
        )
        return f"{p.sentence()} {' '.join(links)}"

    return f"<ul>{p.items(entry, 2, 6)}</ul>"


def _question(p: Parts) -> str:
    button = '<button aria-expanded="false">{}?</button>'
    asks = p.rng.choice(["<h3>{}?</h3>", button, f"<h3>{button}</h3>", "<button>{}?</button>"])
    name = p.rng.choice([p.name("panel"), p.name("small"), p.words(1, 1)])
    answer = p.rng.choice([p.sentence(), f"<p>{p.words(2, 12)}.</p>"])
    return f'{asks.format(p.words(1, 7))}<div class="{name}">{answer}</div>'


def _blocks_of_prose(p: Parts) -> list:
    words = p.words

    def counter() -> str:
        return f"<span>{p.rng.randrange(400)}</span> <span>{words(1, 3)}</span>"

    def quoted_post() -> str:
        text, name = words(3, 14), words(1, 3)
        return f"<blockquote><p>{text}.</p>{name} {_post_link(p, p.date())}</blockquote>"

    def short_list() -> str:
        return f"<ul>{p.items(lambda: words(1, 8), 1, 6)}</ul>"

    return [
        p.paragraph,
        p.paragraph,
        short_list,
        lambda: _table(p),
        lambda: _table(p),
        lambda: _code(p),
        lambda: _checklist(p),
        lambda: p.heading() + p.paragraph(),
        lambda: f"<ol>{p.items(p.sentence, 1, 4)}</ol>",
        lambda: f"<ul>{p.items(lambda: f'{words(1, 3)} {p.price()}', 2, 5)}</ul>",
        lambda: f"<blockquote><p>{words(2, 12)}.</p><footer>{words(1, 3)}</footer></blockquote>",
        quoted_post,
        lambda: f"<dl><dt>{words(1, 4)}</dt><dd>{words(1, 9)}</dd></dl>",
        lambda: f"<section>{p.heading()}{p.paragraph()}</section>",
        lambda: f"<details><summary>{words(1, 6)}</summary>{p.paragraph()}</details>",
        lambda: f"<div>{p.items(counter, 1, 4, 'div')}</div>",
        lambda: f"<div>{p.items(lambda: _question(p), 1, 3, 'div')}</div>",
        lambda: p.items(lambda: _question(p), 1, 2, "div"),
    ]


def _scraps(p: Parts) -> list:
    words = p.words

    def links() -> str:
        return f"<ul>{p.items(p.link, 2, 5)}</ul>"

    def mention() -> str:
        return p.link(p.phrase(p.rng.choice(["control", "more", "pager"])))

    return [
        lambda: p.heading() + _signatures(p),
        lambda: _steps(p),
        lambda: _resources(p),
        lambda: figure(p),
        lambda: figure(p),
        lambda: f"<aside>{p.heading() * p.sometimes(0.5)}{p.paragraph()}</aside>",
        lambda: f"<aside>{words(3, 9)}</aside>",
        lambda: f"<aside>{p.heading()}<ul>{p.items(lambda: words(1, 4), 2, 6)}</ul></aside>",
        lambda: f"<aside>{p.heading()}{_checklist(p)}</aside>",
        lambda: _checklist(p),
        lambda: _checklist(p),
        lambda: f'<div class="{p.name("review")}"><p>{words(3, 25)}.</p></div>',
        lambda: _caution(p, list(PHRASES)),
        lambda: _caution(p, ["appeal", "legal"]),
        lambda: f'<footer class="{p.name("note")}"><p>{words(1, 12)}</p></footer>',
        lambda: f"<div>{words(1, 9)}</div>",
        lambda: f"<p>{words(1, 5)}{p.rng.choice(['', ':', '.'])}</p>",
        lambda: f"<p>{words(1, 4)} {p.picture() * p.sometimes(0.3)} {p.link()}</p>",
        lambda: f"<p>{p.link()}</p>",
        lambda: f"<p>{words(1, 3)} {mention()} {words(1, 3)} <button>{words(1, 2)}</button></p>",
        lambda: f"<p>{words(1, 3)} <button>{words(1, 2)}</button> {mention()} {words(1, 2)}</p>",
        lambda: f"<p>{words(1, 3)} {p.picture()}</p>",
        *[lambda: _notation(p)] * 2,
        *[lambda: _embedded_post(p)] * 5,
        *[lambda: _variants(p)] * 3,
        lambda: f"<div>{p.link(f'<div>{words(1, 3)}</div>{p.sentence()}')}</div>",
        lambda: p.heading() + links(),
        lambda: f"<p><b>{words(2, 4)}:</b></p>{links()}",
        lambda: f"<div>{p.link(words(1, 2))} {words(1, 6)}</div>",
    ]


def _variants(p: Parts) -> str:
    """One text for each of several platforms or regions, with a link of its own."""
    sentence, label, tag = p.sentence(), p.words(1, 3), p.rng.choice(["div", "div", "p"])
    names = (p.words(1, 1).lower() for _ in range(p.rng.randint(2, 3)))
    return "".join(f'<{tag} class="{name}">{sentence} {p.link(label)}</{tag}>' for name in names)


def _embedded_post(p: Parts) -> str:
    """Its writer, its words and its date, any run of which may be a link to the original."""
    words = p.rng.choice([p.sentence(), f"{p.words(6, 14)}.", f"<p>{p.words(6, 20)}.</p>"])
    details = {"header|author": p.words(1, 3), "footer|byline": p.date(), "figure": p.picture()}
    parts = [
        f'<div class="{p.name(p.rng.choice(groups.split("|")))}">{detail}</div>'
        for groups, detail in p.rng.sample(list(details.items()), p.rng.randint(1, 3))
    ]
    parts.insert(p.rng.randint(0, len(parts)), words)
    cut = p.rng.randint(0, len(parts))
    runs = filter(None, ("".join(parts[:cut]), "".join(parts[cut:])))
    html = "".join(_post_link(p, run) if p.sometimes(0.8) else run for run in runs)
    return "<{0}>{1}</{0}>".format(p.rng.choice(["div", "div", "figure", "blockquote"]), html)


def _post_link(p: Parts, inner: str) -> str:
    host = p.rng.choice(["twitter.com", "instagram.com", "social.example"])
    return p.link(inner, f"https://{host}/{p.words(1, 1)}/{p.rng.randrange(9999)}")


def insert(p: Parts) -> str:
    """Anything that a text may have in it."""
    if p.sometimes(0.5):
        scraps = "".join(p.rng.choice(_scraps(p))() for _ in range(p.rng.choice([1, 1, 1, 2])))
        html = scraps.replace("<p>", f'<p class="{p.words(1, 1)}">') if p.sometimes(0.3) else scraps
    else:
        html = p.rng.choice(_blocks_of_prose(p))()
        if p.sometimes(0.4):
            return f'<div class="{p.unlucky_name()}">{html}</div>'
    return f'<div class="{p.words(1, 1).lower()}">{html}</div>' if p.sometimes(0.3) else html
