"""Applies the emphasis that word processors put into classes, in the page's own `<style>`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..page import Node, Page
from ..page.styles import emphasis_of, emphasise, may_emphasise
from .content import Content

# Parsing a theme's stylesheet takes longer than converting the page. So a large one is read only
# for classes that a word processor has numbered, such as `c12`, `T3` or `CharOverride-1`.
_NUMBERED = re.compile(r"(?:[A-Za-z]{1,2}|font|style|cls_|CharOverride-)\d{1,4}")
_SMALL_SHEET, _LARGEST_SHEET = 4000, 300_000  # characters
# A quick look, which only says whether a sheet is worth parsing.
_MAY_STRESS = re.compile(
    r"\.([a-zA-Z_][\w-]{0,40}+)\s*+(?=(?:,[^{}]{0,200})?\{[^}]{0,500}?"
    r"(?i:weight\s*:\s*(?:bold|[6-9]00)|italic|line-through|align\s*:\s*su))"
)
_FEW_NAMES = 20  # so many are quicker to search a sheet for than its rules are to list
_STYLED = ("span", "font", "td")


def apply_class_rules(page: Page, content: Content) -> None:
    styles = [node for node in page.by_tag["style"] if "print" not in node.attrs.get("media", "")]
    if not styles:
        return
    sheets = [node.element.text or "" for node in styles]
    wanted = {name for sheet in sheets if len(sheet) < _SMALL_SHEET for name in _stressing(sheet)}
    if any(len(sheet) >= _SMALL_SHEET for sheet in sheets):
        wanted |= _numbered_classes(page)
    styled: dict[str, list[Node]] = {}
    for names, nodes in page.by_class.items() if wanted else ():
        if not wanted.isdisjoint(names.split()):
            leaves = (node for node in content.live(nodes) if not (node.is_box and node.boxes))
            styled[names] = [node for node in leaves if node.tag in _STYLED]
    used = wanted & {name for names, nodes in styled.items() if nodes for name in names.split()}
    rules: dict[str, list[_Rule]] = {}
    for number, sheet in enumerate(sheets if used else ()):
        is_used = len(sheet) < _LARGEST_SHEET and (
            len(used) > _FEW_NAMES or any(f".{name}" in sheet for name in used)
        )
        if is_used and not used.isdisjoint(_stressing(sheet)):
            for place, (name, block) in enumerate(_class_rules(sheet)):
                rules.setdefault(name, []).append(_Rule(number, place, block))
    for names, nodes in styled.items():
        own = sorted(rule for name in names.split() for rule in rules.get(name, ()))
        declared = {key: value for rule in own for key, value in rule.declarations}
        for tag in emphasis_of(";".join(f"{key}:{value}" for key, value in declared.items())):
            for node in nodes:
                emphasise(node, tag)


class _Rule(NamedTuple):
    """Of two, the later one wins."""

    sheet: int
    place: int
    declarations: list[tuple[str, str]]


def _numbered_classes(page: Page) -> set[str]:
    names = set(" ".join(page.by_class).split())
    return {name for name in names if name[-1].isdigit() and _NUMBERED.fullmatch(name)}


@lru_cache(maxsize=64)
def _stressing(sheet: str) -> frozenset[str]:
    return frozenset(_MAY_STRESS.findall(sheet) if may_emphasise(sheet.lower()) else ())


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
