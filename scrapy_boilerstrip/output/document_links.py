"""Points the links of a document's own Markdown elsewhere, and changes nothing else in it.

Unlike ours, such Markdown may have indented code, raw HTML and any form of link.
"""

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from urllib.parse import quote

from ..engine.documents.kinds import Kind
from ..engine.markdown.reading import DESTINATION, html_of, url_in
from ..engine.page.urls import Resolver
from .links import with_links

_NewTarget = Callable[[str], str | None]

_BEFORE_TARGET = re.compile(
    r"""(?:\]\(\s*+|\]:[ \t]*+)(?P<angle><)?(?=[^\s)])|\s(?i:href|src)=(?P<quote>["'])"""
)
_MARK = "boilerstrip-target-{}:"
_MARK_IN_A_TAG = re.compile(r"""=["']""" + _MARK.format(r"(\d+)"))
_RAW_CODE = re.compile(
    r"<pre\b.*?(?:</pre>|\Z)|<code>(?:(?!<code>).)*?</code>", re.IGNORECASE | re.DOTALL
)
_ENTITY = re.compile(r"&#?\w+;")
_BARE_TARGET = re.compile(DESTINATION)
_ENCLOSED_TARGET = re.compile(r"[^<>\n]*")
_ENDS_A_TARGET = re.compile(r"[\s()<>]")


def relinked(text: str, verbatim_kind: str, new_target: _NewTarget) -> str:
    """For any page of a mirror. Plain text has no links."""
    if verbatim_kind == Kind.MARKDOWN:
        return _with_document_links(text, new_target)
    return text if verbatim_kind else with_links(text, new_target)


def with_absolute_links(text: str, verbatim_kind: str, url: str) -> str:
    """The Markdown that we write ourselves has no others."""
    resolver = Resolver(url, None)

    def absolute(target: str) -> str | None:
        return None if target.startswith("#") else resolver.resolve(target)

    return relinked(text, verbatim_kind, absolute) if verbatim_kind else text


def _with_document_links(markdown: str, new_target: _NewTarget) -> str:
    parts, position = [], 0
    for opening in _openings_of_links(markdown):
        written = _target_after(opening)
        url = _unescaped(written) if opening["quote"] else url_in(written)
        target = new_target(url)
        if target is None or target == url:
            continue
        parts.append(markdown[position : opening.end()])
        parts.append(escape(target) if opening["quote"] else _for_markdown(target))
        position = opening.end() + len(written)
    return "".join(parts) + markdown[position:]


def _openings_of_links(markdown: str) -> Iterator[re.Match[str]]:
    """Whatever looks like a target gets a mark, and the reader shows which ones are not in code."""
    marked = _BEFORE_TARGET.sub(lambda match: match[0] + _MARK.format(match.end()), markdown)
    starts = set(_MARK_IN_A_TAG.findall(_RAW_CODE.sub("", html_of(marked))))
    return (match for match in _BEFORE_TARGET.finditer(markdown) if str(match.end()) in starts)


def _target_after(opening: re.Match[str]) -> str:
    is_enclosed = opening["angle"] or opening["quote"]
    pattern = _ENCLOSED_TARGET if is_enclosed else _BARE_TARGET
    match = pattern.match(opening.string, opening.end())
    assert match is not None  # either may match nothing
    return match[0].partition(opening["quote"])[0] if opening["quote"] else match[0]


def _unescaped(attribute: str) -> str:
    """Without its semicolon, `&copy` is a part of a query."""
    return _ENTITY.sub(lambda match: unescape(match[0]), attribute)


def _for_markdown(url: str) -> str:
    return _ENDS_A_TARGET.sub(lambda match: quote(match[0]), url)
