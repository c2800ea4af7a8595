"""The cards of made-up pages: teasers, products and posts."""

from .parts import Parts, boilerplate


def _deck(p: Parts, make, count: int) -> str:
    cards = (p.from_stock(make.__name__, lambda: make(p)) for _ in range(count))
    return "".join(dict.fromkeys(cards))


def teasers(p: Parts, low: int, high: int) -> str:
    return _deck(p, _teaser, p.rng.randint(low, high))


def _teaser(p: Parts) -> str:
    target = p.target()
    tag = p.pick("teaser title", ["h2", "h3", "div"])
    picture = p.link(p.picture(), target) * p.has("teaser picture", 0.5)
    if p.has("teaser is link", 0.2):
        return p.box(
            "card", p.link(f"<{tag}>{p.words(1, 5)}</{tag}><p>{p.words(2, 9)}</p>", target)
        )
    more = p.control("more", target) * p.has("more", 0.4)
    ending = p.pick("more place", ["<p>{} {}</p>", "<p>{}</p>{}", "<p>{}</p><div>{}</div>"])
    title = (
        f"<{tag}>{p.words(2, 7) if more and p.has('plain', 0.3) else p.link('', target)}</{tag}>"
    )
    if p.has("teaser's topic", 0.3):
        topic = p.fixed(f"topic {p.rng.randrange(2)}", lambda: p.link(p.words(1, 2)))
        title += f"<div>{p.date()} {topic}</div>"
    if p.has("teaser's facts", 0.55):
        facts = _facts(p, target)
        is_first = p.has("facts first", 0.5)
        title += facts * is_first
        ending += facts * (not is_first)
    closing = [_contact(p)] * p.has("contact", 0.3) + [p.control("cart")] * p.has("action", 0.3)
    ending += p.box("facts|action|card", " ".join(closing)) if closing else ""
    return p.box("card|article", picture + title + ending.format(p.sentence(), more), "article")


def _facts(p: Parts, target: str) -> str:
    form = p.pick("facts' form", ["<div>{}</div>", "<p>{}</p>", "<li>{}</li>", "{} ", "{} · "])
    count = p.pick("facts", [1, 2, 3, 4])
    facts = "".join(form.format(_fact(p, number, target)) for number in range(count))
    if "<li>" in form:
        return p.box("facts|list", facts, "ul")
    return p.box("facts|facts|byline", facts) if p.has("facts' box", 0.6) else facts


def _fact(p: Parts, number: int, target: str) -> str:
    """Of a flat or an event, say: its rooms, its town, its date."""
    key = f"fact {number}"
    choice = p.rng.randrange(p.pick(f"{key} values", [1, 3, 3]))
    usual = p.fixed(f"{key} {choice}", lambda: p.words(1, 2))
    label, count = p.label("more", 0, str(number)), p.rng.randint(1, 4)
    text = p.pick(key, [usual, usual, f"{count} {label.lower()}", str(count), p.date(), p.price()])
    value = p.value(key, text, target) if p.has(f"{key} is linked", 0.6) else text
    is_labelled = text == str(count) or p.has(f"{key} is labelled", 0.25)
    return f"{label}: " * is_labelled + value


def _contact(p: Parts) -> str:
    number = p.fixed(f"contact {p.rng.randrange(2)}", lambda: p.rng.randrange(10**6, 10**9))
    address = p.fixed(f"address {number}", lambda: f"{p.words(1, 1).lower()}@made.example")
    return p.pick(
        "contact",
        [
            p.link(f"0{number:_}".replace("_", " "), f"tel:{number}"),
            p.link(address, f"mailto:{address}"),
        ],
    )


def feed(p: Parts) -> str:
    """Teasers that outweigh the text above them."""
    return f"<ul>{_deck(p, _entry, p.pick('feed', [4, 8, 12, 20]))}</ul>"


def _entry(p: Parts) -> str:
    title = "<{0}>{1}</{0}>".format(p.pick("entry title", ["h3", "div"]), p.link())
    return f"<li><div>{p.date()}</div><div>{title}{p.paragraph()}</div></li>"


def products(p: Parts, low: int, high: int) -> str:
    return p.box("list|product", _deck(p, _product, p.rng.randint(low, high)))


def _product(p: Parts) -> str:
    target, name = p.target(), p.words(2, 6)
    price = p.fixed("price", p.price) if p.has("one price", 0.2) else p.price()
    controls = " ".join(p.control("cart", key=str(n)) for n in range(p.pick("controls", range(3))))
    linked = p.value("price", price, target)
    titled = f"{p.link(p.picture(), target)}<h3>{p.link(name, target)}</h3>"
    forms = (
        titled + p.box("price", price),
        titled
        + p.pick("linked price", [p.box("price", linked), f"<div>{linked}</div>", linked + " "]),
        p.link(p.picture(), target) + p.wrapped("plain name", f"<span>{name}</span>"),
        f"{p.link(f'{p.picture()}<h2>{name}</h2><span>{price}</span>', target)}",
        f"{p.link(f'<div>{p.picture()}</div><span>{name}</span> <span>{price}</span>', target)}",
        f"<div>{p.picture()}</div><div>{p.link(name, target)}</div><span>{price}</span> ",
    )
    ending = p.pick("control place", ["{}", "{}", "<div>{}</div>"]).format(controls)
    return p.box("product|card", forms[p.pick("product form", range(len(forms)))] + ending, "li")


