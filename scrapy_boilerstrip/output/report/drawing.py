"""Redraws a page with its verdicts. Nothing of the source goes in but escaped text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple, TypeAlias

from ...base.options import DEEPEST
from ...engine.content.choice import Choice
from ...engine.content.knowledge import SiteKnowledge
from ...engine.content.parts import FIELD
from ...engine.limits import check_deadline
from ...engine.page import HEADINGS, Node, Page, Verdict, element_text, one_line
from ...engine.page.building import build
from .descriptions import Grounds
from .selectors import Selectors

_OUTSIDE = Verdict("outside", "it lies outside the chosen content")
_TOO_WIDE = "This text has no element of its own: removing by this selector takes kept text too"
_RISKY = "Removing by this selector may take kept text too, on this page or another"
_MOST_PARTS = 300
_MOST_TRIED = 20  # selectors, as each scans the whole page
_OPENING = 60  # in characters
_AS_THEY_ARE = HEADINGS | frozenset(
    "b blockquote code dd dl dt em i li ol p pre strong sub sup ul".split()
)


@dataclass
class Region:
    verdict: Verdict
    is_kept: bool
    selector: str
    size: int = 0


class Part(NamedTuple):
    """A named element inside a region. A person may want it, and not the rest, or the reverse."""

    is_kept: bool
    opening: str  # its first words


_Steps: TypeAlias = Iterator[tuple[Node, Region | None]]  # nodes to draw, each in its region


class Drawing:
    def __init__(self, site: SiteKnowledge) -> None:
        self.regions: list[Region] = []
        self.parts: dict[str, Part] = {}  # by selector
        self.html = ""
        self._site = site
        self._pieces: list[str] = []
        self._tried: dict[str, bool] = {}  # whether a selector matches only what is dropped

    def draw(self, page: Page, choice: Choice) -> None:
        self._page, self._choice, self._roots = page, choice, set(choice.roots)
        self._folded, self._selectors = set(page.folded), Selectors(page.source.root, self._site)
        self._grounds = Grounds(choice, self._site)
        self._around = {outer for root in choice.roots for outer in root.ancestors()}
        stack = [self._parts(page.document.parts, None)]
        while stack:
            check_deadline()
            step = next(stack[-1], None)
            if step is None:
                stack.pop()
            else:
                stack.append(self._node(*step))
        self.html = "".join(self._pieces)

    def _parts(self, parts: Sequence[str | Node], region: Region | None) -> _Steps:
        for part in parts:
            if isinstance(part, Node):
                yield part, region
            elif region is not None:
                region.size += len(one_line(part))
                self._pieces.append(escape(part))
            elif part.strip():
                self._pieces.append(f'<span class="loose">{escape(part)}</span>')
            else:
                self._pieces.append(" ")

    def _node(self, node: Node, outer: Region | None) -> _Steps:
        region = self._region_of(node, outer)
        if outer is not None and region is None:
            self._note_part(node, outer)
        start = len(self._pieces)
        self._pieces.append("")  # for the frame, once the region is known to have text
        if node.tag == "br":
            self._pieces.append("<br>")
        elif node.tag == "img" and outer is not None:
            self._pieces.append(f'<span class="image">▨ {escape(node.attrs.get("alt", ""))}</span>')
        opening, closing = _tags_for(node, is_wrapper=node in self._around)
        self._pieces.append(opening)
        yield from self._parts(self._parts_of(node), region or outer)
        self._pieces.append(closing)
        if region is not None and (region.size or region.is_kept):
            self.regions.append(region)
            self._frame(node, region, start)
        elif region is not None:
            del self._pieces[start:]

    def _note_part(self, node: Node, region: Region) -> None:
        is_prose = node.tag in _AS_THEY_ARE and not node.attrs
        if is_prose or len(self.parts) >= _MOST_PARTS or node.parent is None:
            return
        is_named = self._selectors.by_name(node.element) is not None
        if is_named or (node.is_box and len(node.parent.boxes) > 1):
            selector = self._selectors.of(node.element)
            if selector not in self.parts and (text := one_line(element_text(node.element))):
                self.parts[selector] = Part(region.is_kept, text[:_OPENING])

    def _region_of(self, node: Node, outer: Region | None) -> Region | None:
        if outer is not None and not outer.is_kept and node not in self._roots:
            return None
        if node.dropped is not None:
            return self._region(node, node.dropped, is_kept=False)
        if node in self._roots:
            return self._region(node, self._choice.verdict, is_kept=True)
        is_apart = outer is None and node not in self._around
        return self._region(node, _OUTSIDE, is_kept=False) if is_apart else None

    def _region(self, node: Node, verdict: Verdict, *, is_kept: bool) -> Region:
        selector, warning = self._selector_of(node, is_kept=is_kept)
        if facts := self._grounds.facts_about(node):
            verdict = verdict._replace(reason=f"{verdict.reason} ({', '.join(facts)})")
        if warning:
            verdict = verdict._replace(reason=f"{verdict.reason}. {warning}")
        return Region(verdict, is_kept, selector)

    def _selector_of(self, node: Node, *, is_kept: bool) -> tuple[str, str | None]:
        """With a warning if removing by it may take more. A control's serves every card if safe."""
        narrow = self._selectors.of(node.element)
        if node.dropped is FIELD:
            wide = self._selectors.of(node.element, in_every_card=True)
            return (wide, None) if self._matches_only_dropped(wide) else (narrow, _RISKY)
        is_bare_text = node.parent is None and node is not self._page.document
        return narrow, _TOO_WIDE if is_bare_text and not is_kept else None

    def _matches_only_dropped(self, selector: str) -> bool:
        """Also False if the limit on trials leaves it untried."""
        if selector not in self._tried and len(self._tried) < _MOST_TRIED:
            matches = self._page.select(selector)
            self._tried[selector] = all(match.is_in_dropped for match in matches)
        return self._tried.get(selector, False)

    def _parts_of(self, node: Node) -> Sequence[str | Node]:
        """A menu that was dropped while the page was read has no nodes yet."""
        is_unread = node in self._folded or (node.dropped and node.is_box and not node.parts)
        if is_unread and len(node.element):
            return build(node.element, DEEPEST).nodes[1].parts
        return node.parts

    def _frame(self, node: Node, region: Region, start: int) -> None:
        state = "kept" if region.is_kept else "removed"
        why = f"{escape(region.verdict.rule)}: {escape(region.verdict.reason)}"
        tag = "div" if node.is_box else "span"
        self._pieces[start] = (
            f'<{tag} id="r{len(self.regions)}" class="region {state}">'
            f'<span class="why"><b>{state}</b> {why} '
            f'<code class="selector">{escape(region.selector)}</code></span>'
        )
        self._pieces.append(f"</{tag}>")


def _tags_for(node: Node, *, is_wrapper: bool) -> tuple[str, str]:
    """Tables are drawn with plain blocks: a real one would push a region's frame out of it."""
    if node.tag in ("tr", "td", "th") and not is_wrapper:
        return f'<div class="{node.tag}">', "</div>"
    if node.tag in _AS_THEY_ARE and not is_wrapper and not (node.tag == "p" and node.boxes):
        return f"<{node.tag}>", f"</{node.tag}>"
    if node.is_box:
        return "<div>", "</div>"
    return ("<u>", "</u>") if node.tag == "a" else ("", "")
