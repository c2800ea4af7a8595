"""Cuts at headings, joins short sections, and gives each chunk its place and its id."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from ...base.identity import digest, is_route, page_url
from ..cleanhtml.plain_text import plain_text
from .packing import Packer
from .pieces import Piece, children

_HEADING = re.compile(r"<h([1-6])>")
_NOTE = re.compile(r'<p data-footnote="([^"]*)">')
_TABLE_TITLE = re.compile(
    r"<p>(?:<\w+>)*(?:Tab(?:le|elle|leau|la|ela|\.)|表) ?\d+(?:[.-]\d+)*(?:[.:：<]| [^a-z]).{0,300}"
)
_IN_FRAGMENT = "/?:@!$&'*+,;="
_ID_LENGTH = 24
_SHORT = 1 / 4  # of a chunk's size


@dataclass(frozen=True)
class Chunk:
    text: str
    heading_path: list[str]
    url: str | None
    id: str
    # Where these are not given, they are made from the others.
    uuid: str = field(default="", compare=False)
    context: str = field(default="", compare=False, repr=False)

    def __post_init__(self) -> None:
        vars(self)["uuid"] = self.uuid or str(uuid5(NAMESPACE_URL, self.id or ""))
        vars(self)["context"] = self.context or _context(None, self.heading_path, self.text)

    def __setstate__(self, state: dict[str, object]) -> None:
        """An earlier release pickled only the first four fields."""
        vars(self).update(state)
        self.__post_init__()


class Places(NamedTuple):
    """What tells where on its page a chunk is."""

    url: str | None
    title: str | None
    anchors: list[list[str]]  # for each heading, the fragments that open it on the real page
    pages: Sequence[int]  # for each page of a PDF, how many blocks come before it


@dataclass(frozen=True, eq=False)
class _Heading:
    level: int
    text: str
    anchor: str | None


@dataclass
class _Section:
    path: tuple[_Heading, ...]
    pieces: list[Piece] = field(default_factory=list)
    anchor: str | None = None
    page: int = 0  # of a PDF. No chunk spans two, so that its link opens all of its text.

    @property
    def is_bare(self) -> bool:
        return all(piece.is_heading for piece in self.pieces)


def chunks_of(
    html: str, captions: Mapping[str, bool], places: Places, packer: Packer
) -> list[Chunk]:
    blocks = list(children(html))
    notes = {match[1]: block for block in blocks if (match := _NOTE.match(block))}
    packer = replace(packer, notes=notes)
    page = places.url and page_url(places.url)
    if len(places.anchors) != len(_HEADING.findall(html)):  # the caller has put in other HTML
        places = places._replace(anchors=[])
    repeats: Counter[str] = Counter()
    chunks = []
    for section in _joined(_sections(_pieces(blocks, captions), places), packer):
        path = [heading.text for heading in section.path]
        link = page
        anchor = f"page={section.page}" if section.page else section.anchor
        if page is not None and anchor and not is_route(page):
            link = f"{page}#{quote(anchor, safe=_IN_FRAGMENT)}"
        for text in filter(str.strip, _texts(section, packer)):
            key = digest(repr((page, path, text)))[:_ID_LENGTH]
            repeats[key] += 1
            name = key if repeats[key] == 1 else f"{key}-{repeats[key]}"
            context = _context(places.title, path, text)
            chunks.append(Chunk(text, path.copy(), link, name, context=context))
    return chunks


def _context(title: str | None, headings: Sequence[str] | None, text: str) -> str:
    names = filter(None, dict.fromkeys([title, *(headings or ())]))
    return "\n\n".join(filter(None, [" > ".join(names), text]))


def _pieces(blocks: list[str], captions: Mapping[str, bool]) -> Iterator[Piece]:
    """`captions` says of each whether it stands above what it belongs to."""
    for block, after in pairwise([*blocks, ""]):
        is_above = captions.get(block)
        if is_above is None and after.startswith("<table>") and _TABLE_TITLE.fullmatch(block):
            is_above = True
        is_heading = _HEADING.match(block) is not None
        yield Piece(block, is_heading=is_heading, leads=is_above is True, follows=is_above is False)


def _sections(pieces: Iterable[Piece], places: Places) -> list[_Section]:
    """A heading with nothing under it opens the next section."""
    sections, path, count = [_Section(())], tuple[_Heading, ...](), 0
    anchors = places.anchors
    for number, piece in enumerate(pieces):
        block, page = piece.html, bisect(places.pages, number)
        if page != sections[-1].page and not sections[-1].is_bare:
            sections.append(_Section(path))
        sections[-1].page = page
        if match := _HEADING.match(block):
            own = anchors[count][0] if count < len(anchors) and anchors[count] else None
            without_notes = re.sub("<sup data-f.*?</sup>", "", block)
            heading = _Heading(int(match[1]), plain_text(without_notes), own)
            path = (*(outer for outer in path if outer.level < heading.level), heading)
            if not sections[-1].is_bare:
                sections.append(_Section(path, page=page))
            sections[-1].path = path
            sections[-1].anchor = next((h.anchor for h in reversed(path) if h.anchor), None)
        count += len(_HEADING.findall(block))
        sections[-1].pieces.append(piece)
    return sections


def _joined(sections: list[_Section], packer: Packer) -> Iterator[_Section]:
    """Short neighbours under one heading share a chunk, whose path is what they have in common."""
    group, first = sections[0], sections[0].path
    for section, following in zip(sections[1:], [*sections[2:], _Section(())], strict=False):
        parent = first[:-1] or first
        is_under = bool(first) and section.path[: len(first)] == first
        has_children = following.path[: len(section.path)] == section.path
        is_sibling = bool(parent) and section.path[: len(parent)] == parent
        is_neighbour = is_under or (is_sibling and not has_children)
        both = [*group.pieces, *section.pieces]
        if (is_neighbour or section.is_bare) and _may_join(group, section, packer):
            if section.is_bare:  # the page ends in a heading
                both = [*group.pieces, *(Piece(piece.html) for piece in section.pieces)]
            path = group.path if is_under or section.is_bare else parent
            group = _Section(path, both, group.anchor or section.anchor, group.page)
        else:
            yield group
            group, first = section, section.path
    yield group


def _may_join(one: _Section, other: _Section, packer: Packer) -> bool:
    is_short = any(packer.size(each.pieces) < _SHORT * packer.max_size for each in (other, one))
    return is_short and one.page == other.page and packer.fits([*one.pieces, *other.pieces])


def _texts(section: _Section, packer: Packer) -> Iterator[str]:
    """Footnotes follow the text that cites them, so by then it is known which have a place."""
    body = [piece for piece in section.pieces if not _NOTE.match(piece.html)]
    notes = [(m, piece.html) for piece in section.pieces if (m := _NOTE.match(piece.html))]
    is_bare = all(piece.is_heading for piece in body)
    if not is_bare:
        yield from packer.pack(body)
    # Markdown shows no footnote that nothing cites, so one that stands apart becomes plain text.
    left = [
        Piece(f"<p>[{match[1]}] {html[match.end() :]}")
        for match, html in notes
        if match[1] not in packer.placed_notes or (is_bare and body)
    ]
    yield from packer.pack([*body, *left] if is_bare else left)
