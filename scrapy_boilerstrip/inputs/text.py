"""Decodes what users' files and servers give, and reads lists that have an entry to a line."""

from pathlib import Path

from w3lib.encoding import html_to_unicode, http_content_type_encoding

from ..base.errors import OptionError


def text_of(path: Path) -> str:
    try:
        return html_to_unicode(None, path.read_bytes(), default_encoding="utf-8")[1]
    except OSError as error:
        raise OptionError(f"cannot read {path}: {error.strerror}") from None


def page_of(body: bytes, content_type: str | None) -> str | bytes:
    """Without a charset in the header it stays bytes, so that the engine reads the page's own."""
    if http_content_type_encoding(content_type):
        return html_to_unicode(content_type, body)[1]
    return body


def is_entry(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def entries_in(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if is_entry(line)]
