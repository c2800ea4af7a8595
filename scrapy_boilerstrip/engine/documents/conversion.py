"""`convert_document`: gives a document the same result as a page, with all of its text kept."""

import logging
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from html import escape
from itertools import accumulate
from pathlib import Path

from ...base import checks
from ...base.errors import Event, MissingExtraError, Notice, PageError
from ...base.options import ConvertOptions, given_or_default
from ..chunking.pieces import children
from ..cleanhtml.plain_text import plain_text
from ..cleanhtml.writer import CleanHtml, clean_html
from ..content.requested import drop_links
from ..conversion import Conversion, converting, rendered
from ..display import open_page
from ..markdown.reading import html_of, split_front_matter
from ..metadata.clues import Clues
from ..page import one_line
from ..page.source import check_is_text, decode, detach, read, url_of
from ..result import Basis, ConvertResult
from ..structure import Content
from ..structure.tasks import mark_tasks
from .contents import Contents
from .isolation import Limits, read_apart
from .kinds import TEXT_KINDS, Document, Kind, document_in, file_name_in

logger = logging.getLogger(__name__)

_UTF_8 = "text/markdown; charset=utf-8"
_NAME_OF_A_FILE = re.compile(
    r"[^\n]{1,500}\.(?:pdf|docx?|pptx?|xlsx?|od[pst]|epub)|\S+\.(?:md|txt)"
)
_A_DOCUMENT = "a document of a known kind"
_STRAY_NULS = 2
_MOST_NULS = 0.05  # of a text's characters
# The `<meta>` under which a page would state each property.
_META_NAMES = {
    "author": "author",
    "description": "description",
    "published": "dcterms.issued",
    "modified": "dcterms.modified",
}
_IN_FRONT_MATTER = re.compile(
    r"""^(title|author|description|lang|date):[ \t]*(["']?)([^\s|>\[{].*?)\2[ \t]*$""", re.MULTILINE
)
# What programs write where the author has given no title.
_NO_TITLE = re.compile(
    r".*\.(?:docx?|dvi|indd|od[pst]|pdf|pptx?|qxd|rtf|tex|xlsx?)|Microsoft \w+ - .*"
    r"|\(?(?:untitled|anonymous|unspecified|unknown|document|PowerPoint Presentation)\)?[ \d-]*",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(r"\(?(?:anonymous|unspecified|unknown)\)?", re.IGNORECASE)
_HEADING = re.compile(r"<h([1-6])>.*?</h\1>")


def convert_document(
    data: bytes | Path | str, options: ConvertOptions | None = None, *, url: str | None = None
) -> ConvertResult:
    """Turn a PDF, an office file, an EPUB, Markdown or plain text into a result like a page's."""
    options = given_or_default(options, ConvertOptions)
    url = url_of(None, url)
    if isinstance(data, bytearray | memoryview):
        data = bytes(data)
    if not isinstance(data, bytes | Path | str):
        raise PageError(f"a document is bytes, a Path or a str, not {type(data).__name__}")
    if isinstance(data, str):
        if _NAME_OF_A_FILE.fullmatch(data):
            raise PageError(f"{data!r} is a name, not a document: give a Path, or its bytes")
        document = Document(data.encode(errors="replace"), Kind.MARKDOWN, "", _UTF_8)
    else:
        body, _ = detach(data, url, options)
        assert isinstance(body, bytes)
        name = data.name if isinstance(data, Path) else url or ""
        document = document_in(body, name) or Document(body, Kind.MARKDOWN, file_name_in(name))
    return conversion_of(document, url, options).result


def conversion_of(document: Document, url: str | None, options: ConvertOptions) -> Conversion:
    detach(document.data, url, options)  # for its size
    is_text, notices = document.kind in TEXT_KINDS, list[Notice]()
    with converting(options):
        contents = _text_in(document, options, notices) if is_text else _read(document, options)
        contents.properties.setdefault("name", document.name)
        result = result_of(contents, url, options, is_verbatim=is_text)
    if document.kind is Kind.TEXT:
        vars(result)["text"] = result.content
    notices += (Notice(Event.UNREAD, warning) for warning in contents.warnings)
    if not result.content:
        notices.append(Notice(Event.EMPTY, "the document is empty: it has no text to convert"))
    result.warnings.extend(notice.message for notice in notices)
    return Conversion(result, notices, fits=True, page_bytes=len(document.data))


def readable_kinds() -> frozenset[Kind]:
    """For a run with `--documents`. Without the extra it warns once, and takes what needs none."""
    try:
        _check_extra()
    except MissingExtraError as error:
        logger.warning("%s", error)
        return TEXT_KINDS
    return frozenset(Kind)


def _check_extra() -> None:
    for package in ("pdf_inspector", "anydoc"):
        checks.extra("documents", package, needed_by="a PDF or an office document")


def _read(document: Document, options: ConvertOptions) -> Contents:
    _check_extra()
    return read_apart(document, Limits(options.max_bytes, options.max_memory, options.timeout))


def _text_in(document: Document, options: ConvertOptions, notices: list[Notice]) -> Contents:
    text, problem = decode(document.data, options, document.content_type, _A_DOCUMENT)
    check_is_text(text, _A_DOCUMENT)
    if text.count("\0") > max(_STRAY_NULS, _MOST_NULS * len(text)):
        raise PageError("it is binary data, UTF-32, or UTF-16 without a BOM: save it as UTF-8")
    if problem:
        notices.append(Notice(Event.ENCODING, problem))
    markdown = re.sub(r"\r\n?", "\n", text)
    stated = _IN_FRONT_MATTER.findall(split_front_matter(markdown)[0])
    properties = {name.replace("date", "published"): value for name, _, value in stated}
    return Contents(markdown=markdown, is_plain=document.kind is Kind.TEXT, properties=properties)


def result_of(
    contents: Contents, url: str | None, options: ConvertOptions, *, is_verbatim: bool
) -> ConvertResult:
    """`is_verbatim`: the Markdown is the content as it stands, unless an option changes it."""
    parts = [_cleaned(html, url, options) for html in _htmls_of(contents, is_verbatim)]
    html = "\n".join(part.html for part in parts if part.html)
    is_filtered = options.link_text_content_to_remove or options.link_hrefs_to_remove
    is_whole = options.include_links and options.include_images and not is_filtered
    if is_verbatim and (is_whole or contents.is_plain):
        content = contents.markdown.strip("\n") if contents.markdown.strip() else ""
    else:
        content = rendered(html, options)
    stated = {name: one_line(value) for name, value in contents.properties.items()}
    stated = {name: value for name, value in stated.items() if not _NO_VALUE.fullmatch(value)}
    title = _title_of(stated.get("title", ""), html) or stated.get("name") or None
    authors = [["author", stated["author"]]] if "author" in stated else []
    clues = Clues(headings=[title] if title else [], has_h1=True, author_tags=authors)
    anchors = [own for part in parts for own in part.anchors]
    pages = _page_starts(parts) if contents.pages else ()
    text_kind = Kind.TEXT if contents.is_plain else Kind.MARKDOWN
    return ConvertResult(
        content=content,
        title=title,
        lang=stated.get("lang"),
        meta={tag: stated[name] for name, tag in _META_NAMES.items() if name in stated},
        html=html,
        url=url,
        _basis=Basis(
            clues,
            anchors,
            options.renderer,
            pages=pages,
            verbatim_kind=str(text_kind) if is_verbatim else "",
        ),
    )


def _htmls_of(contents: Contents, is_verbatim: bool) -> list[str]:
    if contents.pages:
        return contents.pages
    if contents.is_plain:
        paragraphs = re.split(r"\n\s*\n", escape(contents.markdown))
        return ["".join("<p>{}</p>".format(text.replace("\n", "<br>")) for text in paragraphs)]
    markdown = split_front_matter(contents.markdown)[1] if is_verbatim else contents.markdown
    return [html_of(markdown)]


def _cleaned(html: str, url: str | None, options: ConvertOptions) -> CleanHtml:
    """Its size has been checked as a document's, and markup may have doubled it since."""
    limits = replace(options, max_bytes=len(html) * 4 + options.max_bytes)
    with closing(open_page(read(f"<body>{html}", url, limits), options.max_depth)) as page:
        roots = page.by_tag["body"]
        drop_links(page, options)
        mark_tasks(page, Content(page, roots, (), ()))
        return clean_html(page, roots, links=options.include_links, images=options.include_images)


def _page_starts(parts: Sequence[CleanHtml]) -> list[int]:
    counts = (len(list(children(part.html))) for part in parts[:-1])
    return list(accumulate(counts, initial=0))


def _title_of(stated: str, html: str) -> str | None:
    if stated and not _NO_TITLE.fullmatch(stated):
        return stated
    heading = _HEADING.search(html)
    return one_line(plain_text(heading[0])) if heading else None
