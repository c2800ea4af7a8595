"""Chooses when a page was published and when it was changed, among all the dates that it has."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from functools import cached_property
from itertools import islice

from ...base.removals import fingerprint
from ..cleanhtml.plain_text import without_tags
from .clues import Clues
from .dates import Dated, date_in_url, dates_in, stated_date
from .structured import ARTICLE_DATE_TAGS, Structured
from .surroundings import BAR, LONGEST, with_labels

# Names of `<meta>` elements that any page may have.
_PUBLISHED_TAG = re.compile(
    r"(?:pub(?:lish(?:ed|ing)?|lication)?|creat(?:ed|ion)|release|post|article)[-_.:]?"
    r"(?:date|time|at)$|date[-_.:]?(?:published|created)$|[.:](?:created|issued)$|^sailthru.date$"
)
# These may as well give the last change, or the day on which the page was served.
_VAGUE_TAGS = "dc.date dcterms.date date".split()
_MODIFIED_TAGS = (
    "article:modified_time og:updated_time dcterms.modified datemodified last-modified".split()
)
_UPDATED = re.compile(
    r"updat|modifi|edited|revis|review|aktualis|änder|bearbeit|mise? à jour|actualiz|atualiz|"
    r"aggiorn|bijgewerkt|обновл|更新",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(
    r"publi(?:sh|é|ca[dt]|z)|pubblica|posted|created|written|veröffent|erstellt|erschienen|geschrieben|verfasst|gepostet|"
    r"meldung|mitteilung|\bdatum|опублик|发布|公開",
    re.IGNORECASE,
)
_YEAR = re.compile(r"\d{4}|\d\.\d\d\.\d\d")
_LINE_END = re.compile(r"<br>|</(?:p|li|tr|h\d)>")
_PLACE = re.compile(r"(?:[^,]+(?:, (?:den )?|\(|[-–] ))?\(?")
# What may precede a date that is no part of a sentence: a sign, a weekday, a place or a byline.
_BEFORE_BARE_DATE = re.compile(
    r"[^\w:]*(?:\w+\.?, (?:den )?|(?:on|am|vom|le|el|\w+day|\w+tag) )?|.*\b(?:by|von|par|por) .*",
    re.IGNORECASE,
)
_FIRST_YEAR = 1995  # an earlier date under a headline is that of its subject
_DATELINE_END = re.compile(r" ?(?:[-–—:.()/]|$)")
_LONGEST_DATE_LINE = 70
_LONGEST_LABELLED_LINE = 140
_LONGEST_LEAD_IN = 30
_LONGEST_DRAFT = 7  # days
_MOST_TEXTS = 8


class Dating:
    def __init__(self, clues: Clues, data: Structured, url: str, language: str | None) -> None:
        self._clues, self._data, self._url, self._language = clues, data, url, language

    def published(self, html: str) -> str | None:
        """`html` is the content, as clean HTML."""
        if self._data.is_list:
            return None
        in_url = date_in_url(self._url) or date_in_url(self._data.meta.get("og:url", ""))
        stated = [*self._read(self._of_article())]
        if self._data.is_article or self._opening or in_url:
            stated += self._read(self._of_any_page())
        shown = _first(self._opening, is_update=False)
        if stated and shown and _corrects(shown, stated[0]):
            return shown.moment
        updates = {_day_of(dated.moment) for dated in self._opening}
        closing = _first(
            [d for d in self._closing if _day_of(d.moment) not in updates], is_update=False
        )
        found = (*stated, in_url, shown and shown.moment, *self._read(self._in_tags(_VAGUE_TAGS)))
        return next(filter(None, found), closing and closing.moment) or self._labelled_in(html)

    def modified(self) -> str | None:
        shown = _first([*self._opening, *self._closing], is_update=True)
        return next(self._read(self._of_change()), shown and shown.moment)

    def texts(self) -> list[str]:
        """All that might be read as a date; `learn` notes which of them never change."""
        clues = self._clues
        stated = (*self._of_article(), *self._of_any_page(), *self._in_tags(_VAGUE_TAGS))
        shown = (*clues.dates, *clues.lines, *clues.closing_dates, *clues.closing_lines)
        texts = (*stated, *self._of_change(), *shown)
        return [part for text in texts for part in (text, *text.split(BAR)) if _YEAR.search(part)]

    def _labelled_in(self, html: str) -> str | None:
        """From a line such as "Published on 4 March 2024", unless several entries have one."""
        lines = (without_tags(line) for line in _LINE_END.split(html) if _YEAR.search(line))
        short = (line for line in lines if len(line) < _LONGEST_DATE_LINE)
        dates = (
            dated for line in short if _PUBLISHED.search(line) for dated in self._own_dates(line)
        )
        labelled = (dated for dated in dates if _is_label_of_publication(dated.lead_in))
        moments = {dated.moment for dated in islice(labelled, _MOST_TEXTS)}
        return moments.pop() if len(moments) == 1 else None

    def _of_article(self) -> list[str]:
        article = self._data.article
        values = (article.get("datePublished"), *self._in_tags(ARTICLE_DATE_TAGS))
        values += (self._data.salvaged("datePublished"),)
        return _texts((*values, self._clues.microdata.get("datePublished")))

    def _of_any_page(self) -> list[str]:
        pages = (page.get("datePublished") for page in self._data.of_type("Page"))
        created = (self._data.article.get("dateCreated"), self._clues.microdata.get("dateCreated"))
        in_tags = self._in_tags(filter(_PUBLISHED_TAG.search, self._data.meta))
        return _texts((*in_tags, *pages, *created))

    def _of_change(self) -> list[str]:
        pages = (page.get("dateModified") for page in self._data.of_type("Page"))
        values = (self._data.article.get("dateModified"), *self._in_tags(_MODIFIED_TAGS))
        return _texts((*values, self._clues.microdata.get("dateModified"), *pages))

    def _in_tags(self, names: Iterable[str]) -> list[str]:
        return _texts(map(self._data.meta.get, names))

    def _read(self, values: Iterable[str]) -> Iterator[str]:
        own = (value for value in values if not self._is_constant(value))
        return filter(None, (stated_date(value, self._language) for value in own))

    @cached_property
    def _opening(self) -> list[Dated]:
        return self._shown(self._clues.dates, self._clues.lines)

    @cached_property
    def _closing(self) -> list[Dated]:
        return self._shown(self._clues.closing_dates, self._clues.closing_lines)

    def _shown(self, marked: Iterable[str], lines: Iterable[str]) -> list[Dated]:
        found = [dated for text in filter(_YEAR.search, marked) for dated in self._own_dates(text)]
        for line in islice(filter(_YEAR.search, with_labels(lines)), _MOST_TEXTS):
            found += (dated for dated in self._own_dates(line) if _is_about_page(dated, line))
        return found

    def _own_dates(self, text: str) -> Iterator[Dated]:
        """A date that is repeated in another form keeps the words that introduced it."""
        if self._is_constant(text):
            return
        constant = (piece for piece in text.split(BAR) if self._is_constant(piece))
        days = {dated.moment for piece in constant for dated in dates_in(piece, self._language)}
        lead_in = ""
        for dated in dates_in(text, self._language):
            if _UPDATED.search(dated.lead_in) or _PUBLISHED.search(dated.lead_in) or not lead_in:
                lead_in = dated.lead_in
            if dated.moment not in days:
                yield dated._replace(lead_in=lead_in)

    def _is_constant(self, text: str) -> bool:
        return fingerprint(text) in self._clues.constants


def _texts(values: Iterable[object]) -> list[str]:
    return [value[:LONGEST] for value in values if isinstance(value, str)]


def _first(dates: Iterable[Dated], *, is_update: bool) -> Dated | None:
    return next((dated for dated in dates if _is_update(dated.lead_in) == is_update), None)


def _corrects(shown: Dated, stated: str) -> bool:
    """Whether the date under the headline is likelier than the one in the structured data.

    That one is at times the moment of the first draft, or of a later import into another system.
    A much later date under the headline is that of an update, unless its label says otherwise.
    """
    days_later = (_day_of(shown.moment) - _day_of(stated)).days
    before = shown.lead_in.rpartition(BAR)[2]
    if days_later == 0 or _day_of(shown.moment).year < _FIRST_YEAR:
        return False
    if _PUBLISHED.search(shown.lead_in[-_LONGEST_LEAD_IN:]):
        return True
    has_other_label = shown.lead_in.rstrip(BAR).endswith(":")
    is_range = shown.rest.lstrip().startswith(("-", "–")) and _YEAR.search(shown.rest)
    is_bare = _BEFORE_BARE_DATE.fullmatch(before) and not (has_other_label or is_range)
    return bool(is_bare) and days_later <= _LONGEST_DRAFT


def _day_of(moment: str) -> date:
    return datetime.fromisoformat(moment).date()


def _is_update(lead_in: str) -> bool:
    """The word that is nearest to the date decides."""
    updates = list(_UPDATED.finditer(lead_in))
    return bool(updates) and not _PUBLISHED.search(lead_in, updates[-1].end())


def _is_label_of_publication(lead_in: str) -> bool:
    """A sentence tells when something else was published, and `created_at` is a field's name."""
    first_word = lead_in.lstrip().partition(" ")[0]
    is_label = _PUBLISHED.search(first_word) is not None and "_" not in first_word
    return is_label and not _is_update(lead_in)


def _is_about_page(dated: Dated, line: str) -> bool:
    """A date in a sentence may be that of anything, unless it opens the text as a dateline."""
    if len(line) < _LONGEST_DATE_LINE:
        return True
    before, after = dated.lead_in.rpartition(BAR)[2], dated.rest.partition(BAR)[0]
    label = before[-_LONGEST_LEAD_IN:]
    is_labelled = bool(_PUBLISHED.search(label) or _UPDATED.search(label))
    if len(before) > _LONGEST_LEAD_IN:
        return is_labelled and len(line) < _LONGEST_LABELLED_LINE and not line.endswith(".")
    is_dateline = _PLACE.fullmatch(before) is not None and _DATELINE_END.match(after) is not None
    is_set_apart = (
        len(before + after) < _LONGEST_LEAD_IN and len(dated.lead_in) < _LONGEST_DATE_LINE
    )
    return is_labelled or is_dateline or is_set_apart
