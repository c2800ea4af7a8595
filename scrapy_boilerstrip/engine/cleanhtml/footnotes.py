"""Pairs footnote references with the notes they point to."""

import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from ..page import Node, Page

_REFERENCE = re.compile(r"noteref|footnote-?(?:ref|anchor)|^footnote$", re.IGNORECASE)
_BACKLINK = re.compile(r"backlink|back-?ref|footnote-back|reversefootnote", re.IGNORECASE)
_LABEL = re.compile(r"\[?\(?(\w{1,4}|[*†‡])\)?\]?")
_COUNTER = re.compile(r"\d+|[ivx]+|[*†‡]")
_MOST_PARAGRAPHS = 5
_NOTE_TAGS = frozenset({"li", "aside", "div", "p", "dd"})
# A note is written on one line, which suits a remark but not a section.
_LARGEST_NOTE = 200


class Footnotes:
    def __init__(self, page: Page, roots: Sequence[Node]) -> None:
        self._page = page
        self._roots = roots
        self.notes: dict[Node, str] = {}  # with their labels; known once a reference is met
        self.lists: set[Node | None] = set()
        self.sidenotes: list[Node] = []  # to be written after the content
        self._labels: set[str] = set()

    def label_for(self, link: Node) -> str | None:
        """The label to write in place of the link, if it refers to a note that will follow."""
        marks = f"{link.classes} {link.attrs.get('role', '')}".strip()
        is_raised = any(node and node.tag == "sup" for node in (link.parent, *link.children()))
        is_target = "id" in link.attrs or "name" in link.attrs
        may_refer = is_raised or is_target or _REFERENCE.search(marks)
        text = _LABEL.fullmatch(link.full_text()) if may_refer else None
        note = (
            self._linking_back(link) if text and is_target and _COUNTER.fullmatch(text[1]) else None
        )
        if text and note is None and (is_raised or _REFERENCE.search(marks)):
            note = self._page.by_id.get(unquote(link.attrs["href"][1:]))
        if text is None or note is None:
            return None
        if note not in self.notes:
            if not self._is_note(note, link):
                return None
            self._add(note, text[1])
            self.lists.add(note.parent)
        return self.notes[note]

    def add_sidenote(self, note: Node) -> str:
        """Gives its label. A stylesheet often does the counting."""
        self.sidenotes.append(note)
        self._add(note, note.attrs["label"] or str(len(self.sidenotes)))
        return self.notes[note]

    def _add(self, note: Node, mark: str) -> None:
        label = mark if mark.isalnum() and mark.isascii() else "note"
        if label in self._labels:
            label = f"{label}-{len(self._labels)}"
        self._labels.add(label)
        self.notes[note] = label

    def _linking_back(self, link: Node) -> Node | None:
        """Word processors link a mark and the start of its note to each other."""
        target = self._anchors.get(link.attrs["href"])
        if target is None or self._anchors.get(target.attrs["href"]) is not link:
            return None
        block = next(outer for outer in target.ancestors() if outer.is_box)
        is_at_start = block.text.startswith(target.full_text()) and not block.boxes
        if not is_at_start or len(block.text) <= len(target.full_text()):
            return None
        return block.parent if block.parent and _wraps_one_note(block.parent, block) else block

    @cached_property
    def _anchors(self) -> dict[str, Node]:
        links = (link for link in self._page.by_tag["a"] if "href" in link.attrs)
        return {
            f"#{link.attrs[key]}": link
            for link in links
            for key in ("id", "name")
            if key in link.attrs
        }

    def _is_note(self, note: Node, link: Node) -> bool:
        is_small = note.tag in _NOTE_TAGS and note.descendants < _LARGEST_NOTE
        if not is_small or note.index <= link.index or note.is_or_has("pre", "table"):
            return False
        if any(node.dropped or node.tag in ("td", "th") for node in (note, *note.ancestors())):
            return False
        return any(root.contains(note) for root in self._roots) and bool(note.full_text())


def _wraps_one_note(box: Node, first: Node) -> bool:
    if box.tag != "div" or "id" not in box.attrs or box.own_size:
        return False
    is_small = box.boxes[0] is first and len(box.boxes) <= _MOST_PARAGRAPHS
    is_prose = all(inner.tag == "p" for inner in box.boxes)
    links = (link.get("href", "") for link in box.element.iter("a"))
    return is_small and is_prose and sum(href.startswith("#") for href in links) == 1


def is_backlink(node: Node, label: str) -> bool:
    """Whether a part of a note only leads back to the text, or repeats the note's label."""
    if _BACKLINK.search(f"{node.classes} {node.attrs.get('role', '')}"):
        return True
    is_local = node.tag == "a" and node.attrs.get("href", "").startswith("#")
    if is_local or node.attrs.get("class") == "label":
        return node.full_text().strip("[]()^↩↑\ufe0e\ufe0f ") in ("", label.partition("-")[0])
    return False
