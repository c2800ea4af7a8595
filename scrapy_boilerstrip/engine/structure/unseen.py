"""Drops words inside a line that a stylesheet hides, going by what they say."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..display.twins import TWIN
from ..display.visibility import HIDDEN
from ..page import Node, Page
from .content import Content

_NEW_TAB = re.compile(
    r"\W*(?:(?:(?:this |external )?link,? )?(?:will )?opens? (?:in )?(?:an? )?(?:new|external) "
    r"(?:browser )?(?:tab|window|site)(?: or (?:tab|window))?|\(new (?:tab|window)|"
    r"link is external|\(external link|(?:link )?öffnet[\w ]* neue[mns] (?:tab|fenster)|"
    r"(?:s.ouvre dans une? |\()nouvel(?:le)? (?:onglet|fenêtre)|"
    r"(?:se )?abre en una (?:nueva )?(?:pestaña|ventana)(?: nueva)?)\W*",
    re.IGNORECASE,
)
_DAY = re.compile(r"\b0?(\d\d?)\b")
_TIME = re.compile(r":|\d ?(?:[ap]\.?m\b|h\b|uhr)", re.IGNORECASE)
_ONLY_TIME = re.compile(r"\d\d?(?:[:.]\d\d){0,2} ?\D{0,4}")
_LONGEST_NOTICE = 60
_LAST_PARTS = 3  # of a link, among which its notice is


def drop_unseen(page: Page, content: Content) -> None:
    for node in filter(content.may_drop, _new_tab_notices(page, content)):
        node.dropped = HIDDEN
    for node in filter(content.may_drop, _second_dates(page, content)):
        node.dropped = TWIN


def _new_tab_notices(page: Page, content: Content) -> Iterator[Node]:
    for link in content.live([link for link in page.by_tag["a"] if len(link.parts) > 1]):
        for part in link.parts[-_LAST_PARTS:]:
            if isinstance(part, Node) and _is_notice(part) and link.full_text() != part.full_text():
                yield part


def _is_notice(node: Node) -> bool:
    text = node.parts[0] if len(node.parts) == 1 else None
    if not isinstance(text, str) or len(text := text.strip()) > _LONGEST_NOTICE:
        return False
    is_set_off = text.endswith(")") or (node.tag == "span" and "class" in node.attrs)
    return is_set_off and _NEW_TAB.fullmatch(text) is not None


def _second_dates(page: Page, content: Content) -> Iterator[Node]:
    """Themes write a date in two forms, or that of the last edit too, and show only one."""
    dates = {*page.by_tag["time"]}
    for names in ("updated", "published", "entry-date published", "published updated"):
        dates.update(page.by_class.get(names, ()))
    for first, second in pairwise(sorted(content.live(dates), key=lambda node: node.index)):
        gap = first.element.tail or ""
        if first.element.getnext() is second.element and not gap.strip():
            is_glued_update = (
                not gap and "published" in first.classes and second.classes == "updated"
            )
            if _are_one_date(first, second) or (is_glued_update and not _has_label(second)):
                yield second


def _are_one_date(first: Node, second: Node) -> bool:
    """The parts of a date, or a day and its time, may share their `datetime` too."""
    one, other = first.full_text(), second.full_text()
    moment = first.attrs.get("datetime")
    is_same_moment = bool(moment) and moment == second.attrs.get("datetime")
    has_same_day = not set(_DAY.findall(one)).isdisjoint(_DAY.findall(other))
    is_time = _TIME.search(one + other) is not None
    return (one == other and not _ONLY_TIME.fullmatch(one)) or (
        is_same_moment and has_same_day and not is_time
    )


def _has_label(date: Node) -> bool:
    return re.search("updat|edit|:", date.full_text(), re.IGNORECASE) is not None
