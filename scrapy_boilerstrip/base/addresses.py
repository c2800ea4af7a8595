"""Takes a URL apart, to tell what names its page from what only names the visit."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from .identity import is_route, site_of

ROUTE = "#"  # the segment that stands between a path and an app's route

_INDEX = re.compile(r"(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cfm)", re.IGNORECASE)
_FILE = re.compile(r"\.(?!(?:[sx]?html?|php|as[ph]x?|jsp|cgi|cfm|do)$)[a-z]\w{1,4}$", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?:utm|mtm|piwik|matomo|hsa|itm|gad)_\w+|_{1,2}hs\w+|_g[al]|\w{1,6}clid|[gw]braid|gclsrc"
    r"|(?:pk|at|ns)_(?:campaign|source|medium|content|kwd|keyword)|mc_[ce]id|wt[._]mc(?:_id)?"
    r"|srsltid|igsh(?:id)?|mkt_tok|li_fat_id|s_kwcid|s_cid|cmpid|ref_src|ref_url|xtor|vero_id"
    r"|oly_(?:anon|enc)_id|ck_subscriber_id"
    r"|phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid",
    re.IGNORECASE,
)
# These usually say where a visitor came from, but on some sites they choose the page.
_MAY_TRACK = re.compile(
    r"ref(?:err?er|id)?|source|src|campaign\w*|share|si|spm|trk|[ino]cid|aff(?:iliate)?(?:_?id)?"
    r"|tracking\w*|_",
    re.IGNORECASE,
)
_SESSION = re.compile(r"sid|sess(?:ion)?_?(?:id)?", re.IGNORECASE)
_ID = re.compile(r"id$|^(?:sku|ean|isbn|item|product|order|doc|hash|commit|rev)$", re.IGNORECASE)
_HEX_ID = re.compile(r"\d{9,}|(?=.*\d)(?=.*[a-f])[\da-f]{8,}(?:-[\da-f]{4,})*", re.IGNORECASE)
_CHANGE_OF_CLASS = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])")
_SHORTEST_TOKEN = 8
_FEWEST_CHANGES = 3
# Random text changes between digits, small letters and capitals at about every second character.
_CHARACTERS_PER_CHANGE = 5
_CHARACTERS_PER_CHANGE_OF_CASE = 3  # stricter, since names in camel case have no digits
_WORD = re.compile(r"[^\W\d_]+|\d+")
# Endings that no page has, unless a wiki or a repository names the page after such a file.
_PLAINLY_A_FILE = re.compile(
    r"\.(?:7z|avi|avif|bmp|bz2|deb|dmg|docx?|epub|exe|flac|gif|gz|ico|iso|jpe?g|mkv|mov|mp[34]|msi|"
    r"ogg|pdf|png|pptx?|rar|rpm|svg|tar|tgz|tiff?|wav|web[mp]|whl|woff2?|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_PAGE_ABOUT_A_FILE = re.compile(r":|/(?:wiki|blob|tags?|topics?)/")

Parameter = tuple[str, str]


class Address(NamedTuple):
    """It has no scheme, `www.`, final slash or index file, which seldom tell pages apart."""

    site: str
    segments: tuple[str, ...]
    parameters: tuple[Parameter, ...]  # sorted; those after a `;` and those of a route too

    @property
    def leaf(self) -> str:
        return self.segments[-1] if self.segments else ""

    @property
    def words(self) -> set[str]:
        """Its runs of letters and its runs of digits, in lower case."""
        values = (part for parameter in self.parameters for part in parameter)
        return set(_WORD.findall(" ".join((*self.segments, *values)).lower()))

    @property
    def is_of_a_file(self) -> bool:
        """Its ending is none of a page's or a script's."""
        return bool(_FILE.search(self.leaf))

    @property
    def has_session_parameter(self) -> bool:
        """A token is taken for one, unless its name says that it is the page's id."""
        return any(_may_be_session(*parameter) for parameter in self.parameters)

    def untracked(self) -> Self:
        """Without the parameters that surely name the visit."""
        return self._without(_is_tracking)

    def bare(self) -> Self:
        """Also without those that may."""
        return self.untracked()._without(_may_be_tracking)

    def outline(self) -> Self:
        """Without tracking, sessions and tokens. A token may be a session, or the page's id."""
        named = self._replace(segments=tuple(s for s in self.segments if not is_token(s)))
        without_tokens = named.untracked()._without(lambda _, value: is_token(value))
        return without_tokens._without(lambda name, _: bool(_SESSION.fullmatch(name)))

    def _without(self, is_dropped: Callable[[str, str], bool]) -> Self:
        kept = (parameter for parameter in self.parameters if not is_dropped(*parameter))
        return self._replace(parameters=tuple(kept))


@lru_cache(maxsize=4096)
def address_of(url: str) -> Address:
    try:
        parts = urlsplit(url)
    except ValueError:
        return Address("", (url,), ())
    segments, parameters = _split(parts.path, parts.query)
    if is_route(url):
        path, _, query = parts.fragment.removeprefix("!").partition("?")
        route, of_route = _split(path, query)
        segments += [ROUTE, *route] if route else []
        parameters += of_route
    return Address(site_of(url), tuple(segments), tuple(sorted(parameters)))


def is_plainly_a_file(url: str) -> bool:
    parts = urlsplit(url)
    path = unquote(parts.path)
    may_be_page = parts.query or _PAGE_ABOUT_A_FILE.search(path)
    return bool(_PLAINLY_A_FILE.search(path)) and not may_be_page


def is_token(text: str) -> bool:
    """Whether it looks drawn at random, as a session id, a hash or a time stamp does."""
    if len(text) < _SHORTEST_TOKEN:
        return False
    if _HEX_ID.fullmatch(text):
        return True
    changes = len(_CHANGE_OF_CLASS.findall(text))
    has_digit = any(map(str.isdigit, text))
    spacing = _CHARACTERS_PER_CHANGE if has_digit else _CHARACTERS_PER_CHANGE_OF_CASE
    return changes >= max(_FEWEST_CHANGES, len(text) / spacing)


def _split(path: str, query: str) -> tuple[list[str], list[Parameter]]:
    segments, parameters = [], parse_qsl(query, keep_blank_values=True)
    for segment in path.split("/"):
        name, _, attached = segment.partition(";")
        parameters += parse_qsl(attached, keep_blank_values=True, separator=";")
        if name:
            segments.append(unquote(name))
    if segments and _INDEX.fullmatch(segments[-1]):
        segments.pop()
    return segments, parameters


def _is_tracking(name: str, value: str) -> bool:
    is_session = _SESSION.fullmatch(name) and is_token(value)
    return bool(is_session or _TRACKING.fullmatch(name))


def _may_be_tracking(name: str, value: str) -> bool:
    is_an_id = value.isdigit() and not is_token(value)
    return _may_be_session(name, value) or (bool(_MAY_TRACK.fullmatch(name)) and not is_an_id)


def _may_be_session(name: str, value: str) -> bool:
    return is_token(value) and (_is_tracking(name, value) or not _ID.search(name))
