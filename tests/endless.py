"""Sites that never end, and sites that only look so. Each is a function from path to page."""

import calendar
import re
from datetime import date, timedelta
from itertools import count
from random import Random
from urllib.parse import urlencode
from uuid import uuid4

from .pages import prose

MISSING = 404, {}, "<h1>Not found</h1>"
GERMAN_MONTHS = (
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split()
)
NAMES = [
    f"{a}{b}" for a in "ba ke lo mu ni".split() for b in "ran tol vik sem dup gar lis fon".split()
]


class Dynamic:
    """Stands in for a server's pages. The first of the sites that knows a path answers."""

    def __init__(self, *sites, most=3000):
        self.sites, self._asked, self._most = list(sites), count(), most

    def get(self, path, default):
        if next(self._asked) >= self._most:
            return default
        answers = (site.get(path) if isinstance(site, dict) else site(path) for site in self.sites)
        return next(filter(None, answers), default)


def page(title, links=(), body=None, *, head="", lang="en"):
    menu = " ".join(f'<a href="{link}">Go</a>' for link in links)
    return (
        f'<!DOCTYPE html><html lang="{lang}"><head><meta charset="utf-8"><title>{title}</title>'
        f"{head}</head><body><nav>{menu}</nav><main><h1>{title}</h1>"
        f"{text(title) if body is None else body}</main>"
        "<footer>© The Boatyard</footer></body></html>"
    )


def text(title):
    return "".join(f"<p>{prose(f'{title}{part}'.replace(' ', ''))}</p>" for part in "abc")


def mark(title):
    """What only this page's text has."""
    return f"Mark{title.replace(' ', '')}ax"


def counter(reads):
    return f"<p>So far {next(reads)} sailors have read these notes, and most came back.</p>"


def listed(entries):
    return (
        "<ul>" + "".join(f'<li><a href="{url}">{name}</a></li>' for url, name in entries) + "</ul>"
    )


def _month(number):
    return number // 12, number % 12 + 1


def months(
    events=None, path="/calendar/{}/{:02}", title="Events in {1}/{0}", lang="en", grid=False
):
    """`events` gives the body of some months, by year and month."""
    pattern = re.sub(r"\\{.*?\\}", r"(\\d+)", re.escape(path))

    def answer(asked):
        if not (match := re.fullmatch(pattern, asked)):
            return None
        year, month = map(int, match.groups())
        near = [path.format(*_month(12 * year + month - 1 + step)) for step in (-1, 1)]
        body = (events or {}).get((year, month), "<p>There are no events in this month.</p>")
        if grid:
            days = calendar.HTMLCalendar().formatmonth(year, month)
            body += re.sub(
                r">(\d+)<", rf'><a href="/day/{year}-{month:02}-\1">\1</a> 0 events<', days
            )
        heading = title.format(year, month, GERMAN_MONTHS[month - 1])
        return page(heading, ["/", *near], body, lang=lang)

    return answer


def days(asked):
    if not (match := re.fullmatch(r"/day/(\d+)-(\d+)-(\d+)", asked)):
        return None
    day = date(*map(int, match.groups()))
    near = [f"/day/{day + timedelta(step)}" for step in (-1, 1)]
    body = f"<p>We are sorry, but nothing at all is planned for {day:%A, %d %B %Y} in our club.</p>"
    rows = "".join(f"<tr><td>{day} {hour}:00</td><td>free</td></tr>" for hour in range(9, 13))
    body += f"<table><tr><th>Time</th><th>Room</th></tr>{rows}</table>"
    body += f'<p><img src="/qr.php?day={day}" alt="A code for this page"></p>'
    return page(f"{day:%A %d %B %Y}", near, body)


def pages_past_the_end(asked):
    if not (match := re.fullmatch(r"/log\?page=(\d+)", asked)):
        return None
    n = int(match[1])
    body = f"<p>Showing entries {10 * n - 9} to {10 * n} of 30.</p>"
    body += text(f"Log {n}") if n <= 3 else "<p>Nothing to see.</p>"
    numbers = listed((f"/log?page={other}", other) for other in range(max(n - 3, 1), n + 4))
    return page(f"The log, page {n}", (), body + numbers)


