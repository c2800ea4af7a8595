"""Collects one run of text and inline tags, and puts it in canonical form."""

import re
from urllib.parse import quote

from ..page import one_line
from .plain_text import CJK

# Marks inside a run. The parser never leaves a NUL in text, and U+0001 has no meaning there.
BREAK = "\0"
SOFT_SPACE = "\1"  # becomes a space only where two words would otherwise be glued

_BLANK = f" \t\r\n{SOFT_SPACE}"
_TAGS = "(?:em|strong|del|code|sub|sup|a)"
_OPEN = r'<(?:em|strong|del|code|sub|sup|a href="[^"]*")>'
# Every branch starts with `<`, so that the text between tags is skipped in C.
_UNTIDY = re.compile(rf"<(?:{_OPEN[1:]}(?:[ \0]|</)|/(?:(?<=[ \0]</)|(\w+)><\1>))")
_SPACE_AFTER_OPENING = re.compile(rf"({_OPEN}(?:{_OPEN})*)([ \0]+)")
_SPACE_BEFORE_CLOSING = re.compile(rf"(?<![ \0])([ \0]+)((?:</{_TAGS}>)+)")
_EMPTY_OR_REOPENED = re.compile(rf"{_OPEN}</{_TAGS}>|</(em|strong|del|code)><\1>")
_BREAKS = re.compile(r" ?\0[ \0]*")
_BEFORE_WORD = re.compile(rf"\x01(?<!\x01\x01)\x01*+(?=(?:{_OPEN})*\w)")
_ENDS_IN_WORD = re.compile(rf"\w(?:</{_TAGS}>)*\Z")
_INVISIBLE = re.compile(r"[\x02-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff]")
# Chinese and Japanese, with their punctuation. Korean has spaces between its words.
_UNSPACED = rf"{CJK}\u3001-\u303f\uff01-\uff9f"
_HAS_CJK = re.compile(f"[{_UNSPACED}]")
_CJK_BREAK = re.compile(
    rf"([{_UNSPACED}“”…](?:</{_TAGS}>)*)[ \t\r]*\n[ \t\r\n]*((?:</?\w[^>]*>)*)(?=[{_UNSPACED}“”…])"
)
_AWKWARD_IN_URL = re.compile(r'[\s<>"`|\\()&]')
_BALANCED = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*")
# Enough characters, and enough pieces, to look back past every format that can be open at once.
_CLOSING_TAGS = 48
_LAST_PIECES = 8


def escape_html(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def escape_attribute(text: str) -> str:
    return escape_html(one_line(_INVISIBLE.sub("", text))).replace('"', "&quot;")


def escape_url(url: str) -> str:
    """A URL that can stand bare in both an HTML attribute and a Markdown link."""
    if not _AWKWARD_IN_URL.search(url):
        return url
    url = re.sub(r'[\s<>"`|\\]', lambda match: quote(match[0]), url)
    if not _BALANCED.fullmatch(url):
        url = url.replace("(", "%28").replace(")", "%29")
    return re.sub(r"(&#?\w+);", r"\1%3B", url).replace("&", "&amp;")


def tidy(run: str) -> str:
    """Collapse whitespace, move it out of the tags' edges, and drop or merge needless tags."""
    run = run.strip(_BLANK)
    is_plain = run.isprintable()
    if not is_plain or "  " in run:
        run = " ".join(run.split())
        is_plain = run.isprintable()
    if not is_plain:
        if SOFT_SPACE in run:
            run = _BEFORE_WORD.sub(_space_if_glued, run).replace(SOFT_SPACE, "")
        if not run.isprintable():
            run = _INVISIBLE.sub("", run)
    while "</" in run and _UNTIDY.search(run):
        is_plain = False
        before = run
        run = _SPACE_AFTER_OPENING.sub(_swap, run)
        if " </" in run or "\0</" in run:
            run = _SPACE_BEFORE_CLOSING.sub(_swap, run)
        if "><" in run:
            run = _EMPTY_OR_REOPENED.sub("", run)
        if run == before:
            break
    if is_plain:
        return run
    run = one_line(run)
    return _BREAKS.sub(BREAK, run).strip(" \0").replace(BREAK, "<br>") if BREAK in run else run


def _swap(match: re.Match[str]) -> str:
    return match[2] + match[1]


def _space_if_glued(match: re.Match[str]) -> str:
    run, start = match.string, match.start()
    if run.endswith(">", 0, start):
        return " " if _ENDS_IN_WORD.search(run, max(start - _CLOSING_TAGS, 0), start) else ""
    return " " if run[start - 1 : start].isalnum() else ""


def _without_cjk_breaks(pieces: list[str]) -> str:
    """A line break that stands alone between two elements may still set them apart."""
    run = "".join(" " if piece.isspace() else piece for piece in pieces)
    return _CJK_BREAK.sub(_joined_if_cjk, run)


def _joined_if_cjk(match: re.Match[str]) -> str:
    """Other scripts have these quotation marks too."""
    sides = match[1][0] + match.string[match.end()]
    return match[1] + match[2] if _HAS_CJK.search(sides) else match[0]


class Run:
    """The inline content being written. Formats stay open from one block to the next."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.formats: dict[str, str] = {}  # open tags, outermost first; "" for one that is muted

    def open(self, tag: str, markup: str) -> None:
        self.formats[tag] = markup
        self.pieces.append(markup)

    def close(self, tag: str) -> None:
        if self.formats.pop(tag):
            self.pieces.append(f"</{tag}>")

    def add_outside_formats(self, markup: str) -> None:
        self.pieces += (self._closing(), markup, *self.formats.values())

    def ends_in_break(self) -> bool:
        for piece in reversed(self.pieces[-_LAST_PIECES:]):
            if piece.strip() and piece not in self.formats.values():
                return piece == BREAK
        return False

    def take(self) -> str:
        """The finished run; the next one starts with the same formats."""
        run = "".join(self.pieces)
        if "\n" in run and not run.isascii() and _HAS_CJK.search(run):
            run = _without_cjk_breaks(self.pieces)
        self.pieces.clear()
        if self.formats:
            run += self._closing()
            self.pieces += self.formats.values()
        return tidy(run)

    def _closing(self) -> str:
        return "".join(f"</{tag}>" for tag, markup in reversed(self.formats.items()) if markup)
