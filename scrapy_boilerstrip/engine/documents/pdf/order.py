"""Takes the order of a page with uneven columns from pdf-inspector's Markdown of it."""

import re

from .lines import Line, is_code, letters_of, rejoined, rows_of

MARKUP = re.compile(r"</?(?:u|su[bp]|br)>|\]\([^()\s]*\)")
_SHORTEST_KEY = 4  # letters of a line by which it can be found
_LOOKED_BACK = 8  # lines, for the one above


def in_order_of(markdown: str, lines: list[Line]) -> list[Line]:
    """A line that cannot be found there stays behind the one above it in its column."""
    lines = [line for row in rows_of(lines) for line in (rejoined(row) if is_code(row) else row)]
    letters = letters_of(MARKUP.sub("", markdown))
    places: dict[Line, int] = {}
    for number, line in enumerate(lines):
        if len(line.letters) >= _SHORTEST_KEY and letters.count(line.letters) == 1:
            places[line] = letters.find(line.letters)
            continue
        earlier = lines[max(number - _LOOKED_BACK, 0) : number][::-1]
        above = (other for other in earlier if other.left < line.right and line.left < other.right)
        places[line] = next((places[other] for other in (*above, *earlier)), 0)
    return sorted(lines, key=places.__getitem__)
