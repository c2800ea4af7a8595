"""Tells a page that asks for a password from one that only has a login box at its side."""

import re
from urllib.parse import urlsplit

from parsel import Selector

from ..cleanhtml.reading import count_words
from ..mirror.names import site_of
from .readings import NOTICE_WORDS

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


def is_sign_in_page(html: str, url: str) -> bool:
    if not _PASSWORD_FIELD.search(html):
        return False
    page = Selector(text=html, type="html")
    is_named_so = bool(_SIGN_IN_URL.search(urlsplit(url).path))
    if not page.xpath(_FIELDS):
        return False
    return is_named_so or count_words(" ".join(page.xpath(_TEXTS).getall())) < NOTICE_WORDS


def is_elsewhere(url: str, target: str) -> bool:
    """False for a redirect that only adds https, `www.`, a slash or a query."""
    paths = {urlsplit(each).path.rstrip("/") for each in (url, target)}
    return site_of(url) != site_of(target) or len(paths) > 1


def describe_sign_in(url: str) -> str:
    """A query may hold a token, and differs for each page that leads here."""
    return f"the password form at {url.partition('?')[0]}"
