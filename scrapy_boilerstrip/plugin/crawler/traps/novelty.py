"""Says whether a page's content holds anything that its site's earlier pages did not.

Dates do not count, nor do the words and numbers that the page only repeats from its URL.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from ....base.addresses import address_of
from ....base.identity import digest, page_url, url_key
from ....engine.cleanhtml.plain_text import IMAGE, LINK
from ....engine.result import ConvertResult
from .dates import LETTERS, date_words, without_dates
from .recent import Recent

# Fewer known words in a new order may be a list of the filters that were chosen.
_ENOUGH_WORDS = 12
# Outside a table, fewer figures may be a counter, or "Results 21 to 30 of 48".
_ENOUGH_LINES_OF_FIGURES = 3
_ENOUGH_FIGURES_IN_A_LINE = 6
_LONGEST_MONTH = 31

_BREAK = re.compile(r"</?(?:p|h\d|li|t[dh]|a|br|pre)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_TABLE = re.compile(r"<table>.*?</table>")
_CELL = re.compile(r"<t[dh]\b[^>]*>(.*?)</t[dh]>")
_DIGIT = re.compile(r"\d")
_WITH_DIGIT = re.compile(r"(?<![!-~])[!-/:-~]*\d[!-~]*")  # a figure, an id or a path
_FIGURE = re.compile(r"(?<![a-z\d])\d+(?:[.,:]\d+)*(?![a-z]*\d)")
_COUNT = re.compile(r"[(\[]\d+[)\]]")  # as beside a filter
_LIKE_A_URL = re.compile(r"\S*[/?=]\S*")


class News(NamedTuple):
    is_fruitful: bool  # the page holds something new
    links: frozenset[str] = frozenset()  # the keys of its content's links that have a new label
    gist: str = ""  # a digest of the page that stays while only its dates and counters change


class Novelty:
    """What one site's pages have said so far."""

    def __init__(self) -> None:
        self._words = Recent()
        self._passages = Recent()  # also labels, rows, lines of figures and images

    def read(self, result: ConvertResult, unfetched: frozenset[str]) -> News:
        """`unfetched` are the keys of the links that the caller has yet to decide on."""
        page = _Content(result)
        passages = page.passages()
        words = set(" ".join(passages.values()).split())
        rows = set(page.rows())
        images = set(page.images())
        has_new_word = bool(self._words.add_all(words))
        has_new_image = bool(self._passages.add_all(images))
        # With a session id in its URL, a page is met again, and one row may count the visits.
        enough_rows = 2 if address_of(page.url).has_token else 1
        has_new_rows = len(self._passages.add_all(rows)) >= enough_rows
        findings = (
            has_new_word,
            has_new_image,
            has_new_rows,
            self._has_new_passages(passages),
            self._has_new_figures(page),
        )
        gist = digest("\n".join(sorted({*passages.values(), *rows, *images})))
        return News(any(findings), self._newly_labelled(result, unfetched), gist)

    def _has_new_passages(self, passages: dict[str, str]) -> bool:
        """A passage is old if it is so with the URL's words, or without them."""
        new = self._passages.add_all({*passages, *passages.values()})
        fresh = {own for whole, own in passages.items() if whole in new and own in new}
        return sum(len(passage.split()) for passage in fresh) >= _ENOUGH_WORDS

    def _has_new_figures(self, page: "_Content") -> bool:
        lines = dict(page.lines_of_figures())
        new = self._passages.add_all(lines)
        is_long = any(lines[line] >= _ENOUGH_FIGURES_IN_A_LINE for line in new)
        return is_long or len(new) >= _ENOUGH_LINES_OF_FIGURES

    def _newly_labelled(self, result: ConvertResult, unfetched: frozenset[str]) -> frozenset[str]:
        links = [(url, _label(html)) for url, html in set(LINK.findall(result.html))]
        new = self._passages.add_all(label for _, label in links if label)
        if not unfetched:
            return frozenset()
        urls = {page_url(unescape(url)) for url, label in links if label in new}
        return unfetched.intersection(map(url_key, urls))


class _Content:
    def __init__(self, result: ConvertResult) -> None:
        self.url = result.url or ""
        self._result = result
        self._html = result.html.lower()
        self._date_words = date_words(result.lang)
        self._url_words = address_of(self.url).words

    def passages(self) -> dict[str, str]:
        """The words of each block and link, without figures: all of them, and those of its own."""
        text = _WITH_DIGIT.sub(" ", _lines_of(self._html))
        passages = {}
        for line in set(text.split("\n")):
            words = [word for word in LETTERS.findall(line) if word not in self._date_words]
            own = [word for word in words if word not in self._url_words]
            passages[" ".join(words)] = " ".join(own)
        return passages

    def rows(self) -> Iterator[str]:
        """The rows of its tables that have figures, other than the days of a month."""
        for table in _TABLE.findall(self._html):
            rows = [_CELL.findall(row) for row in table.split("</tr>")]
            texts = [[_TAG.sub(" ", cell).strip() for cell in row] for row in rows]
            days = _days_among([text for row in texts for text in row if text])
            for row in texts:
                cells = [cell for cell in row if cell not in days]
                if figures := [figure for cell in cells for figure in self._figures(cell)]:
                    yield f"row {self._own_words(' '.join(cells))} {figures}"

    def lines_of_figures(self) -> Iterator[tuple[str, int]]:
        """Those outside of tables and links, each with how many figures it has."""
        text = _lines_of(LINK.sub("\n", _TABLE.sub("\n", self._html)))
        for line in set(filter(_DIGIT.search, text.split("\n"))):
            if figures := self._figures(line):
                yield f"line {self._own_words(line)} {figures}", len(figures)

    def images(self) -> Iterator[str]:
        """By the path's end: its start, and a token in the query, may differ with the visit."""
        for source, _ in IMAGE.findall(self._result.html):
            address = address_of(unescape(source))
            yield f"image {address.segments[-2:]} {address.outline().parameters}"

    def _figures(self, text: str) -> list[str]:
        if not _DIGIT.search(text):
            return []
        found = _FIGURE.findall(without_dates(_COUNT.sub(" ", text), self._date_words))
        return [figure for figure in found if figure not in self._url_words]

    def _own_words(self, text: str) -> list[str]:
        words = LETTERS.findall(_WITH_DIGIT.sub(" ", text))
        return [w for w in words if w not in self._date_words and w not in self._url_words]


def _lines_of(html: str) -> str:
    return _TAG.sub("", _BREAK.sub("\n", html))


def _label(html: str) -> str:
    text = _COUNT.sub("", _TAG.sub("", html)).strip()
    return "" if not text or _LIKE_A_URL.fullmatch(text) else f"label {text}"


def _days_among(cells: list[str]) -> set[str]:
    """The numbers of a month's grid, if the cells count through one."""
    days = [str(day) for day in range(1, _LONGEST_MONTH + 1)]
    shortest_month = days[:28]
    onward = iter(cell.lstrip("0") for cell in cells)
    is_in_order = all(day in onward for day in shortest_month)
    numbers = [cell for cell in cells if _DIGIT.search(cell)]
    has_little_else = len(numbers) < 2 * len(shortest_month)
    return set(filter(str.isdigit, cells)) if is_in_order and has_little_else else set()
