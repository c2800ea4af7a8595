"""Finds sidenotes and footnotes that stand inside their sentence, for the writer to move."""

import re
from collections.abc import Iterator
from itertools import islice

from ..page import SIDENOTE, Node, Page, Verdict
from .content import Content, has_meaning

_MARK = Verdict("hidden", "it is the mark of a note, which gets one of its own")
_REPEAT = Verdict("hidden", "it repeats a footnote")
_LABEL = re.compile(r"[\[(]?(\d{1,3}|[a-z]|[*†‡⊕]|)[\]).:]?")
_NOTE_ROLES = ("note", "doc-footnote")
_WRAPPERS = 3  # inline elements around a note that may hold its mark
_MOST_PARTS = 1000  # of a paragraph; each of its notes is looked for among them
_LARGEST_NOTE = 2000  # in elements


def mark_notes(page: Page, content: Content) -> None:
    found = [*content.named("note"), *content.live(page.by_tag.get("d-footnote", ()))]
    found += (node for node in content.notable if node.attrs.get("role") in _NOTE_ROLES)
    found += _behind_toggles(page, content)
    notes = [n for n in dict.fromkeys(found) if not n.is_box and n.descendants < _LARGEST_NOTE]
    # Of two that are nested, the outer one may hold words of the sentence too.
    wrappers = {outer for note in notes for outer in islice(note.ancestors(), _WRAPPERS)}
    for note in notes:
        text = note.full_text()
        if note not in wrappers and not _LABEL.fullmatch(text) and _is_amid_text(note, text):
            _set_apart(page, note)
    for mark in content.named("note_mark"):
        if any(other.tag == SIDENOTE for other in islice(mark.ancestors(), _WRAPPERS)):
            mark.dropped = _MARK


def _behind_toggles(page: Page, content: Content) -> Iterator[Node]:
    """On a phone, a label without words and a hidden checkbox open the note that follows them."""
    for box in content.live(page.by_tag["input"]):
        label, note = page.nodes[box.index - 1], page.nodes[min(box.end + 1, page.document.end)]
        is_toggle = label.tag == "label" and label.attrs.get("for", "") == box.attrs.get("id")
        is_in_paragraph = note.parent is box.parent and box.lies_in(("p",), _WRAPPERS)
        if is_toggle and is_in_paragraph and note.tag in ("span", "small") and not label.parts:
            yield note


def _is_amid_text(note: Node, text: str) -> bool:
    """A block's text has a space between any two of its runs, so spaces do not count."""
    around = [note, *islice(note.ancestors(), _WRAPPERS)]
    if any(len(node.parts) > _MOST_PARTS for node in around):
        return False
    block = next(outer for outer in note.ancestors() if outer.is_box)
    return len(block.text) > 2 * len(text) or _letters(block.text) > _letters(text)


def _letters(text: str) -> int:
    return len(text) - text.count(" ")


def _set_apart(page: Page, note: Node) -> None:
    first = next((part for part in note.parts if not isinstance(part, str) or part.strip()), None)
    own_label = _label_of(first) if isinstance(first, Node) else ""
    label = ""
    for mark in _marks_before(note):
        if _repeats_target(page, mark, note):
            note.dropped = _REPEAT
            return
        is_bare = mark.tag == "sup" and not mark.attrs and not mark.is_or_has("a")
        if is_bare and _label_of(mark) != own_label:
            break  # it may be a power
        mark.dropped = _MARK
        label = label or _label_of(mark)
    if isinstance(first, Node) and label and own_label == label:
        first.dropped = _MARK
    note.tag, note.attrs = SIDENOTE, {"label": label}


def _marks_before(note: Node) -> Iterator[Node]:
    node = note
    for _ in range(_WRAPPERS):
        if node.parent is None:
            return
        position = node.parent.parts.index(node)
        for part in reversed(node.parent.parts[max(position - 2 * _WRAPPERS, 0) : position]):
            if isinstance(part, str):
                if part.strip():
                    return
            elif _is_mark(part):
                yield part
            else:
                return
        node = node.parent
        if node.is_box:
            return


def _is_mark(node: Node) -> bool:
    is_local_link = node.attrs.get("href", "").startswith("#")
    may_be = (
        node.tag in ("sup", "label", "input") or is_local_link or has_meaning(node, "note_mark")
    )
    return may_be and node.tag != SIDENOTE and _LABEL.fullmatch(node.full_text()) is not None


def _label_of(mark: Node) -> str:
    match = _LABEL.fullmatch(mark.full_text())
    return match[1] if match else ""


def _repeats_target(page: Page, mark: Node, note: Node) -> bool:
    """Some pages have each note twice: in the margin, and in a list at the end."""
    links = (node for node in (mark, *mark.children()) if node.tag == "a")
    target = page.by_id.get(next((link.attrs.get("href", "")[1:] for link in links), ""))
    if target is None or target.index <= note.end or target.descendants > _LARGEST_NOTE:
        return False
    is_kept = not any(node.dropped for node in (target, *target.ancestors()))
    return is_kept and note.full_text().lstrip("0123456789.:[] ") in target.full_text()
