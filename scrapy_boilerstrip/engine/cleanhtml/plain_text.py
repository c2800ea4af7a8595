"""Reads plain text, words, links and images back out of clean HTML, which is canonical."""

import re
from html import unescape

from ..page.resources import LinkResource, ResourceType

_TAG = re.compile(r"<[^>]*>")
_SEPARATORS = [
    (re.compile(r"<thead><tr>(?:<th></th>)+</tr></thead>"), ""),
    (re.compile(r"\n</code></pre>\n?"), "</pre>"),
    (re.compile(r"(?<=>)\n(?=<)|</t[dh]>(?=</tr>)"), ""),
    (re.compile(r"</t[dh]>"), "\t"),
    (re.compile(r"<br>|</tr>|<li>"), "\n"),
    (re.compile(r"<img [^>]*>|<sup data-footnote[^>]*>"), "\1"),
    (re.compile(r"<sup>"), "^"),
    (re.compile(r"<sub>"), "_"),
    (re.compile(r"</?(?:p|h\d|pre|table|[uo]l|blockquote|hr)\b[^>]*>"), "\0"),
]
CJK = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}][^\s{CJK}]*")
LINK = re.compile(r'<a href="([^"]*+)">([^<\n]*+.*?)</a>')
# A price or a measurement, in lower case. Unlike a bare figure, it is no counter.
QUANTITY = re.compile(
    r"[$€£¥₹₽] ?\d[\d.,]*|(?<![\d.,])\d[\d.,]* ?"
    r"(?:[$€£¥₹₽°円元]|(?:eur|euros?|usd|dollars?|gbp|pounds?|chf|[km]?g|[kcm]?m|m?l|lbs?|ft)\b)"
)
TABLE = re.compile(r"<table>.*?</table>")
IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)">')


def plain_text(html: str) -> str:
    for pattern, separator in _SEPARATORS:
        html = pattern.sub(separator, html)
    text = re.sub(r"(?<=\w)\x01+(?=\w)", " ", _TAG.sub("", html)).replace("\1", "")
    blocks = (block.strip("\n").rstrip(" ") for block in text.split("\0") if block.strip())
    return unescape("\n\n".join(blocks))


def without_tags(html: str, separator: str = "") -> str:
    """Quicker than `plain_text`, for comparing."""
    return _TAG.sub(separator, html)


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def count_words(text: str) -> int:
    return len(words_in(text))


def resources_in(pattern: re.Pattern[str], html: str, kind: ResourceType) -> list[LinkResource]:
    titles: dict[str, str] = {}
    for url, label in pattern.findall(html):
        titles[url] = titles.get(url) or plain_text(label)
    return [LinkResource(unescape(url), title, kind) for url, title in titles.items()]
