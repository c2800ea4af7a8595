"""Sums up one answer of a server, so that it can be compared with another night's."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from itertools import islice
from typing import Self

from ..base.identity import without_query
from ..base.removals import fingerprint, spelled
from ..engine.conversion import SHELL_WARNING
from ..engine.documents.contents import LOST_PAGES
from ..engine.documents.kinds import TEXT_KINDS, Kind, kind_by_label
from ..engine.result import ConvertResult, basis_of, digest_of

HTML, SITEMAP, UNKNOWN = "HTML", "a sitemap", ""
# How a text closes: with a line break, or only at the length that its server had stated.
_AT_LINE_END, _AT_STATED_LENGTH = "line", "length"

# A text is kept as this many of its phrases: those with the lowest hashes, so samples compare.
_MOST_PHRASES = 128
_PHRASE_WORDS = 3
# A template lies around the content, so this many marks are taken from each end of a page.
_MARKS_AT_EACH_END = 150
_TAIL = 20_000  # characters, in which the last marks are looked for
_LONGEST_TITLE = 60
# No notice, challenge or sign-in page has more words.
NOTICE_WORDS = 100
_KEPT_IF_EDITED = 0.9  # of the words of a document that may have been cut
# Shares of a text's phrases.
_KEPT_TEXT = 0.5
_ALIKE = 0.7
_ALIKE_IF_SHORT = 0.4  # a notice may quote the title of the page that it stands in for
_SAME_PAGE = 0.8
# Shares of a template's marks. A page that is still long gets the benefit of the doubt.
_KEPT_TEMPLATE_IF_SHRUNK = 0.5
_KEPT_TEMPLATE = 0.2
_SMALLEST_TEMPLATE = 3

_WORD = re.compile(r"[\u3040-\u9fff]|\w+")
_FIGURE = re.compile(r"\b\d+(?:[.,:/-]\d+)*\b")
_PATH = re.compile(r"(?<!\S)[!-~]*/[!-~]*")
_SITEMAP_ROOT = re.compile(r"<((?:\w+:)?(?:urlset|sitemapindex))(?:[\s>]|/>)")
_FIRST_TAG = re.compile(r"<([\w:]+)")
_FEED_ROOT = re.compile(r"(?:\w+:)?(?:rss|feed|RDF)")
_ROOT_WITHIN = 2000  # characters
_MARK = re.compile(
    r"""\s(?:class|id)=["']?([^"'<>]{1,200})"""
    r"|<(nav|header|footer|main|aside)\b"
    r"|>\s*([^<>\s][^<>]{0,199})<",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    kind: str = HTML  # or SITEMAP, a document's `Kind`, or a media type
    body: str = ""  # its digest
    closing: str | None = None  # how it ends: "" if it does not close, None if that is not known
    marks: str = ""  # hashes of the names and short texts by which its template is known
    is_sign_in: bool = False
    is_of_target: bool = False  # the URL only redirected to the page that was read
    # The rest is known only of a page that was converted.
    content: str = ""  # the digest of its title and Markdown
    title: str = ""
    words: int = 0
    phrases: str = ""  # hashes, in order
    is_empty: bool = False
    lost_pages: int = 0  # of a PDF with a run of pages without text: how many have none

    @property
    def is_page(self) -> bool:
        return self.kind == HTML or self.is_document

    @property
    def is_document(self) -> bool:
        return self.kind in tuple(Kind)

    def with_result(self, result: ConvertResult) -> Self:
        is_empty = not result.html or SHELL_WARNING in result.warnings
        title = (result.title or "")[:_LONGEST_TITLE]
        with_text = self.with_text(result.text)
        if any(warning.endswith(LOST_PAGES) for warning in result.warnings):
            starts = basis_of(result).pages
            with_text = replace(with_text, lost_pages=len(starts) - len(set(starts)))
        return replace(with_text, content=digest_of(result), title=title, is_empty=is_empty)

    def with_text(self, text: str) -> Self:
        words = _words_of(text)
        runs = {" ".join(words[start : start + _PHRASE_WORDS]) for start in range(len(words))}
        lowest = nsmallest(_MOST_PHRASES, set(map(fingerprint, runs)))
        figures = len(_FIGURE.findall(text)) if self.is_document else 0  # it may hold nothing else
        return replace(self, words=len(words) + figures, phrases=spelled(lowest))


def read(text: str, media_type: str, body: str) -> Reading:
    """`media_type` is HTML for any kind of HTML, and `body` is the answer's digest."""
    if root := sitemap_root(text):
        is_closed = f"</{root}" in text or text.rstrip().endswith("/>")
        return Reading(kind=SITEMAP, body=body, closing="root" if is_closed else "")
    if media_type != HTML:
        return read_text(text, media_type, body)
    first = (match.groups("") for match in islice(_MARK.finditer(text), _MARKS_AT_EACH_END))
    last = _MARK.findall(text[-_TAIL:])[-_MARKS_AT_EACH_END:]
    outer = {"".join(groups).strip() for groups in (*first, *last)}
    return Reading(body=body, closing=_closing_of(text), marks=spelled(map(fingerprint, outer)))


def read_text(text: str, kind: str, body: str, *, has_stated_length: bool = False) -> Reading:
    """A document or a list of URLs that is cut short ends in the middle of a line."""
    if text.endswith(("\n", "\r")):
        return Reading(kind=kind, body=body, closing=_AT_LINE_END)
    return Reading(kind=kind, body=body, closing=_AT_STATED_LENGTH if has_stated_length else "")


def sitemap_root(text: str) -> str | None:
    """The tag that an XML sitemap opens with. An RSS or Atom feed serves as one."""
    match = _SITEMAP_ROOT.search(text[:_ROOT_WITHIN])
    return match[1] if match else feed_root(text)


def feed_root(text: str) -> str | None:
    match = _FIRST_TAG.search(text[:_ROOT_WITHIN])
    return match[1] if match and _FEED_ROOT.fullmatch(match[1]) else None


def is_named_as_sitemap(url: str) -> bool:
    return without_query(url).lower().endswith((".xml", ".xml.gz"))


def has_other_type(before: Reading, now: Reading) -> bool:
    """No error page is a sitemap, so one is welcome wherever it appears."""
    if before.kind == UNKNOWN or now.kind in (before.kind, SITEMAP):
        return False
    # A page may turn into its own Markdown, and back.
    if (before.kind, now.kind) == (HTML, Kind.MARKDOWN):
        return has_collapsed(before, now)
    return (before.kind, now.kind) != (Kind.MARKDOWN, HTML) or has_lost_text(before, now)


def replaces_a_notice(before: Reading, now: Reading, url: str, others: Sequence[Reading]) -> bool:
    """A few words of the wrong type have given way to a text of the type that the URL names."""
    if not has_collapsed(now, before):
        return False
    if named := kind_by_label(url):
        return now.kind == named
    # It may be a real text that has met a challenge, so HTML must show the site's template.
    template = _template_of(others)
    shown = template.intersection(now.marks.split())
    has_template = len(shown) >= max(_SMALLEST_TEMPLATE, _KEPT_TEMPLATE_IF_SHRUNK * len(template))
    return before.kind == Kind.TEXT and (now.is_document or has_template)


def is_cut_short(before: Reading | None, now: Reading) -> bool:
    if now.kind == SITEMAP:
        return not now.closing
    if before and (before.is_document or now.is_document):  # an editor may drop the last break
        return _may_be_cut(before, now) and now.words < _KEPT_IF_EDITED * before.words
    if before is None or now.closing in (before.closing, "html"):
        return False
    if before.closing is None:
        return not now.closing and now.words < before.words
    return bool(before.closing)


def _may_be_cut(before: Reading, now: Reading) -> bool:
    if now.is_document and now.kind not in TEXT_KINDS:  # its reader refuses a file that is cut
        return now.lost_pages > before.lost_pages
    return not now.closing or (before.closing, now.closing) == (_AT_LINE_END, _AT_STATED_LENGTH)


def has_lost_text(before: Reading, now: Reading) -> bool:
    is_same_body = bool(before.body) and before.body == now.body
    if is_same_body or not now.is_page:
        return False
    if not (before.content and now.content):  # it was not converted, so it may have
        return True
    if before.content == now.content:
        return False
    if not before.phrases:
        return now.words < NOTICE_WORDS
    old, new = _comparable(before, now)
    return len(old & new) < _KEPT_TEXT * len(old)


def has_shrunk(before: Reading, now: Reading) -> bool:
    if not before.words:
        return now.words < NOTICE_WORDS
    return 2 * now.words < before.words


def has_collapsed(before: Reading, now: Reading) -> bool:
    """Its text has given way to one of a notice's size."""
    is_short = bool(now.content) and now.words < NOTICE_WORDS
    return is_short and has_lost_text(before, now) and has_shrunk(before, now)


def has_lost_template(before: Reading, now: Reading, others: Sequence[Reading]) -> bool:
    """`others` are some sound pages of the site. Its template is what most of them share."""
    if now.kind != HTML:  # a document has no template, so only the size of its text can tell
        return has_collapsed(before, now)
    own, tonight = set(before.marks.split()), set(now.marks.split())
    template = _template_of(others)
    expected = template & own if own else template
    is_shrunk = has_shrunk(before, now)
    if len(expected) < _SMALLEST_TEMPLATE:
        # It shared no template with other pages, so only the size of its text can tell.
        if not is_shrunk:
            return False
        if not own:
            return True
        expected = own
    kept = tonight & (own | template)
    return len(kept) < len(expected) * (_KEPT_TEMPLATE_IF_SHRUNK if is_shrunk else _KEPT_TEMPLATE)


def _template_of(pages: Sequence[Reading]) -> set[str]:
    counts = Counter(mark for page in pages for mark in page.marks.split())
    return {mark for mark, count in counts.items() if 2 * count > len(pages)}


def are_alike(one: Reading, other: Reading) -> bool:
    """As two copies of a notice are, each with an id or a URL of its own."""
    return _likeness(one, other) >= _ALIKE


def may_be_one_notice(one: Reading, other: Reading) -> bool:
    are_short = max(one.words, other.words) < NOTICE_WORDS
    return _likeness(one, other) >= (_ALIKE_IF_SHORT if are_short else _ALIKE)


def have_same_text(one: Reading, other: Reading) -> bool:
    """As a page is before and after a move, with a small edit at most."""
    return _likeness(one, other) >= _SAME_PAGE


def _likeness(one: Reading, other: Reading) -> float:
    if one.content and one.content == other.content:
        return 1
    first, second = _comparable(one, other)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _comparable(one: Reading, other: Reading) -> tuple[set[str], set[str]]:
    """The phrases of each, up to the highest hash that both samples are complete for."""
    first, second = one.phrases.split(), other.phrases.split()
    ends = [sample[-1] for sample in (first, second) if len(sample) == _MOST_PHRASES]
    end = min(ends, default="ffffffff")
    return {hashed for hashed in first if hashed <= end}, {h for h in second if h <= end}


def _words_of(text: str) -> list[str]:
    """Without what a wall takes from each request: the heading, paths, and ids with digits."""
    heading, _, rest = text.partition("\n\n")
    plain = _PATH.sub("", rest or heading)
    return [word for word in _WORD.findall(plain.lower()) if word.isalpha()]


def _closing_of(html: str) -> str:
    html = html.lower()
    for tag in ("html", "body"):
        # A script or a frame may hold a whole document, with a closing tag of its own.
        if html.rfind(f"</{tag}") > html.rfind(f"<{tag}"):
            return tag
    return ""
