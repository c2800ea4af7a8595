"""Applies the emphasis that word processors put into classes, in the page's own `<style>`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..page import Node, Page
from ..page.styles import emphasis_of
from .content import Content

# Such as `c12`, `T3` or `CharOverride-1`. A theme's stylesheet is not read: it would take longer
# than the page, and its bold says what a thing is, not that a word is stressed.
_NUMBERED = re.compile(r"(?:^|\s)((?:[A-Za-z]{1,2}|font|style|cls_|CharOverride-)\d{1,4})(?!\S)")
_HAS_EMPHASIS = r"\s*[,{][^}]{0,500}?(?:font-weight|font-style|line-through|vertical-align)"
_LARGEST_SHEET = 300_000  # characters
_MOST_CLASSES = 500
_STYLED = ("span", "font", "td")


def apply_class_rules(page: Page, content: Content) -> None:
    if not page.by_tag["style"]:
        return
    styled = {names: nodes for names in page.by_class if (nodes := _styled(page, content, names))}
    used = {name for names in styled for name in _numbered(names)}
    if not used or len(used) > _MOST_CLASSES:
        return
    has_rule = re.compile(rf"\.(?:{'|'.join(sorted(used))}){_HAS_EMPHASIS}").search
    sheets = [
        node.element.text or ""
        for node in page.by_tag["style"]
        if "print" not in node.attrs.get("media", "")
    ]
    sheets = [sheet for sheet in sheets if len(sheet) < _LARGEST_SHEET and has_rule(sheet)]
    rules = [rule for sheet in sheets for rule in _class_rules(sheet)]
    for names, nodes in styled.items():
        own = _numbered(names)
        declared = {key: value for name, block in rules if name in own for key, value in block}
        for tag in emphasis_of(";".join(f"{key}:{value}" for key, value in declared.items())):
            for node in nodes:
                node.parts = [node.inline(tag, node.parts)]


def _styled(page: Page, content: Content, names: str) -> list[Node]:
    if not _numbered(names):
        return []
    nodes = content.live(page.by_class[names])
    return [node for node in nodes if node.tag in _STYLED and not (node.is_box and node.boxes)]


@lru_cache(maxsize=16384)
def _numbered(names: str) -> tuple[str, ...]:
    return tuple(_NUMBERED.findall(names))


@lru_cache(maxsize=8)
def _class_rules(sheet: str) -> list[tuple[str, list[tuple[str, str]]]]:
    """In order, the class and the declarations of each rule for `.name` or `span.name`."""
    return list(_parsed(sheet))


def _parsed(sheet: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    import tinycss2  # here, as few pages need it

    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule":
            continue
        selectors = tinycss2.serialize(rule.prelude).split(",")
        matches = [re.fullmatch(r"\s*(?:span|td)?\.([\w-]+)\s*", each) for each in selectors]
        if any(matches):
            entries = tinycss2.parse_declaration_list(rule.content)
            block = [
                (e.lower_name, tinycss2.serialize(e.value))
                for e in entries
                if e.type == "declaration"
            ]
            yield from ((match[1], block) for match in matches if match)
