"""Reads a PDF with pdf-inspector, and leads its text through the steps of this folder."""

import re
from collections.abc import Iterator
from itertools import groupby

import pdf_inspector

from ....base.errors import PageError
from ..contents import Contents
from .blocks import Typography
from .layout import in_reading_order, is_one_column, with_tables
from .lines import Line, body_size, lines_by_page, rejoined
from .margins import without_boilerplate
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
    garbled = [number for number, lines in enumerate(pages, 1) if _is_garbled(lines)]
    pictured = {item.page for item in items if item.item_type == "image"}
    if sum(map(bool, pages)) == len(garbled):
        cause = "has fonts that do not say which letters they show" if garbled else "has no text"
        cause = "is a scan, with no text" if pictured and not garbled else cause
        raise PageError(f"the PDF {cause}: {_NEEDS_OCR}")
    size = body_size(pages)
    pages = without_boilerplate(pages, size)
    scanned = [number for number in sorted(pictured) if not pages[number - 1]]
    layouts = _layouts(data, pages)
    parts = [_laid_out(lines, layouts.get(number, "")) for number, lines in enumerate(pages)]
    typography = Typography([[p for p in page if isinstance(p, Line)] for page in parts])
    warnings = [*_warning(scanned, "a scan or a picture"), *_warning(garbled, "unreadable text")]
    html = pages_html(list(map(typography.blocks, parts)), size)
    return Contents(pages=html, properties=_properties(about), warnings=warnings)


def _layouts(data: bytes, pages: list[list[Line]]) -> dict[int, str]:
    """The Markdown of the pages that need it, as it takes longer to make than all the rest."""
    numbers = [number for number, lines in enumerate(pages) if not is_one_column(lines)]
    made = pdf_inspector.extract_pages_markdown_bytes(data, numbers).pages if numbers else []
    return {page.page: page.markdown for page in made}


def _laid_out(lines: list[Line], markdown: str) -> list[Line | str]:
    parts: list[Line | str] = []
    ordered = with_tables(in_reading_order(lines, markdown), markdown)
    for is_text, group in groupby(ordered, key=lambda part: isinstance(part, Line)):
        own = list(group)
        parts += rejoined(part for part in own if isinstance(part, Line)) if is_text else own
    return parts


def _is_garbled(lines: list[Line]) -> bool:
    text = "".join(line.text for line in lines)
    return len(_UNREADABLE.findall(text)) > _GARBLED * len(text)


def _warning(pages: list[int], what: str) -> Iterator[str]:
    if pages:
        named = ", ".join(map(str, pages[:_PAGES_NAMED]))
        more = f" and {len(pages) - _PAGES_NAMED} more" if len(pages) > _PAGES_NAMED else ""
        subject = f"pages {named}{more} have" if len(pages) > 1 else f"page {named} has"
        yield f"the PDF's {subject} only {what}: {_NEEDS_OCR}"


def _properties(about: pdf_inspector.PdfResult) -> dict[str, str]:
    found = {"title": about.title, "author": about.author, "description": about.subject}
    for name, date in (("published", about.creation_date), ("modified", about.mod_date)):
        if match := _DATE.match(date or ""):
            found[name] = "-".join(match.groups())
    return {name: value for name, value in found.items() if value}