FACETS = {
    "colour": ["red", "blue", "white", "black"],
    "size": ["small", "medium", "large", "huge"],
    "brand": ["gull", "tern", "skua", "auk"],
    "fibre": ["hemp", "nylon", "sisal", "jute"],
    "sort": ["name", "price", "newest", "rating"],
}
FILTER_URLS = {
    "query": lambda pairs: f"/shop/?{urlencode(dict(pairs))}",
    "repeated": lambda pairs: "/shop/?" + urlencode([("f", value) for _, value in pairs]),
    "folders": lambda pairs: "/shop/" + "".join(f"{value}/" for _, value in pairs),
    "one segment": lambda pairs: "/shop/" + "-".join(value for _, value in pairs),
}


def shop(form, products=12, per_page=12):
    """Its filters, with their counts, stand inside the content."""
    ropes = {
        f"Rope {n}": {Random(f"{n}{name}").choice(FACETS[name]) for name in FACETS}
        for n in range(products)
    }
    names = {value: name for name, values in FACETS.items() for value in values}

    def matching(pairs):
        wanted = {value for name, value in pairs if name != "sort"}
        return [rope for rope, values in ropes.items() if wanted <= values]

    def answer(asked):
        if match := re.fullmatch(r"/rope/(\d+)", asked):
            return page(f"Rope {match[1]}", ["/shop/"])
        if not asked.startswith("/shop/"):
            return None
        pairs = [(names[word], word) for word in re.findall("[a-z]+", asked) if word in names]
        number = int(match[1]) if (match := re.search(r"page=(\d+)", asked)) else 1
        shown = matching(pairs)[(number - 1) * per_page :]
        more = ([*pairs, (names[v], v)] for v in names if (names[v], v) not in pairs)
        filters = ((FILTER_URLS[form](p), f"{p[-1][1]} ({len(matching(p))})") for p in more)
        rows = "".join(
            f'<tr><td><a href="/rope/{rope[5:]}">{rope}</a></td><td>{rope[5:]}.50</td></tr>'
            for rope in shown[:per_page]
        )
        onward = [FILTER_URLS["query"]([*pairs, ("page", number + 1)])] * (len(shown) > per_page)
        body = f"<p>{len(shown)} ropes match: {', '.join(value for _, value in pairs)}.</p>"
        body += f"<table><tr><th>Rope</th><th>Price</th></tr>{rows}</table>{listed(filters)}"
        return page("Ropes", onward, body)

    return answer


_visits = count(1000)
SESSION_URLS = {
    "query": lambda name: f"/{name}.php?PHPSESSID={uuid4().hex}",
    "own name": lambda name: f"/{name}.php?visit={uuid4()}",
    "counted": lambda name: f"/index.php?page={name}&s={next(_visits)}",
    "after a semicolon": lambda name: f"/{name}.jsp;jsessionid={uuid4().hex.upper()}",
    "folder": lambda name: f"/s/{uuid4().hex[:16]}/{name}",
}


def sessions(form, size=12):
    names = NAMES[:size]

    def answer(asked):
        name = next((name for name in names if name in asked), "Home" if asked == "/" else None)
        if name is None:
            return None
        body = text(name)
        if form != "counted":
            body += f'<p>See also <a href="{SESSION_URLS[form](names[0])}">the first page</a>.</p>'
        return page(name, map(SESSION_URLS[form], names), body)

    return answer


def growing(size):
    """The links lack their first slash, and the server looks only at the end of a path."""
    names = NAMES[:size]

    def answer(asked):
        name = asked.rstrip("/").rpartition("/")[2] or "Home"
        if name not in (*names, "Home"):
            return None
        body = f'{text(name)}<p>See also <a href="{names[0]}/">the first page</a>.</p>'
        return page(name, (f"{name}/" for name in names), body)

    return answer


def chain(length, body_of, path="/log/{}"):
    """Each page links only to its neighbours."""
    near = lambda n: [path.format(other) for other in (n - 1, n + 1) if 0 <= other < length]  # noqa: E731
    pages = {path.format(n): page("The log", near(n), body_of(n)) for n in range(length)}
    return pages | {"/": page("Home", [path.format(0)])}
