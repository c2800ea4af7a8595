"""Finds the links and buttons in kept blocks that may be controls, and groups those alike."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from lxml import etree

from ..limits import check_deadline
from ..page import BLOCK_TAGS, HEADINGS, Node
from ..page.tree import opening_runs
from .arrays import Array, Columns
from .markup import names_of, targets_of
from .measures import Measures
from .vocabulary import bits_of, name_bits

_LONGEST_LABEL = 40  # in characters
_LARGEST_CONTROL = 12  # in elements
_FURTHEST_BLOCK = 4  # inline elements between a control and its block
_ACTION = bits_of("action")
_EMPHASIS = frozenset("b code em i kbd mark q strong u".split())
_PLAIN = _EMPHASIS | {"span", "font", "abbr"}
_INLINE = _PLAIN | frozenset(
    "a bdi bdo big br button cite data del dfn img ins label s samp small strike sub sup svg time "
    "tt var wbr".split()
)
_NO_WORDS = ("svg", "style")  # not `script`, which may hold a formula
_NEAREST = 4  # siblings on each side, in which its sentence is looked for
_IS_OPEN = re.compile(r"[^.!?。！？…(\[|·]$")
_SENTENCE_ENDS = re.compile(r"^[.!?)…]|\w[\"'”’»)]?(?:[.!?](?:\s|$)|[。！？])")
_WORD_FOLLOWS = re.compile(r"\W{0,3}(?:\d+\W{0,2})?[^\W\d]")
_CLAUSE_ENDS = re.compile(r"[\"'”’»)]?(?:[,;:!?。、，；：！？।،؟]|\.(?!\.))")


class Fields:
    """A *field* is all the controls of a page that have one text.

    Attributes other than `measures` have a value for each field.
    """

    def __init__(self, measures: Measures, is_kept: Array) -> None:
        self.measures = measures
        self.groups: list[list[Node]] = []
        self.texts: list[str] = []
        self.block_nodes: list[Node] = []
        kept = is_kept.nonzero()[0].tolist()
        self._number_of = {measures.block_nodes[number]: number for number in kept}
        for text, controls in self._controls_by_text().items():
            if len(controls) > 1 or _is_named_as_control(controls[0]):
                self._add(text, controls)

    @cached_property
    def first(self) -> list[Node]:
        """The first control stands for its field."""
        return [controls[0] for controls in self.groups]

    @cached_property
    def block(self) -> Array:
        return np.array([self._number_of[block] for block in self.block_nodes], dtype=int)

    @cached_property
    def count(self) -> Array:
        return np.array(list(map(len, self.groups)))

    @cached_property
    def targets(self) -> Columns:
        return targets_of(self.first)

    @cached_property
    def name_bits(self) -> list[int]:
        """Of the control and of its parent."""
        return [names_of(node) | names_of(node.parent or node) for node in self.first]

    def _controls_by_text(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = defaultdict(list)
        if not self._number_of:
            return found
        blocks, by_tag = list(self._number_of), self.measures.page.by_tag
        start, end = blocks[0].index, max(block.end for block in blocks)
        for node in by_tag["a"] + by_tag["button"]:
            if start < node.index <= end and not (node.is_box or node.dropped):
                is_small = node.end - node.index <= _LARGEST_CONTROL
                if is_small and 0 < len(text := node.full_text()) <= _LONGEST_LABEL:
                    found[text].append(node)
        return found

    def _add(self, text: str, controls: list[Node]) -> None:
        check_deadline()
        blocks = {node: self._kept_block_of(node) for node in controls}
        kept = {node: b for node, b in blocks.items() if b and not _is_heading(text, b)}
        apart = {node: b for node, b in kept.items() if not _is_in_sentence(node)}
        # A single control that is a whole block has been judged as that.
        is_in_text = any(_is_named_as_control(n) and b.text != text for n, b in apart.items())
        if len(apart) > 1 or is_in_text:
            self.groups.append(list(apart))
            self.texts.append(text)
            self.block_nodes.append(next(iter(apart.values())))

    def _kept_block_of(self, control: Node) -> Node | None:
        node = control.parent
        for _ in range(_FURTHEST_BLOCK):
            if node is None or node.dropped or node.tag in ("code", "a", "button"):
                break
            if node.tag in BLOCK_TAGS:
                return node if node in self._number_of else None
            node = node.parent
        return None


def _is_named_as_control(node: Node) -> bool:
    return node.tag == "button" or bool(name_bits(node.classes) & _ACTION)


def _is_heading(text: str, block: Node) -> bool:
    """A control that makes up most of a heading, such as a question, has been judged as that."""
    return block.tag in HEADINGS and 2 * len(text) > len(block.text)


def _is_in_sentence(control: Node) -> bool:
    """Such a link is never judged, as its sentence would break."""
    if _WORD_FOLLOWS.match(_text_after(control, _EMPHASIS)):
        return True
    # A card sets its facts in spans too, so these count only if the sentence runs on both sides.
    after = _text_after(control, _INLINE)
    if not after:
        return False
    before, leading = text_before(control), text_before(control, _INLINE)
    if _CLAUSE_ENDS.match(after) and leading:
        return True
    if before[-1:].isalpha() and after[0].isalpha() and not after[0].isupper():
        return True
    has_begun = after[0].islower() or _IS_OPEN.search(leading)
    return bool(has_begun and _SENTENCE_ENDS.search(after))


def text_before(control: Node, tags: frozenset[str] = _PLAIN) -> str:
    """The nearest text before it in its block, if it is bare or in one of these tags."""
    for element in _with_wrappers(control):
        for passed, previous in enumerate(element.itersiblings(preceding=True)):
            if passed == _NEAREST:
                return ""
            inner = _text_in(previous, tags)
            text = (previous.tail or "").strip() or (inner or "").strip()
            if text or inner is None:
                return text
        parent = element.getparent()
        if parent is not None and (text := (parent.text or "").strip()):
            return text
    return ""


def _text_after(control: Node, tags: frozenset[str]) -> str:
    """The text that follows in its block, up to an element that has none of these tags."""
    text = ""
    for element in _with_wrappers(control):
        text += element.tail or ""
        for passed, following in enumerate(element.itersiblings()):
            if passed == _NEAREST or (inner := _text_in(following, tags)) is None:
                return text.strip()
            text += inner + (following.tail or "")
    return text.strip()


def _text_in(element: etree._Element, tags: frozenset[str]) -> str | None:
    """None if it has another tag. A comment has no text, and ends nothing."""
    if not isinstance(element.tag, str):
        return ""
    if element.tag not in tags:
        return None
    return "".join(islice(opening_runs(element, _NO_WORDS), _LARGEST_CONTROL))


def _with_wrappers(control: Node) -> Iterator[etree._Element]:
    """Its element, and the inline ones around that."""
    for node in (control, *islice(control.ancestors(), _FURTHEST_BLOCK)):
        if node.tag in BLOCK_TAGS:
            return
        yield node.element
