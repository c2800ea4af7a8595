"""Reads Word, PowerPoint, Excel, OpenDocument, RTF and EPUB files, with firecrawl-anydoc."""

import re
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import anydoc
from lxml import etree

from ...base.errors import PageError, PageTooLargeError
from .contents import Contents

# Each format keeps its properties in one such part, mostly under Dublin Core's names.
_PROPERTIES_PART = re.compile(r"docProps/core\.xml|meta\.xml|.*\.opf")
_LARGEST_PART = 4 * 1024 * 1024  # bytes
# The likeliest first.
_ELEMENTS = {
    "title": ("title",),
    "author": ("initial-creator", "creator"),
    "description": ("description", "subject"),
    "lang": ("language",),
    "published": ("created", "creation-date", "date"),
    "modified": ("modified",),
}


def read_office(data: bytes) -> Contents:
    try:
        markdown = anydoc.to_markdown_bytes(data, ocr="reject")  # and never its hosted service
    except anydoc.EncryptedError:
        raise PageError("the document is locked with a password or DRM") from None
    except anydoc.ResourceLimitError as error:
        raise PageTooLargeError(f"the document unpacks to too large a size ({error})") from None
    except anydoc.UnsupportedError:  # its own message gives advice for programmers
        raise PageError("the document is damaged, or of an unknown format") from None
    except anydoc.ConvertError as error:
        if "out of memory" in str(error):
            raise MemoryError from error
        raise PageError(f"the document is damaged, or of an unknown format ({error})") from None
    return Contents(markdown=markdown, properties=_properties(data))


def _properties(data: bytes) -> dict[str, str]:
    """Empty for the older formats, which are no ZIP files, and where that part is damaged."""
    texts: dict[str, str] = {}
    with suppress(Exception), ZipFile(BytesIO(data)) as package:
        with package.open(next(filter(_PROPERTIES_PART.fullmatch, package.namelist()))) as part:
            root = etree.fromstring(part.read(_LARGEST_PART))
        for element in root.iter("*"):
            if text := (element.text or "").strip():
                texts.setdefault(etree.QName(element).localname, text)
    found = {key: next(filter(None, map(texts.get, names)), "") for key, names in _ELEMENTS.items()}
    return {key: value for key, value in found.items() if value}
