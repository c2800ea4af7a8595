"""Parses HTML within the size limit, whether it comes as text, bytes, a path or a response."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from lxml import etree
from parsel import Selector
from w3lib.encoding import html_to_unicode

from ...base.errors import EncodingError, OptionError, PageError, PageTooLargeError
from ...base.options import PageOptions
from .memory import check_memory


class ResponseLike(Protocol):
    """The part of a Scrapy response that is read."""

    @property
    def url(self) -> str: ...
    @property
    def body(self) -> bytes: ...
    @property
    def text(self) -> str: ...


PageInput: TypeAlias = str | bytes | Path | Selector | ResponseLike
PageOrPair: TypeAlias = PageInput | tuple[PageInput, str | None]

_A_PAGE = "an HTML page"
_SIGNATURES = {
    "a PDF": rb"\s*%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(?:avif|heic)",
    "an archive": rb"PK\x03\x04|\x1f\x8b|\xfd7zXZ",
}
# Text has next to no control characters; a tenth of random bytes are such.
_CONTROLS = bytes((*range(0x01, 0x09), *range(0x0E, 0x1B)))
_BINARY_SHARE = 0.05
_STRAY_CONTROLS = 8
_SNIFFED_LENGTH = 2048
_NAME_OF_A_PAGE = re.compile(r"https?://[^\s<]{1,2000}|[^\s<]{1,500}\.x?html?", re.IGNORECASE)
_MOST_ATTRIBUTES = 10_000
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][^\s<>]*+(?:\s++[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}"""
    % _MOST_ATTRIBUTES
)


@dataclass(frozen=True)
class Source:
    root: etree._Element
    url: str | None
    size: int
    encoding_problem: str | None = None
    max_memory: float = inf


def pairs(pages: Iterable[object]) -> Iterator[tuple[Any, str | None]]:
    if isinstance(pages, str | bytes) or not isinstance(pages, Iterable):
        raise OptionError(f"expected a list of pages, not one {type(pages).__name__}")
    entry: Any
    for entry in pages:
        is_pair = isinstance(entry, tuple | list) and len(entry) == 2
        yield (entry[0], entry[1]) if is_pair else (entry, None)


def detach(
    page: PageInput, url: str | None, options: PageOptions
) -> tuple[str | bytes, str | None]:
    """The page as plain data that can be hashed or sent to a process, and its URL."""
    url = url_of(page, url)
    if isinstance(page, Path):
        return _read_file(page, options), url
    if isinstance(page, Selector):
        return "".join(map(_serialise, document_roots(_selector_root(page)))), url
    if isinstance(page, str) and _NAME_OF_A_PAGE.fullmatch(page):
        raise PageError(f"{page!r} is a name, not HTML: give a Path, or the page's text")
    if isinstance(page, str | bytes):
        _check_size(len(page), options)
        return page, url
    if not isinstance(getattr(page, "body", None), bytes):
        raise PageError(
            "a page is a str, bytes, a Path, a Selector or a Scrapy response, "
            f"not {type(page).__name__}"
        )
    _check_size(len(page.body), options)
    _check_signature(page.body)
    return getattr(page, "text", page.body), url


def url_of(page: object, url: str | None) -> str | None:
    if not isinstance(url, str | None):
        raise OptionError(f"a URL must be a string, not {url!r:.80}")
    found = url or getattr(getattr(page, "response", page), "url", None)
    return found if isinstance(found, str) else None


def read(page: PageInput, url: str | None, options: PageOptions) -> Source:
    """The tree is always our own, so that later steps may change it."""
    data, url = detach(page, url, options)
    text, problem = (data, None) if isinstance(data, str) else decode(data, options)
    body = text.removeprefix("\ufeff").encode(errors="replace")
    size = len(data if isinstance(data, bytes) else body)
    _check_size(size, options)
    check_is_text(text)
    _check_attributes(body)
    check_memory(body, options)
    root = Selector(body=body or b" ", type="html").root
    # Plain elements are made in C, twice as fast as lxml.html's.
    root.getroottree().parser.set_element_class_lookup(None)
    return Source(root, url, size, problem, options.max_memory)


def document_roots(root: etree._Element) -> list[etree._Element]:
    """The root and, since libxml2 puts what follows `</html>` beside it, its later siblings."""
    return [root, *root.itersiblings("*")] if root.getparent() is None else [root]


def _serialise(root: etree._Element) -> str:
    return etree.tostring(root, method="html", encoding="unicode", with_tail=False)


def _selector_root(selector: Selector) -> etree._Element:
    if not isinstance(selector.root, etree._Element) or not isinstance(selector.root.tag, str):
        raise PageError("the Selector holds text or JSON, not an HTML element")
    if selector.type == "xml":  # XHTML: its namespace would hide every tag
        markup = etree.tostring(selector.root, encoding="unicode", with_tail=False)
        return _selector_root(Selector(text=markup, type="html"))
    return selector.root


def _read_file(path: Path, options: PageOptions) -> bytes:
    try:
        if path.is_dir():
            raise PageError(f"{path} is a folder, not a page")
        _check_size(path.stat().st_size, options)
        with path.open("rb") as file:
            data = file.read(options.max_bytes + 1)  # pipes and devices state no size
    except (OSError, ValueError) as error:
        raise PageError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
    _check_size(len(data), options)
    return data


def decode(
    data: bytes, options: PageOptions, content_type: str | None = None, expected: str = _A_PAGE
) -> tuple[str, str | None]:
    """The text, and what was wrong with its bytes."""
    _check_signature(data, expected)
    encoding, text = html_to_unicode(content_type, data)
    # A page may spell out U+FFFD itself; only the ones that decoding put in count.
    if "\ufffd" not in text or text.count("\ufffd") <= data.count("\ufffd".encode()):
        return text, None
    problem = f"some bytes are not valid in the page's encoding ({encoding})"
    if options.strict_encoding:
        raise EncodingError(problem)
    return text, f"{problem} and were replaced with U+FFFD"


def _check_size(size: int, options: PageOptions) -> None:
    if size > options.max_bytes:
        raise too_large(options)


def too_large(options: PageOptions) -> PageTooLargeError:
    return PageTooLargeError(f"the page is larger than max_bytes ({options.max_bytes})")


def _check_attributes(body: bytes) -> None:
    """The parser takes quadratic time over a tag's attributes, and cannot be interrupted."""
    step, checked = _MOST_ATTRIBUTES, -1
    for at in range(0, len(body) - step, step):
        if body.find(b">", at, at + step) < 0:
            start = body.rfind(b"<", max(at - 2 * step, 0), at + 1)
            if start > checked and _CROWDED_TAG.match(body, start):
                raise PageTooLargeError(f"a tag has more than {_MOST_ATTRIBUTES} attributes")
            checked = max(start, checked)


def check_is_text(text: str, expected: str = _A_PAGE) -> None:
    start = text[:_SNIFFED_LENGTH].removeprefix("\ufeff")
    encoded = start.encode(errors="replace")
    _check_signature(encoded, expected)
    controls = len(encoded) - len(encoded.translate(None, _CONTROLS))
    if controls > max(_STRAY_CONTROLS, _BINARY_SHARE * len(start)):
        raise PageError(f"the input is binary data, not {expected}")


def _check_signature(data: bytes, expected: str = _A_PAGE) -> None:
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data[:32], re.DOTALL):
            raise PageError(f"the input is {kind}, not {expected}")
