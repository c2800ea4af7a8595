"""Says whether a page's content holds anything that its site's earlier pages did not.

Dates do not count, nor do the words and numbers that the page only repeats from its URL.
"""

import re
from collections.abc import Iterator
from html import unescape
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from ....base.addresses import Address, address_of, is_token
from ....base.identity import digest, page_url, url_key
from ....engine.cleanhtml.plain_text import IMAGE, LINK, QUANTITY, TABLE, without_tags
from ....engine.metadata.dates import COMMON_LANGUAGES
from ....engine.result import ConvertResult
from .dates import LETTERS, YEAR, date_words, without_dates
from .recent import Recent

# Fewer known words in a new order may be a list of the filters that were chosen.
_ENOUGH_WORDS = 12
# Outside a table, fewer figures may be a counter, or "Results 21 to 30 of 48".
_ENOUGH_LINES_OF_FIGURES = 3
_ENOUGH_FIGURES_IN_A_LINE = 5
_ENOUGH_DECIMALS = 2  # one may be the time that the page took to make
_FEWEST_ROWS_OF_DATA = 3  # an empty listing still has its headings
_DAYS_OF_ANY_MONTH = range(1, 29)
_LARGEST_GRID = 9  # rows or columns: six weeks or seven days, with headings
# In characters of clean HTML. A month's grid with a link for each day must stay one block.
_OPENING = 2000
_LONGEST_BLOCK = 8000

_BREAK = re.compile(r"</?(?:p|h\d|li|t[dh]|a|br|pre)\b[^>]*>")
_CELL = re.compile(r"<t[dh]\b[^>]*>(.*?)</t[dh]>")
_DIGIT = re.compile(r"\d")
_WITH_DIGIT = re.compile(r"(?<![!-~])[!-/:-~]*\d[!-~]*")  # a figure, an id or a path
_FIGURE = re.compile(r"(?<![a-z\d])\d+(?:[.,:]\d+)*(?![a-z]*\d)")
_DAY_OR_WEEK = re.compile(r"(?<![\d:.])[0-5]?\d(?![\d:]|[.,]\d)")
_COUNT = re.compile(r"[(\[]\d+[)\]]")  # as beside a filter
_REFERENCE = re.compile(r"#\d")  # as to a ticket
_DECIMAL = re.compile(r"\d[.,]\d")
_DOWNLOAD = re.compile(r"\.(?:pdf|docx?|xlsx?|zip|mp[34]|webm|ogg|jpe?g|png|gif)$", re.IGNORECASE)
_LIKE_A_URL = re.compile(r"\S*[/?=]\S*")


class News(NamedTuple):
    is_fruitful: bool  # the page holds something new
    links: frozenset[str] = frozenset()  # the keys of its content's links that have a new label
    gist: str = ""  # a digest of the page that stays while only its dates and counters change


class _Line(NamedTuple):
    figures: list[str]
    has_quantity: bool


class Novelty:
    """What one site's pages have said so far."""

    def __init__(self) -> None:
        self._words = Recent()
        self._passages = Recent()  # also labels, rows, lines of figures, files and pages

    def read(self, result: ConvertResult, unfetched: frozenset[str]) -> News:
        """`unfetched` are the keys of the links whose labels matter to the caller."""
        opening, rest = _split(result.html)
        content = _Content(opening, result)
        rest_of_text = digest(without_tags("".join(rest)))
        # When a page is met again in another session, its new figures count our own visits.
        is_first_visit = self._passages.add(f"page {content.address.outline()}")
        counts_figures = is_first_visit or not content.address.has_session_parameter
        is_fruitful = self._is_new(content, counts_figures)
        # Reading a long page in full would cost a fifth of converting it. Nearly always its
        # opening is new, and then it is enough to know the other blocks again.
        new_blocks = self._passages.add_all(rest)
        if self._passages.add(rest_of_text) and not is_fruitful:
            unread = (block for block in rest if block in new_blocks)
            is_fruitful = self._is_new(_Content("\n".join(unread), result), counts_figures)
        parts = {*content.passages.values(), *content.rows, *content.files, rest_of_text}
        links = self._newly_labelled(result, unfetched) if unfetched else frozenset()
        return News(is_fruitful, links, digest("\n".join(sorted(parts))))

    def _is_new(self, content: "_Content", counts_figures: bool) -> bool:
        """It remembers all of the content, so no test may be skipped."""
        words = set(" ".join(content.passages.values()).split())
        findings: list[object] = [
            self._words.add_all(words),
            self._passages.add_all(content.files),
            self._has_new_passages(content.passages),
        ]
        figures = [self._passages.add_all(content.rows), self._has_new_figures(content)]
        if counts_figures:
            findings += figures
        return any(findings)

    def _has_new_passages(self, passages: dict[str, str]) -> bool:
        """A passage is old if it is so with the URL's words, or without them."""
        new = self._passages.add_all({*passages, *passages.values()})
        fresh = {own for whole, own in passages.items() if whole in new and own in new}
        return sum(len(passage.split()) for passage in fresh) >= _ENOUGH_WORDS

    def _has_new_figures(self, content: "_Content") -> bool:
        lines = dict(content.lines_of_figures())
        new = [lines[line] for line in self._passages.add_all(lines)]
        decimals = [figure for line in new for figure in line.figures if _DECIMAL.search(figure)]
        is_long = any(len(line.figures) >= _ENOUGH_FIGURES_IN_A_LINE for line in new)
        are_many = len(new) >= _ENOUGH_LINES_OF_FIGURES or len(decimals) >= _ENOUGH_DECIMALS
        return is_long or are_many or any(line.has_quantity for line in new)

    def _newly_labelled(self, result: ConvertResult, unfetched: frozenset[str]) -> frozenset[str]:
        links = [(url, _label(html)) for url, html in set(LINK.findall(result.html))]
        new = self._passages.add_all(label for _, label in links if label)
        urls = {page_url(unescape(url)) for url, label in links if label in new}
        return unfetched.intersection(map(url_key, urls))


