"""Reads the bullet or the number that a paragraph starts with, and takes it off."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple

from ..page import Node, Verdict

# With the private characters in which the Symbol and Wingdings fonts keep theirs.
_PLAIN_BULLETS = "•·∙\uf0b7"
_BULLETS = _PLAIN_BULLETS + "●▪◦○‣⁃▫➢➤►\uf0a7\uf0d8\uf0fc\uf076"
BOXES = {"☐": False, "☑": True, "☒": True}
_NUMBER = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})[.)]"
_CLAUSE = r"\d{1,3}(?:\.\d{1,3})+\.?"
_SIGN = f"[{_BULLETS}{''.join(BOXES)}]"
# For a block's text, in which all whitespace is one space.
MAY_HAVE_MARKER = re.compile(rf"{_SIGN}|(?:{_NUMBER}|{_CLAUSE}|[^AI]) ")
_MARKER = re.compile(
    rf"\s*(?:(?P<sign>{_SIGN})(?!\s*{_SIGN})"
    rf"|(?:(?P<clause>{_CLAUSE})|(?P<count>{_NUMBER})|(?P<stand_in>[o§Øüvqn*■□–-]))(?=\s))"
    r"(?P<gap>\s*)(?=\S)"
)
_ONLY_BULLETS = re.compile(f"[{_PLAIN_BULLETS}]+")
_INITIAL = re.compile(r"[A-Z]\.")
_ONLY_NUMBER = re.compile(_NUMBER)
_STARTS_WITH_MARKER = re.compile(f"[{_PLAIN_BULLETS}]|{_NUMBER}(?: |$)")
_SUB_BULLETS = {"o": 1, "◦": 1, "○": 1, "§": 2, "▪": 2, "\uf0a7": 2}
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_FIRST_PARTS = 24
_SECOND_MARKER = Verdict("hidden", "it is the marker of a list item, which gets one of its own")


class Kind(Enum):
    BULLET = auto()
    BOX = auto()
    NUMBER = auto()
    CLAUSE = auto()  # Markdown cannot count "4.2.1", so it stays in the text
    # These two may as well be part of the text: "Q.", "A. Roos", "§ 4" or "- 5".
    LETTER = auto()
    STAND_IN = auto()  # a character that a font of symbols shows as a bullet


class Marker(NamedTuple):
    kind: Kind
    text: str
    length: int  # of the text to take off
    is_spaced: bool  # set off by a run of fixed spaces, as word processors do

    @property
    def depth(self) -> int:
        """At which such markers are usual."""
        if self.kind is Kind.CLAUSE:
            return self.text.rstrip(".").count(".")
        return 1 if self.kind is Kind.LETTER else _SUB_BULLETS.get(self.text, 0)


def marker_of(block: Node) -> Marker | None:
    texts = (part for part in islice(block.walk(), _FIRST_PARTS) if isinstance(part, str))
    match = _MARKER.match("".join(texts))
    if match is None:
        return None
    is_spaced = match["gap"].count("\xa0") > 1 or "\t" in match["gap"].partition("\n")[0]
    if match["clause"]:
        return Marker(Kind.CLAUSE, match["clause"], 0, is_spaced)
    if count := match["count"]:
        kind = Kind.NUMBER if count.strip("().").isdecimal() else Kind.LETTER
        return Marker(kind, count, match.end(), is_spaced)
    if match["stand_in"]:
        return Marker(Kind.STAND_IN, match["stand_in"], match.end(), True) if is_spaced else None
    if match["sign"] not in BOXES:
        return Marker(Kind.BULLET, match["sign"], match.end(), is_spaced)
    is_row_of_choices = sum(map(block.text.count, BOXES)) > 1
    return None if is_row_of_choices else Marker(Kind.BOX, match["sign"], match.end(), is_spaced)


def number_of(marker: str, expected: int | None) -> int | None:
    """The number that is `expected` settles whether "i." is the first or the ninth."""
    count = marker.strip("().").lower()
    if count.isdecimal():
        return int(count)
    readings = [names.index(count) + 1 for names in (_ROMAN, [*ascii_lowercase]) if count in names]
    return expected if expected in readings else next(iter(readings), None)


def drop_second_markers(items: Iterable[Node]) -> None:
    """Some lists hide their own markers, and write one into each item."""
    counts: Counter[Node | None] = Counter()
    for item in items:
        counts[item.parent] += 1
        first = item if item.own_size or not item.boxes else item.boxes[0]
        if not _STARTS_WITH_MARKER.match(first.text):
            continue
        label = next((p for p in first.parts if not isinstance(p, str) or p.strip()), "")
        if isinstance(label, Node) and _is_second_marker(label, item, counts[item.parent]):
            label.dropped = _SECOND_MARKER
            if number := number_of(label.full_text(), expected=counts[item.parent]):
                item.attrs = item.attrs | {"value": str(number)}
            continue
        marker = marker_of(first)
        if marker and marker.text in _PLAIN_BULLETS and first.text.count(marker.text) == 1:
            take_off(first, marker.length)


def _is_second_marker(label: Node, item: Node, position: int) -> bool:
    """Unless it floats beside the item, a row of dots may be a rating, and a letter an initial."""
    if label.tag != "span" or not label.attrs:
        return False
    text = label.full_text()
    is_floated = "float" in label.attrs.get("style", "")
    if _ONLY_BULLETS.fullmatch(text):
        return is_floated or len(text) == 1
    is_ordered = item.parent is not None and item.parent.tag == "ol"
    number = number_of(text, expected=position) if _ONLY_NUMBER.fullmatch(text) else None
    if not (is_ordered and number):
        return False
    is_due = number == position and not _INITIAL.fullmatch(text)
    return is_floated or is_due or text.strip("().").isdecimal()


def take_off(block: Node, length: int) -> None:
    """Removes this many characters from the start of its text."""
    stack = [(block, 0)]
    while stack and length:
        node, position = stack.pop()
        if position == len(node.parts):
            continue
        stack.append((node, position + 1))
        part = node.parts[position]
        if isinstance(part, str):
            node.parts[position] = part[length:]
            length = max(length - len(part), 0)
        elif part.dropped is None:
            stack.append((part, 0))
