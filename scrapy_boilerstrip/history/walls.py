"""Finds walls: one answer or one place, which pages that used to differ now have in common."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain, islice
from urllib.parse import urlsplit

from parsel import Selector

from ..base.identity import site_of, without_query
from ..engine.cleanhtml.plain_text import count_words
from .readings import NOTICE_WORDS, Reading, are_alike, has_shrunk, may_be_one_notice

# An answer is compared only with those that share one of its first phrases, and with few of
# them. That keeps a night linear on a site whose every page is rewritten.
_INDEXED_PHRASES = 8
_MOST_COMPARED = 16
_PASSWORD_FIELD = re.compile(r"""type\s*=\s*["']?password""", re.IGNORECASE)
_SIGN_IN_URL = re.compile(r"(?<![a-z])(?:user)?(?:log|sign)[-_]?[io]n(?![a-z])", re.IGNORECASE)
_NAMED_AS_ASIDE = r"\s(sidebar|navbar|modal|dropdown|popup|widget)"
_ASIDE = (
    "ancestor::*[not(self::body or self::html)]["
    "self::nav or self::header or self::footer or self::aside or self::dialog or self::template"
    r" or @hidden or @aria-hidden = 'true' or re:test(@style, 'display:\s*none', 'i')"
    f" or re:test(concat(' ', @id, ' ', @class), '{_NAMED_AS_ASIDE}', 'i')]"
)
_FIELDS = f"//input[re:test(@type, '^password$', 'i')][not({_ASIDE})]"
_TEXTS = f"//body//text()[not(ancestor::script or ancestor::style or {_ASIDE})]"


@dataclass(frozen=True)
class Suspect:
    """A URL that no longer gives what it gave, or a new one that may be giving a notice."""

    key: str
    before: Reading | None
    now: Reading | None  # None if the place that it leads to was not read
    place: str = ""  # where it redirects to
    is_sign_in: bool = False
    is_probe: bool = False  # the history asked for it, not the spider


@dataclass(eq=False)
class Wall:
    """Until it `stands`, it is only a group of suspects that may grow into one."""

    site: str
    name: str
    text: Reading | None = None  # None if it shows nothing, or shows a live page
    place: str = ""
    is_proven: bool = False
    suspects: dict[str, Suspect] = field(default_factory=dict)
    is_met: bool = False

    @property
    def stands(self) -> bool:
        """Probes alone raise no wall: deleted pages often share one "not found" page."""
        return self.is_proven and self.is_met

    def as_former(self) -> "FormerWall":
        keys = sorted(key for key, suspect in self.suspects.items() if suspect.now)
        return FormerWall(self.text, self.place, keys)


@dataclass(frozen=True)
class FormerWall:
    """A wall of the last night. One page is enough to show that it still stands."""

    text: Reading | None
    place: str
    keys: list[str]  # of the pages that led to that place


