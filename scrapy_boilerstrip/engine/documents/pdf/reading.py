"""Reads a PDF with pdf-inspector, and leads its text through the steps of this folder.

Its Markdown serves only for tables and uneven columns. It does not escape the text, runs code into
paragraphs, and leaves out whole pages that it takes for garbled.
"""

import re
from collections.abc import Iterator
from itertools import groupby

import pdf_inspector

from ....base.errors import PageError
from ..contents import LOST_PAGES, Contents
from .blocks import Typography
from .columns import in_columns
from .lines import Line, body_size, lines_by_page, rejoined, rows_of
from .margins import without_boilerplate
from .order import in_order_of
from .scans import closed_up, recognised_lines, scanned_pages
from .tables import Part, with_tables
from .writing import pages_html

_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_UNREADABLE = re.compile(r"[\ufffd\ue000-\uefff\x00-\x08]")
_GARBLED = 0.3  # the share of such characters on a page whose fonts do not say what they show
_PAGES_NAMED = 10
_NEEDS_OCR = "run it through OCR first, as with ocrmypdf"


def read_pdf(data: bytes) -> Contents:
    try:
        return _read(data)
    except ValueError as error:  # pdf-inspector raises no other kind
        if re.search("encrypt|password", str(error), re.IGNORECASE):
            raise PageError("the PDF is locked with a password") from None
        raise PageError(f"the PDF is damaged ({error})") from None


def _read(data: bytes) -> Contents:
    about = pdf_inspector.detect_pdf_bytes(data)
    if not about.page_count:
        raise PageError("the PDF is damaged: it has no pages")
    items = pdf_inspector.extract_text_with_positions_bytes(data)
    pages = lines_by_page(items, about.page_count)
    size, scanned = body_size(pages), scanned_pages(items, pages)
    recognised = recognised_lines(data, scanned, size)
    recognised = {n: lines for n, lines in recognised.items() if _size(lines) > _size(pages[n])}
    scanned -= recognised.keys()
    pages = [recognised.get(place, lines) for place, lines in enumerate(pages)]
    garbled = {place for place, lines in enumerate(pages) if _is_garbled(lines)}
    blank = {place for place, lines in enumerate(pages) if not lines} - scanned
    kept = without_boilerplate(pages, size)
    has_only_stamps = not any(kept) and all(len(lines) <= 1 for lines in pages)
    if scanned and has_only_stamps:
        raise PageError(f"the PDF is a scan, with no text: {_NEEDS_OCR}")
    if len(garbled | blank) == len(pages):
        cause = "has fonts that do not say which letters they show" if garbled else "has no text"
        raise PageError(f"the PDF {cause}: {_NEEDS_OCR}")
    pages = kept if any(kept) else pages
    pages = [closed_up(own) if place in recognised else own for place, own in enumerate(pages)]
    parts = _laid_out(data, pages)
    typography = Typography([[p for p in page if isinstance(p, Line)] for page in parts])
    html = pages_html(list(map(typography.blocks, parts)), size)
    # Books leave single pages blank.
    lost = {place for place in blank if not blank.isdisjoint((place - 1, place + 1))}
    warnings = [
        *_warning(scanned, f"only a scan or a picture: {_NEEDS_OCR}"),
        *_warning(garbled, f"only unreadable text: {_NEEDS_OCR}"),
        *_warning(lost, LOST_PAGES),
    ]
    return Contents(pages=html, properties=_properties(about), warnings=warnings)


def _laid_out(data: bytes, pages: list[list[Line]]) -> list[list[Part]]:
    """Each page's lines in reading order, with its tables."""
    columns = list(map(in_columns, pages))
    # The Markdown takes longer to make than all the rest, so only pages that need it get it.
    places = [place for place, own in enumerate(columns) if any(map(_has_cells, own))]
    markdown: dict[int, str] = {}
    if places:
        made = pdf_inspector.extract_pages_markdown_bytes(data, places)
        markdown = {page.page: page.markdown for page in made.pages}
        for place in {number - 1 for number in made.pages_with_columns} & markdown.keys():
            if len(columns[place]) == 1 and place + 1 not in made.pages_with_tables:
                columns[place] = [in_order_of(markdown[place], pages[place])]
    return [
        [part for lines in own for part in _joined(with_tables(lines, markdown.get(place, "")))]
        for place, own in enumerate(columns)
    ]


def _has_cells(lines: list[Line]) -> bool:
    """More stands side by side than one label and its text."""
    return len(lines) - len(rows_of(lines)) > 1


def _joined(parts: list[Part]) -> Iterator[Part]:
    for is_text, group in groupby(parts, key=lambda part: isinstance(part, Line)):
        own = list(group)
        yield from rejoined(part for part in own if isinstance(part, Line)) if is_text else own


def _size(lines: list[Line]) -> int:
    return sum(len(line.letters) for line in lines)


def _is_garbled(lines: list[Line]) -> bool:
    text = "".join(line.text for line in lines)
    return len(_UNREADABLE.findall(text)) > _GARBLED * len(text)


def _warning(places: set[int], what: str) -> Iterator[str]:
    if pages := sorted(place + 1 for place in places):
        named = ", ".join(map(str, pages[:_PAGES_NAMED]))
        more = f" and {len(pages) - _PAGES_NAMED} more" if len(pages) > _PAGES_NAMED else ""
        subject = f"pages {named}{more} have" if len(pages) > 1 else f"page {named} has"
        yield f"the PDF's {subject} {what}"


def _properties(about: pdf_inspector.PdfResult) -> dict[str, str]:
    found = {"title": about.title, "author": about.author, "description": about.subject}
    for name, date in (("published", about.creation_date), ("modified", about.mod_date)):
        if match := _DATE.match(date or ""):
            found[name] = "-".join(match.groups())
    return {name: value for name, value in found.items() if value}
