"""Fills chunks with the pieces of one section, splitting those that are too large."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from html import unescape
from itertools import takewhile

from ...base import checks
from .pieces import LETTERS, LINES, SENTENCES, Piece, entries, finer, joined, plainer

_CITED = re.compile(r'<sup data-footnote="([^"]*)">')
_FULL = 3 / 4  # of a chunk's size


@dataclass
class Packer:
    render: Callable[[str], str]
    measure: Callable[[str], int]
    max_size: int
    overlap: int
    notes: dict[str, str] = field(default_factory=dict)  # the page's footnotes, by label
    placed_notes: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        checks.whole_number("max_size", self.max_size, 1)
        checks.whole_number("overlap", self.overlap, 0, self.max_size - 1)
        if not callable(self.measure):
            raise checks.refusal("size", "a function from a text to its size", self.measure)

    def text(self, pieces: Sequence[Piece]) -> str:
        notes = (self.notes[label] for label in self.cited(pieces))
        return self.render("\n".join((joined(pieces), *notes))).strip("\n")

    def cited(self, pieces: Sequence[Piece]) -> list[str]:
        citing = (piece.html for piece in pieces if piece.has_notes) if self.notes else ()
        labels = dict.fromkeys(label for html in citing for label in _CITED.findall(html))
        return [label for label in labels if label in self.notes]

    def size(self, pieces: Sequence[Piece]) -> int:
        return self.measure(self.text(pieces))

    def fits(self, pieces: Sequence[Piece]) -> bool:
        return self.size(pieces) <= self.max_size

    def pack(self, pieces: Sequence[Piece]) -> Iterator[str]:
        waiting, run, repeated = list(reversed(pieces)), list[Piece](), 0
        while waiting:
            count = self._most_that_fit(run, waiting)
            run += (waiting.pop() for _ in range(count))
            if not waiting:
                break
            is_bare = all(piece.is_heading for piece in run[repeated:])
            introduction = self._introduction(run[repeated:], waiting[-1])
            opens_next = is_bare or 0 < introduction == len(run) - repeated
            if repeated and opens_next and (run[repeated:] or self.fits(waiting[-1:])):
                run, repeated = run[1:], repeated - 1  # the overlap gives way to what is new
            elif opens_next and not is_bare:
                waiting[-1:] = reversed(entries(waiting[-1]))
            elif is_bare or not self._may_stay_whole(waiting[-1], run):
                yield from self._split_next(run, waiting)
                repeated = min(repeated, len(run))
            else:
                waiting += (run.pop() for _ in range(introduction))
                self._pass_on_captioned(run, waiting, repeated)
                while run[-1].is_heading:
                    waiting.append(run.pop())
                yield self._finish(run)
                run = self._tail(run)
                repeated = len(run)
        if run[repeated:]:
            yield self._finish(run)

    def _most_that_fit(self, run: list[Piece], waiting: list[Piece]) -> int:
        """By doubling and then halving, so that each chunk is rendered only a few times."""
        low, high = 0, len(waiting) + 1
        while low + 1 < high:
            count = min(2 * low + 1, len(waiting)) if high > len(waiting) else (low + high) // 2
            if self.fits([*run, *waiting[: -count - 1 : -1]]):
                low = count
            else:
                high = count
        return low

    def _introduction(self, run: list[Piece], following: Piece) -> int:
        """How many pieces at the run's end introduce the next, if they fit with its first entry."""
        if not (run and run[-1].leads):
            return 0
        count = len(list(takewhile(lambda piece: piece.leads or piece.is_heading, reversed(run))))
        first = following
        while not self.fits([*run[-count:], first]):
            if not (parts := entries(first)):
                return 0
            first = parts[0]
        return count

    def _pass_on_captioned(self, run: list[Piece], waiting: list[Piece], repeated: int) -> None:
        """A caption below takes its picture, its table or the last row into the next chunk."""
        if not waiting[-1].follows:
            return
        has_other_text = not all(piece.is_heading for piece in run[repeated:-1])
        if has_other_text and self.fits([run[-1], waiting[-1]]):
            waiting.append(run.pop())
        elif len(rows := entries(run[-1])) > 1 and self.fits([rows[-1], waiting[-1]]):
            waiting.append(rows.pop())
            run[-1:] = rows

    def _may_stay_whole(self, piece: Piece, run: list[Piece]) -> bool:
        """A piece that must be split anyway fills up a short run, instead of leaving it alone."""
        is_short = self.size(run) <= self.max_size / 3
        return not is_short or self.fits([piece]) or bool(piece.path)

    def _split_next(self, run: list[Piece], waiting: list[Piece]) -> Iterator[str]:
        piece = waiting.pop()
        notes = sum(self.measure(self.render(self.notes[label])) for label in self.cited([piece]))
        is_full = run and self.size(run) >= _FULL * self.max_size
        if notes and (2 * notes > self.max_size or not finer(piece)):
            waiting.append(replace(piece, has_notes=False))
        elif is_full and not (piece.fineness < LINES and self.fits([*run, *_start_of(piece)])):
            yield self._close_before(piece, run, waiting)  # a heading fills a chunk by itself
        elif parts := finer(piece):
            waiting += (replace(part, has_notes=piece.has_notes) for part in reversed(parts))
        elif simpler := plainer(piece):
            waiting += self._in_plain(simpler, piece, waiting)
        elif run:
            yield self._close_before(piece, run, waiting)
        elif character := unescape(piece.html).strip():
            yield from character  # even its escape is too large

    def _close_before(self, piece: Piece, run: list[Piece], waiting: list[Piece]) -> str:
        text = self._finish(run)
        run.clear()
        waiting.append(piece)
        return text

    def _in_plain(self, simpler: Piece, piece: Piece, waiting: list[Piece]) -> list[Piece]:
        """With the rest of its element, whose other parts would not fit either."""
        rest = []
        while simpler.path != piece.path and waiting and waiting[-1].path is piece.path:
            rest.append(waiting.pop().html)
        links = (re.search(r'href="([^"]*)"', wrapper.opening) for wrapper in piece.path)
        rest += (f" {link[1]} " for link in links if link and simpler.path != piece.path)
        text = (simpler.html + "".join(rest)).replace("\n", " ")
        return [Piece(text, simpler.path, fineness=SENTENCES)]

    def _finish(self, run: list[Piece]) -> str:
        self.placed_notes.update(self.cited(run))
        return self.text(run)

    def _tail(self, run: list[Piece]) -> list[Piece]:
        """The last blocks, sentences or words of a chunk that are within the overlap."""
        tail: list[Piece] = []
        earlier = [replace(piece, has_notes=False) for piece in run] if self.overlap else []
        while earlier and not earlier[-1].is_heading:
            piece = earlier.pop()
            if self.size([piece, *tail]) <= self.overlap:
                tail.insert(0, piece)
            elif not tail and piece.fineness < LETTERS and (parts := finer(piece)):
                earlier = [replace(part, has_notes=False) for part in parts]
            else:
                break
        return tail


def _start_of(piece: Piece) -> list[Piece]:
    """Its first word, line or row."""
    while piece.fineness < LETTERS and (parts := finer(piece)):
        piece = parts[0]
    return [piece]
