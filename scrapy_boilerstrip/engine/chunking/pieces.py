"""Clean HTML as pieces that can be split ever finer, and put together again in any run.

Cutting the HTML and rendering each run, instead of cutting the Markdown, is what lets every
chunk have its own fences, header row, list numbers and link marks.
"""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import unescape
from itertools import pairwise, takewhile
from operator import is_

from ..cleanhtml.inline import BREAK, escape_html, tidy
from .sentences import MASK, sentence_ends, word_ends

_TAG = re.compile(r"<(/?)(\w+)([^>]*)>")
_VOID = ("br", "hr", "img", "input")
_BLOCKS = frozenset("p h1 h2 h3 h4 h5 h6 pre table blockquote ul ol li hr".split())
_LISTS = ("<ul", "<ol")
_NOT_A_RUN = re.compile(
    r"(<pre>.*?</pre>|<table>.*?</table>|</?(?:p|h\d|blockquote|[uo]l|li|hr)\b[^>]*>)", re.DOTALL
)
_ENTITY = r"&\w+;"
_INLINE = re.compile(r'(<span class="math[^>]*>[^<]*</span>|<sup data-f[^>]*>[^<]*</sup>|<[^>]*>)')
_MARK = re.compile(r"<sup[^>]*>(?:<a [^>]*>)?[^<]{1,8}(?:</a>)?</sup>|</\w+>")
_LINE_END = re.compile(r"\n")
_LETTER = re.compile(rf"(?:{_ENTITY}|.)[\u0300-\u036f\ufe0f]?", re.DOTALL)
# How finely a piece is split: into blocks, items or rows, or at places in its text.
_ROW, _ITEM, _BLOCK = -3, -2, -1
LINES, SENTENCES, _DOUBTFUL_ENDS, _WORDS, LETTERS, _FINEST = range(6)


@dataclass(frozen=True, eq=False)
class Wrapper:
    """An element that has been split. Each run of its pieces gets its tags again."""

    tag: str
    opening: str
    closing: str
    number: int = 0  # of an item in an ordered list


@dataclass(frozen=True)
class Piece:
    html: str
    path: tuple[Wrapper, ...] = ()
    fineness: int = _BLOCK
    is_heading: bool = False
    has_notes: bool = True  # whether the footnotes that it cites go with it
    leads: bool = False  # it introduces the next piece, as a caption may, or an item its sub-items
    follows: bool = False  # it is the caption of the piece before it


def children(html: str) -> Iterator[str]:
    """The blocks at the top of this HTML, and the runs of text between them."""
    depth = start = 0
    for match in _TAG.finditer(html):
        if match[2] in _BLOCKS:
            if not depth and html[start : match.start()].strip():
                yield html[start : match.start()]
            start = start if depth else match.start()
            depth += -1 if match[1] else match[2] not in _VOID
            if not depth:
                yield html[start : match.end()]
                start = match.end()
    if html[start:].strip():
        yield html[start:]


def joined(pieces: Sequence[Piece]) -> str:
    parts: list[str] = []
    path: tuple[Wrapper, ...] = ()
    for piece in (*pieces, Piece("")):
        if piece.path is not path:
            are_same = map(is_, path, piece.path)
            shared = sum(takewhile(bool, are_same))  # wrappers that stay open
            _close(parts, path[shared:])
            for depth, wrapper in enumerate(piece.path[shared:], shared + 1):
                if wrapper.tag == "ol":
                    parts.append(f'<ol start="{piece.path[depth].number}">')
                else:
                    parts.append(wrapper.opening)
            path = piece.path
        parts.append(piece.html)
    return _tidied("".join(parts)) if any(piece.path for piece in pieces) else "\n".join(parts[:-1])


def _close(parts: list[str], wrappers: Sequence[Wrapper]) -> None:
    if wrappers and wrappers[-1].tag == "pre" and not parts[-1].endswith("\n"):
        parts.append("\n")
    parts += (wrapper.closing for wrapper in reversed(wrappers))


def _tidied(html: str) -> str:
    """A cut leaves spaces, breaks and empty tags at a run's edges, where clean HTML has none."""
    parts = _NOT_A_RUN.split(html)
    parts[::2] = (tidy(run.replace("<br>", BREAK)) for run in parts[::2])
    return "".join(parts)


def finer(piece: Piece) -> list[Piece] | None:
    """The piece in smaller parts. None if it is one character, or a link's or a picture's mark."""
    if piece.fineness == _ROW:
        return _cells_as_text(piece)
    if piece.fineness == _ITEM:
        blocks = [*children(piece.html), ""]
        return [
            Piece(one, piece.path, leads=after.startswith(_LISTS))
            for one, after in pairwise(blocks)
        ]
    if piece.fineness == _BLOCK:
        return _parts_of_block(piece)
    for fineness in range(piece.fineness, _FINEST):
        parts = _cut(piece, fineness)
        if len(parts) > 1:
            return parts
    return None


def entries(piece: Piece) -> list[Piece]:
    """The rows of a table, the items of a list, or the parts of an item with sub-items."""
    is_block = piece.fineness == _BLOCK and piece.html.startswith((*_LISTS, "<table>"))
    has_sub_items = piece.fineness == _ITEM and any(tag in piece.html for tag in _LISTS)
    return (finer(piece) or []) if is_block or has_sub_items else []