def posts(p: Parts, groups: str, low: int, high: int) -> str:
    return "".join(_post(p, groups) for _ in range(p.rng.randint(low, high)))


def thread(p: Parts) -> str:
    """Some forums set the first post apart, and call the replies comments."""
    if p.has("first post apart", 0.35):
        first = _post(p, "thread")
        heading = f"<h2>{p.label('comments')}</h2>" * p.has("replies' heading", 0.5)
        return p.box(
            "thread|list", first + p.box("comment|reply", heading + posts(p, "comment", 1, 9))
        )
    return posts(p, "thread|article|comment|reply", 1, 9)


def _post(p: Parts, groups: str) -> str:
    user = p.rng.choice([p.fixed("regular", lambda: p.words(1, 1)), p.words(1, 2)])
    target = f"/{p.pick('people', ['u', 'user', 'member', 'p'])}/{len(user)}"
    user = p.link(user, target) if p.has("user link", 0.6) else f"<b>{user}</b>"
    date = p.fixed(f"day {p.rng.randrange(p.pick('days', [2, 99]))}", p.date)
    date = f"<time>{date}</time>" if p.has("time element", 0.7) else date
    date = p.link(date, f"#p{p.rng.randrange(999)}") if p.has("linked dates", 0.4) else date
    head = user + f" {date}" * p.has("dates", 0.6)
    if p.has("portrait", 0.25):
        head = boilerplate(p.link(p.picture(p.pick("portraits", ["avatar", ""])), target)) + head
    if p.has("member", 0.4):
        head = _member(p, head)
    elif p.has("post head", 0.8):
        head = p.box("author|byline|header", head)
    if p.has("name again", 0.2):
        head += f"<p>{p.label('posted', 0.3)} {user} {p.pick('its sign', '»·-,')} {date}</p>"
    form = p.pick("acts' form", ["{} ", "{} ", "<li>{}</li>", "<div>{}</div>"])
    acts = range(p.pick("acts", range(4)))
    controls = "".join(form.format(p.control("comments", key=str(n))) for n in acts)
    controls = f"<ul>{controls}</ul>" if controls.startswith("<li>") else controls
    controls = boilerplate(p.box("action|footer", controls)) if controls else ""
    words = p.paragraphs(1, 2) if p.sometimes(0.85) else f"<p>{p.words(1, 6)}</p>"
    if p.has("post body", 0.6):
        words = p.box("text", words)
    tag = p.pick("post tag", ["div", "div", "li", "article"])
    rest = controls + words if p.has("acts first", 0.3) else words + controls
    return p.box(groups, head + rest, tag)


def _member(p: Parts, name: str) -> str:
    """A poster's name, with what the forum says about them at each post."""
    tag, first, other = p.pick("member's tags", [("div", "div", "div"), ("dl", "dt", "dd")])
    values = (p.date(), p.rng.randrange(3000), p.words(1, 1))[: p.pick("facts", [1, 2, 3])]
    lines = [f"{p.label('member', key=str(n))} {value}" for n, value in enumerate(values)]
    lines += [p.picture("avatar")] * p.has("avatar", 0.6)
    facts = "".join(boilerplate(f"<{other}>{line}</{other}>") for line in lines)
    if p.has("name apart", 0.4):
        return p.box("author", name) + p.box("profile", facts)
    return p.box("profile|author", f"<{first}>{name}</{first}>{facts}", tag)


def panels(p: Parts) -> str:
    """The closed entries of an accordion, whose headers are all that the page shows of them."""

    def entry() -> str:
        makers = {
            "title": lambda: p.words(2, 8),
            "name": lambda: p.words(1, 2),
            "anchor": lambda: p.link(p.words(1, 2), f"#{p.words(1, 1)}"),
            "class": lambda: p.fixed(f"class {p.rng.randrange(3)}", lambda: p.words(1, 1)),
            "number": lambda: str(p.rng.randrange(999)),
        }
        shown = p.fixed("header", lambda: p.rng.sample(list(makers), p.rng.randint(1, 4)))
        header = " ".join(p.wrapped(key, makers[key]()) for key in dict.fromkeys([*shown, "title"]))
        forms = (
            '<button aria-expanded="false">{}</button>',
            "<button>{}</button>",
            '<div role="button">{}</div>',
            "<details><summary>{}</summary></details>",
        )
        return p.box("panel|summary", p.wrapped("entry", p.pick("opener", forms).format(header)))

    groups = range(p.rng.randint(1, 3))
    return "".join(f"<div>{p.heading()}{p.items(entry, 1, 5, 'div')}</div>" for _ in groups)
