"""Groups a page's lines into blocks, by their sizes, their fonts and the room between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from .lines import Line

# Symbol fonts keep their bullets in the private use area. Before an amount, a dash is its sign.
BULLET = re.compile(r"[•◦▪■●○‣⁃∙·➢►\uf000-\uf0ff]\s*|[-–] +(?!\d+[.,]\d)")
NUMBERED = re.compile(r"(\d{1,3})[.)] +")
LEADER = re.compile(r"(?:[ ]?[.·]){5,}+[ ]?")
_ENDS_SENTENCE = re.compile(r"[.!?:。！？][\"'”’)\]]?$")
_SAME_SIZE = 0.06  # as a share
# In ems.
_USUAL_LEADING = 1.25
_WIDEST_LEADING = 2.4
_EXTRA_LEADING = 0.2  # parts two paragraphs
_INDENT = 0.8
_SAME_COLUMN = 3.0
_BLANK_LINES_IN_CODE = 3
_SHORT = 0.7  # of its column's width
_MOSTLY = 0.8  # with this share of monospaced lines, the font says nothing about code

_RightEdges = dict[int, float]  # of a page: the furthest that lines reach, by where they begin


@dataclass
class Block:
    lines: list[Line]
    is_code: bool = False

    @property
    def size(self) -> float:
        return self.lines[0].size

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def marker(self) -> re.Match[str] | None:
        """Of a list's item."""
        start = self.lines[0].text
        return None if self.is_code else BULLET.match(start) or NUMBERED.match(start)


class Typography:
    """How a document sets its text, learned from all of its pages."""

    def __init__(self, pages: Sequence[list[Line]]) -> None:
        gaps: dict[float, Counter[float]] = defaultdict(Counter)
        for lines in pages:
            for upper, lower in pairwise(lines):
                gap = round(upper.y - lower.y, 1)
                is_mid_sentence = not _ENDS_SENTENCE.search(upper.text)
                if upper.size == lower.size and 0 < gap < _WIDEST_LEADING * upper.size:
                    gaps[upper.size][gap] += is_mid_sentence
        self._leadings = {size: (+own).most_common(1)[0][0] for size, own in gaps.items() if +own}
        every_line = [line for lines in pages for line in lines]
        self._has_code_font = sum(map(_is_monospaced, every_line)) < _MOSTLY * len(every_line)

    def leading(self, line: Line) -> float:
        return self._leadings.get(line.size, _USUAL_LEADING * line.size)

    def blocks(self, parts: Sequence[Line | str]) -> list[Block | str]:
        """The strings among them are tables, which stay as they are."""
        page: _RightEdges = defaultdict(float)
        for line in (part for part in parts if isinstance(part, Line)):
            page[round(line.left)] = max(page[round(line.left)], line.right)
        found: list[Block | str] = []
        for part in parts:
            last = found[-1] if found else ""
            if isinstance(part, str):
                found.append(part)
            elif isinstance(last, Block) and self._continues(last, part, page):
                last.lines.append(part)
            else:
                found.append(Block([part], self._has_code_font and _is_monospaced(part)))
        return found

    def _continues(self, block: Block, line: Line, page: _RightEdges) -> bool:
        last = block.lines[-1]
        if abs(line.size - last.size) > _SAME_SIZE * last.size:
            return False
        gap, leading = last.y - line.y, self.leading(last)
        is_next_line = gap <= leading + _EXTRA_LEADING * last.size
        if block.is_code:
            has_comment = is_next_line and line.runs[0].pitch and line.left >= block.lines[0].left
            is_near = 0 < gap < _BLANK_LINES_IN_CODE * leading
            return is_near and (_is_monospaced(line) or bool(has_comment))
        if not is_next_line or line.has_wide_gap or LEADER.search(last.text):
            return False
        return _goes_on(block, line, page)


def _goes_on(block: Block, line: Line, page: _RightEdges) -> bool:
    """For a line right under a paragraph, or at the top of the next column."""
    last = block.lines[-1]
    has_ended = bool(_ENDS_SENTENCE.search(last.text))
    is_short = _is_short(last, page)
    if marker := Block([line]).marker:
        is_sure = marker.re is BULLET and marker[0][0] not in "-–"
        return not (is_sure or has_ended or is_short or block.marker)
    if is_short or line.y > last.y:  # a sentence may be broken off by hand, or by a column's end
        return not has_ended and line.text[0].islower() and not _is_monospaced(line)
    shift = (line.left - last.left) / line.size
    if block.marker:
        return shift > -_INDENT or not has_ended
    return not (has_ended and shift > _INDENT) and last.is_bold <= line.is_bold


def _is_short(line: Line, page: _RightEdges) -> bool:
    reach = _SAME_COLUMN * line.size
    width = max(right for left, right in page.items() if abs(left - line.left) < reach) - line.left
    return line.right - line.left < _SHORT * width


def _is_monospaced(line: Line) -> bool:
    return all(run.pitch for run in line.runs)
