"""Tells a document from an HTML page: by its first bytes, its media type or its name."""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from enum import StrEnum
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit


class Kind(StrEnum):
    """Histories hold these values."""

    PDF = "a PDF"
    OFFICE = "an office document"  # Word, PowerPoint, Excel, OpenDocument, RTF or EPUB
    MARKDOWN = "Markdown"
    TEXT = "plain text"


TEXT_KINDS = frozenset({Kind.MARKDOWN, Kind.TEXT})  # they need no extra
_OFFICE_SUFFIXES = (
    ".doc .docx .docm .ppt .pptx .pptm .pps .ppsx .xls .xlsx .xlsm .xlsb .odt .ods .odp .rtf .epub"
)
KIND_OF_SUFFIX = {
    ".pdf": Kind.PDF,
    **dict.fromkeys(_OFFICE_SUFFIXES.split(), Kind.OFFICE),
    **dict.fromkeys((".md", ".markdown", ".mdx"), Kind.MARKDOWN),
    ".txt": Kind.TEXT,
}
_MEDIA_TYPES = {
    Kind.PDF: re.compile(r"application/(?:x-)?pdf"),
    Kind.OFFICE: re.compile(
        r"(?:application|text)/(?:msword|rtf|epub\+zip|vnd\.ms-(?:word|excel|powerpoint).*"
        r"|vnd\.openxmlformats-officedocument\..*"
        r"|vnd\.oasis\.opendocument\.(?:text|spreadsheet|presentation))"
    ),
    Kind.MARKDOWN: re.compile(r"text/(?:x-)?markdown"),
    Kind.TEXT: re.compile(r"text/plain"),
}
_VAGUE_TYPE = re.compile(r"[^/]*|.*(?:octet-stream|unknown|download|binary)|application/zip")
_FOR_CRAWLERS = re.compile(r"(?:robots|llms|(?:app-)?ads|sitemap[\w-]*)\.txt", re.IGNORECASE)
_SNIFFED = 1024  # bytes. The PDF standard's readers look this far for the signature.
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_OLE_OR_RTF = (b"\xd0\xcf\x11\xe0", b"{\\rtf")
_ZIP = b"PK\x03\x04"
_OFFICE_MEMBER = re.compile(rb"\[Content_Types\]\.xml|META-INF/(?:manifest|container)\.xml")
_PROLOGUE = rb"(?:\xef\xbb\xbf)?(?:\s|<\?xml[^>]*>|<!--(?s:.*?)-->)*+"
_HTML = re.compile(_PROLOGUE + rb"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_LIKE_HTML = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*<|\A\xff\xfe|\A\xfe\xff|<!doctype|<html", re.I)
# Markdown may begin with such a tag, but a text file that does is a part of a page.
_FRAGMENT = re.compile(
    _PROLOGUE + rb"<(div|p|main|article|section|h\d|title)[\s>].*</\1", re.I | re.S
)
_MARKDOWN_AS_TEXT = re.compile(r"llms[\w-]*\.txt|.*\.md\.txt", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    data: bytes
    kind: Kind
    name: str = ""  # of its file
    content_type: str | None = None  # it may name a text's encoding

    @property
    def is_for_crawlers(self) -> bool:
        """Such a file is no page of its site."""
        return bool(_FOR_CRAWLERS.fullmatch(self.name))


def document_in(
    data: bytes, name: str = "", content_type: str | None = None, disposition: str | None = None
) -> Document | None:
    """`name` is a file's name or a URL. None for HTML, and for what is of no known kind."""
    name = name if kind_by_label(name) else _name_of_download(disposition) or name
    start = data[:_SNIFFED]
    # Some servers call every file HTML. A wiki's page about such a file has a page's tags.
    if kind_by_label(name) is Kind.MARKDOWN and not _LIKE_HTML.search(start):
        content_type = content_type and content_type.replace("text/html", "text/markdown")
    kind = _kind_by_signature(data)
    # A server may send its sign-in page under the type of the file that was asked for.
    if kind is None and not _HTML.match(start):
        kind = kind_by_label(name, content_type)
    if kind is Kind.TEXT and _FRAGMENT.match(data):
        return None
    return Document(data, kind, file_name_in(name), content_type) if kind else None


def kind_by_label(name: str, content_type: str | None = None) -> Kind | None:
    named = KIND_OF_SUFFIX.get(PurePosixPath(file_name_in(name)).suffix.lower())
    if _MARKDOWN_AS_TEXT.fullmatch(file_name_in(name)):
        named = Kind.MARKDOWN
    if _says_nothing(content_type):
        return named
    media_type = _media_type(content_type)
    stated = next(
        (kind for kind, types in _MEDIA_TYPES.items() if types.fullmatch(media_type)), None
    )
    return named if stated is Kind.TEXT and named else stated


def may_be_document(content_type: str | None) -> bool:
    """For deciding by the headers whether a body is worth reading."""
    return _says_nothing(content_type) or kind_by_label("", content_type) is not None


def _says_nothing(content_type: str | None) -> bool:
    """True for a type under which servers send any file."""
    return bool(_VAGUE_TYPE.fullmatch(_media_type(content_type)))


def file_name_in(name: str) -> str:
    try:
        path = unquote(urlsplit(name).path) if "://" in name else name
    except ValueError:
        return ""
    return path.rpartition("/")[2]


def _name_of_download(disposition: str | None) -> str | None:
    header = Message()
    header["Content-Disposition"] = disposition or ""
    with suppress(TypeError, ValueError):  # as it raises for some malformed names
        return header.get_filename()
    return None


def _media_type(content_type: str | None) -> str:
    return (content_type or "").partition(";")[0].strip().lower()


def _kind_by_signature(data: bytes) -> Kind | None:
    if _PDF.match(data[:_SNIFFED]):
        return Kind.PDF
    is_package = data.startswith(_ZIP) and _OFFICE_MEMBER.search(data)
    return Kind.OFFICE if is_package or data.startswith(_OLE_OR_RTF) else None