def plainer(piece: Piece) -> Piece | None:
    """The piece with less markup, where the markup alone is too large. None if it has none."""
    if "<" in piece.html:
        words = re.sub(r'<img src="([^"]*)" alt="([^"]*)">', r"\2 \1 ", piece.html)
        text = escape_html(unescape(_TAG.sub(" ", words)))
        return replace(piece, html=text, fineness=SENTENCES)
    return replace(piece, path=(_PARAGRAPH,)) if piece.path != (_PARAGRAPH,) else None


_PARAGRAPH = Wrapper("p", "<p>", "</p>")


def _parts_of_block(piece: Piece) -> list[Piece]:
    html, match = piece.html, _TAG.match(piece.html)
    if match is None or match[2] not in _BLOCKS or match[2] == "hr":
        return [replace(piece, fineness=SENTENCES)]
    tag, inner = match[2], html[match.end() : html.rindex("<")]
    if tag == "table":
        return _rows(piece, inner)
    if tag == "pre":
        opening = html[: html.index(">", match.end()) + 1]
        path = (*piece.path, Wrapper(tag, opening, "</code></pre>"))
        return [Piece(html[len(opening) : -len("</code></pre>")], path, fineness=LINES)]
    path = (*piece.path, Wrapper(tag, match[0], f"</{tag}>"))
    if tag in ("ul", "ol"):
        start = int("".join(filter(str.isdigit, match[3])) or 1)
        return [
            Piece(
                item[len("<li>") : -len("</li>")],
                (*path, Wrapper("li", "<li>", "</li>", number)),
                _ITEM,
            )
            for number, item in enumerate(children(inner), start)
        ]
    if tag == "blockquote":
        return [Piece(child, path) for child in children(inner)]
    return [Piece(inner, path, SENTENCES)]


def _rows(piece: Piece, inner: str) -> list[Piece]:
    head, _, body = inner.partition("<tbody>")
    path = (*piece.path, Wrapper("table", f"<table>{head}<tbody>", "</tbody></table>"))
    rows = [Piece(row, path, _ROW) for row in re.findall(r"<tr>.*?</tr>", body)]
    return rows or _cells_as_text(Piece(head, path))


def _cells_as_text(row: Piece) -> list[Piece]:
    """For a row that does not fit beside its header: a paragraph for each cell, under its name."""
    names = re.findall(r"<th>(.*?)</th>", row.path[-1].opening)
    cells = re.findall(r"<td>(.*?)</td>", row.html) or [""] * len(names)
    lines = (": ".join(filter(None, pair)) for pair in zip(names, cells, strict=True))
    return [Piece(f"<p>{line}</p>", row.path[:-1]) for line in lines if line]


def _cut(piece: Piece, fineness: int) -> list[Piece]:
    """Inline tags that a cut falls into become wrappers."""
    if fineness <= _WORDS and "<" in piece.html:
        parts = _cut_outside_tags(piece, fineness)
        if len(parts) > 1 or fineness in (SENTENCES, _DOUBTFUL_ENDS):
            return parts
    if "<" in piece.html:
        return _inside_tags(piece)
    return _at(piece, _ends(piece.html, fineness), fineness + 1)


def _ends(html: str, fineness: int) -> list[int]:
    if fineness in (LINES, LETTERS):
        return [m.end() for m in (_LINE_END if fineness == LINES else _LETTER).finditer(html)]
    if fineness == _WORDS:
        return list(word_ends(html))
    # A sentence's stop may be inside a link, or have a note's mark after it.
    text = _MARK.sub(lambda mark: MASK * len(mark[0]), html)
    return list(sentence_ends(text, also_doubtful=fineness == _DOUBTFUL_ENDS))


def _cut_outside_tags(piece: Piece, fineness: int) -> list[Piece]:
    ends, depth, start = list[int](), 0, 0
    possible = _ends(piece.html, fineness)
    for number, part in enumerate(_INLINE.split(piece.html)):
        if number % 2 == 0 and not depth:
            ends += possible[bisect_left(possible, start) : bisect(possible, start + len(part))]
        elif part == "<br>" and not depth:
            ends.append(start + len(part))
        elif number % 2:
            depth += _depth_change(part)
        start += len(part)
    return _at(piece, sorted(set(ends)), fineness + 1)


def _inside_tags(piece: Piece) -> list[Piece]:
    """Its runs of text, each under the inline tags around it."""
    parts, path = [], piece.path
    for number, part in enumerate(_INLINE.split(piece.html)):
        change = _depth_change(part) if number % 2 else 0
        if change > 0:
            tag = part[1:-1].partition(" ")[0]
            path = (*path, Wrapper(tag, part, f"</{tag}>"))
        elif change < 0:
            path = path[:-1]
        elif part:
            parts.append(Piece(part, path, _FINEST if number % 2 else SENTENCES))
    if len(parts) == 1 and parts[0].path is not piece.path:
        parts.append(Piece("", parts[0].path, _FINEST))  # so that it counts as a split
    return parts


def _depth_change(markup: str) -> int:
    if markup.count("<") > 1 or markup[1:-1].partition(" ")[0] in _VOID:
        return 0
    return -1 if markup.startswith("</") else 1


def _at(piece: Piece, ends: list[int], fineness: int) -> list[Piece]:
    bounds = [0, *(end for end in ends if end < len(piece.html)), len(piece.html)]
    return [Piece(piece.html[a:b], piece.path, fineness) for a, b in pairwise(bounds)]
