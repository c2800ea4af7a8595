"""The site: its true state, its changes and its faults."""

import random
from dataclasses import dataclass, field
from itertools import count

from ..pages import anchors, article
from ..server import redirect
from . import answers

_MOST_PAGES = 14  # on so small a site, the refusal to remove over half cannot hide a fault
_SITEMAP = "/sitemap.xml"


@dataclass(eq=False)
class Page:
    path: str
    text: int  # the seed of its paragraphs
    title: int = 0
    links: list[str] = field(default_factory=list)
    says_noindex: bool = False
    texts: set[int] = field(default_factory=set)  # all that it has had

    def __post_init__(self):
        self.texts.add(self.text)

    @property
    def look(self):
        return self.text, self.title

    def html(self):
        html = article(self.text, links=anchors(self.links))
        html = html.replace("- Acme", f"- Acme {self.title}")
        return answers.with_noindex(html) if self.says_noindex else html


class World:
    """It is the `pages` of a `Server`."""

    def __init__(self, seed, url="http://site.test/"):
        self.random, self.url, self._numbers = random.Random(seed), url, count(1)
        self.start = _SITEMAP if seed % 3 == 2 else "/"
        self.pages, self.redirects = {"/": Page("/", 0)}, {}
        self.fault, self.log = {}, []
        # Two changes to one page between good nights may look just like a wall.
        self.busy = set()
        for _ in range(8):
            self._add()

    def get(self, path, default=answers.GONE):
        plain = path.partition("?")[0]
        if plain in self.fault:
            return self.fault[plain]
        if path == _SITEMAP:
            return answers.as_xml(self._sitemap())
        if path in self.redirects:
            return redirect(self.redirects[path])
        return self.pages[path].html() if path in self.pages else default

    def linked(self):
        """The paths that a link leads to, on a good night."""
        found = ["/"]
        for path in found:
            onward = self.pages[path].links if path in self.pages else [self.redirects.get(path)]
            found += [target for target in dict.fromkeys(onward) if target and target not in found]
        return found

    def live(self):
        pages = (self.pages.get(path) for path in self.linked())
        return [page for page in pages if page and not page.says_noindex]

    def change(self):
        changes = [self._add, self._add, self._edit, self._retitle, self._move, self._merge]
        changes += [self._copy, self._become_copy, self._unlink, self._delete, self._hide]
        for change in self.random.choices(changes, k=self.random.randint(0, 3)):
            free = [page for page in self.live() if page not in self.busy]
            others = [page for page in free if page.path != "/"]
            if len(others) < 4:
                self._add()
                continue
            page = self.random.choice(free if change == self._edit else others)
            other = self.random.choice([each for each in others if each is not page])
            self.log.append(f"{change.__name__} {page.path} {other.path}")
            self.busy |= {page, other}
            change(page, other)

    def fail(self, written):
        """Chooses tonight's fault. `written` has the look of each path that has a file."""
        known = [page for page in self.live() if written.get(page.path) == page.look]
        distinct = list({page.text: page.path for page in known}.values())
        if len(distinct) < 3:
            return
        one, everything = self.random.choice(distinct), [*self.pages, *self.redirects]
        some = self.random.sample(distinct, self.random.randint(2, len(distinct)))
        walled = self.random.choice([some, everything, [p for p in everything if p != "/"]])
        faults = {
            "error": {self.random.choice(self.linked()): answers.ERROR},
            "JSON": {one: answers.JSON},
            "PDF": {one: answers.PDF},
            "blank": {one: ""},
            "challenge": {one: answers.challenge()},
            "cut page": {one: answers.cut_short(self.pages[one].html())},
            "cut sitemap": {_SITEMAP: answers.as_xml(answers.cut_short(self._sitemap()))},
            "sitemap behind a challenge": {_SITEMAP: answers.challenge()},
            "404 for all": dict.fromkeys([*everything, _SITEMAP], answers.GONE),
            "challenges": {path: answers.challenge(path) for path in walled},
            "notices": {path: answers.notice(path) for path in walled},
            "noindex notices": dict.fromkeys(walled, answers.with_noindex(answers.notice())),
            "redirects to a notice": dict.fromkeys(walled, redirect("/down")),
            "redirects to the home page": {p: redirect("/") for p in everything if p != "/"},
            "sign-in": {path: redirect(f"/login?next={path}") for path in walled},
            "sign-in for one": {one: redirect("/login")},
        }
        name = self.random.choice(list(faults))
        self.log.append(f"{name}: {list(faults[name])}")
        self.fault = faults[name] | {"/down": answers.notice(), "/login": answers.sign_in()}

    def _sitemap(self):
        return answers.sitemap(self.url, self.linked())

    def _new_path(self):
        return f"/p{next(self._numbers)}"

    def _link_to(self, page):
        if len(self.live()) < _MOST_PAGES:
            live = self.live()
            for hub in self.random.sample(live, min(len(live), self.random.choice([1, 1, 2]))):
                hub.links.append(page.path)
            self.pages[page.path] = page

    def _add(self, *_):
        self._link_to(Page(self._new_path(), next(self._numbers)))

    def _copy(self, page, _):
        copy = Page(self._new_path(), page.text, page.title)
        self.busy.add(copy)
        self._link_to(copy)

    def _edit(self, page, _):
        page.text = next(self._numbers)
        page.texts.add(page.text)

    def _retitle(self, page, _):
        page.title += 1

    def _become_copy(self, page, other):
        if sum(each.text == other.text for each in self.pages.values()) == 1:
            page.text, page.title = other.look
            page.texts.add(page.text)

    def _move(self, page, _):
        old, page.path = page.path, self._new_path()
        self.pages[page.path], self.redirects[old] = self.pages.pop(old), page.path
        for hub in self.pages.values():
            if old in hub.links and self.random.random() < 0.7:
                hub.links[hub.links.index(old)] = page.path

    def _merge(self, page, other):
        # A page is not merged into one that only it leads to: that would be a move.
        del self.pages[page.path]
        if other.path in self.linked():
            self.redirects[page.path] = other.path

    def _unlink(self, page, _):
        for hub in self.pages.values():
            hub.links = [link for link in hub.links if link != page.path]

    def _delete(self, page, _):
        del self.pages[page.path]
        if self.random.random() < 0.5:
            self._unlink(page, _)

    def _hide(self, page, _):
        if len(page.texts) == 1:
            page.says_noindex = True
