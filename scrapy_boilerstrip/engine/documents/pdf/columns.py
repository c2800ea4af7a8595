"""Parts a page into its columns of prose, which pdf-inspector gives row by row."""

from collections import Counter
from itertools import groupby

from .lines import Line, Run, lines_of, rejoined

_GUTTER = 0.55  # ems at least
_FEWEST_LINES = 4  # in a column
_NARROWEST = 8  # ems, of a column
_EDGES_TRIED = 4
_FULL = 0.8  # of its column's width, which a line of prose fills
_MOSTLY = 0.5  # of a column's lines
_GOING_ON = 0.25  # of its lines, which begin in mid-sentence
_LONG_COLUMN = 15  # lines. So many cells are seldom all of one length.
_ALIKE = 0.75  # the narrower column's share of the wider one's width


def in_columns(lines: list[Line]) -> list[list[Line]]:
    """In reading order. What spans the columns, such as a title, is a part of its own."""
    rows = rejoined(lines)
    for edge in _likely_edges(rows):
        bands = [list(band) for _, band in groupby(rows, key=lambda row: _crosses(row, edge))]
        parts = [_parted(band, edge) for band in bands]
        if any(len(own) > 1 for own in parts):
            return [part for own in parts for part in own]
    return [lines]


def _likely_edges(rows: list[Line]) -> list[float]:
    """Where many runs begin, as a column's do. The leftmost comes first."""
    runs = [run for row in rows for run in row.runs if not run.pitch]
    margin = min((run.left for run in runs), default=0)
    starts = Counter(round(run.left) for run in runs if run.left > margin + _NARROWEST * run.size)
    return sorted(x for x, count in starts.most_common(_EDGES_TRIED) if count >= _FEWEST_LINES - 1)


def _crosses(row: Line, edge: float) -> bool:
    return any(_is_left_of(run, edge) and run.right > edge - _GUTTER * run.size for run in row.runs)


def _is_left_of(run: Run, edge: float) -> bool:
    return run.left < edge - _GUTTER * run.size / 2


def _parted(band: list[Line], edge: float) -> list[list[Line]]:
    runs = [run for row in band for run in row.runs]
    if _crosses(band[0], edge):
        return [lines_of(runs)]
    left = lines_of(run for run in runs if _is_left_of(run, edge))
    others = in_columns(lines_of(run for run in runs if not _is_left_of(run, edge)))
    widths = sorted([_width_of_prose(left), max(map(_width_of_prose, others))])
    are_columns = widths[0] > _ALIKE * widths[1]
    return [left, *others] if are_columns else [lines_of(runs)]


def _width_of_prose(lines: list[Line]) -> float:
    """0 for anything else, such as a table's cells."""
    if len(lines) < _FEWEST_LINES:
        return 0
    width = max(line.right for line in lines) - min(line.left for line in lines)
    full = [line for line in lines if line.right - line.left > _FULL * width]
    is_prose = len(full) > _MOSTLY * len(lines) and width > _NARROWEST * lines[0].size
    return width if is_prose and _runs_on(lines) else 0


def _runs_on(lines: list[Line]) -> bool:
    """A table's cells may fill their column too, but each begins anew."""
    starts = [line.text[0] for line in lines if line.text[0].isalpha()]
    if len(lines) >= _LONG_COLUMN:
        return len(starts) > _MOSTLY * len(lines)
    return sum(not start.isupper() for start in starts) >= _GOING_ON * len(lines)
