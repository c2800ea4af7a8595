"""Recognises a link that would log the crawl out."""

import re
from urllib.parse import unquote, urlsplit

_WORDS = (
    r"(?:log|sign)[\W_]?(?:me[\W_]?)?(?:out|off)|(?:end|destroy)[\W_]?session"
    r"|abmelden|ausloggen|uitloggen|(?:se\W)?d[eé]connecter|d[eé]connexion|cerrar[\W_]?sesi[oó]n"
    r"|logga[\W_]?ut|wyloguj|выйти|ログアウト|退出登录|登出|로그아웃"
)
_OWNERS = (
    r"do|user|users|account|auth|session|member|customer|admin|wp|sso|saml|force|global|full"
    r"|j_spring_security|redirect"
)
# A whole segment of the path, or a whole name or value in the query. `/how-to-log-out` is a page.
_PART_OF_URL = re.compile(
    rf"(?:(?:{_OWNERS})[\W_]?)?(?:{_WORDS})(?:[\W_]?(?:{_OWNERS}|all|now))?(?:\.\w+)?",
    re.IGNORECASE,
)
_SESSION_ROUTE = re.compile(r"/(?:sessions?/(?:destroy|delete|end)|saml2?/slo)\b", re.IGNORECASE)
# The user's name may follow, in brackets.
_LABEL = re.compile(rf"\W*(?:{_WORDS})\W*(?:[(\[].*)?", re.IGNORECASE)


def logs_out(url: str) -> bool:
    parts = urlsplit(url)
    pieces = re.split(r"[/:;&=]", unquote(f"{parts.path}&{parts.query}&{parts.fragment}"))
    return any(map(_PART_OF_URL.fullmatch, pieces)) or bool(_SESSION_ROUTE.search(parts.path))


def is_labelled_logout(url: str, label: str) -> bool:
    """A link to a page's section is about logging out, and does not do it."""
    return "#" not in url and bool(_LABEL.fullmatch(" ".join(label.split())))
