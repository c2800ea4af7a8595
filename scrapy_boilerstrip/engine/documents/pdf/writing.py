"""Writes a PDF's blocks as HTML: headings by their size, lists, code, and mended words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby, pairwise

from .blocks import LEADER, NUMBERED, Block
from .lines import Line, Run

_Page = Sequence[Block | str]

# Times the body's size.
_HEADING = 1.15
_BOLD_HEADING = 0.99
# In characters.
_LONGEST_HEADING = 200
_LONGEST_BOLD_HEADING = 80
_WIDEST_CODE = 200
_LOWEST_LEVEL = 6
_NESTED = 0.8  # ems by which an inner list is indented
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-\xad]\n([^\W\d_]+)")
_ENDS_IN_A_BREAK = re.compile(r"(?:(?:https?:|www\.)\S*[/:?=&_#-]|\d[-–])$")  # of a URL or a range
_OPEN_SENTENCE = re.compile(r"[^\W\d_][,-]?</p>$")
_REST_OF_SENTENCE = re.compile(r"<p>([^<]{1,300}?[.!?])(?:\s+(?=[A-Z<])|(?=</p>))")


def pages_html(pages: Sequence[_Page], body_size: float) -> list[str]:
    writer = _Writer(pages, body_size)
    html = ["".join(writer.page(page)) for page in pages]
    for number in range(1, len(html)):
        html[number - 1 : number + 1] = _with_whole_sentence(html[number - 1], html[number])
    return [_BROKEN_WORD.sub(writer.mended, page) for page in html]


def _with_whole_sentence(page: str, following: str) -> tuple[str, str]:
    """A sentence that runs over the end of a page stays with its start."""
    rest = _REST_OF_SENTENCE.match(following)
    if not (rest and rest[1][0].islower() and _OPEN_SENTENCE.search(page)):
        return page, following
    return f"{page.removesuffix('</p>')}\n{rest[1]}</p>", f"<p>{following[rest.end() :]}"


class _Writer:
    def __init__(self, pages: Sequence[_Page], body_size: float) -> None:
        self._body_size = body_size
        blocks = [[block for block in page if isinstance(block, Block)] for page in pages]
        self._levels = _levels([list(filter(self._is_heading, page)) for page in blocks])
        text = "\n".join(line.text for page in blocks for block in page for line in block.lines)
        self._words = set(_WORD.findall(_BROKEN_WORD.sub("", text).lower()))
        broken = _BROKEN_WORD.findall(text.lower())
        self._is_hyphenated = any(start + end in self._words for start, end in broken)

    def mended(self, broken: re.Match[str]) -> str:
        """The document's other words tell whether a hyphen at a line's end is the word's own."""
        start, end = broken[1].lower(), broken[2].lower()
        is_compound = f"{start}-{end}" in self._words or {start, end} <= self._words
        may_be_one = self._is_hyphenated and broken[2].islower() and not is_compound
        is_one = start + end in self._words or may_be_one or "\xad" in broken[0]
        return f"{broken[1]}{'' if is_one else '-'}{broken[2]}"

    def page(self, page: _Page) -> Iterator[str]:
        lists: list[tuple[float, str]] = []  # those that are open: the left edge and the tag
        for block in page:
            if isinstance(block, Block) and block.marker and not self._is_heading(block):
                yield _item(block, lists)
                continue
            left = block.lines[0].left - _NESTED * block.size if isinstance(block, Block) else 0
            while lists and (left <= lists[-1][0] or self._is_heading(block)):
                yield f"</li></{lists.pop()[1]}>"
            yield self._html_of(block) if isinstance(block, Block) else block
        yield from (f"</li></{tag}>" for _, tag in reversed(lists))

    def _html_of(self, block: Block) -> str:
        if self._is_heading(block):
            level = self._levels[block.size]
            text = "\n".join(line.text for line in block.lines)
            return f"<h{level}>{escape(text)}</h{level}>"
        if block.is_code:
            return f"<pre>\n{escape(_code(block.lines))} </pre>"
        return f"<p>{text_html(block.lines)}</p>"

    def _is_heading(self, block: Block | str) -> bool:
        if isinstance(block, str) or len(block.text) > _LONGEST_HEADING:
            return False
        first, scale = block.lines[0], block.size / self._body_size
        is_entry = LEADER.search(block.text) or not any(map(str.isalpha, block.text))
        if is_entry or not first.runs[0].is_upright or block.text.endswith((".", ",", ";")):
            return False
        if block.marker and block.marker.re is not NUMBERED:
            return False
        is_label = block.is_code or first.has_wide_gap or len(block.text) > _LONGEST_BOLD_HEADING
        is_bold = all(line.is_bold for line in block.lines) and not is_label
        return scale >= (_BOLD_HEADING if is_bold else _HEADING)


