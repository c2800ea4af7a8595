"""What editors and site generators mean by their own names. To add one, add a row.

Each field has class names, with spaces between them. The name of an attribute counts too, on an
element that has a role or a style.
"""

import re
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Literal

Meaning = Literal[
    "item", "numbered_item", "task", "task_list", "done", "callout", "title", "note", "note_mark"
]


@dataclass(frozen=True, kw_only=True)
class Generator:
    item: str = ""  # a list's item that is no `<li>`
    numbered_item: str = ""
    task: str = ""  # an item with a box to tick, or that box
    task_list: str = ""
    done: str = ""  # on a task, or on an element at its start
    callout: str = ""
    title: str = ""  # of a callout
    note: str = ""  # a footnote's text that stands inside its sentence
    note_mark: str = ""
    # A pattern over the class and the style of an item or its list. Its group is the level.
    level: str = ""
    # The class of items that are indented by one step unless their style says otherwise.
    indented: str = ""


GENERATORS = {
    "Word": Generator(
        item="MsoListBullet MsoListBulletCxSpFirst MsoListBulletCxSpMiddle MsoListBulletCxSpLast "
        "MsoListBullet2 MsoListBullet3",
        numbered_item="MsoListNumber MsoListNumberCxSpFirst MsoListNumberCxSpMiddle "
        "MsoListNumberCxSpLast MsoListNumber2 MsoListNumber3",
        level=r"mso-list:\s*l\d+\s+level(\d)|MsoList(?:Bullet|Number)(\d)",
        indented="MsoListParagraph",
    ),
    "Google Docs": Generator(level=r"\blst-\w+-(\d)\b"),
    "Notion": Generator(
        item="notion-bulleted_list-block notion-to_do-block notion-to-do",
        numbered_item="notion-numbered_list-block",
        task="notion-to_do-block notion-to-do",
        task_list="to-do-list",
        done="checkbox-on to-do-children-checked notion-to-do-checked",
        callout="notion-callout notion-callout-block",
    ),
    "Confluence": Generator(
        task_list="inline-task-list data-task-list-local-id",
        done="checked",
        callout="confluence-information-macro aui-message ak-editor-panel panelMacro",
        title="title",
    ),
    "Quill": Generator(level=r"\bql-indent-(\d)"),
    "Draft.js": Generator(level=r"DraftStyleDefault-depth(\d)"),
    "Etherpad": Generator(level=r"\blist-?(?:bullet|number|indent)(\d)\b"),
    "Ghost": Generator(callout="kg-callout-card"),
    "MDN": Generator(callout="notecard"),
    "LaTeXML": Generator(
        note="ltx_note_content", note_mark="ltx_note_mark ltx_tag_note ltx_note_type"
    ),
    "Tufte CSS": Generator(
        note="sidenote marginnote side-note margin-note sidenote-content sidenote__content",
        note_mark="margin-toggle sidenote-number",
    ),
}
_ROWS = GENERATORS.values()
_LEVEL = re.compile("|".join(row.level for row in _ROWS if row.level))
_INDENTED = tuple(row.indented for row in _ROWS if row.indented)
_NAMES = {
    field.name: frozenset(name for row in _ROWS for name in getattr(row, field.name).split())
    for field in fields(Generator)
    if field.name not in ("level", "indented")
}
# `done` and `title` are common words, which mean something only inside a task or a callout.
TELLING_NAMES = frozenset().union(*(n for m, n in _NAMES.items() if m not in ("done", "title")))


def names_for(meaning: Meaning) -> frozenset[str]:
    return _NAMES[meaning]


@lru_cache(maxsize=4096)
def stated_level(marks: str) -> int | None:
    match = _LEVEL.search(marks)
    return int(match[match.lastindex or 0]) if match else None


def is_indented(classes: str) -> bool:
    return any(name in classes for name in _INDENTED)
