"""Reads the bullet or the number that a paragraph starts with, and takes it off."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ..page import Node

# With the private characters in which the Symbol and Wingdings fonts keep theirs.
BULLETS = "•·●▪◦○‣⁃∙▫➢➤►\uf0b7\uf0a7\uf0d8\uf0fc\uf076"
BOXES = {"☐": False, "☑": True, "☒": True}
_NUMBER = r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})[.)]"
_CLAUSE = r"\d{1,3}(?:\.\d{1,3})+\.?"
_SIGNS = f"[{BULLETS}{''.join(BOXES)}]"
# For a block's text, in which all whitespace is one space.
MAY_HAVE_MARKER = re.compile(rf"{_SIGNS}|(?:{_NUMBER}|{_CLAUSE}|[^AI]) ")
_MARKER = re.compile(
    rf"\s*(?:(?P<bullet>{_SIGNS})|(?:(?P<clause>{_CLAUSE})|(?P<number>{_NUMBER})|(?P<other>\S))"
    r"(?=\s))(?P<gap>\s*)(?=\S)"
)
_ONLY_NUMBER = re.compile(_NUMBER)
# In a font of symbols, these letters and signs are bullets.
_STAND_INS = "o§Øüvqn-–*■□"
_SUB_BULLETS = {"o": 1, "◦": 1, "○": 1, "§": 2, "▪": 2, "\uf0a7": 2}
_FIRST_PARTS = 24


class Marker(NamedTuple):
    length: int  # of the text to take off
    is_ordered: bool = False
    number: int | None = None
    is_bullet: bool = False  # a sign that is never part of a sentence
    is_spaced: bool = False  # set off by a run of fixed spaces, as word processors do
    depth: int = 0  # at which such markers are usual


def marker_of(block: Node) -> Marker | None:
    texts = (part for part in islice(block.walk(), _FIRST_PARTS) if isinstance(part, str))
    match = _MARKER.match("".join(texts))
    if match is None:
        return None
    is_spaced = match["gap"].count("\xa0") > 1 or "\t" in match["gap"].partition("\n")[0]
    if match["clause"]:  # Markdown cannot count "4.2.1", so it stays in the text
        return Marker(0, is_spaced=is_spaced, depth=match["clause"].rstrip(".").count("."))
    if match["number"]:
        count = match["number"].strip("().")
        number = int(count) if count.isdecimal() else None
        return Marker(match.end(), True, number, is_spaced=is_spaced, depth=int(number is None))
    sign = match["bullet"] or match["other"]
    if match["other"] and not (is_spaced and sign in _STAND_INS):
        return None
    if sign in BOXES and sum(map(block.text.count, BOXES)) > 1:
        return None  # a row of choices
    depth = _SUB_BULLETS.get(sign, 0)
    return Marker(match.end(), is_bullet=bool(match["bullet"]), is_spaced=is_spaced, depth=depth)


def drop_second_markers(items: Iterable[Node]) -> None:
    """Some lists hide their own markers, and write one into each item."""
    for item in items:
        is_ordered = item.parent is not None and item.parent.tag == "ol"
        is_numbered = is_ordered and item.boxes and _ONLY_NUMBER.fullmatch(item.text)
        is_bulleted = (
            item.own_size and item.text[0] in BULLETS and item.text.count(item.text[0]) == 1
        )
        if (is_numbered or is_bulleted) and (marker := marker_of(item)):
            take_off(item, marker.length)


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