def _levels(headings: Sequence[list[Block]]) -> dict[float, int]:
    """For each size. Those that only a cover has must not push all chapters down."""
    pages: dict[float, set[int]] = defaultdict(set)
    for number, own in enumerate(headings):
        for heading in own:
            pages[heading.size].add(number)
    has_cover = len(headings) > 1
    ranked = {size for size in pages if not (has_cover and pages[size] == {0})}
    ranked.add(max(pages, default=0))
    above = {size: sum(other > size for other in ranked) for size in pages}
    return {size: min(count + 1, _LOWEST_LEVEL) for size, count in above.items()}


def _item(block: Block, lists: list[tuple[float, str]]) -> str:
    """Opens and closes lists as needed, and leaves the item open for the blocks under it."""
    marker, left, step = block.marker, block.lines[0].left, _NESTED * block.size
    assert marker is not None
    tag, html = "ol" if marker.re is NUMBERED else "ul", ""
    while lists and left < lists[-1][0] + step:
        is_same_list = left > lists[-1][0] - step and lists[-1][1] == tag
        if is_same_list:
            html += "</li>"
            break
        html += f"</li></{lists.pop()[1]}>"
    else:
        lists.append((left, tag))
        html += f'<ol start="{marker[1]}">' if tag == "ol" else "<ul>"
    value = f' value="{marker[1]}"' if tag == "ol" else ""
    lines = [_without_start(block.lines[0], marker[0]), *block.lines[1:]]
    return f"{html}<li{value}><p>{text_html(lines)}</p>"


def _without_start(line: Line, start: str) -> Line:
    runs, left = [], len(start.strip())
    for run in line.runs:
        text = run.text.lstrip() if left else run.text
        runs.append(replace(run, text=text[left:]))
        left = max(left - len(text), 0)
    return Line(tuple(runs))


def text_html(lines: Sequence[Line]) -> str:
    spaced = list(lines[0].spaced())
    for upper, line in pairwise(lines):
        (_, first), *rest = line.spaced()
        spaced += [("" if _ENDS_IN_A_BREAK.search(upper.text) else "\n", first), *rest]
    html = ""
    for (url, tags), group in groupby(spaced, key=lambda pair: (pair[1].url, pair[1].tags)):
        text = escape(LEADER.sub(" … ", "".join(space + run.text for space, run in group)))
        for tag in tags if any(map(str.isalnum, text)) or "sup" in tags else ():
            text = f"<{tag}>{text}</{tag}>"
        html += f'<a href="{escape(url)}">{text}</a>' if url else text
    return html


def _code(lines: Sequence[Line]) -> str:
    """Each run goes into the column where it stands. A line's end is no broken word here."""
    pitch, margin = lines[0].runs[0].pitch, min(line.left for line in lines)
    leading = min((upper.y - lower.y for upper, lower in pairwise(lines)), default=1)
    rows, above = [], lines[0].y
    for line in lines:
        rows += [""] * (round((above - line.y) / leading) > 1)
        row, above = "", line.y
        for space, run in line.spaced():
            row = _padded(row + space, run, margin, pitch) if space or not row else row
            row += run.text
        rows.append(f"{row} " if row.endswith("-") else row)
    return "\n".join(rows)


def _padded(row: str, run: Run, margin: float, pitch: float) -> str:
    return row.ljust(min(round((run.left - margin) / pitch), _WIDEST_CODE))