class _Content:
    """A part of a page's clean HTML."""

    def __init__(self, html: str, page: ConvertResult) -> None:
        self.address = address_of(page.url or "")
        self._html = html.lower()
        self._date_words = date_words(page.lang, *COMMON_LANGUAGES)  # `lang` may be missing
        self._url_words = self.address.words
        self.passages = self._passages()
        self.rows = set(self._rows())
        images = [source for source, _ in IMAGE.findall(html)]
        downloads = [url for url, _ in LINK.findall(html) if _DOWNLOAD.search(url)]
        self.files = {self._file(address_of(unescape(url))) for url in (*images, *downloads)}

    def _passages(self) -> dict[str, str]:
        """The words of each block and link, without figures: all of them, and those of its own."""
        text = _WITH_DIGIT.sub(" ", _lines_of(self._html))
        passages = {}
        for line in set(text.split("\n")):
            words = [word for word in LETTERS.findall(line) if word not in self._date_words]
            own = [word for word in words if word not in self._url_words]
            passages[" ".join(words)] = " ".join(own)
        return passages

    def _rows(self) -> Iterator[str]:
        """The rows of its tables that have figures, other than the days of a month.

        A table without links is no listing, so its words in a new order are data too.
        """
        for table in TABLE.findall(self._html):
            rows = [_CELL.findall(row) for row in table.split("</tr>")]
            texts = [[without_tags(cell, " ").strip() for cell in row] for row in rows]
            if _is_grid_of_a_month(texts):  # each day stands for itself, without its number
                texts = [[_DAY_OR_WEEK.sub(" ", cell)] for row in texts for cell in row]
            elif "<a " not in table and table.count("<tr>") >= _FEWEST_ROWS_OF_DATA:
                yield f"table {self._own_words(without_tags(table, ' '))}"
            for cells in texts:
                figures = [figure for cell in cells for figure in self._figures(cell)]
                if figures and not self._is_month_and_year(cells, figures):
                    yield f"row {self._own_words(' '.join(cells))} {figures}"

    def lines_of_figures(self) -> Iterator[tuple[str, _Line]]:
        """Those outside of tables and links."""
        text = _lines_of(LINK.sub("\n", TABLE.sub("\n", self._html)))
        for line in set(filter(_DIGIT.search, text.split("\n"))):
            if figures := self._figures(line):
                has_quantity = bool(QUANTITY.search(line) or _REFERENCE.search(line))
                yield f"line {self._own_words(line)} {figures}", _Line(figures, has_quantity)

    def _file(self, address: Address) -> str:
        """Without what may differ with the visit: the page's own folders, or a signature."""
        shared = commonprefix([address.segments, self.address.segments])  # noqa: RUF071
        numbers = [name for name in shared if name.isdigit() and not is_token(name)]
        if address.is_of_a_file:
            query = str(address.outline().parameters)
        else:  # a script can draw something for any date
            query = without_dates(str(address.untracked().parameters).lower(), self._date_words)
        return f"file {numbers} {address.segments[len(shared) :]} {query}"

    def _is_month_and_year(self, cells: list[str], figures: list[str]) -> bool:
        """Elsewhere in a table, a number such as 1950 may be a measurement."""
        is_year = len(figures) == 1 and YEAR.fullmatch(figures[0])
        return bool(is_year) and not self._date_words.isdisjoint(LETTERS.findall(" ".join(cells)))

    def _figures(self, text: str) -> list[str]:
        if not _DIGIT.search(text):
            return []
        found = _FIGURE.findall(without_dates(_COUNT.sub(" ", text), self._date_words))
        return [figure for figure in found if figure not in self._url_words]

    def _own_words(self, text: str) -> list[str]:
        words = LETTERS.findall(_WITH_DIGIT.sub(" ", text))
        return [w for w in words if w not in self._date_words and w not in self._url_words]


def _split(html: str) -> tuple[str, list[str]]:
    """Its first blocks, and each of the others."""
    blocks = [part for block in html.split("\n") for part in _parts_of(block)]
    ends = accumulate(map(len, blocks))
    count = next((n for n, end in enumerate(ends, 1) if end > _OPENING), len(blocks))
    return "\n".join(blocks[:count]), blocks[count:]


def _parts_of(block: str) -> list[str]:
    if len(block) <= _LONGEST_BLOCK:
        return [block]
    return block.replace("</tr>", "</tr></table>\n<table>").replace("<li>", "\n").split("\n")


def _lines_of(html: str) -> str:
    return without_tags(_BREAK.sub("\n", html))


def _label(html: str) -> str:
    text = _COUNT.sub("", without_tags(html)).strip()
    return "" if not text or _LIKE_A_URL.fullmatch(text) else f"label {text}"


def _is_grid_of_a_month(rows: list[list[str]]) -> bool:
    if sum(map(bool, rows)) > _LARGEST_GRID or max(map(len, rows)) > _LARGEST_GRID:
        return False
    onward = (set(map(int, _DAY_OR_WEEK.findall(cell))) for row in rows for cell in row)
    return all(any(day in numbers for numbers in onward) for day in _DAYS_OF_ANY_MONTH)
