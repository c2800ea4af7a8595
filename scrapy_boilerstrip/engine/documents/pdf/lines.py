"""Gathers a PDF's runs of text into lines. Positions are in points, and `y` grows upward."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import mode

from pdf_inspector import TextItem

_LINK = "link:"  # how the type of a link's item begins
# In ems.
_SAME_LINE = 0.45
_WIDE_GAP = 2.0
_SPACE = 0.15
_COLUMN_TOLERANCE = 0.1  # of a character's width
_USUAL_SIZE = 10.0
_SKEW = 3.0  # degrees
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD = re.compile(r"\s*\S+")
_NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Run:
    text: str
    left: float
    right: float
    y: float
    size: float
    tags: tuple[str, ...] = ()
    pitch: float = 0.0  # the width of each character, if all have the same
    url: str = ""
    is_upright: bool = True


@dataclass(frozen=True, eq=False)
class Line:
    """Its runs lie on one baseline. Until a page is in reading order, no wide gap parts them."""

    runs: tuple[Run, ...]

    @cached_property
    def text(self) -> str:
        return "".join(space + run.text for space, run in self.spaced()).strip()

    @cached_property
    def letters(self) -> str:
        return letters_of(self.text)

    @cached_property
    def left(self) -> float:
        return min(run.left for run in self.runs)

    @cached_property
    def right(self) -> float:
        return max(run.right for run in self.runs)

    @property
    def y(self) -> float:
        return self._longest_run.y

    @property
    def size(self) -> float:
        return self._longest_run.size

    @property
    def is_bold(self) -> bool:
        return all("b" in run.tags for run in self.runs if letters_of(run.text))

    @property
    def has_wide_gap(self) -> bool:
        return any(map(_are_far_apart, self.runs, self.runs[1:]))

    def spaced(self) -> Iterator[tuple[str, Run]]:
        """Each run in reading order, with the space that stands before it."""
        runs, text = self.runs, "".join(run.text for run in self.runs)
        if not text.isascii() and 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(letters_of(text)):
            runs = tuple(sorted(runs, key=lambda run: -run.left))
        yield "", runs[0]
        for before, run in pairwise(runs):
            yield " " if _gap(before, run) > _SPACE * run.size else "", run

    @cached_property
    def _longest_run(self) -> Run:
        return max(self.runs, key=lambda run: len(run.text))


def is_code(lines: Iterable[Line]) -> bool:
    return all(run.pitch for line in lines for run in line.runs)


def letters_of(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()


def lines_by_page(items: Sequence[TextItem], page_count: int) -> list[list[Line]]:
    """As a rule row by row, across any columns."""
    texts: dict[int, list[TextItem]] = defaultdict(list)
    links: dict[int, list[TextItem]] = defaultdict(list)
    for item in items:
        if item.item_type.startswith(_LINK):
            links[item.page].append(item)
        elif item.item_type != "image" and item.text.strip():
            texts[item.page].append(item)
    pitches = _pitches(item for own in texts.values() for item in own)
    pages = []
    for number in range(1, page_count + 1):
        runs = (_run_of(item, pitches) for item in texts[number])
        pages.append(lines_of(part for run in runs for part in _linked(run, links[number])))
    return pages


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Groups the lines that follow each other on one baseline."""
    rows: list[list[Line]] = []
    for line in lines:
        if rows and _share_a_baseline(rows[-1][-1].runs[-1], line.runs[0]):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def rejoined(lines: Iterable[Line]) -> list[Line]:
    return [Line(tuple(run for line in row for run in line.runs)) for row in rows_of(lines)]


def body_size(pages: Iterable[list[Line]]) -> float:
    """The size of most of the text. Code, which is often set smaller, counts only a little."""
    weights: Counter[float] = Counter()
    for run in (run for lines in pages for line in lines for run in line.runs):
        weights[run.size] += 1 if run.pitch else len(run.text)
    return weights.most_common(1)[0][0] if weights else _USUAL_SIZE


def _pitches(items: Iterable[TextItem]) -> dict[str, float]:
    """For each monospaced font, a character's width in ems."""
    widths = defaultdict(list)
    for item in items:
        if item.fixed_pitch and item.font_size > 0:
            widths[item.font].append(round(item.width / len(item.text) / item.font_size, 3))
    return {font: mode(own) for font, own in widths.items()}


def _run_of(item: TextItem, pitches: dict[str, float]) -> Run:
    formats = {
        "b": item.is_bold,
        "i": item.is_italic,
        "s": item.is_strikeout,
        "sup": item.baseline_shift > 0,
        "sub": item.baseline_shift < 0,
    }
    return Run(
        item.text,
        left=item.x,
        right=item.x + item.width,
        y=item.y - item.baseline_shift,
        size=max(round(item.font_size, 1), 1.0),
        tags=tuple(tag for tag, is_on in formats.items() if is_on),
        pitch=_pitch_of(item, pitches.get(item.font, 0) * item.font_size),
        is_upright=min(item.rotation, 360 - item.rotation) < _SKEW,
    )


def _pitch_of(item: TextItem, pitch: float) -> float:
    """An item names only the font that it starts in, so its width must bear that out."""
    if pitch <= 0 or max(item.text) >= "\u2e80":  # Chinese and Japanese prose is monospaced too
        return 0.0
    columns = item.width / pitch
    is_whole = abs(columns - round(columns)) < _COLUMN_TOLERANCE
    # pdf-inspector writes a space for some gaps that are narrower than one.
    return pitch if is_whole and round(columns) >= len("".join(item.text.split())) else 0.0


def _linked(run: Run, links: Sequence[TextItem]) -> Iterator[Run]:
    """A link is only a rectangle, so its words are found by their place in the run."""
    middle = run.y + run.size / 4
    own = [link for link in links if link.y <= middle <= link.y + link.height]
    own = [link for link in own if link.x < run.right and run.left < link.x + link.width]
    if not own:
        yield run
        return
    step = (run.right - run.left) / len(run.text)
    for word in _WORD.finditer(run.text):
        left, right = run.left + step * word.start(), run.left + step * word.end()
        around = (link for link in own if link.x <= (left + right) / 2 <= link.x + link.width)
        url = next((link.item_type.removeprefix(_LINK) for link in around), "")
        yield replace(run, text=word[0], left=left, right=right, url=url)


def lines_of(runs: Iterable[Run], widest_gap: float = _WIDE_GAP) -> list[Line]:
    groups: list[list[Run]] = []
    for run in runs:
        last = groups[-1][-1] if groups else None
        if last and _share_a_baseline(last, run) and not _are_far_apart(last, run, widest_gap):
            groups[-1].append(run)
        else:
            groups.append([run])
    return [Line(tuple(group)) for group in groups]


def _share_a_baseline(one: Run, other: Run) -> bool:
    is_level = abs(one.y - other.y) < _SAME_LINE * max(one.size, other.size)
    return is_level and one.is_upright and other.is_upright


def _are_far_apart(one: Run, other: Run, widest_gap: float = _WIDE_GAP) -> bool:
    return _gap(one, other) > widest_gap * max(one.size, other.size)


def _gap(one: Run, other: Run) -> float:
    """In either direction of writing."""
    return max(other.left - one.right, one.left - other.right)