class Walls:
    def __init__(self, former: dict[str, list[FormerWall]]) -> None:
        self._former = former
        self._by_key: dict[str, Wall] = {}
        self._by_place: dict[tuple[str, str], Wall] = {}
        self._by_phrase: dict[tuple[str, str], list[Wall]] = defaultdict(list)
        self._sign_ins: dict[str, Wall] = {}
        self._standing: dict[str, list[Wall]] = defaultdict(list)
        self._places: dict[str, Wall] = {}

    def add(self, suspect: Suspect, *, shows_live_page: bool = False) -> None:
        self.clear(suspect.key)
        wall = self._group_for(suspect, None if shows_live_page else suspect.now)
        stood = wall.stands
        wall.is_proven = wall.is_proven or self._proves(suspect, wall)
        wall.is_met = wall.is_met or suspect.is_sign_in or not suspect.is_probe
        wall.suspects[suspect.key] = suspect
        self._by_key[suspect.key] = wall
        if suspect.place:
            self._by_place[wall.site, suspect.place] = self._places[suspect.place] = wall
        if wall.stands and not stood:
            self._standing[wall.site].append(wall)

    def clear(self, key: str) -> None:
        """For a page that has since given a sound answer, as after the spider has logged in."""
        if wall := self._by_key.pop(key, None):
            del wall.suspects[key]

    def is_suspect(self, key: str) -> bool:
        return key in self._by_key

    def met_by(self, key: str) -> Wall | None:
        wall = self._by_key.get(key)
        return wall if wall and wall.stands else None

    def shown_by(self, key: str, reading: Reading | None) -> Wall | None:
        """For a new URL, which has no earlier text to lose. `key` is where its redirects end."""
        if (wall := self._places.get(key)) and wall.stands:
            return wall
        for wall in self._standing.get(site_of(key), ()):
            if reading and wall.text and may_be_one_notice(wall.text, reading):
                return wall
        return None

    def standing(self) -> list[Wall]:
        return [wall for walls in self._standing.values() for wall in walls if wall.suspects]

    def _group_for(self, suspect: Suspect, text: Reading | None) -> Wall:
        site = site_of(suspect.key)
        if suspect.is_sign_in:
            name = describe_sign_in(suspect.place or suspect.key)
            return self._sign_ins.setdefault(site, Wall(site, name, text, is_proven=True))
        if wall := self._by_place.get((site, suspect.place)):
            return wall
        phrases = _index_entries(text) if text else []
        lately = (self._by_phrase[site, phrase][-_MOST_COMPARED:] for phrase in phrases)
        for wall, _ in Counter(chain.from_iterable(lately)).most_common(_MOST_COMPARED):
            if text and wall.text and may_be_one_notice(wall.text, text):
                return wall
        wall = Wall(site, _name_of(suspect), text, suspect.place)
        for phrase in phrases:
            self._by_phrase[site, phrase].append(wall)
        return wall

    def _proves(self, suspect: Suspect, wall: Wall) -> bool:
        for former in self._former.get(wall.site, ()):
            if former.place and former.place == suspect.place and suspect.key in former.keys:
                return True
            if former.text and suspect.now and are_alike(former.text, suspect.now):
                return True
        others = islice(wall.suspects.values(), _MOST_COMPARED)
        return any(_have_converged(suspect, other, len(wall.suspects) + 1) for other in others)


def _index_entries(text: Reading) -> list[str]:
    count = NOTICE_WORDS if text.words < NOTICE_WORDS else _INDEXED_PHRASES
    return [text.content, *text.phrases.split()[:count]]


def _have_converged(one: Suspect, other: Suspect, group_size: int) -> bool:
    """Two pages with like answers tonight, which differed last time."""
    if one.before is None or other.before is None:
        return False
    if one.before.is_of_target or other.before.is_of_target:
        return False
    if one.before.content and one.before.content == other.before.content:
        return False
    if one.now is None or other.now is None or one.now.content == other.now.content:
        return True
    if not are_alike(one.now, other.now):
        return has_shrunk(one.before, one.now) and has_shrunk(other.before, other.now)
    # Variants of one page, such as a product in each colour, are rewritten together.
    were_variants = are_alike(one.before, other.before)
    return not were_variants or (group_size > 2 and has_shrunk(one.before, one.now))


def _name_of(suspect: Suspect) -> str:
    if suspect.place:
        return f"a redirect to {without_query(suspect.place)}"
    if suspect.now and suspect.now.title:
        return f'one answer for several pages, titled "{suspect.now.title}"'
    return f"one answer for several pages, such as {suspect.key}"


def is_sign_in_page(html: str, url: str) -> bool:
    """True if it asks for a password, and false if it only has a login box at its side."""
    if not _PASSWORD_FIELD.search(html):
        return False
    page = Selector(text=html, type="html")
    is_named_so = bool(_SIGN_IN_URL.search(urlsplit(url).path))
    if not page.xpath(_FIELDS):
        return False
    return is_named_so or count_words(" ".join(page.xpath(_TEXTS).getall())) < NOTICE_WORDS


def describe_sign_in(url: str) -> str:
    """A query may hold a token, and differs for each page that leads here."""
    return f"the password form at {without_query(url)}"
