"""Fills chunks with the pieces of one section, splitting those that are too large."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from html import unescape

from .pieces import Piece, finer, joined, plainer

_CITED = re.compile(r'<sup data-footnote="([^"]*)">')


class Packer:
    def __init__(
        self,
        render: Callable[[str], str],
        size: Callable[[str], int],
        max_size: int,
        overlap: int,
        notes: Mapping[str, str],
    ) -> None:
        self._render, self._size = render, size
        self._max_size, self._overlap = max_size, overlap
        self._notes = notes
        self.placed_notes: set[str] = set()

    def text(self, pieces: Sequence[Piece]) -> str:
        notes = (self._notes[label] for label in self.cited(pieces))
        return self._render("\n".join((joined(pieces), *notes))).strip("\n")

    def cited(self, pieces: Sequence[Piece]) -> list[str]:
        citing = (piece.html for piece in pieces if piece.has_notes) if self._notes else ()
        labels = dict.fromkeys(label for html in citing for label in _CITED.findall(html))
        return [label for label in labels if label in self._notes]

    def size(self, pieces: Sequence[Piece]) -> int:
        return self._size(self.text(pieces))

    def fits(self, pieces: Sequence[Piece]) -> bool:
        return self.size(pieces) <= self._max_size

    def pack(self, pieces: Sequence[Piece]) -> Iterator[str]:
        waiting, run, repeated = list(reversed(pieces)), list[Piece](), 0
        while waiting:
            count = self._most_that_fit(run, waiting)
            run += (waiting.pop() for _ in range(count))
            if not waiting:
                break
            is_bare = all(piece.is_heading for piece in run[repeated:])
            if repeated and is_bare and (run[repeated:] or self.fits(waiting[-1:])):
                run, repeated = run[1:], repeated - 1  # the overlap gives way to what is new
            elif is_bare or not self._may_stay_whole(waiting[-1], run):
                yield from self._split_next(run, waiting)
                repeated = min(repeated, len(run))
            else:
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

    def _may_stay_whole(self, piece: Piece, run: list[Piece]) -> bool:
        """A piece that must be split anyway fills up a short run, instead of leaving it alone."""
        return 3 * self.size(run) > self._max_size or self.fits([piece]) or bool(piece.path)

    def _split_next(self, run: list[Piece], waiting: list[Piece]) -> Iterator[str]:
        piece = waiting.pop()
        notes = sum(self._size(self._render(self._notes[label])) for label in self.cited([piece]))
        has_room = 4 * self.size(run) < 3 * self._max_size
        if notes and (2 * notes > self._max_size or not finer(piece)):
            waiting.append(replace(piece, has_notes=False))
        elif (
            run
            and not has_room
            and not (piece.fineness < 0 and self.fits([*run, *_start_of(piece)]))
        ):
            yield self._finish(run)  # a heading that fills a chunk by itself
            run.clear()
            waiting.append(piece)
        elif parts := finer(piece):
            waiting += (replace(part, has_notes=piece.has_notes) for part in reversed(parts))
        elif simpler := plainer(piece):
            waiting += self._in_plain(simpler, piece, waiting)
        elif run:
            yield self._finish(run)
            run.clear()
            waiting.append(piece)
        elif character := unescape(piece.html).strip():
            yield from character  # even its escape is too large

    def _in_plain(self, simpler: Piece, piece: Piece, waiting: list[Piece]) -> list[Piece]:
        """With the rest of its element, whose other parts would not fit either."""
        rest = []
        while simpler.path != piece.path and waiting and waiting[-1].path is piece.path:
            rest.append(waiting.pop().html)
        links = (re.search(r'href="([^"]*)"', wrapper.opening) for wrapper in piece.path)
        rest += (f" {link[1]} " for link in links if link and simpler.path != piece.path)
        text = (simpler.html + "".join(rest)).replace("\n", " ")
        return [Piece(text, simpler.path, fineness=1)]

    def _finish(self, run: list[Piece]) -> str:
        self.placed_notes.update(self.cited(run))
        return self.text(run)

    def _tail(self, run: list[Piece]) -> list[Piece]:
        """The last blocks, sentences or words of a chunk that are within the overlap."""
        tail: list[Piece] = []
        earlier = [replace(piece, has_notes=False) for piece in run] if self._overlap else []
        while earlier and not earlier[-1].is_heading:
            piece = earlier.pop()
            if self.size([piece, *tail]) <= self._overlap:
                tail.insert(0, piece)
            elif not tail and piece.fineness < 3 and (parts := finer(piece)):
                earlier = [replace(part, has_notes=False) for part in parts]
            else:
                break
        return tail


def _start_of(piece: Piece) -> list[Piece]:
    """Its first word, line or row."""
    while piece.fineness < 3 and (parts := finer(piece)):
        piece = parts[0]
    return [piece]
